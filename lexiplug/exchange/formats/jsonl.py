"""JSON Lines: an object for each example, or for each sense that has none."""

import json
from collections.abc import Iterator, Sequence

from lexiplug.errors import InputError
from lexiplug.files.text import encoding_of, open_text

from ..frame import ROOM, Assembly, Frame, newline_of, write_text
from ..syntax.json import dumps, object_on_line
from ..tables.columns import COLUMNS
from ..tables.format import TableFormat, WrittenRow
from ..tables.headings import find_columns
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
                    cells = object_on_line(job.path, record, line)
                    if not cells.keys() <= names.keys():
                        frame.newline = frame.newline if names else newline_of(text)
                        names |= dict.fromkeys(cells)
                        self._check(job, names, line)
                        self.note_columns(job, frame, list(names))
                    yield WrittenRow(line, cells, record, record)
                yield text[len(record) :]

    def _check(self, job: Reading, names: dict[str, None], line: int) -> None:
        if not find_columns(list(names), self.chosen_columns(job)).keys() & {
            "headword",
            "entry_id",
        }:
            raise self.no_header(job, names, line)
        if "senses" in names and "definition" not in names:
            cause = "senses are nested here; give each its own line with headword and definition"
            raise InputError(job.path, cause, line)

    def wants_column(self, job: Writing, name: str) -> bool:
        """A key costs other rows nothing, but ids and statuses would be noise in an old file."""
        return COLUMNS[name].level == "example" or super().wants_column(job, name)

    def save(self, job: Writing, assembly: Assembly, rows: Sequence[Placed]) -> None:
        frame = assembly.frame
        columns = frame.settings["columns"]
        if not frame.slots:
            frame.open_room(frame.gaps[0] + ROOM + (frame.newline if rows else ""))
        for slot, row in rows:
            cells = self.cells(row, columns)
            if not job.sources:
                cells = {
                    name: cells.get(name, "") for name in ("headword", "pos", "definition")
                } | cells
            assembly.put(slot, row.record if cells == row.cells else dumps(cells))
        write_text(job, assembly.pieces(frame.newline), frame.encoding)


FORMAT = JsonLines()
