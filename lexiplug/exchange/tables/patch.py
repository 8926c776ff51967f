"""Turns an entry back into rows: its original ones, with only the edited cells changed."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from lexiplug.dictionary import Entry, Example, Sense

from ..losses import count_lost_parts
from ..syntax.json import dumps
from ..types import Format, Writing, absorbed
from .columns import COLUMNS, Cells, Level, text_of
from .headings import is_usual

SPELLING = ""
"""The key under which a record keeps its row's text, when joining its cells would not give it."""
PART = "\0part"
"""The key under which the record of a plain row says which written row it is a part of."""

_BLANK = {"entry": Entry(""), "sense": Sense(), "example": Example("")}


@dataclass
class Row:
    """A row on its way out. `record` is a JSON object of it as it was imported, or empty."""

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
    """Where it stood in the file."""
    taken: tuple[str, ...] = ()
    """The columns that it left to the row above."""

    @cached_property
    def _parsed(self) -> tuple[Cells, dict[str, Any]]:
        cells = json.loads(self.record) if self.record else {}
        return cells, cells.pop(PART, {})

    @property
    def cells(self) -> Cells:
        """As they were imported, by column."""
        return self._parsed[0]

    @property
    def part(self) -> dict[str, Any]:
        """What `Shape` noted, if the row did not stand in the file just like this."""
        return self._parsed[1]

    def cell(self, name: str) -> Any:
        """The imported cell of the field `name`."""
        return self.cells.get(self.columns[name]) if name in self.columns else None


Placed = tuple[int | None, Row]
"""A row and the slot that it goes to; None is after the last."""


class RowPatcher:
    """Gives the rows of entries that came from one table, or from none.

    `names` are all the table's columns, and `columns` has, by field, the one that holds it.
    """

    def __init__(
        self, format: Format, job: Writing, columns: Mapping[str, str], names: Collection[str]
    ) -> None:
        self.format = format
        self.job = job
        self.columns = columns
        self._names = {*names, SPELLING, PART}
        self._foreign: dict[str, Cells] = {}
        """Records of another table, or of this one before its columns changed: by each as it was
        cut down to the present columns, the cells that this took from it."""

    def record_of(self, item: Entry | Sense | Example) -> str:
        """The item's imported rows, one to a line, less any columns that the table lacks."""
        records = self.format.record_of(item).split("\n")
        return "\n".join(self._fitted(record) for record in records if record)

    def _fitted(self, record: str) -> str:
        cells = json.loads(record)
        if cells.keys() <= self._names:
            return record
        kept = {name: cells[name] for name in cells if name in self._names - {SPELLING, PART}}
        fitted = dumps(kept)
        self._foreign[fitted] = {name: cells[name] for name in cells if name not in self._names}
        return fitted

    def rows(self, entry: Entry) -> list[list[Row]]:
        """The rows of each sense in order, then those of the entry that have no sense."""
        spare = [Row(line, self.columns) for line in self.record_of(entry).split("\n") if line]
        groups = [(sense, list(self._of_sense(sense, spare))) for sense in entry.all_senses()]
        if not groups and not spare:
            spare.append(Row("", self.columns))
        rows = [*([row for row, _ in pairs] for _, pairs in groups), spare]
        if self.record_of(entry) or self._is_mine(entry):
            if self.job.is_untouched(entry) and not self._foreign:
                return rows
            baseline = self.job.baselines.get(entry.id)
        else:
            baseline = None
        old = {sense.id: sense for sense in baseline.all_senses()} if baseline else {}
        owners = {
            self.record_of(item): sense
            for sense in old.values()
            for item in list[Sense | Example]((sense, *sense.examples))
            if self.record_of(item) not in self._foreign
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
        for row in spare:
            is_as_read = row.record and row.record not in self._foreign
            self._update(row, "entry", entry, baseline if is_as_read else None)
        for row in (row for group in rows for row in group) if baseline else ():
            # What came from a separate table of entries needs no column here until it changes.
            for name in {"headword", "pos"} - self.columns.keys():
                if getattr(entry, name) == getattr(baseline, name):
                    row.changes.pop(name, None)
        self._absorb(next(row for group in rows for row in group), entry)
        self._count_losses(entry)
        self._count_foreign_cells([row for group in rows for row in group])
        return rows

    def _count_foreign_cells(self, rows: list[Row]) -> None:
        """Count the cells that were cut from these rows, and that no field has taken over."""
        written = [cell for row in rows for cell in row.changes.values()]
        for row in rows:
            for name, cell in self._foreign.get(row.record, {}).items():
                if cell and not is_usual(name) and cell not in written:
                    self.job.report.skipped[f"cells under “{name}”, which this file lacks"] += 1

    def _count_losses(self, entry: Entry) -> None:
        job = self.job
        job.leave_out("links from subentries to their entries", bool(entry.parent_id))
        job.leave_out("kinds of subentries", bool(entry.kind))
        listed: list[Any] = [*entry.inflections, *entry.variants, *entry.references]
        for sense in entry.all_senses():
            job.leave_out("parts of speech of senses", bool(sense.pos))
            job.leave_out("levels of subsenses", bool(sense.subsenses))
            listed += sense.translations + sense.references
            listed += [each for example in sense.examples for each in example.translations]
        for item in listed:
            count_lost_parts(job, item, type(item)(text=item.text))

    def _is_mine(self, entry: Entry) -> bool:
        return any(source.id == entry.source_id for source in self.job.sources)

    def _of_sense(self, sense: Sense, spare: list[Row]) -> Iterator[tuple[Row, Example | None]]:
        record = self.record_of(sense)
        is_foreign = record in self._foreign
        own: Row | None = Row(record, self.columns)
        if spare and (is_foreign or not record):
            own = spare.pop(0)
            record = ""
            is_foreign = False
        examples = [(self.record_of(example), example) for example in sense.examples]
        if not is_foreign:  # the sense's own row is a better start than one of another table
            examples = [("" if old in self._foreign else old, each) for old, each in examples]
        if own and examples:
            is_replaced = examples[0][0] and (is_foreign or not own.record)
            if is_replaced or text_of(own.cell("context")):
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
            value = column.value_in(item)
            if old and value == column.value_in(old):
                continue
            if column.attribute == "references":
                value = tuple(replace(each, text=self._target(each)) for each in value)
            if value != column.read(row.cell(name)):
                is_blank = value == column.value_in(_BLANK[level])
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
                for name in donor.cells.keys() - {SPELLING, *self.columns.values()}:
                    mine, theirs = (row.cells | row.extras).get(name), donor.cells[name]
                    if mine in (None, ""):
                        row.extras[name] = theirs
                    elif isinstance(mine, str) and theirs and theirs != mine:
                        row.extras[name] = f"{mine}; {theirs}"
