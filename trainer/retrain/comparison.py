"""A retrained model beside the one it would replace, on the dictionary's held-out rows."""

import gc
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

from lexiplug.drafting import Request, open_drafter
from lexiplug.drafting.conventions import Conventions
from lexiplug.model.backbones import OnStatus

from ..data.rows import Row
from ..evaluation.baselines import unfiltered
from ..evaluation.measures import MeasureValues, Scorer
from ..evaluation.significance import interval

MEASURES = {
    "rouge_l": "Shared wording (rouge_l)",
    "similarity": "Closeness in meaning (similarity)",
    "circular": "Circular before the checks, %",
    "no_draft": "Without a draft, %",
}
_SIMILARITY_NOISE = 0.01


@dataclass(frozen=True)
class JudgedModel:
    """One model's first draft of each held-out row, and their measures."""

    name: str
    drafts: list[str]
    values: MeasureValues


@dataclass(frozen=True)
class MeasureChange:
    """The mean of one measure, before and after retraining."""

    measure: str
    before: float
    after: float
    interval: tuple[float, float]
    """The 95% interval of the paired difference."""

    def cells(self) -> list[str]:
        """Its row in the report's table."""
        digits = 3 if self.measure == "similarity" else 1
        low, high = (f"{end:+.{digits}f}" for end in self.interval)
        return [
            MEASURES[self.measure],
            f"{self.before:.{digits}f}",
            f"{self.after:.{digits}f}",
            f"{self.after - self.before:+.{digits}f} ({low} to {high})",
        ]


@dataclass(frozen=True)
class Comparison:
    """A baseline and a retrained model on the same rows, and the verdict that follows."""

    rows: Sequence[Row]
    before: JudgedModel
    after: JudgedModel

    def scores(self, measure: str) -> list[tuple[float, float]]:
        """Each row's value of one measure, before and after."""
        pairs = zip(self.before.values[measure], self.after.values[measure], strict=True)
        return [(old or 0.0, new or 0.0) for old, new in pairs]

    def change_in(self, measure: str) -> MeasureChange:
        """Both models' means of one measure, with the interval of their difference."""
        pairs = self.scores(measure)
        before, after = zip(*pairs, strict=True)
        change = interval([new - old for old, new in pairs])
        return MeasureChange(measure, fmean(before), fmean(after), change)

    @cached_property
    def table(self) -> list[list[str]]:
        """The report's table as text: a head, then a row for each measure."""
        head = [f"{len(self.rows)} held-out rows", self.before.name, self.after.name, "Change"]
        return [head, *(self.change_in(measure).cells() for measure in MEASURES)]

    @property
    def reason_to_reject(self) -> str:
        """Why the new model should not be the default; empty if it should."""
        wording = self.change_in("rouge_l")
        if wording.after <= wording.before:
            return "its wording is no closer to the dictionary's"
        if wording.interval[0] <= 0:
            return "its gain in wording is so small that it may be chance"
        meaning = self.change_in("similarity")
        if meaning.after < meaning.before - _SIMILARITY_NOISE:
            return "its drafts are further from the right meaning"
        if any(self.before.drafts) and self.change_in("circular").interval[0] > 0:
            return "it is circular more often"
        return ""

    @property
    def verdict(self) -> str:
        """One sentence on whether the new model became the default."""
        if self.reason_to_reject:
            return f"{self.after.name} did not become the default: {self.reason_to_reject}."
        return f"{self.after.name} is now the dictionary's default model."


def compare(
    before: Path | None,
    after: Path,
    *,
    scorer: Scorer,
    conventions: Conventions,
    device: str | None,
    on_status: OnStatus,
) -> Comparison:
    """Judge two model folders on the scorer's rows, with drafts as an editor would see them."""

    rows = scorer.rows

    def judged(folder: Path | None) -> JudgedModel:
        if folder is None:
            return JudgedModel("no model", [""] * len(rows), scorer.values([""] * len(rows)))
        gc.collect()  # one decoder in memory at a time
        drafter = open_drafter(str(folder), device=device, on_status=on_status)
        usages = [row.usage for row in rows]
        drafts: list[str] = []
        raw: list[str] = []
        message = f"Judging {drafter.name}"
        for result in map(conventions.applied, drafter.draft(map(Request, usages))):
            drafts.append(result.drafts[0].text if result.drafts else "")
            on_status(message, 0.7 * len(drafts) / len(rows))
        # The checks let no circular draft through, so that fault shows only without them.
        for text in unfiltered(drafter, usages):
            raw.append(text)
            on_status(message, 0.7 + 0.3 * len(raw) / len(rows))
        values = scorer.values(drafts) | {"circular": scorer.values(raw)["circular"]}
        return JudgedModel(drafter.name, drafts, values)

    return Comparison(rows, judged(before), judged(after))
