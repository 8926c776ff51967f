"""Finds a sheet's header, under any title; or that the sheet has none."""

from collections.abc import Mapping, Sequence

from lexiplug.files.spreadsheet import from_csv_cell
from lexiplug.files.workbook import NumberedRow

from .headings import find_columns, is_usual

_PROSE_WORDS = 3
_LONG_PROSE_WORDS = 5
_HEADWORD_WORDS = 6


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
            if is_chosen or not (_has_prose(row) or _is_among_entries(top, place)):
                doubtful.append(row)
    return max(doubtful, key=lambda row: width(row) > 1, default=None)


def is_plain_glossary(top: Sequence[NumberedRow], *, is_tabbed_text: bool) -> bool:
    """Whether the rows are plainly words and their definitions, from the very first.

    A text file with tabs is by custom such a glossary, so there even one word may define another.
    """
    rows = [row for row in top if width(row)]
    if not rows or width(rows[0]) != 2:
        return False
    for _, cells in rows:
        if "".join(cells[2:]).strip() or len(cells[0].split()) > _HEADWORD_WORDS:
            return False
    if is_tabbed_text:
        return not is_usual(rows[0][1][1])
    return _has_prose(rows[0]) and 2 * sum(width(row) == 2 for row in rows) > len(rows)


def _has_prose(row: NumberedRow) -> bool:
    """Whether a cell reads like a definition rather than a heading."""
    for cell in row[1][1:]:
        words = cell.split()
        fewest = _PROSE_WORDS if cell.lstrip()[:1].islower() else _LONG_PROSE_WORDS
        if len(words) >= fewest and not is_usual(cell) and width(row) == 2:
            return True
    return False


def _is_among_entries(top: Sequence[NumberedRow], place: int) -> bool:
    above = top[max(place - 2, 0) : place]
    return len(above) == 2 and all(width(row) >= width(top[place]) > 1 for row in above)
