"""Turns an entry back into rows: its original ones, with only the edited cells changed."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from lexiplug.dictionary import Entry, Example, Sense

from ..types import Format, Writing, absorbed
from .columns import COLUMNS, Cells, Level, text_of

_BLANK = {"entry": Entry(""), "sense": Sense(), "example": Example("")}


@dataclass
class Row:
    """`record` is a JSON object of the row as it was imported, or empty."""

    record: str
    columns: Mapping[str, str]
    """By field, the column that holds it in the record."""
    is_copy: bool = False
    """A new row that starts from its sense's record, for the columns that we do not model."""
    changes: dict[str, Any] = field(default_factory=dict)
    """By field, the new cell; None empties it."""
    extras: Cells = field(default_factory=dict)
    """By column, new cells taken over from a merged sense or entry."""
    slot: int | None = None

    @cached_property
    def cells(self) -> Cells:
        return json.loads(self.record) if self.record else {}

    def cell(self, name: str) -> Any:
        return self.cells.get(self.columns[name]) if name in self.columns else None


class RowPatcher:
    def __init__(self, format: Format, job: Writing, columns: Mapping[str, str]) -> None:
        self.record_of, self.job, self.columns = format.record_of, job, columns

    def rows(self, entry: Entry) -> list[list[Row]]:
        """The rows of each sense in order, then those of the entry that have no sense."""
        spare = [Row(line, self.columns) for line in self.record_of(entry).split("\n") if line]
        groups = [(sense, list(self._of_sense(sense, spare))) for sense in entry.all_senses()]
        if not groups and not spare:
            spare.append(Row("", self.columns))
        rows = [*([row for row, _ in pairs] for _, pairs in groups), spare]
        if self.record_of(entry) or self._is_mine(entry):
            if self.job.is_untouched(entry):
                return rows
            baseline = self.job.baselines.get(entry.id)
        else:
            baseline = None
        old = {sense.id: sense for sense in baseline.all_senses()} if baseline else {}
        owners = {
            self.record_of(item): sense
            for sense in old.values()
            for item in (sense, *sense.examples)
        }
        for sense, pairs in groups:
            for row, example in pairs:
                owner = owners.get(row.record) if row.record and not row.is_copy else None
                is_at_home = owner is not None and owner.id == sense.id
                self._update(row, "entry", entry, baseline if owner else None)
                self._update(row, "sense", sense, owner if is_at_home else None)
                if example or row.cell("context"):
                    self._update(row, "example", example or _BLANK["example"], None)
            self._absorb(pairs[0][0], sense)
            self.job.leave_out("parts of speech of senses", bool(sense.pos))
            self.job.leave_out("levels of subsenses", bool(sense.subsenses))
        for row in spare:
            self._update(row, "entry", entry, baseline if row.record else None)
        for row in (row for group in rows for row in group) if baseline else ():
            # What came from a separate table of entries needs no column here until it changes.
            for name in {"headword", "pos"} - self.columns.keys():
                if getattr(entry, name) == getattr(baseline, name):
                    row.changes.pop(name, None)
        self._absorb(next(row for group in rows for row in group), entry)
        self.job.leave_out("links from subentries to their entries", bool(entry.parent_id))
        return rows

    def _is_mine(self, entry: Entry) -> bool:
        return any(source.id == entry.source_id for source in self.job.sources)

    def _of_sense(self, sense: Sense, spare: list[Row]) -> Iterator[tuple[Row, Example | None]]:
        record = self.record_of(sense)
        own: Row | None = spare.pop(0) if spare and not record else Row(record, self.columns)
        examples = [(self.record_of(example), example) for example in sense.examples]
        if own and examples:
            if text_of(own.cell("context")) or (not own.record and examples[0][0]):
                own = None
            elif examples[0][0]:
                yield own, None
                own = None
        for example_record, example in examples:
            if example_record:
                yield Row(example_record, self.columns), example
            else:
                yield own or Row(record, self.columns, is_copy=True), example
            own = None
        if own:
            yield own, None

    def _update(self, row: Row, level: Level, item: Any, old: Any) -> None:
        """With `old`, the row is where it was imported, and only what was edited is written."""
        for name, column in COLUMNS.items():
            if column.level != level:
                continue
            if not column.attribute:
                if not old and text_of(row.cell(name)) != (wanted := self._id(item, name)):
                    row.changes[name] = wanted
                continue
            value = getattr(item, column.attribute)
            if old and value == getattr(old, column.attribute):
                continue
            if column.attribute == "references":
                value = tuple(replace(each, text=self._target(each)) for each in value)
            if value != column.read(row.cell(name)):
                is_blank = value == getattr(_BLANK[level], column.attribute)
                row.changes[name] = None if is_blank else column.write(value)

    def _target(self, reference: Any) -> str:
        found = self.job.resolve(reference) if reference.target else None
        return found[0].headword if found else reference.text

    def _id(self, item: Entry | Sense, name: str) -> str:
        if isinstance(item, Entry):
            return item.origin.id if item.origin and self._is_mine(item) else f"e-{item.id}"
        record = self.record_of(item)
        return text_of(Row(record, self.columns).cell(name)) if record else f"s-{item.id}"

    def _absorb(self, row: Row, item: Entry | Sense) -> None:
        """A merged item's own rows are gone, so the columns that we do not model move here."""
        for other in absorbed(item):
            for record in self.record_of(other).split("\n"):
                donor = Row(record, self.columns)
                if donor.cell("context"):
                    continue  # that row lives on, as an example
                for name in donor.cells.keys() - {"", *self.columns.values()}:
                    mine, theirs = (row.cells | row.extras).get(name), donor.cells[name]
                    if mine in (None, ""):
                        row.extras[name] = theirs
                    elif isinstance(mine, str) and theirs and theirs != mine:
                        row.extras[name] = f"{mine}; {theirs}"
