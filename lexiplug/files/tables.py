"""The rows of CSV, TSV and XLSX files, as people save them."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from .binary import extension, open_binary
from .text import open_text
from .workbook import NumberedRow, Sheet, workbook_sheets

TITLE_ROWS = 30
"""How far down a table its header may be."""

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"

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
    for sheet in named_sheets(path, encoding=encoding):
        yield sheet.rows


def named_sheets(path: Path, *, encoding: str | None = None) -> Iterator[Sheet]:
    """Like `sheets`, with the name of each and whether it is hidden."""
    with open_binary(path) as stream:
        start = stream.read(4)
        if start == _OLD_OFFICE:
            cause = "this is an old Excel workbook, or one with a password; save it as plain .xlsx"
            raise InputError(path, cause)
        if start == b"PK\3\4" or extension(path) == ".xlsx":
            yield from workbook_sheets(path, start + stream.read())
            return
    yield Sheet(_delimited_rows(path, encoding))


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


def column_name(cell: str) -> str:
    """A header cell as records spell it: " Part of Speech " is "part_of_speech"."""
    return "_".join(unicodedata.normalize("NFC", cell).lower().split())
