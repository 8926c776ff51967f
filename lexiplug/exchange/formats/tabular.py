"""CSV, TSV and XLSX."""

import base64
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import Any

from lexiplug.errors import InputError, LexiplugError
from lexiplug.files.binary import open_binary
from lexiplug.files.spreadsheet import MAX_XLSX_ROWS, from_csv_cell, to_csv_cell, xlsx_cell
from lexiplug.files.tables import TITLE_ROWS, NumberedRow, dialect_of, sheets
from lexiplug.files.text import encoding_of, read_text

from ..frame import ROOM, Assembly, Frame, newline_of, write_text
from ..syntax.json import dumps
from ..syntax.lines import lines_of
from ..tables.columns import Cells
from ..tables.format import Placed, TableFormat
from ..tables.patch import Row
from ..types import Reading, Writing

_SPELLING = ""
"""The key under which a record keeps its row's text, when joining its cells would not give it."""

# An affix such as "-ko" harms no spreadsheet, so rows that nobody edited keep it bare.
_LIVE_FORMULA = re.compile(r"\s*(?:=|[+\-@].*[(|!])", re.DOTALL)

Piece = str | tuple[int, Cells, str, str]


def _unique(header: Sequence[str]) -> list[str]:
    """Column names, with a stand-in for each that is blank or repeated."""
    return [
        name if name.strip() and name not in header[:place] else f"#{place + 1}"
        for place, name in enumerate(header)
    ]


def _width(row: NumberedRow) -> int:
    return sum(bool(cell.strip()) for cell in row[1])


def _as_text(cell: Any) -> str:
    return "" if cell is None else str(cell)


class _Grid(TableFormat):
    def find_header(
        self, job: Reading, frame: Frame
    ) -> tuple[int, NumberedRow, Iterator[NumberedRow]]:
        """The sheet's number, its header, and the rows below. A title may stand above it."""
        widest: NumberedRow = (1, [])
        for number, rows in enumerate(sheets(job.path)):
            top = list(islice(rows, TITLE_ROWS))
            fitting = [row for row in top if self.is_header(job, _unique(row[1]))]
            # A title such as "Term" is not the header if a fuller row is one too.
            if header := max(fitting, key=lambda row: _width(row) > 1, default=None):
                place = top.index(header)
                job.report.skipped["rows above the header"] += sum(
                    map(bool, map(_width, top[:place]))
                )
                self.note_columns(job, frame, _unique(header[1]))
                return number, header, chain(top[place + 1 :], rows)
            widest = max([widest, *top], key=_width)
        raise self.no_header(job, widest[1], widest[0])

    def all_names(self, frame: Frame, rows: Iterable[Row]) -> list[str]:
        """The file's columns, then those that edits and other imported files need."""
        columns = frame.settings["columns"]
        others = (
            name for row in rows if row.columns != columns for name in self.cells(row, columns)
        )
        names = dict.fromkeys(chain(frame.settings["names"], columns.values(), others))
        return [name for name in names if name != _SPELLING]


class Delimited(_Grid):
    def __init__(self, name: str, delimiter: str, *extensions: str) -> None:
        self.name, self.title = name, name.upper()
        self.delimiter, self.extensions = delimiter, extensions

    def split(self, job: Reading, frame: Frame) -> Iterator[Piece]:
        lines = lines_of(read_text(job.path))
        dialect = frame.settings["dialect"] = dialect_of(job.path)
        _, (first, header), rows = self.find_header(job, frame)
        frame.encoding = encoding_of(job.path)
        names = frame.settings["names"]
        yield "".join(lines[: first - 1])
        for (line, cells), (end, _) in pairwise(chain([(first, header)], rows, [(0, [])])):
            whole = "".join(lines[line - 1 : end - 1 if end else None])
            text = whole.rstrip("\r\n")
            if line == first:
                frame.newline = newline_of(whole[len(text) :])
                frame.settings["header_end"] = len(frame.gaps[0] + text)
            if cells == header or not "".join(cells).strip():
                yield whole
                continue
            if "".join(cells[len(names) :]).strip():
                cause = "the row has more cells than the header; quote any that holds the separator"
                raise InputError(job.path, cause, line)
            row = {n: from_csv_cell(cell) for n, cell in zip(names, cells, strict=False) if cell}
            is_plain = text == dialect["delimiter"].join(row.get(name, "") for name in names)
            yield line, row, dumps(row if is_plain else row | {_SPELLING: text}), text
            yield whole[len(text) :]

    def save(self, job: Writing, assembly: Assembly, rows: Sequence[Placed]) -> None:
        frame = assembly.frame
        old, names = frame.settings["names"], self.all_names(frame, (row for _, row in rows))
        dialect = frame.settings.setdefault("dialect", {"delimiter": self.delimiter})
        if not job.sources:  # Excel needs the mark to see that a CSV file is UTF-8
            frame.encoding, frame.newline = "utf-8-sig", "\r\n"
            frame.gaps[0] = self._line(names, dialect) + frame.newline
        elif names != old:
            head, end = frame.gaps[0], frame.settings["header_end"]
            frame.gaps[0] = head[:end] + self._line(["", *names[len(old) :]], dialect) + head[end:]
        if not frame.slots:
            head = frame.gaps[0].rstrip("\r\n") + frame.newline
            frame.open_room(head + ROOM + frame.newline * bool(rows))
        for slot, row in rows:
            assembly.put(slot, self._text(frame, row, names))
        write_text(job, assembly.pieces(frame.newline), frame.encoding)

    def _text(self, frame: Frame, row: Row, names: Sequence[str]) -> str:
        dialect, old = frame.settings["dialect"], frame.settings["names"]
        cells = self.cells(row, frame.settings["columns"])
        texts = [_as_text(cells.get(name)) for name in names]
        spelling = row.cells.get(_SPELLING, "")
        is_kept = [text == row.cells.get(name, "") for name, text in zip(names, texts, strict=True)]
        if row.slot is not None and all(is_kept) and names == old:
            written = next(csv.reader(lines_of(spelling), **dialect)) if spelling else texts
            if not any(map(_LIVE_FORMULA.match, written)):
                return spelling or dialect["delimiter"].join(texts)
        safe = [
            text
            if kept and not _LIVE_FORMULA.match(text) and text[:1] != "'"
            else to_csv_cell(text)
            for text, kept in zip(texts, is_kept, strict=True)
        ]
        is_all_quoted = spelling[:1] == spelling[-1:] == '"' and row.slot is not None
        return self._line(safe, dialect, quote_all=is_all_quoted)

    def _line(self, cells: Sequence[str], dialect: dict[str, Any], quote_all: bool = False) -> str:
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
    name = "xlsx"
    title = "XLSX"
    extensions = (".xlsx",)
    inserts_rows = False  # moving rows would break the formulas and styles below them

    def split(self, job: Reading, frame: Frame) -> Iterator[Piece]:
        sheet, (first, header), rows = self.find_header(job, frame)
        with open_binary(job.path) as stream:
            workbook = base64.b64encode(stream.read()).decode()
        frame.settings |= {"workbook": workbook, "sheet": sheet, "header": first, "lines": []}
        names = frame.settings["names"]
        for line, cells in rows:
            if any(cell.strip() for cell in cells):
                frame.settings["last"] = line
            if cells != header and "".join(cells[: len(names)]).strip():
                row = {name: cell for name, cell in zip(names, cells, strict=False) if cell}
                yield line, row, dumps(row), ""

    def note_row(self, frame: Frame, line: int) -> None:
        frame.settings["lines"].append(line)

    def save(self, job: Writing, assembly: Assembly, rows: Sequence[Placed]) -> None:
        import openpyxl

        if len(rows) >= MAX_XLSX_ROWS:
            raise LexiplugError(f"A sheet cannot hold {len(rows):,} rows. Export CSV or JSONL.")
        frame = assembly.frame
        columns, names = frame.settings["columns"], self.all_names(frame, (row for _, row in rows))
        if not job.sources:
            workbook = openpyxl.Workbook(write_only=True)
            sheet = workbook.create_sheet("Dictionary")
            sheet.freeze_panes = "A2"
            sheet.append(names)
            for cells in (self.cells(row, columns) for _, row in rows):
                sheet.append([_cell(sheet, cells.get(name)) for name in names])
            return workbook.save(job.out)
        original = base64.b64decode(frame.settings["workbook"])
        is_intact = len(rows) == len(frame.slots) and all(
            slot is not None and slot == row.slot and self.cells(row, columns) == row.cells
            for slot, row in rows
        )
        if is_intact:
            job.out.write(original)
            return None
        if b"xl/drawings/drawing" in original:
            job.report.warnings.append(
                "the workbook's charts, shapes and images may not all survive"
            )
        workbook = openpyxl.load_workbook(io.BytesIO(original), rich_text=True)
        self._patch(workbook.worksheets[frame.settings["sheet"]], frame, rows, names)
        return workbook.save(job.out)

    def _patch(self, sheet: Any, frame: Frame, rows: Sequence[Placed], names: list[str]) -> None:
        settings, lines = frame.settings, frame.settings["lines"]
        places = {name: place for place, name in enumerate(settings["names"], 1)}
        for place, name in enumerate(names[len(places) :], sheet.max_column + 1):
            places[name] = place
            _put(sheet, settings["header"], place, name)
        staying = {slot for slot, row in rows if slot is not None and slot == row.slot}
        left = {}
        for slot in set(range(len(lines))) - staying:
            left[slot] = [(cell.column, cell.value, cell.data_type) for cell in sheet[lines[slot]]]
            for cell in sheet[lines[slot]]:
                cell.value = None
        last = settings.get("last", settings["header"])
        for target, row in rows:
            last += target is None
            line = last if target is None else lines[target]
            for place, value, kind in left.get(row.slot, ()) if row.slot is not None else ():
                sheet.cell(line, place, value).data_type = kind
            for name, value in self.cells(row, settings["columns"]).items():
                if row.slot is None or value != row.cells.get(name):
                    _put(sheet, line, places[name], value)


def _cell(sheet: Any, value: Any) -> Any:
    return xlsx_cell(sheet, str(value) if isinstance(value, list) else value)


def _put(sheet: Any, line: int, place: int, value: Any) -> None:
    safe, cell = _cell(sheet, value), sheet.cell(line, place)
    cell.value = getattr(safe, "value", safe)
    if hasattr(safe, "value"):
        cell.data_type, cell.quotePrefix = "s", True


CSV = Delimited("csv", ",", ".csv")
TSV = Delimited("tsv", "\t", ".tsv", ".tab", ".txt")
XLSX = Workbook()
