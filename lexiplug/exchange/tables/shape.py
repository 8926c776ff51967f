"""Between a table's rows as written and plain rows, which have one sense and one example each.

A written row may hold several definitions or examples, in repeated columns or in lists, and may
leave cells to the row above. It is read as plain rows. An export folds these into the written row
again if that can say the same, and otherwise writes them out one under another.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from ..syntax.json import dumps
from .columns import COLUMNS, Cells, text_of
from .continuation import inherited
from .patch import PART, SPELLING, Row

Place = tuple[str, int | None]
"""A column, and an item of the list in it if it holds one."""


@dataclass(slots=True)
class _Plain:
    cells: Cells
    places: dict[str, Place]
    """By column, where its value stands in the written row, if not simply in that column."""


class Shape:
    """How one table lays out its senses. `repeats` has the columns of fields that have several."""

    def __init__(self, columns: Mapping[str, str], repeats: Mapping[str, Sequence[str]]) -> None:
        self.columns = columns
        self.repeats = repeats

    def plain_rows(self, cells: Cells, record: str, taken: Cells) -> list[tuple[Cells, str]]:
        """The cells and record of each plain row. `taken` is what the row above supplies."""
        if not (taken or self.repeats or self._has_lists(cells)):
            return [(cells, record)]
        rows = self._unfolded(cells | taken)
        if [row.cells for row in rows] == [_filled(cells)]:
            return [(cells, record)]
        name = blake2b(record.encode(), digest_size=6).hexdigest()
        parts: list[dict[str, Any]] = [{"row": name, "place": n} for n in range(len(rows))]
        parts[0] |= {"written": record, "taken": taken}
        return [
            (row.cells, dumps(row.cells | {PART: part}))
            for row, part in zip(rows, parts, strict=True)
        ]

    def _has_lists(self, cells: Cells) -> bool:
        columns = (self.columns.get(field, "") for field in ("definition", "context"))
        return any(isinstance(cells.get(column), list) for column in columns)

    def _columns_of(self, field: str) -> Sequence[str]:
        return self.repeats.get(field) or ([self.columns[field]] if field in self.columns else [])

    def _places(self, cells: Cells, field: str) -> list[Place]:
        """Where the field may have a value, filled or not."""
        places: list[Place] = []
        for column in self._columns_of(field):
            cell = cells.get(column)
            items = range(len(cell)) if isinstance(cell, list) else [None]
            places += [(column, item) for item in items]
        return places

    def _unfolded(self, cells: Cells) -> list[_Plain]:
        common = self._common(cells)
        rows: list[_Plain] = []
        for definition, examples in self._senses(cells):
            is_first_sense = not rows
            places: list[Place | None] = [*examples] or [None]
            for example in places:
                # What the row says of one sense or one example, it says of its first.
                others = {"sense": not is_first_sense, "example": bool(rows)}
                row = _Plain(dict(common), {})
                for field, column in self.columns.items():
                    if others.get(COLUMNS[field].level):
                        row.cells.pop(column, None)
                for field, place in (("definition", definition), ("context", example)):
                    if place:
                        row.cells[self.columns[field]] = _value(cells, place)
                        row.places[self.columns[field]] = place
                rows.append(row)
        return rows

    def _common(self, cells: Cells) -> Cells:
        """The row less its definitions and examples, with each other field in one column."""
        common = _filled(cells)
        for field in ("definition", "context", *self.repeats):
            values = [common.pop(name) for name in self._columns_of(field) if name in common]
            if values and field not in ("definition", "context"):
                joint = "\n" if field == "notes" else "; "
                joined = joint.join(map(text_of, values)) if len(values) > 1 else values[0]
                common[self.columns[field]] = joined
        return common

    def _senses(self, cells: Cells) -> list[tuple[Place | None, list[Place]]]:
        """Each definition with its examples: shared out if they divide evenly, else the first's."""
        definitions: list[Place | None] = [*self._places(cells, "definition")] or [None]
        examples = self._places(cells, "context")
        each, odd = divmod(len(examples), len(definitions))
        filled = [place for place in definitions if place and text_of(_value(cells, place))]
        if odd or len(filled) < 2:
            definitions = [*filled] or [None]
            shares = [examples] + [[] for _ in definitions[1:]]
        else:
            shares = [examples[n * each : (n + 1) * each] for n in range(len(definitions))]
        senses = []
        for definition, share in zip(definitions, shares, strict=True):
            stated = definition if definition and text_of(_value(cells, definition)) else None
            given = [place for place in share if text_of(_value(cells, place))]
            if stated or given:
                senses.append((stated, given))
        return senses or [(None, [])]

    def written_rows(
        self, groups: Sequence[Sequence[Row]], is_kept: Callable[[str], bool], *, is_untouched: bool
    ) -> list[list[Row]]:
        """An entry's rows, sense by sense, as they go into the file.

        `is_kept` says whether a field that has no column will get one.
        """
        rows = [row for group in groups for row in group]
        position = {id(row): place for place, row in enumerate(rows)}
        replaced: dict[int, Row | None] = {}
        for parts in _by_written_row(rows):
            places = [position[id(row)] for row in parts]
            are_together = places == list(range(places[0], places[0] + len(places)))
            whole = self._folded(parts, is_kept) if is_untouched or are_together else None
            if whole:
                replaced |= dict.fromkeys(map(id, parts))
                replaced[id(parts[0])] = whole
        written = (
            [replaced[id(row)] if id(row) in replaced else self._alone(row) for row in group]
            for group in groups
        )
        return [[row for row in group if row] for group in written]

    def cells_of(self, row: Row) -> Cells:
        """The filled cells of a row as it is now."""
        edited = {self.columns[k]: cell for k, cell in row.changes.items() if k in self.columns}
        return _filled(row.cells | row.extras | edited)

    def _columnless(self, row: Row) -> dict[str, Any]:
        return {field: cell for field, cell in row.changes.items() if field not in self.columns}

    def _folded(self, parts: Sequence[Row], is_kept: Callable[[str], bool]) -> Row | None:
        """The written row with the edits of its parts; None if it cannot hold them."""
        first = parts[0].part
        if "written" not in first:
            return None
        cells = json.loads(first["written"]) | first["taken"]
        before = self._unfolded(cells)
        wanted = [self.cells_of(row) for row in parts]
        if len(before) != len(parts):
            return None
        for row, was, now in zip(parts, before, wanted, strict=True):
            needed = [k for k, cell in self._columnless(row).items() if cell and is_kept(k)]
            if len(parts) > 1 and any(COLUMNS[field].level != "entry" for field in needed):
                return None
            for column in was.cells.keys() | now.keys():
                if was.cells.get(column) != now.get(column):
                    _set(cells, was.places.get(column, (column, None)), now.get(column))
        if [row.cells for row in self._unfolded(cells)] != wanted:
            return None
        return self._in_place_of(parts[0], cells)

    def _alone(self, row: Row) -> Row:
        if not row.part:
            return row
        if "written" in row.part and not row.is_copy:
            return self._in_place_of(row, self.cells_of(row))
        return Row("", self.columns, changes=self._columnless(row), extras=self.cells_of(row))

    def _in_place_of(self, first: Row, cells: Cells) -> Row:
        row = Row(first.part["written"], self.columns, changes=self._columnless(first))
        old = _filled(row.cells)
        new = _filled(cells)
        row.extras = {k: new.get(k) for k in old | new if old.get(k) != new.get(k)}
        row.taken = tuple(first.part["taken"])
        return row

    def leave_to_row_above(self, row: Row, above: Cells) -> None:
        """Blank again the cells that `row` took from the row above, if that still supplies them."""
        cells = self.cells_of(row)
        own = {name: cell for name, cell in cells.items() if name not in row.taken}
        if own | inherited(own, above, self.columns) == cells:
            for name in row.taken:
                row.extras.pop(name, None)


def _by_written_row(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """The plain rows that came from each written one, in their first order."""
    seen: Counter[tuple[str, int]] = Counter()
    wholes: dict[tuple[str, int], list[Row]] = defaultdict(list)
    for row in rows:
        if row.part and not row.is_copy:
            part = row.part["row"], row.part["place"]
            wholes[row.part["row"], seen[part]].append(row)  # two written rows may be alike
            seen[part] += 1
    for parts in wholes.values():
        yield sorted(parts, key=lambda row: row.part["place"])


def _filled(cells: Cells) -> Cells:
    return {
        name: cell
        for name, cell in cells.items()
        if name != SPELLING and cell is not None and (not isinstance(cell, str) or cell.strip())
    }


def _value(cells: Cells, place: Place) -> Any:
    column, item = place
    return cells.get(column) if item is None else cells[column][item]


def _set(cells: Cells, place: Place, value: Any) -> None:
    column, item = place
    if item is None or not isinstance(cells.get(column), list):
        cells[column] = value
    else:
        cells[column][item] = value
