"""Lists of words, such as those to draft or a defining vocabulary."""

from collections.abc import Callable, Iterator
from pathlib import Path

import regex

from lexiplug.errors import InputError
from lexiplug.files.binary import extension
from lexiplug.files.spreadsheet import from_csv_cell
from lexiplug.files.tables import column_name, named_sheets
from lexiplug.files.text import encoding_of, legacy_name, open_text
from lexiplug.language.folding import clean

from .usages import HEADWORD_COLUMNS

_WORKBOOKS = (".xlsx", ".xls")
_TABLES = (".csv", ".tsv", *_WORKBOOKS)
_WORD_HEADERS = ("word", "words", "mot", "mots")
_HEADERS = (*HEADWORD_COLUMNS, *_WORD_HEADERS, "headwords", "terms", "termes")
_HEADER_ROWS = 10
_LIST_MARK = regex.compile(r"^(?:[-*•–]|\d+[.)]) ")


def read_word_list(
    path: Path,
    *,
    encoding: str | None = None,
    needs_header: bool = False,
    on_note: Callable[[str], object] = lambda note: None,
) -> list[str]:
    """A word or phrase a line; of a table, the column of headwords, or else the first with words.

    With `needs_header`, a table of several columns must have one headed "word". `on_note` hears
    of an encoding that is not Unicode, and of sheets that were not read.
    """
    is_table = extension(path) in _TABLES
    if extension(path) not in _WORKBOOKS and (legacy := legacy_name(encoding_of(path, encoding))):
        on_note(f"{path.name}: read as {legacy}.")
    wanted = _WORD_HEADERS if needs_header else _HEADERS
    sheets = [
        (name, *_headed(rows, wanted, is_table=is_table))
        for name, rows in _sheets(path, encoding, on_note)
    ]
    has_headers = any(column is not None for _, column, _ in sheets)
    words = []
    for name, column, rows in sheets:
        if column is None and has_headers:
            on_note(f"{path.name}: the sheet {name} was not read; it has no column of words.")
            continue
        if column is None:
            columns = _columns_with_words(rows)
            if needs_header and is_table and len(columns) > 1:
                cause = "this table has several columns. Put the heading “word” over the right one."
                raise InputError(path, cause)
            column = min(columns, default=0)
        cells = (_LIST_MARK.sub("", clean(row[column])) for row in rows if column < len(row))
        words += [cell for cell in cells if cell and not cell.startswith(("#", "```"))]
    if not words:
        raise InputError(path, "the file lists no words")
    return words


def _sheets(
    path: Path, encoding: str | None, on_note: Callable[[str], object]
) -> Iterator[tuple[str, list[list[str]]]]:
    """The name and the non-empty rows of each visible sheet that has any."""
    if extension(path) not in _TABLES:
        with open_text(path, encoding=encoding) as stream:
            yield "", [line.strip().split("\t") for line in stream if line.strip()]
        return
    for sheet in named_sheets(path, encoding=encoding):
        if sheet.is_hidden:
            on_note(f"{path.name}: the hidden sheet {sheet.name} was not read.")
        elif rows := [cells for _, cells in sheet.rows if "".join(cells).strip()]:
            yield sheet.name, rows if sheet.name else [[*map(from_csv_cell, r)] for r in rows]


def _headed(
    rows: list[list[str]], wanted: tuple[str, ...], *, is_table: bool
) -> tuple[int | None, list[list[str]]]:
    """The column of headwords and the rows under its header; or None, and all the rows."""
    for place, cells in enumerate(rows[:_HEADER_ROWS]):
        names = [column_name(cell) for cell in cells]
        # In a single column, "word" and "term" may be words like any other.
        if sum(map(bool, names)) > 1:
            headers = wanted
        elif is_table and place == 0:
            headers = _HEADERS
        else:
            headers = ("headword",) if is_table or place == 0 else ()
        if header := next((name for name in headers if name in names), None):
            return names.index(header), [row for row in rows[place + 1 :] if row != cells]
    return None, rows


def _columns_with_words(rows: list[list[str]]) -> set[int]:
    """Unlike an empty margin, ranks or counts."""
    return {
        place
        for cells in rows[:_HEADER_ROWS]
        for place, cell in enumerate(cells)
        if any(map(str.isalpha, cell))
    }
