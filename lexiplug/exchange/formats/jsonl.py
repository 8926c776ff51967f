"""JSON Lines: an object for each example, or for each sense that has none."""

import json
from collections.abc import Iterator, Mapping, Sequence

from lexiplug.files.text import encoding_of, open_text

from ..frame import ROOM, Assembly, Frame, newline_of, write_text
from ..syntax.json import dumps, object_on_line
from ..tables.columns import COLUMNS, Cells
from ..tables.format import TableFormat, WrittenRow
from ..tables.headings import find_columns
from ..tables.nesting import flat_rows, with_edits
from ..tables.patch import Placed
from ..types import Reading, Writing


class JsonLines(TableFormat):
    """One JSON object to a line, with keys for columns."""

    part = "key"
    is_laid_out = False
    name = "jsonl"
    title = "JSON Lines"
    extensions = (".jsonl", ".ndjson")

    def recognises(self, start: str) -> bool:
        try:
            first = json.loads(start.lstrip().partition("\n")[0])
        except ValueError, RecursionError:
            first = {}
        return isinstance(first, dict) and "definition" in first

    def split(self, job: Reading, frame: Frame) -> Iterator[str | WrittenRow]:
        frame.encoding = encoding_of(job.path, job.encoding)
        job.note_encoding(frame.encoding)
        names: dict[str, None] = {}
        with open_text(job.path, encoding=job.encoding, newline="") as stream:
            for line, text in enumerate(stream, 1):
                if record := text.rstrip():
                    whole = object_on_line(job.path, record, line)
                    rows = flat_rows(whole)
                    if new := [name for row in rows for name in row if name not in names]:
                        frame.newline = frame.newline if names else newline_of(text)
                        names |= dict.fromkeys(new)
                        self._check(job, names, line)
                        self.note_columns(job, frame, list(names))
                    first = record if rows == [whole] else dumps(rows[0])
                    yield WrittenRow(line, rows[0], first, record)
                    for row in rows[1:]:
                        yield frame.newline
                        yield WrittenRow(line, row, dumps(row))
                yield text[len(record) :]

    def note_row(self, frame: Frame, row: WrittenRow) -> None:
        """Keep a line that was taken apart, under the slot of its first row."""
        if row.text and row.text != row.record:
            frame.settings.setdefault("nested", {})[str(len(frame.slots) - 1)] = row.text

    def _check(self, job: Reading, names: dict[str, None], line: int) -> None:
        if not find_columns(list(names), self.chosen_columns(job)).keys() & {
            "headword",
            "entry_id",
        }:
            raise self.no_header(job, names, line)

    def wants_column(self, job: Writing, name: str) -> bool:
        """A key costs other rows nothing, but ids and statuses would be noise in an old file."""
        return COLUMNS[name].level == "example" or super().wants_column(job, name)

    def save(self, job: Writing, assembly: Assembly, rows: Sequence[Placed]) -> None:
        frame = assembly.frame
        columns = frame.settings["columns"]
        if not frame.slots:
            frame.open_room(frame.gaps[0] + ROOM + (frame.newline if rows else ""))
        at_home = {
            slot: self.cells(row, columns)
            for slot, row in rows
            if slot is not None and slot == row.slot
        }
        nested = _nested_lines(frame, at_home)
        for slot, row in rows:
            if slot is not None and slot == row.slot and slot in nested:
                if nested[slot]:
                    assembly.put(slot, nested[slot])
                continue
            cells = self.cells(row, columns)
            if not job.sources:
                cells = {
                    name: cells.get(name, "") for name in ("headword", "pos", "definition")
                } | cells
            assembly.put(slot, row.record if cells == row.cells else dumps(cells))
        write_text(job, assembly.pieces(frame.newline), frame.encoding)


def _nested_lines(frame: Frame, rows: Mapping[int, Cells]) -> dict[int, str]:
    """The lines that can hold their `rows` again: each in its first slot, the others empty."""
    lines: dict[int, str] = {}
    for first, text in frame.settings.get("nested", {}).items():
        original = flat_rows(json.loads(text))
        slots = range(int(first), int(first) + len(original))
        if not all(slot in rows for slot in slots):
            continue
        edited = [rows[slot] for slot in slots]
        if edited != original:
            if not (line := with_edits(text, edited)):
                continue
            text = dumps(line)
        lines |= dict.fromkeys(slots, "") | {slots[0]: text}
    return lines


FORMAT = JsonLines()
