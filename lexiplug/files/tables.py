"""The rows of CSV, TSV and XLSX files, as people save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from ..errors import InputError
from .binary import extension, open_binary
from .text import open_text

NumberedRow = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""

TITLE_ROWS = 30
"""How far down a table its header may be."""

# An imported record may travel in one cell; the default limit is 128 KB.
csv.field_size_limit(1 << 24)


def dialect_of(path: Path, *, encoding: str | None = None) -> dict[str, Any]:
    """Arguments for `csv.reader`: those that cut the first rows most evenly into columns."""
    with open_text(path, encoding=encoding, newline="") as stream:
        sample = stream.readlines(1 << 18)

    def evenness(delimiter: str) -> tuple[int, int]:
        rows = islice(csv.reader(sample, delimiter=delimiter), 200)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    delimiter = max("\t,;|" if extension(path) == ".tsv" else ",;\t|", key=evenness)
    # A script's tab-separated cells are unquoted, so one may open with a quotation mark.
    if delimiter == "\t" and not _quotes_whole_cells(path, encoding):
        return {"delimiter": delimiter, "quoting": csv.QUOTE_NONE}
    return {"delimiter": delimiter, "skipinitialspace": delimiter != "\t"}


def _quotes_whole_cells(path: Path, encoding: str | None) -> bool:
    with open_text(path, encoding=encoding, newline="") as stream:
        try:
            for _ in csv.reader(stream, delimiter="\t", strict=True):
                pass
        except csv.Error:
            return False
    return True


def raw_rows(path: Path, *, encoding: str | None = None) -> Iterator[NumberedRow]:
    """Every row of a CSV or TSV file or of a workbook's first sheet, empty ones too."""
    yield from next(sheets(path, encoding=encoding))


def sheets(path: Path, *, encoding: str | None = None) -> Iterator[Iterator[NumberedRow]]:
    """The rows of each sheet of a workbook; a CSV or TSV file has one."""
    with open_binary(path) as stream:
        if (start := stream.read(4)) == b"PK\3\4" or extension(path) == ".xlsx":
            yield from _workbook_sheets(path, start + stream.read())
            return
    yield _delimited_rows(path, encoding)


def _delimited_rows(path: Path, encoding: str | None) -> Iterator[NumberedRow]:
    dialect = dialect_of(path, encoding=encoding)
    line = 1
    with open_text(path, encoding=encoding, newline="") as stream:
        reader = csv.reader(stream, strict=True, **dialect)
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            cause = f"a quoted cell is not closed properly ({error})"
            raise InputError(path, cause, line) from error


def _workbook_sheets(path: Path, content: bytes) -> Iterator[Iterator[NumberedRow]]:
    import openpyxl

    from .spreadsheet import from_xlsx_cell

    @contextmanager
    def explained() -> Iterator[None]:
        try:
            yield
        except (BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
            raise InputError(path, f"this is not a readable XLSX workbook ({error})") from error

    def values(number: int, *, computed: bool) -> Iterator[tuple[Any, ...]]:
        sheet = load(computed).worksheets[number]
        sheet.reset_dimensions()  # some writers state a wrong size, which would drop rows
        return sheet.iter_rows(values_only=True)

    def rows(number: int) -> Iterator[NumberedRow]:
        with explained():
            found = values(number, computed=True)
            if has_formulas:  # one that no spreadsheet has computed yet is read as it was typed
                found = map(_filled, found, values(number, computed=False))
            for line, row in enumerate(found, 1):
                yield line, ["" if cell is None else from_xlsx_cell(str(cell)) for cell in row]

    @cache
    def load(computed: bool) -> Any:
        return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=computed)

    with explained(), ZipFile(io.BytesIO(content)) as archive:
        parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        has_formulas = any(re.search(rb"[<:]f[ >]", part) for part in parts)
        return map(rows, range(len(load(True).worksheets)))


def _filled(computed: tuple[Any, ...], typed: tuple[Any, ...]) -> tuple[Any, ...]:
    pairs = zip(computed, typed, strict=True)
    return tuple(
        text if value is None and isinstance(text, str) else value for value, text in pairs
    )


def column_name(cell: str) -> str:
    """A header cell as records spell it: " Part of Speech " is "part_of_speech"."""
    return "_".join(cell.lower().split())
