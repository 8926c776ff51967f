"""Which of a word's senses each of its lines fits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..dictionary import Entry, Sense
from ..drafting.plan import example_usages
from ..usage import Usage
from . import scoring
from .types import MatchedSense, SenseMatch
from .vectors import Vectors

_MOST_EXAMPLES = 40


def fits(usages: Sequence[Usage], entries: Sequence[Entry], vectors: Vectors) -> list[SenseMatch]:
    """The sense of `entries` that each usage fits. The usages share a headword and a language."""
    senses = [
        (entry, number, sense, place)
        for entry in entries
        for place, (number, sense) in enumerate(entry.numbered_senses())
        if _wording(sense) or sense.examples
    ]
    if not senses:
        return [SenseMatch(None, 1.0)] * len(usages)
    examples = [_examples(entry, sense, usages[0]) for entry, _, sense, _ in senses]
    encoded = vectors.usages([*usages, *(usage for own in examples for usage in own)])
    ends = np.cumsum([len(usages), *map(len, examples)])
    lines, *example_vectors = np.split(encoded, ends[:-1])
    definitions = vectors.definitions(
        [_wording(sense) or entry.headword for entry, _, sense, _ in senses]
    )
    settings = vectors.config.scoring
    scores = scoring.sense_scores(lines, definitions, example_vectors, settings)
    chances = scoring.chances(scores, [place for *_, place in senses], settings)
    attached = {_place(usage): at for at, own in enumerate(examples) for usage in own}
    found = []
    for usage, odds, novelty in zip(
        usages, chances, scoring.novelty(scores, settings).tolist(), strict=True
    ):
        best, score = int(odds.argmax()), float(odds.max()) * (1 - novelty)
        if _place(usage) in attached:  # the editor has decided
            best, score, novelty = attached[_place(usage)], 1.0, 0.0
        entry, number, sense, _ = senses[best]
        match = MatchedSense(
            _wording(sense), round(score, 3), sense.pos or entry.pos, number, entry.id, sense.id
        )
        found.append(SenseMatch(match, round(novelty, 3)))
    return found


def _wording(sense: Sense) -> str:
    return ("" if sense.is_unreviewed else sense.definition) or sense.gloss


def _place(usage: Usage) -> tuple[str, tuple[int, int]]:
    return usage.context, usage.span


def _examples(entry: Entry, sense: Sense, like: Usage) -> list[Usage]:
    found = example_usages(entry.headword, sense.examples[-_MOST_EXAMPLES:], like.lang)
    return [replace(each.usage, headword=like.headword) for each in found]
