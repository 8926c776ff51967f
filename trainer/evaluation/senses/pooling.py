"""Whether a draft from five lines of a sense beats a draft from one."""

import random
from collections.abc import Iterator, Sequence

from lexiplug.drafting import Drafter, Request
from lexiplug.drafting.types import MAX_EVIDENCE
from lexiplug.model.backbones import OnStatus

from ...data.rows import Row
from ..measures import Scorer
from ..run import evaluate
from .measures import Figure
from .run import Case


def pooled_figures(
    cases: Sequence[Case], drafter: Drafter, most: int, on_status: OnStatus
) -> Iterator[tuple[str, str, Figure]]:
    """Over `most` senses that have five lines and a rival."""
    rng = random.Random(0)
    senses = []
    for case in (case for case in cases if len(case.definitions) > 1):
        for at, definition in enumerate(case.definitions):
            own = [u for u, answer in zip(case.usages, case.answers, strict=True) if answer == at]
            if len(own) > MAX_EVIDENCE:
                first, *more = rng.sample(own, MAX_EVIDENCE + 1)
                others = tuple(text for text in case.definitions if text != definition)
                senses.append((Row(first, definition, other_senses=others), tuple(more)))
    if not (senses := rng.sample(senses, min(most, len(senses)))):
        return

    def drafts(*, pooled: bool) -> Iterator[str]:
        requests = (Request(row.usage, evidence=more if pooled else ()) for row, more in senses)
        return (each.drafts[0].text if each.drafts else "" for each in drafter.draft(requests))

    systems = [("one line", drafts(pooled=False)), ("five lines", drafts(pooled=True))]
    scorer = Scorer([row for row, _ in senses], on_status)
    one, five = (each.summary for each in evaluate(systems, scorer, None, on_status))
    for name in ("similarity", "sense"):
        measure = f"Drafts by {drafter.name}, {name}"
        gap = five["against_first"][name]
        for each in (one, five):
            yield measure, each["system"], Figure(each[name], each["intervals"][name], len(senses))
        yield measure, "gain", Figure(gap["difference"], gap["interval"], len(senses))
