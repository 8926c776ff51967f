"""Finds a sheet's header, under any title; or that the sheet has none."""

from collections.abc import Mapping, Sequence

from lexiplug.files.spreadsheet import from_csv_cell
from lexiplug.files.workbook import NumberedRow
from lexiplug.language.pos import PARTS_OF_SPEECH, plain_pos

from .headings import find_columns, is_usual

_PROSE_WORDS = 3
_LONG_PROSE_WORDS = 5
_HEADWORD_WORDS = 6
_TWO_COLUMNS = {"headword": "1", "definition": "2"}
_THREE_COLUMNS = {"headword": "1", "pos": "2", "definition": "3"}


def unique_names(header: Sequence[str]) -> list[str]:
    """Column names. A blank or repeated one gets its column's number, as in "Example #4"."""
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = from_csv_cell(cell)
        while not name.strip() or name in names:
            name = f"{name} #{place}".lstrip()
        names[name] = None
    return list(names)


def width(row: NumberedRow) -> int:
    """How many of a row's cells are filled."""
    return sum(bool(cell.strip()) for cell in row[1])


def find_header(top: Sequence[NumberedRow], chosen: Mapping[str, str]) -> NumberedRow | None:
    """The header among a sheet's first rows. `chosen` is the user's map of fields to columns."""
    named = {field: name for field, name in chosen.items() if not name.isdigit()}
    is_numbered = "headword" in chosen.keys() - named.keys()
    doubtful = []
    for place, row in enumerate(top):
        found = find_columns(unique_names(row[1]), named)
        is_first_of_its_width = not any(width(above) >= width(row) for above in top[:place])
        if is_numbered:
            is_header = found and is_first_of_its_width and not _has_prose(row)
            if is_header or (named and found.keys() >= named.keys()):
                return row
        elif found.keys() & {"headword", "entry_id"}:
            if len(found) > 1 and (is_first_of_its_width or not _has_prose(row)):
                return row
            # One usual heading may be a title, or the entry "word" in a table with no header.
            is_chosen = "headword" in named and not is_usual(named["headword"])
            if is_chosen or not _may_be_entry(top, place):
                doubtful.append(row)
    return max(doubtful, key=lambda row: width(row) > 1, default=None)


def glossary_columns(top: Sequence[NumberedRow], *, is_tabbed_text: bool) -> dict[str, str]:
    """By field, its column's number, if the rows are plainly entries from the very first.

    They have a word and its definition, perhaps with a part of speech between them.
    """
    rows = [row for row in top if width(row)]
    if rows and all(map(_has_part_of_speech, rows)):
        return _THREE_COLUMNS
    return _TWO_COLUMNS if _are_words_and_definitions(rows, is_tabbed_text) else {}


def _has_part_of_speech(row: NumberedRow) -> bool:
    """Whether the row is a word, a part of speech and a definition, and no more."""
    cells = row[1]
    if width(row) != 3 or not all(map(str.strip, cells[:3])):
        return False
    return len(cells[1].split()) == 1 and plain_pos(cells[1]) in PARTS_OF_SPEECH


def _are_words_and_definitions(rows: Sequence[NumberedRow], is_tabbed_text: bool) -> bool:
    """A text file with tabs is by custom a glossary, so there even one word may define another."""
    if not rows or width(rows[0]) != 2:
        return False
    for _, cells in rows:
        if "".join(cells[2:]).strip() or len(cells[0].split()) > _HEADWORD_WORDS:
            return False
    if is_tabbed_text:
        return not is_usual(rows[0][1][1])
    return _has_prose(rows[0]) and 2 * sum(width(row) == 2 for row in rows) > len(rows)


def _has_prose(row: NumberedRow) -> bool:
    """Whether the row is a word and what reads like its definition."""
    return width(row) == 2 and any(map(_is_prose, row[1][1:]))


def _is_prose(cell: str) -> bool:
    """Whether a cell reads like a definition rather than a heading."""
    fewest = _PROSE_WORDS if cell.lstrip()[:1].islower() else _LONG_PROSE_WORDS
    return len(cell.split()) >= fewest and not is_usual(cell)


def _may_be_entry(top: Sequence[NumberedRow], place: int) -> bool:
    """Whether a row reads like an entry, or is directly under another that is as wide."""
    row = top[place]
    if any(map(_is_prose, row[1][1:])) or _has_part_of_speech(row):
        return True
    return place > 0 and width(top[place - 1]) >= width(row) > 1
