"""Keeps users' text as text in CSV and XLSX cells, and reads it back unchanged."""

import re
from typing import Any

from ..errors import LexiplugError

MAX_XLSX_CELL = 32_767
MAX_XLSX_ROWS = 1_048_576

# Text that already starts with apostrophes gets one more, which makes the escape reversible.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
# An affix such as "-ko" or a number such as "-2" computes nothing.
_LIVE = re.compile(
    r"\s*(?:=|[+\-@](?:\$?[A-Z]{1,3}\$?\d+\b|.*(?:[(|!]|\d ?[-+*/^&=<>]|[+*/^&=<>] ?\d)))",
    re.DOTALL,
)
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_XML_ESCAPE = re.compile(r"_x((?![Dd][89A-Fa-f])[0-9A-Fa-f]{4})_")


def to_csv_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def is_live_formula(text: str) -> bool:
    """Whether a spreadsheet would compute something from a cell with this text."""
    return bool(_LIVE.match(text))


def from_csv_cell(text: str) -> str:
    """The inverse of `to_csv_cell`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def xlsx_cell(sheet: Any, value: Any) -> Any:
    """`value` ready for an openpyxl sheet's `append`; a string is never a formula or an error."""
    if not isinstance(value, str):
        return value
    text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
    if len(text) > MAX_XLSX_CELL:  # openpyxl would cut it short in silence
        raise LexiplugError(
            f"The text that starts “{value[:40]}” is longer than the {MAX_XLSX_CELL:,} "
            "characters of an XLSX cell. Write CSV or JSONL instead."
        )
    if not text.startswith(("=", "+", "-", "@", "#")):
        return text

    from openpyxl.cell import WriteOnlyCell

    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    cell.quotePrefix = True  # so that it stays text when someone edits the cell
    return cell


def from_xlsx_cell(text: str) -> str:
    """The inverse of `xlsx_cell`, on the string that openpyxl reads."""
    return _XML_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
