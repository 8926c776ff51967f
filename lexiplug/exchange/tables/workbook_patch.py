"""Writes edits into an imported workbook, whose other sheets, styles and formulas stay."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import IO, Any, NamedTuple
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from lexiplug.files.spreadsheet import xlsx_cell
from lexiplug.language.folding import search_key

from ..frame import Frame
from .columns import Cells, text_of
from .patch import Placed, Row

_UNCOMPUTED = re.compile(r'<c r="(\w+)"([^>]*)>(<f\b[^>]*/>|<f\b[^>]*>[^<]*</f>)<v(?: ?/>|></v>)')


@dataclass(slots=True)
class _Table:
    """The part of the table that is on one sheet."""

    sheet: Any
    header: int
    """Its line; 0 if there is none."""
    places: dict[str, int]
    """By name, the number of each column."""
    last: int
    needs_header: bool = False


class _Held(NamedTuple):
    """What a cell of a row that moves had in it."""

    coordinate: str
    place: int
    value: Any
    data_type: str
    result: Any


def safe_cell(sheet: Any, value: Any) -> Any:
    """A row's value as openpyxl is to write it: text stays text, and a span becomes text."""
    return xlsx_cell(sheet, str(value) if isinstance(value, list) else value)


class WorkbookPatcher:
    """One export of the workbook that `frame` was read from, whose bytes are `original`."""

    def __init__(self, original: bytes, frame: Frame) -> None:
        import openpyxl

        settings = frame.settings
        self.workbook = openpyxl.load_workbook(io.BytesIO(original), rich_text=True)
        self.results = _formula_results(self.workbook, original)
        self.headword = settings["columns"].get("headword", "")
        self.tables = [
            _Table(
                self.workbook.worksheets[sheet["sheet"]],
                sheet["header"],
                {name: place for place, name in enumerate(sheet["names"], 1)},
                sheet.get("last", sheet["header"]),
            )
            for sheet in settings.get("sheets", [settings])  # the first edition read one
        ]
        table_of = settings.get("sheet_of") or [0] * len(settings["lines"])
        self.slots = [
            (self.tables[number], line)
            for number, line in zip(table_of, settings["lines"], strict=True)
        ]
        self._widths = {table.sheet: table.sheet.max_column for table in self.tables}
        self._merged = {
            (table.sheet, *cell): area
            for table in self.tables
            for area in table.sheet.merged_cells.ranges
            for cell in area.cells
        }
        self._headings = {name: field for field, name in settings["columns"].items()}

    def patch(self, rows: Sequence[Placed], cells_of: Callable[[Row], Cells]) -> None:
        """Put each row in its slot, and blank the slots that no row has."""
        staying = {slot for slot, row in rows if slot is not None and slot == row.slot}
        taken_up = {
            slot: self._take_up(slot) for slot in range(len(self.slots)) if slot not in staying
        }
        homes = self._homes(rows, cells_of)
        for slot, row in rows:
            cells = cells_of(row)
            if slot is None:
                headword = search_key(text_of(cells.get(self.headword)))
                table = homes.get(headword) or homes.get(headword[:1]) or self.tables[0]
                table.last += 1
                line = table.last
            else:
                table, line = self.slots[slot]
            is_on_its_sheet = row.slot is not None and self.slots[row.slot][0] is table
            if is_on_its_sheet and row.slot in taken_up:
                self._put_down(table.sheet, line, taken_up[row.slot])
            for name, value in cells.items():
                if value != (row.cells.get(name) if is_on_its_sheet else None):
                    self._put(table.sheet, line, self._column(table, name), value)
        for table in self.tables:
            self._head(table)

    def _homes(self, rows: Sequence[Placed], cells_of: Callable[[Row], Cells]) -> dict[str, _Table]:
        """By headword and by first letter, the sheet where a new row belongs."""
        homes: dict[str, _Table] = {}
        for slot, row in rows if len(self.tables) > 1 else ():
            if slot is not None:
                headword = search_key(text_of(cells_of(row).get(self.headword)))
                homes.setdefault(headword, self.slots[slot][0])
                homes.setdefault(headword[:1], self.slots[slot][0])
        return homes

    def _column(self, table: _Table, name: str) -> int:
        if name not in table.places:
            table.places[name] = max(table.sheet.max_column, *table.places.values()) + 1
            if table.header:
                self._put(table.sheet, table.header, table.places[name], name)
            else:
                table.needs_header = True
        return table.places[name]

    def _head(self, table: _Table) -> None:
        """A sheet can do without a header only as long as it gains no column."""
        if table.needs_header:
            table.sheet.insert_rows(1)
            for name, place in table.places.items():
                self._put(table.sheet, 1, place, self._headings.get(name, name))

    def _take_up(self, slot: int) -> list[_Held]:
        """Empty a slot's cells, and return what they held."""
        table, line = self.slots[slot]
        held = []
        for place in range(1, self._widths[table.sheet] + 1):
            cell = self._unmerged(table.sheet, line, place)
            result = self.results.pop(cell, None)
            held.append(_Held(cell.coordinate, place, cell.value, cell.data_type, result))
            cell.value = None
        return held

    def _put_down(self, sheet: Any, line: int, held: Sequence[_Held]) -> None:
        from openpyxl.formula.translate import Translator, TranslatorError

        for origin, place, value, kind, result in held:
            cell = self._unmerged(sheet, line, place)
            cell.value = value
            cell.data_type = kind
            if kind == "f" and isinstance(value, str):
                self.results[cell] = result
                with suppress(TranslatorError):
                    cell.value = Translator(value, origin).translate_formula(cell.coordinate)

    def _put(self, sheet: Any, line: int, place: int, value: Any) -> None:
        safe = safe_cell(sheet, value)
        cell = self._unmerged(sheet, line, place)
        cell.value = getattr(safe, "value", safe)
        if hasattr(safe, "value"):
            cell.data_type = "s"
            cell.quotePrefix = True

    def _unmerged(self, sheet: Any, line: int, place: int) -> Any:
        """The cell, parted from any that it was merged with. Each row keeps the value it showed."""
        area = self._merged.get((sheet, line, place))
        if area is not None and area in sheet.merged_cells.ranges:
            top = sheet.cell(area.min_row, area.min_col)
            sheet.unmerge_cells(area.coord)
            for below in range(area.min_row + 1, area.max_row + 1):
                sheet.cell(below, area.min_col, top.value).data_type = top.data_type
        return sheet.cell(line, place)

    def save(self, out: IO[bytes]) -> None:
        """openpyxl drops the results of formulas, which only a spreadsheet could work out again."""
        if not self.results:
            self.workbook.save(out)
            return
        saved = io.BytesIO()
        self.workbook.save(saved)
        results: dict[str, dict[str, Any]] = defaultdict(dict)
        for cell, result in self.results.items():
            results[cell.parent.path.lstrip("/")][cell.coordinate] = result
        complete = io.BytesIO()
        with ZipFile(saved) as old, ZipFile(complete, "w", ZIP_DEFLATED) as new:
            for name in old.namelist():
                part = old.read(name)
                new.writestr(name, _with_results(part, results[name]) if name in results else part)
        out.write(complete.getvalue())


def _formula_results(workbook: Any, original: bytes) -> dict[Any, Any]:
    """By its cell in `workbook`, what each formula last gave."""
    import openpyxl

    formulas = [
        cell
        for sheet in workbook.worksheets
        for cell in sheet._cells.values()  # the public ways make every empty cell between them
        if cell.data_type == "f"
    ]
    if not formulas:
        return {}
    computed = openpyxl.load_workbook(io.BytesIO(original), data_only=True)
    return {cell: computed[cell.parent.title][cell.coordinate] for cell in formulas}


def _with_results(sheet: bytes, results: dict[str, Any]) -> bytes:
    from openpyxl.utils.datetime import to_excel

    def computed(found: re.Match[str]) -> str:
        result = results.get(found[1])
        if result is None or (result.value is None and result.data_type != "str"):
            return found[0]
        value = "" if result.value is None else result.value
        kind = {"s": "str", "d": "n"}.get(result.data_type, result.data_type)
        if isinstance(value, date | time | timedelta):
            value = to_excel(value)
        text = escape(str(int(value) if isinstance(value, bool) else value))
        return f'<c r="{found[1]}"{found[2]} t="{kind}">{found[3]}<v>{text}</v>'

    return _UNCOMPUTED.sub(computed, sheet.decode()).encode()
