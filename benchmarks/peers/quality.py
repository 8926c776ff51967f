"""Scores a system's first candidate, and the first that lexiplug's checks would let through."""

from collections.abc import Sequence
from typing import Any

from lexiplug.trainer.evaluation.measures import Scorer
from lexiplug.trainer.evaluation.run import summarise

from lexiplug.language import wording
from lexiplug.usage import Usage


def quality(scorer: Scorer, answers: Sequence[Sequence[str]]) -> dict[str, Any]:
    drafts = [texts[0] if texts else "" for texts in answers]
    return summarise(scorer.values(drafts), range(len(drafts)))


def filtered_quality(scorer: Scorer, answers: Sequence[Sequence[str]]) -> dict[str, Any]:
    pairs = zip(answers, scorer.rows, strict=True)
    kept = [[text for text in texts if _passes(text, row.usage)] for texts, row in pairs]
    return quality(scorer, kept)


def _passes(text: str, usage: Usage) -> bool:
    return not (
        wording.is_circular(text, usage.headword, usage.lang)
        or wording.misspells(text, usage.headword, usage.lang)
        or wording.stutters(text, usage.lang)
        or wording.is_unfinished(text, usage.lang)
    )
