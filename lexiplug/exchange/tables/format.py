"""The reader and writer that CSV, TSV, XLSX and JSONL share: one row for each example."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from lexiplug.dictionary import STATUSES, Entry
from lexiplug.errors import InputError
from lexiplug.files.records import read_records
from lexiplug.files.tables import column_name

from ..frame import Assembly, Frame
from ..types import Format, Reading, Writing
from .columns import COLUMNS, MEANINGS, Cells, find_columns, is_language, text_of
from .patch import Row, RowPatcher
from .reading import Gatherer

_ALWAYS = ("headword", "pos", "definition", "context")
_LINES_NAMED = 10

Placed = tuple[int | None, Row]
"""A row and the slot that it goes to; None is after the last."""


class TableFormat(Format):
    mappable = tuple(COLUMNS)
    inserts_rows = True
    """Whether a new row may go next to its entry's other rows, rather than at the end."""

    def split(self, job: Reading, frame: Frame) -> Iterator[str | tuple[int, Cells, str, str]]:
        """Yield other text, and each row as its line, cells, record and text.

        Keep `settings["columns"]` up to date through `note_columns`.
        """
        raise NotImplementedError

    def save(self, job: Writing, assembly: Assembly, rows: Sequence[Placed]) -> None:
        raise NotImplementedError

    def note_columns(self, job: Reading, frame: Frame, names: Sequence[str]) -> None:
        frame.settings["names"] = list(names)
        for field, name in find_columns(names, job.fields).items():
            frame.settings["columns"].setdefault(field, name)

    def is_header(self, job: Reading, names: Collection[str]) -> bool:
        return bool(find_columns(names, job.fields).keys() & {"headword", "entry_id"})

    def no_header(self, job: Reading, names: Collection[str], line: int | None) -> InputError:
        wanted = job.fields.get("headword", "headword")
        seen = ", ".join(repr(name[:30]) for name in list(names)[:12] if name) or "none"
        cause = f"there is no {wanted!r} column (found: {seen}); name it with --map headword=COLUMN"
        if job.path.suffix.lower() == ".txt":
            cause += ". If this is running text, use `lexiplug corpus add`"
        return InputError(job.path, cause, line)

    def read(self, job: Reading) -> Iterator[Entry]:
        frame = Frame(settings={"columns": {}, "names": []})
        columns = frame.settings["columns"]
        gatherer, known = Gatherer(self.name, columns), None
        nameless, has_own_statuses = [], False
        for piece in self.split(job, frame):
            if isinstance(piece, str):
                frame.add_gap(piece)
                continue
            line, cells, record, text = piece
            known = known or _entry_table(job, columns)
            try:
                is_taken = gatherer.add(cells, record, known(cells))
                if "status" in columns:
                    status = text_of(cells.get(columns["status"])).lower()
                    has_own_statuses |= status not in ("", *STATUSES)
            except ValueError as error:
                raise InputError(job.path, str(error), line) from error
            if is_taken:
                frame.add_slot(record)
                self.note_row(frame, line)
            else:
                frame.add_gap(text)
                nameless.append(line)
        self._check_columns(job, frame)
        if has_own_statuses:
            del columns["status"]
        if nameless:
            job.report.skipped["rows without a headword"] += len(nameless)
            lines = ", ".join(map(str, nameless[:_LINES_NAMED]))
            job.report.warnings.append(f"no headword on line {lines}")
        job.report.skipped["spans outside their sentence"] += gatherer.stray_spans
        if is_language(columns.get("headword", "")):
            job.lang = columns["headword"].strip().replace("_", "-")
        job.header = frame.dumps()
        return gatherer.entries()

    def note_row(self, frame: Frame, line: int) -> None:
        """Hears of each row that was given a slot."""

    def _check_columns(self, job: Reading, frame: Frame) -> None:
        columns, names = frame.settings["columns"], frame.settings["names"]
        for field in job.fields.keys() - columns.keys():
            cause = f"there is no {job.fields[field]!r} column (found: {', '.join(names)})"
            raise InputError(job.path, cause)
        if columns.keys() & set(MEANINGS):
            return
        hint = "name the column of definitions with --map definition=COLUMN"
        if "context" in columns and "sense_id" not in columns:
            cause = "with sentences and no definitions this is a corpus: use `lexiplug corpus add`"
            raise InputError(job.path, f"{cause}, or {hint}")
        if len(names) > len(columns):
            job.report.warnings.append(f"no definitions were found; {hint}")

    def write(self, job: Writing) -> None:
        frames = {source.id: Frame.loads(source.header) for source in job.sources}
        if frames:
            home = frames[job.sources[0].id]
        else:
            home = Frame(settings={"columns": {name: name for name in _ALWAYS}, "names": []})
        assembly, placed = Assembly(home), list[Placed]()
        unnamed: list[tuple[Row, str]] = []
        for entry in job.entries:
            columns = frames.get(entry.source_id, home).settings["columns"]
            groups = RowPatcher(self, job, dict(columns)).rows(entry)
            is_untouched = job.is_untouched(entry)
            placed += self._place(assembly, [group for group in groups if group], is_untouched)
            if "headword" not in columns:
                unnamed += ((row, entry.headword) for group in groups for row in group)
            job.advance()
        self._add_columns(job, home, [row for _, row in placed])
        for row, headword in unnamed:  # only written if some other row has called for the column
            row.changes["headword"] = headword
        self.save(job, assembly, placed)

    def _place(
        self, assembly: Assembly, groups: Sequence[Sequence[Row]], is_untouched: bool
    ) -> Iterator[Placed]:
        """Rows keep their places, unless the entry would then be read in another order."""
        rows = [row for group in groups for row in group]
        for row in rows:
            row.slot = assembly.claim(row.record) if row.record and not row.is_copy else None
        slots = [row.slot for row in rows if row.slot is not None]
        wanted = [[row.slot for row in group] for group in groups]
        sequences = [*wanted, [group[0] for group in wanted]]
        if not is_untouched and not all(map(_is_in_order, sequences)):
            places: list[int | None] = [*sorted(slots), *[None] * (len(rows) - len(slots))]
        else:
            places = [row.slot for row in rows]
        last = max(slots, default=None) if self.inserts_rows else None
        pairs = zip(places, rows, strict=True)
        for place, row in sorted(pairs, key=lambda pair: pair[0] is None):
            yield last if place is None else place, row

    def _add_columns(self, job: Writing, home: Frame, rows: Sequence[Row]) -> None:
        columns = home.settings["columns"]
        filled = {name for row in rows for name, cell in row.changes.items() if cell is not None}
        filled |= {name for row in rows if row.columns != columns for name in row.columns}
        taken = {column_name(name) for name in home.settings["names"]}
        for name in COLUMNS:
            if name in filled and name not in columns and self.wants_column(job, name):
                columns[name] = name if name not in taken else f"lexiplug_{name}"

    def wants_column(self, job: Writing, name: str) -> bool:
        return not (job.sources and COLUMNS[name].is_detail)

    def cells(self, row: Row, columns: Mapping[str, str]) -> Cells:
        """The row as it is now, under the column names of the file being written."""
        names = {name: columns.get(field, name) for field, name in row.columns.items()}
        cells = {names.get(name, name): cell for name, cell in (row.cells | row.extras).items()}
        for field, cell in row.changes.items():
            if field in columns and (cell is not None or columns[field] in cells):
                cells[columns[field]] = cell
        return cells


def _is_in_order(slots: Sequence[int | None]) -> bool:
    places = [float("inf") if slot is None else slot for slot in slots]
    return all(earlier <= later for earlier, later in pairwise(places))


def _entry_table(job: Reading, columns: Mapping[str, str]) -> Callable[[Cells], dict[str, Any]]:
    """CLDF names a sense's entry by id; its headword is in a table of entries beside this one."""
    if "headword" in columns:
        return lambda cells: {}
    path = job.path.with_name(job.path.name.replace("senses", "entries"))
    entries = {}
    if path != job.path and path.exists():
        for _, row in read_records(path, lambda names: "id" in names and "headword" in names):
            entries[row["id"]] = {"headword": row["headword"], "pos": row.get("part_of_speech", "")}
    if not entries:
        job.report.warnings.append("there is no headword column, so entry ids stand for headwords")

    def known(cells: Cells) -> dict[str, Any]:
        name = text_of(cells.get(columns["entry_id"]))
        return {k: v for k, v in entries.get(name, {"headword": name}).items() if v.strip()}

    return known
