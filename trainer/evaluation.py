"""Runs a model and its baselines on the same rows, and summarises their measures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from lexiplug.drafting import Request
from lexiplug.drafting.local import LocalDrafter
from lexiplug.model.backbones import OnStatus

from .baselines import BASELINES
from .measures import Scorer, Values, interval
from .rows import Row


@dataclass(frozen=True)
class Evaluation:
    system: str
    drafts: list[str]
    """The first draft of each row; empty where there was none."""
    summary: dict[str, Any]


def evaluate(
    drafter: LocalDrafter, rows: Sequence[Row], baselines: Sequence[str], on_status: OnStatus
) -> Iterator[Evaluation]:
    """The model first, then each baseline. Systems see the usage, never its part of speech."""
    scorer = Scorer(rows, on_status)
    usages = [row.usage for row in rows]
    ours = (r.drafts[0].text if r.drafts else "" for r in drafter.draft(map(Request, usages)))
    systems = [(drafter.name, ours), *((n, BASELINES[n](drafter, usages)) for n in baselines)]
    for system, texts in systems:
        on_status(f"Drafting with {system}", 0)
        drafts = []
        for text in texts:
            drafts.append(text)
            on_status(f"Drafting with {system}", len(drafts) / len(rows))
        values = scorer.values(drafts)
        by_source = {
            source: summarise(
                values, [n for n, usage in enumerate(usages) if usage.source == source]
            )
            for source in sorted({usage.source for usage in usages} - {""})
        }
        summary = {"system": system, **summarise(values, range(len(rows))), "by_source": by_source}
        yield Evaluation(system, drafts, summary)


def summarise(values: Values, chosen: Sequence[int]) -> dict[str, Any]:
    summary: dict[str, Any] = {"rows": len(chosen)}
    intervals = {}
    for name, column in values.items():
        known = [value for n in chosen if (value := column[n]) is not None]
        digits = 3 if name == "similarity" else 1
        summary[name] = round(fmean(known), digits) if known else None
        if known:
            intervals[name] = [round(end, digits) for end in interval(known)]
    return summary | {"intervals": intervals}
