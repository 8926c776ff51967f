"""The cells of an XLSX workbook, as the text that a spreadsheet shows in them."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from ..errors import InputError
from .spreadsheet import from_xlsx_cell

NumberedRow = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""

_FORMULA_ELEMENT = re.compile(rb"[<:]f[ >]")
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]+(\d+)""")
# Typing the suffix -ness or the clitic =ko makes a formula of it, which can only fail.
_TYPED_WORDS = re.compile(r"=([-+]?)[^\W\d_][^\d(!$]*")


class FailedCell(str):
    """A cell that shows an error such as #REF!, or a formula that was never computed."""


class DateCell(str):
    """A date in ISO 8601. A spreadsheet may have made it of something else, such as 9/11."""


@dataclass(frozen=True, slots=True)
class Sheet:
    """A sheet's rows, empty ones too. A CSV or TSV file is one sheet with no name."""

    rows: Iterator[NumberedRow]
    name: str = ""
    is_hidden: bool = False


def workbook_sheets(path: Path, content: bytes) -> Iterator[Sheet]:
    """The sheets of the workbook whose bytes are `content`.

    A cell that is merged down over several rows gives its value in each.
    """
    import openpyxl

    @cache
    def load(computed: bool) -> Any:
        return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=computed)

    def cells(number: int, *, computed: bool) -> Iterator[tuple[Any, ...]]:
        sheet = load(computed).worksheets[number]
        sheet.reset_dimensions()  # some writers state a wrong size, which would drop rows
        return sheet.iter_rows()

    def rows(number: int) -> Iterator[NumberedRow]:
        with _explained(path):
            # A sheet that is opened for reading only does not tell its merged cells.
            with ZipFile(io.BytesIO(content)) as archive:
                markup = archive.read(load(True).worksheets[number]._worksheet_path)
            typed = cells(number, computed=False) if _FORMULA_ELEMENT.search(markup) else None
            shown = (
                list(map(_shown, row, next(typed) if typed else repeat(None), strict=False))
                for row in cells(number, computed=True)
            )
            yield from _with_merged_cells(enumerate(shown, 1), markup)

    with _explained(path):
        found = load(True).worksheets
    for number, sheet in enumerate(found):
        yield Sheet(rows(number), sheet.title, is_hidden=sheet.sheet_state != "visible")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
        raise InputError(path, f"this is not a readable XLSX workbook ({error})") from error


def _shown(cell: Any, typed: Any) -> str:
    """`typed` is the same cell with its formula in place of its value."""
    value = cell.value
    has_failed = cell.data_type == "e"
    if typed is not None and typed.data_type == "f" and isinstance(typed.value, str):
        is_uncomputed = value is None and cell.data_type != "str"
        if is_uncomputed or has_failed:
            if words := _TYPED_WORDS.fullmatch(typed.value):
                return typed.value[1:] if words[1] else typed.value
            return FailedCell(value or typed.value)
    if value is None:
        return ""
    if isinstance(value, str):
        return FailedCell(value) if has_failed else from_xlsx_cell(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return DateCell(value.date() if value.time() == time() else value)
    if isinstance(value, int | float):
        return _number(value, cell.number_format or "")
    return str(value)


def _number(value: float, number_format: str) -> str:
    if padded := re.fullmatch(r"(0+)(?:\.(0+))?(%?)", number_format):
        whole, decimals, percent = padded.groups("")
        scaled = value * 100 if percent else value
        text = f"{scaled:0{len(whole)}.{len(decimals)}f}"
        if float(text) == round(scaled, 12):  # never fewer digits than the cell holds
            return text + percent
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _with_merged_cells(rows: Iterator[NumberedRow], markup: bytes) -> Iterator[NumberedRow]:
    from openpyxl.utils import column_index_from_string

    starting: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for letters, first, last in _MERGED.findall(markup):
        starting[int(first)].append((column_index_from_string(letters.decode()) - 1, int(last)))
    merged: dict[int, tuple[str, int]] = {}
    for line, cells in rows:
        merged = {place: cell for place, cell in merged.items() if line <= cell[1]}
        if any(cells):
            for place, (text, _) in merged.items():
                cells.extend([""] * (place + 1 - len(cells)))
                cells[place] = text
        for place, last in starting.get(line, ()):
            if place < len(cells):
                merged[place] = cells[place], last
        yield line, cells
