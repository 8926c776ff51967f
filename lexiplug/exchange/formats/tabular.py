"""CSV, TSV and XLSX."""

import base64
import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise
from typing import Any

from lexiplug.errors import InputError, LexiplugError
from lexiplug.files.binary import extension, open_binary
from lexiplug.files.spreadsheet import MAX_XLSX_ROWS, from_csv_cell, is_live_formula, to_csv_cell
from lexiplug.files.tables import TITLE_ROWS, dialect_of, named_sheets
from lexiplug.files.workbook import DateCell, FailedCell, NumberedRow, Sheet

from ..frame import ROOM, Assembly, Frame, newline_of, write_text
from ..languages import wanted_language
from ..syntax.json import dumps
from ..syntax.lines import lines_of, load_text
from ..tables.columns import MEANINGS, Cells
from ..tables.format import TableFormat, WrittenRow, name_lines
from ..tables.header_row import find_header, glossary_columns, unique_names, width
from ..tables.headings import find_columns
from ..tables.patch import SPELLING, Placed, Row
from ..tables.workbook_patch import WorkbookPatcher, safe_cell
from ..types import Reading, Writing, stored_name

_DRAWINGS = b"xl/drawings/drawing"
"""In a workbook's bytes, how the names of its parts with charts, shapes and images begin."""


def _as_text(cell: Any) -> str:
    return "" if cell is None else str(cell)


def _is_repeated_header(cells: Cells, columns: Mapping[str, str]) -> bool:
    """A header comes again on each page, or runs down into a second row by merged cells."""
    named = [columns[field] for field in ("headword", *MEANINGS) if field in columns]
    return bool(named) and all(cells.get(name) == name for name in named)


class _Grid(TableFormat):
    def header_of(self, job: Reading, top: Sequence[NumberedRow]) -> NumberedRow | None:
        """The header among a sheet's first rows."""
        chosen = self.chosen_columns(job)
        headed = {field: name for field, name in chosen.items() if not name.startswith("#")}
        return find_header(top, job.fields) or find_header(top, headed)

    def columns_by_place(
        self, job: Reading, top: Sequence[NumberedRow], *, is_tabbed_text: bool = False
    ) -> dict[str, str]:
        """For a sheet with no header, the numbers of its columns by field, if they are known."""
        chosen = {field: name.lstrip("#") for field, name in self.chosen_columns(job).items()}
        if chosen.get("headword", "").isdigit():
            return {field: name for field, name in chosen.items() if name.isdigit()}
        return {} if job.fields else glossary_columns(top, is_tabbed_text=is_tabbed_text)

    def note_no_header(
        self, job: Reading, frame: Frame, top: Sequence[NumberedRow], places: Mapping[str, str]
    ) -> None:
        """Name the columns by their numbers, and say that the first row is taken for an entry."""
        names = unique_names([""] * max(len(cells) for _, cells in top))
        frame.settings["columns"] = find_columns(names, places)
        self.note_columns(job, frame, names)
        first = next((row for row in top if width(row)), top[0])
        text = next(filter(str.strip, first[1]), "").strip()[:40]
        job.report.warnings.append(
            f"there is no header, so “{text}” on line {first[0]} is an entry"
        )

    def note_title(self, job: Reading, top: Sequence[NumberedRow], header: NumberedRow) -> None:
        """Count the rows that stand above the header."""
        above = [row for row in top if row[0] < header[0] and width(row)]
        job.report.skipped["rows above the header"] += len(above)

    def all_names(self, frame: Frame, rows: Iterable[Row]) -> list[str]:
        """The file's columns, then those that edits and other imported files need."""
        columns = frame.settings["columns"]
        others = (
            name for row in rows if row.columns != columns for name in self.cells(row, columns)
        )
        names = dict.fromkeys(chain(frame.settings["names"], columns.values(), others))
        return [name for name in names if name != SPELLING]


class Delimited(_Grid):
    """CSV or TSV. An imported file keeps its own separator, whatever its name says."""

    def __init__(self, name: str, delimiter: str, *extensions: str) -> None:
        self.name = name
        self.title = name.upper()
        self.delimiter = delimiter
        self.extensions = extensions

    def split(self, job: Reading, frame: Frame) -> Iterator[str | WrittenRow]:
        sheet = next(named_sheets(job.path, encoding=job.encoding))
        if sheet.name:
            raise InputError(
                job.path, "this is an XLSX workbook; give it a name that ends in .xlsx"
            )
        lines = lines_of(load_text(job, frame))
        dialect = frame.settings["dialect"] = dialect_of(job.path, encoding=job.encoding)
        top = list(islice(sheet.rows, TITLE_ROWS))
        header_line = self._find_columns(job, frame, top)
        names = frame.settings["names"]
        follows = False
        for (line, cells), (end, _) in pairwise(chain(top, sheet.rows, [(0, [])])):
            whole = "".join(lines[line - 1 : end - 1 if end else None])
            text = whole.rstrip("\r\n")
            if line == header_line:
                frame.newline = newline_of(whole[len(text) :])
                frame.settings["header_end"] = len("".join(lines[: line - 1]) + text)
            row = {n: from_csv_cell(cell) for n, cell in zip(names, cells, strict=False) if cell}
            is_blank = not "".join(cells).strip()
            if (
                line <= header_line
                or is_blank
                or _is_repeated_header(row, frame.settings["columns"])
            ):
                follows = False
                yield whole
                continue
            if "".join(cells[len(names) :]).strip():
                cause = "the row has more cells than the header; quote any that holds the separator"
                raise InputError(job.path, cause, line)
            is_plain = text == dialect["delimiter"].join(row.get(name, "") for name in names)
            record = dumps(row if is_plain else row | {SPELLING: text})
            yield WrittenRow(line, row, record, text, follows)
            yield whole[len(text) :]
            follows = True

    def _find_columns(self, job: Reading, frame: Frame, top: Sequence[NumberedRow]) -> int:
        """The header's line; 0 if there is none."""
        if header := self.header_of(job, top):
            self.note_title(job, top, header)
            self.note_columns(job, frame, unique_names(header[1]))
            return header[0]
        is_tabbed = frame.settings["dialect"]["delimiter"] == "\t"
        is_text = extension(job.path) in (".txt", ".tab")
        if places := self.columns_by_place(job, top, is_tabbed_text=is_tabbed and is_text):
            self.note_no_header(job, frame, top, places)
            return 0
        line, cells = max(top, key=width, default=(1, []))
        raise self.no_header(job, cells, line)

    def save(self, job: Writing, assembly: Assembly, rows: Sequence[Placed]) -> None:
        frame = assembly.frame
        old = frame.settings["names"]
        names = self.all_names(frame, (row for _, row in rows))
        dialect = frame.settings.setdefault("dialect", {"delimiter": self.delimiter})
        if not job.sources:  # Excel needs the mark to see that a CSV file is UTF-8
            frame.encoding = "utf-8-sig"
            frame.newline = "\r\n"
            frame.gaps[0] = self._line(names, dialect) + frame.newline
        elif names != old and "header_end" in frame.settings:
            head = frame.gaps[0]
            end = frame.settings["header_end"]
            frame.gaps[0] = head[:end] + self._line(["", *names[len(old) :]], dialect) + head[end:]
        elif names != old:  # a new column needs a heading, so the others get theirs
            fields = {name: field for field, name in frame.settings["columns"].items()}
            headings = [fields.get(name, name) for name in names]
            frame.gaps[0] = self._line(headings, dialect) + frame.newline + frame.gaps[0]
        frame.gaps = [self._inert(gap, dialect) for gap in frame.gaps]
        if not frame.slots:
            head = frame.gaps[0].rstrip("\r\n") + frame.newline
            frame.open_room(head + ROOM + (frame.newline if rows else ""))
        for slot, row in rows:
            assembly.put(slot, self._text(frame, row, names))
        write_text(job, assembly.pieces(frame.newline), frame.encoding)

    def _inert(self, text: str, dialect: dict[str, Any]) -> str:
        """Titles, headers and other rows outside the entries, with their formulas made text."""
        if not text.strip():
            return text
        lines = lines_of(text)
        reader = csv.reader(lines, **dialect)
        pieces = []
        done = 0
        for cells in reader:
            whole = "".join(lines[done : reader.line_num])
            done = reader.line_num
            if any(map(is_live_formula, cells)):
                safe = [to_csv_cell(cell) if is_live_formula(cell) else cell for cell in cells]
                whole = self._line(safe, dialect) + whole[len(whole.rstrip("\r\n")) :]
            pieces.append(whole)
        return "".join(pieces)

    def _text(self, frame: Frame, row: Row, names: Sequence[str]) -> str:
        dialect = frame.settings["dialect"]
        old = frame.settings["names"]
        cells = self.cells(row, frame.settings["columns"])
        texts = [_as_text(cells.get(name)) for name in names]
        spelling = row.cells.get(SPELLING, "")
        is_kept = [text == row.cells.get(name, "") for name, text in zip(names, texts, strict=True)]
        if row.slot is not None and all(is_kept) and names == old:
            written = next(csv.reader(lines_of(spelling), **dialect)) if spelling else texts
            if not any(map(is_live_formula, written)):
                return spelling or dialect["delimiter"].join(texts)
        safe = [
            text if kept and not is_live_formula(text) and text[:1] != "'" else to_csv_cell(text)
            for text, kept in zip(texts, is_kept, strict=True)
        ]
        is_all_quoted = spelling[:1] == spelling[-1:] == '"' and row.slot is not None
        return self._line(safe, dialect, quote_all=is_all_quoted)

    def _line(
        self, cells: Sequence[str], dialect: dict[str, Any], *, quote_all: bool = False
    ) -> str:
        delimiter = dialect["delimiter"]
        is_unquoted = dialect.get("quoting") == csv.QUOTE_NONE
        special = re.compile("[\t\r\n]" if is_unquoted else rf'^ |[{re.escape(delimiter)}"\r\n]')
        if is_unquoted:  # such a file cannot hold a tab or a line break in a cell
            return delimiter.join(special.sub(" ", cell) for cell in cells)
        return delimiter.join(
            '"' + cell.replace('"', '""') + '"' if quote_all or special.search(cell) else cell
            for cell in cells
        )


class Workbook(_Grid):
    """An Excel workbook. Every visible sheet with headwords and their meanings is read."""

    name = "xlsx"
    title = "XLSX"
    extensions = (".xlsx",)
    inserts_rows = False  # moving rows would break the formulas and styles below them

    def split(self, job: Reading, frame: Frame) -> Iterator[str | WrittenRow]:
        with open_binary(job.path) as stream:
            workbook = base64.b64encode(stream.read()).decode()
        frame.settings |= {"workbook": workbook, "sheets": [], "sheet_of": [], "lines": []}
        sheets = list(named_sheets(job.path))
        if not all(sheet.name for sheet in sheets):
            raise InputError(job.path, "this is not a readable XLSX workbook")
        tops = [list(islice(sheet.rows, TITLE_ROWS)) for sheet in sheets]
        headers = self._headers(job, sheets, tops)
        if not headers:
            number = next(
                (n for n, top in enumerate(tops) if self.columns_by_place(job, top)), None
            )
            if number is None or not tops[number]:
                line, cells = max(chain(*tops), key=width, default=(1, []))
                raise self.no_header(job, cells, line)
            self.note_no_header(job, frame, tops[number], self.columns_by_place(job, tops[number]))
            headers = {number: (0, frame.settings["names"])}
        for number, (sheet, top) in enumerate(zip(sheets, tops, strict=True)):
            rows = chain(top, sheet.rows)
            if header := headers.get(number):
                self.note_title(job, top, header)
                names = self._names(job, frame, header)
                frame.settings["sheets"].append(
                    {"sheet": number, "header": header[0], "names": names}
                )
                yield from self._rows(job, frame, sheet.name, rows)
            else:
                kind = "hidden sheet" if sheet.is_hidden else "sheet"
                job.pass_over(kind, sheet.name, sum(map(bool, map(width, rows))))

    def _headers(
        self, job: Reading, sheets: Sequence[Sheet], tops: Sequence[Sequence[NumberedRow]]
    ) -> dict[int, NumberedRow]:
        """By its number, the header of each sheet that is to be read."""
        found = {n: header for n, top in enumerate(tops) if (header := self.header_of(job, top))}
        found = {n: header for n, header in found.items() if not sheets[n].is_hidden} or found
        chosen = self.chosen_columns(job)
        # Beside sheets of definitions, a bare list of words is an index or a list of things to do.
        defining = {
            number: header
            for number, header in found.items()
            if find_columns(unique_names(header[1]), chosen).keys() & set(MEANINGS)
        }
        return defining or found

    def _names(self, job: Reading, frame: Frame, header: NumberedRow) -> list[str]:
        """The sheet's columns, each under the name that its field has on the sheets before."""
        names = unique_names(header[1])
        known = frame.settings["columns"]
        if frame.settings["sheets"]:
            own = find_columns(names, known | dict(job.fields), lang=wanted_language(job))
            renamed = {name: known.get(field, name) for field, name in own.items()}
            names = unique_names([renamed.get(name, name) for name in names])
        self.note_columns(job, frame, list(dict.fromkeys([*frame.settings["names"], *names])))
        return names

    def _rows(
        self, job: Reading, frame: Frame, title: str, rows: Iterable[NumberedRow]
    ) -> Iterator[WrittenRow]:
        sheet = frame.settings["sheets"][-1]
        names = sheet["names"]
        columns = frame.settings["columns"]
        read = set(columns.values()).union(*frame.settings["repeats"].values())
        failed = []
        dated = []
        follows = False
        for line, cells in rows:
            if line <= sheet["header"]:
                continue
            if "".join(cells).strip():
                sheet["last"] = line
            for place, cell in enumerate(cells[len(names) :], len(names) + 1):
                job.pass_over(self.part, f"#{place}", bool(cell.strip()))
            row = {name: cell for name, cell in zip(names, cells, strict=False) if cell}
            headword = row.get(columns.get("headword", ""))
            if errors := [k for k in read if isinstance(row.get(k), FailedCell)]:
                failed.append(line)
                row = {name: cell for name, cell in row.items() if name not in errors}
            if isinstance(headword, DateCell):
                dated.append(line)
            is_blank = isinstance(headword, FailedCell) or not "".join(row.values()).strip()
            if is_blank or _is_repeated_header(row, columns):
                follows = False
                continue
            yield WrittenRow(line, row, dumps(row), "", follows, len(frame.settings["sheets"]) - 1)
            follows = True
        if failed:
            job.report.skipped["cells with an error or an uncomputed formula"] += len(failed)
            job.report.warnings.append(
                f"sheet {title}, {name_lines(failed)}: a cell has an error, or a formula with no "
                "result, and was not read; open the workbook in a spreadsheet, mend it and save it"
            )
        if dated:
            job.report.warnings.append(
                f"sheet {title}, {name_lines(dated)}: the spreadsheet has made a date of the "
                "headword; format the cell as text and type it again"
            )

    def note_row(self, frame: Frame, row: WrittenRow) -> None:
        frame.settings["lines"].append(row.line)
        frame.settings["sheet_of"].append(row.sheet)

    def save(self, job: Writing, assembly: Assembly, rows: Sequence[Placed]) -> None:
        if len(rows) >= MAX_XLSX_ROWS:
            raise LexiplugError(f"A sheet cannot hold {len(rows):,} rows. Export CSV or JSONL.")
        frame = assembly.frame
        columns = frame.settings["columns"]
        if not job.sources:
            self._save_new(job, frame, [row for _, row in rows])
            return
        _spare_other_workbooks(job)
        original = base64.b64decode(frame.settings["workbook"])
        is_intact = len(rows) == len(frame.slots) and all(
            slot is not None and slot == row.slot and self.cells(row, columns) == row.cells
            for slot, row in rows
        )
        if is_intact:
            job.out.write(original)
            return
        if _DRAWINGS in original:
            _spare_drawings(job, original)
        patcher = WorkbookPatcher(original, frame)
        patcher.patch(rows, lambda row: self.cells(row, columns))
        patcher.save(job.out)

    def _save_new(self, job: Writing, frame: Frame, rows: Sequence[Row]) -> None:
        import openpyxl

        names = self.all_names(frame, rows)
        workbook = openpyxl.Workbook(write_only=True)
        sheet = workbook.create_sheet("Dictionary")
        sheet.freeze_panes = "A2"
        sheet.append(names)
        for row in rows:
            cells = self.cells(row, frame.settings["columns"])
            sheet.append([safe_cell(sheet, cells.get(name)) for name in names])
        workbook.save(job.out)


def _spare_other_workbooks(job: Writing) -> None:
    """Only the first imported workbook is written again, so the others' unread sheets would go."""
    if not job.replaces:
        return
    for source in job.sources[1:]:
        has_sheets = any("sheet " in name for name in Frame.loads(source.header).unread)
        if has_sheets and source.name == stored_name(job.replaces):
            cause = "it has sheets that the import did not read and this export cannot write"
            raise InputError(job.replaces, f"{cause}; export to another name")


def _spare_drawings(job: Writing, original: bytes) -> None:
    """openpyxl writes only some charts and images again, so the file that has them all stays."""
    if job.replaces and job.replaces.read_bytes() == original:
        cause = "it has charts, shapes or images, which an export cannot keep"
        raise InputError(job.replaces, f"{cause}; export to another name")
    job.report.warnings.append(
        "the imported workbook has charts, shapes or images, and this copy may lack some"
    )


CSV = Delimited("csv", ",", ".csv")
TSV = Delimited("tsv", "\t", ".tsv", ".tab", ".txt")
XLSX = Workbook()
