"""Runs a model and its baselines on the same rows, and summarises their measures."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from lexiplug.drafting import Request
from lexiplug.drafting.local import LocalDrafter
from lexiplug.drafting.types import Draft
from lexiplug.model.backbones import OnStatus

from .baselines import BASELINES, chat_with_senses
from .confidence import guesses, score_bands
from .measures import MeasureValues, Scorer
from .significance import interval, paired_difference

Systems = Iterable[tuple[str, Iterable[Draft | str]]]
"""Each one's name and first draft for each row: bare text if it has no score, empty if none."""


@dataclass(frozen=True)
class Evaluation:
    """One system's first draft of each row, their scores, and the summary of its measures."""

    system: str
    drafts: list[str]
    summary: dict[str, Any]
    scores: list[float | None]


def systems_of(
    drafter: LocalDrafter, requests: Sequence[Request], baselines: Sequence[str]
) -> Systems:
    """The model first, then each baseline. They see the usage, never its part of speech."""
    usages = [request.usage for request in requests]
    systems: list[tuple[str, Iterable[Draft | str]]]
    systems = [(drafter.name, _first_drafts(drafter, requests))]
    for name in baselines:
        if name == "unguided":
            systems.append((name, _first_drafts(drafter, map(Request, usages))))
        elif name == "chat-senses":
            systems.append((name, chat_with_senses(drafter, requests)))
        else:
            systems.append((name, BASELINES[name](drafter, usages)))
    return systems


def _first_drafts(drafter: LocalDrafter, requests: Iterable[Request]) -> Iterator[Draft | str]:
    return (result.drafts[0] if result.drafts else "" for result in drafter.draft(requests))


def evaluate(
    systems: Systems, scorer: Scorer, seen: Collection[str] | None, on_status: OnStatus
) -> Iterator[Evaluation]:
    """Each later system is tested against the first. `seen` has the headwords trained on."""
    rows = scorer.rows
    first = None
    sources = defaultdict(list)
    by_headword = defaultdict(list)
    for number, row in enumerate(rows):
        sources[row.usage.source].append(number)
        if seen is not None:
            by_headword["seen" if row.usage.headword.lower() in seen else "unseen"].append(number)
    sources.pop("", None)
    for system, answers in systems:
        drafts: list[str] = []
        scored: list[Draft | None] = []
        on_status(f"Drafting with {system}", 0)
        for answer in answers:
            drafts.append(answer if isinstance(answer, str) else answer.text)
            scored.append(None if isinstance(answer, str) else answer)
            on_status(f"Drafting with {system}", len(drafts) / len(rows))
        on_status(f"Scoring {system}", None)
        values = scorer.values(drafts)
        summary = {"system": system, **summarise(values, range(len(rows)))}
        for key, parts in (("by_source", sources), ("by_headword", by_headword)):
            summary[key] = {name: summarise(values, parts[name]) for name in sorted(parts)}
        summary["against_first"] = differences(values, first) if first else {}
        first = first or values
        scores = [draft.score if draft else None for draft in scored]
        curve = {"score": scores, "sense": values["sense"], "similarity": values["similarity"]}
        summary["confidence"] = _confidence(curve, scored) if any(scored) else None
        yield Evaluation(system, drafts, summary, scores)


def _confidence(values: MeasureValues, drafts: Sequence[Draft | None]) -> dict[str, Any]:
    bands = [summarise(values, band) for band in score_bands(drafts)]
    parts = {name: summarise(values, numbers) for name, numbers in guesses(drafts).items()}
    return {"bands": bands, **parts}


def summarise(values: MeasureValues, chosen: Sequence[int]) -> dict[str, Any]:
    """Each measure's mean and 95% interval over the chosen rows."""
    summary: dict[str, Any] = {"rows": len(chosen)}
    intervals = {}
    for name, column in values.items():
        known = [value for n in chosen if (value := column[n]) is not None]
        summary[name] = _rounded(name, fmean(known)) if known else None
        if known:
            intervals[name] = [_rounded(name, end) for end in interval(known)]
    return summary | {"intervals": intervals}


def differences(values: MeasureValues, first: MeasureValues) -> dict[str, dict[str, Any]]:
    """For each measure, the paired difference from the first system, with its tests."""
    found = {}
    for name, column in values.items():
        both = zip(column, first[name], strict=True)
        if pairs := [(one, other) for one, other in both if one is not None and other is not None]:
            gap = paired_difference(*zip(*pairs, strict=True))
            found[name] = {
                "difference": _rounded(name, gap.mean),
                "interval": [_rounded(name, end) for end in gap.interval],
                "p_t_test": float(f"{gap.p_t_test:.2g}"),
                "p_bootstrap": float(f"{gap.p_bootstrap:.2g}"),
            }
    return found


def _rounded(name: str, value: float) -> float:
    digits = {"similarity": 3, "score": 3, "bertscore": 2, "sacrebleu": 2, "rating": 2}
    return round(value, digits.get(name, 1))
