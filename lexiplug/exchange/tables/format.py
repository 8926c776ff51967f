"""The reader and writer that CSV, TSV, XLSX and JSONL share: one row for each example."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress, pairwise
from typing import Any, NamedTuple

from lexiplug.dictionary import STATUSES, Entry
from lexiplug.errors import InputError, LexiplugError
from lexiplug.files.records import read_records
from lexiplug.files.tables import column_name

from ..frame import Assembly, Frame, earlier_frame
from ..languages import wanted_language
from ..types import Format, Reading, Writing
from .columns import COLUMNS, MEANINGS, Cells, text_of
from .continuation import inherited
from .furniture import find_furniture
from .headings import field_of, find_columns, find_repeats, language_of
from .patch import Placed, Row, RowPatcher
from .reading import Gatherer
from .shape import Shape

_ALWAYS = ("headword", "pos", "definition", "context")
_LINES_NAMED = 10
_DETAILS = {
    "span": "marks of the headword in examples",
    "source": "sources of examples",
    "author": "authors of examples",
    "title": "titles of examples",
    "date": "dates of examples",
    "status": "statuses",
}


class WrittenRow(NamedTuple):
    """A row as its file has it."""

    line: int
    cells: Cells
    record: str
    """A JSON object from which the row can be written again."""
    text: str = ""
    """What stays in the file's frame if the row is not taken."""
    follows: bool = False
    """Whether it is directly under another row, which it may then continue."""
    sheet: int = 0
    """Its sheet's place among those that were read."""


def name_lines(lines: Sequence[object]) -> str:
    """The first of these line numbers for a message: "line 3" or "lines 3, 8"."""
    more = f" and {len(lines) - _LINES_NAMED:,} more" if len(lines) > _LINES_NAMED else ""
    word = "line" if len(lines) == 1 else "lines"
    return f"{word} {', '.join(map(str, lines[:_LINES_NAMED]))}{more}"


class TableFormat(Format):
    """A format with rows and named columns. Override `split` and `save`."""

    mappable = tuple(COLUMNS)
    part = "column"
    """What the format calls a column, for the report of those that were not read."""
    is_laid_out = True
    """Whether people lay it out for the eye, with headings and totals among its rows."""
    inserts_rows = True
    """Whether a new row may go next to its entry's other rows, rather than at the end."""

    def split(self, job: Reading, frame: Frame) -> Iterator[str | WrittenRow]:
        """Yield the file's rows and the text around them, and pass its names to `note_columns`."""
        raise NotImplementedError

    def save(self, job: Writing, assembly: Assembly, rows: Sequence[Placed]) -> None:
        """Write the file, with each row in its slot."""
        raise NotImplementedError

    def note_row(self, frame: Frame, row: WrittenRow) -> None:
        """Hears of each row that was given a slot."""

    def chosen_columns(self, job: Reading) -> dict[str, str]:
        """By field, the column that the user named, else the one that it was last read from."""
        earlier = earlier_frame(job)
        last = earlier.settings["columns"] if earlier else {}
        kept = {field: name for field, name in last.items() if name not in job.fields.values()}
        return kept | dict(job.fields)

    def note_columns(self, job: Reading, frame: Frame, names: Sequence[str]) -> None:
        """Find the fields among `names`, which are all the columns met so far."""
        settings = frame.settings
        earlier = (earlier_frame(job) or Frame()).settings
        # A column that was passed over before does not take the place of one that has gone.
        had = [*earlier.get("columns", ()), *earlier.get("lost", ())]
        barred = dict.fromkeys(had, earlier.get("names", ()))
        chosen = self.chosen_columns(job)
        found = find_columns(names, chosen, lang=wanted_language(job), barred=barred)
        settings["names"] = list(names)
        settings["columns"] = found | settings["columns"]
        settings["lost"] = [field for field in had if field not in settings["columns"]]
        repeats = find_repeats(names, settings["columns"])
        settings["repeats"] = {k: names for k, names in repeats.items() if k not in job.fields}

    def no_header(self, job: Reading, names: Collection[str], line: int | None) -> LexiplugError:
        """The error for a file in which no row names a column of headwords."""
        wanted = job.fields.get("headword", "headword")
        seen = ", ".join(repr(name[:30]) for name in list(names)[:12] if name) or "none"
        cause = f"there is no {wanted!r} {self.part} (found: {seen}). "
        if self.is_laid_out:
            cause += (
                "If the file has no header, map its columns by number: headword=1 and "
                "definition=2. If it has one, map them by name: headword=COLUMN"
            )
        else:
            cause += "Map the right one, as headword=KEY"
        has_sentences = any(name.lower() == "text" or field_of(name) == "context" for name in names)
        if has_sentences or job.path.suffix.lower() == ".txt":
            cause += ". If this is running text, use `lexiplug corpus add`"
        return InputError(job.path, cause, line).see("map")

    def read(self, job: Reading) -> Iterator[Entry]:
        frame = Frame(settings={"columns": {}, "names": []})
        pieces = list(self.split(job, frame))
        columns = frame.settings["columns"]
        rows = [piece for piece in pieces if isinstance(piece, WrittenRow)]
        if "status" in columns and not _has_our_statuses(rows, columns["status"]):
            del columns["status"]
        gatherer = Gatherer(self.name, columns)
        is_taken = self._gather(job, frame, rows, gatherer)
        self._check_columns(job, frame)
        taken = iter(is_taken)
        for piece in pieces:
            if isinstance(piece, str):
                frame.add_gap(piece)
            elif next(taken):
                frame.add_slot(piece.record)
                self.note_row(frame, piece)
            else:
                frame.add_gap(piece.text)
        self._note_unread(job, frame, list(compress(rows, is_taken)))
        job.report.skipped["spans outside their sentence"] += gatherer.stray_spans
        job.lang = language_of(columns.get("headword", "")) or job.lang
        frame.settings["analysis"] = language_of(columns.get("definition", ""))
        job.stated = {f"{COLUMNS[field].level}.{COLUMNS[field].attribute}" for field in columns}
        if "context" in columns:
            job.stated.add("sense.examples")
        frame.store(job)
        return gatherer.entries()

    def _gather(
        self, job: Reading, frame: Frame, rows: Sequence[WrittenRow], gatherer: Gatherer
    ) -> list[bool]:
        """Give `gatherer` the rows that are part of an entry, and return which those are."""
        columns = frame.settings["columns"]
        shape = _shape_of(frame)
        known = _entry_table(job, columns)
        furniture = find_furniture([row.cells for row in rows], columns) if self.is_laid_out else {}
        is_taken = []
        continuing = []
        nameless = []
        above: Cells = {}
        for place, row in enumerate(rows):
            if place in furniture:
                job.report.skipped[furniture[place]] += 1
                is_taken.append(False)
                above = {}
                continue
            try:
                taken = inherited(row.cells, above, columns) if row.follows else {}
                plain = shape.plain_rows(row.cells, row.record, taken)
                added = [gatherer.add(cells, record, known(cells)) for cells, record in plain]
            except ValueError as error:
                raise InputError(job.path, str(error), row.line) from error
            is_taken.append(all(added))
            above = row.cells | taken if taken else row.cells
            if taken:
                continuing.append(row.line)
            elif not all(added):
                nameless.append(row.line)
        if continuing:
            job.report.warnings.append(
                f"took the headword of the row above on {name_lines(continuing)}"
            )
        if nameless:
            job.report.skipped["rows without a headword"] += len(nameless)
            job.report.warnings.append(f"no headword on {name_lines(nameless)}")
        return is_taken

    def _note_unread(self, job: Reading, frame: Frame, rows: Sequence[WrittenRow]) -> None:
        settings = frame.settings
        read = set(settings["columns"].values()).union(*settings.get("repeats", {}).values())
        for name in (name for name in settings["names"] if name not in read):
            count = sum(row.cells.get(name) not in (None, "", [], {}) for row in rows)
            job.pass_over(self.part, name, count)

    def _check_columns(self, job: Reading, frame: Frame) -> None:
        columns = frame.settings["columns"]
        names = frame.settings["names"]
        for field, name in job.fields.items():
            is_found = field in find_columns(names, {field: name}, barred={field: names})
            if not is_found and field not in job.remembered:
                cause = f"there is no {name!r} {self.part} (found: {', '.join(names)})"
                raise InputError(job.path, cause).see("map")
        if columns.keys() & set(MEANINGS):
            return
        hint = f"map the {self.part} that has them, as definition={self.part.upper()}"
        if "context" in columns and "sense_id" not in columns and not job.earlier_header:
            cause = "with sentences and no definitions this is a corpus: use `lexiplug corpus add`"
            raise InputError(job.path, f"{cause}, or {hint}").see("map")

    def write(self, job: Writing) -> None:
        frames = {source.id: Frame.loads(source.header) for source in job.sources}
        if frames:
            home = frames[job.sources[0].id]
        else:
            home = Frame(settings={"columns": {name: name for name in _ALWAYS}, "names": []})
        assembly = Assembly(home)
        placed: list[Placed] = []
        unnamed: list[tuple[Row, str]] = []
        is_kept = partial(self._is_kept, job, home)
        for entry in job.entries:
            frame = frames.get(entry.source_id, home)
            shape = _shape_of(frame)
            is_untouched = job.is_untouched(entry)
            groups = RowPatcher(self, job, shape.columns, frame.settings["names"]).rows(entry)
            _count_details(job, groups, is_kept)
            groups = shape.written_rows(groups, is_kept, is_untouched=is_untouched)
            placed += self._place(assembly, [group for group in groups if group], is_untouched)
            if "headword" not in shape.columns:
                unnamed += ((row, entry.headword) for group in groups for row in group)
            job.advance()
        _continue_rows(_shape_of(home), placed)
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

    def _is_kept(self, job: Writing, home: Frame, name: str) -> bool:
        return name in home.settings["columns"] or self.wants_column(job, name)

    def wants_column(self, job: Writing, name: str) -> bool:
        """Whether the file gains a column for the field `name`, should some row need it."""
        return not (job.sources and COLUMNS[name].is_detail)

    def cells(self, row: Row, columns: Mapping[str, str]) -> Cells:
        """The row as it is now, under the column names of the file being written."""
        names = {name: columns.get(field, name) for field, name in row.columns.items()}
        cells = {names.get(name, name): cell for name, cell in (row.cells | row.extras).items()}
        for field, cell in row.changes.items():
            if field in columns and (cell is not None or columns[field] in cells):
                cells[columns[field]] = cell
        return cells


def _shape_of(frame: Frame) -> Shape:
    return Shape(dict(frame.settings["columns"]), frame.settings.get("repeats", {}))


def _has_our_statuses(rows: Sequence[WrittenRow], column: str) -> bool:
    return all(str(row.cells.get(column) or "").strip().lower() in ("", *STATUSES) for row in rows)


def _count_details(
    job: Writing, groups: Sequence[Sequence[Row]], is_kept: Callable[[str], bool]
) -> None:
    rows = [row for group in groups for row in group if row.changes]
    for field, name in _DETAILS.items() if rows else ():
        count = 0 if is_kept(field) else sum(row.changes.get(field) is not None for row in rows)
        if count:
            job.leave_out(name, 1 if COLUMNS[field].level == "entry" else count)


def _continue_rows(shape: Shape, placed: Sequence[Placed]) -> None:
    """Rows that left cells to the row above do so again, where it still says the same."""
    if not any(row.taken for _, row in placed):
        return
    in_file = sorted(((slot, row) for slot, row in placed if slot is not None), key=lambda p: p[0])
    cells = [shape.cells_of(row) for _, row in in_file]
    for ((before, _), (slot, row)), above in zip(pairwise(in_file), cells, strict=False):
        if row.taken and slot == row.slot and slot - before <= 1:
            shape.leave_to_row_above(row, above)


def _is_in_order(slots: Sequence[int | None]) -> bool:
    places = [float("inf") if slot is None else slot for slot in slots]
    return all(earlier <= later for earlier, later in pairwise(places))


def _entry_table(job: Reading, columns: Mapping[str, str]) -> Callable[[Cells], dict[str, Any]]:
    """CLDF names a sense's entry by id; its headword is in a table of entries beside this one."""
    if "headword" in columns or "entry_id" not in columns:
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
