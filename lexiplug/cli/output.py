"""One streaming row writer behind every command's `--format` and `-o`."""

import csv
import io
import json
import re
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, BinaryIO

import click

from ..errors import LexiplugError
from ..files.atomic import atomic_write, permissions_of
from ..files.spreadsheet import MAX_XLSX_ROWS, to_csv_cell, xlsx_cell
from ..files.terminal import printable
from .options import FORMATS, REPLACE_OUTPUT

if TYPE_CHECKING:
    from rich.console import RenderableType

Row = Mapping[str, Any]
Rendering = Callable[[], "RenderableType"]

_EXTENSIONS = {f".{name}": name for name in FORMATS} | {".ndjson": "jsonl"}
# JSON lets these through raw, but they split a line or act on a terminal.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Rows:
    """Writes each result as it comes. Made by `open_rows`."""

    format: str

    def __init__(self, file: BinaryIO | None, columns: Sequence[str]) -> None:
        self.count = 0
        self._file = file
        self._columns = columns
        self._on_terminal = file is None and sys.stdout.isatty()
        self._cleanup = ExitStack()
        self._started = False

    def write(
        self, record: Row, *, flat: Iterable[Row] | None = None, rich: Rendering | None = None
    ) -> None:
        """JSONL gets `record`, CSV and XLSX the `flat` rows, and a table what `rich` returns."""
        self._ensure_started()
        rows = [record] if flat is None else flat
        self._write(record, ([_plain(row.get(key)) for key in self._columns] for row in rows), rich)
        self.count += 1

    def _ensure_started(self) -> None:
        if not self._started:
            self._started = True
            self._start()

    def _open_text(self, encoding: str = "utf-8") -> IO[str]:
        if self._file:
            text = io.TextIOWrapper(self._file, encoding, newline="")
            self._cleanup.callback(text.detach)  # flushes, and leaves the file to its opener
            return text
        if isinstance(sys.stdout, io.TextIOWrapper) and not self._on_terminal:
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        return sys.stdout

    def _start(self) -> None:
        raise NotImplementedError

    def _write(self, record: Row, cells: Iterable[list[Any]], rich: Rendering | None) -> None:
        raise NotImplementedError


class _Jsonl(Rows):
    format = "jsonl"

    def _start(self) -> None:
        self._stream = self._open_text()

    def _write(self, record: Row, cells: Iterable[list[Any]], rich: Rendering | None) -> None:
        line = json.dumps(record, ensure_ascii=False)
        line = _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
        self._stream.write(line + "\n")
        self._stream.flush()


class _Csv(Rows):
    format = "csv"

    def _start(self) -> None:
        self._stream = self._open_text("utf-8-sig")  # without the mark, Excel garbles accents
        self._writer = csv.writer(self._stream)
        self._writer.writerow(self._columns)

    def _write(self, record: Row, cells: Iterable[list[Any]], rich: Rendering | None) -> None:
        self._writer.writerows([self._cell(value) for value in row] for row in cells)
        self._stream.flush()

    def _cell(self, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return to_csv_cell(printable(value) if self._on_terminal else value)


class _Xlsx(Rows):
    format = "xlsx"

    def _start(self) -> None:
        from openpyxl import Workbook

        book = Workbook(write_only=True)
        self._sheet = book.create_sheet("lexiplug")
        self._sheet.freeze_panes = "A2"
        self._sheet.append(list(self._columns))
        self._height = 1
        self._cleanup.callback(_uninterrupted, book.save, self._file or sys.stdout.buffer)

    def _write(self, record: Row, cells: Iterable[list[Any]], rich: Rendering | None) -> None:
        for row in cells:
            if self._height == MAX_XLSX_ROWS:
                raise LexiplugError(f"XLSX holds {MAX_XLSX_ROWS:,} rows. Write CSV or JSONL.")
            _uninterrupted(self._sheet.append, [xlsx_cell(self._sheet, value) for value in row])
            self._height += 1


class _Table(Rows):
    format = "table"

    def _start(self) -> None:
        from rich.console import Console

        self._console = Console(file=self._open_text(), markup=False, highlight=False, emoji=False)

    def _write(self, record: Row, cells: Iterable[list[Any]], rich: Rendering | None) -> None:
        self._console.print(rich() if rich else self._grid(cells))

    def _grid(self, cells: Iterable[list[Any]]) -> RenderableType:
        from rich.table import Column, Table
        from rich.text import Text

        # Equal shares keep the columns aligned, though later rows are not yet known.
        columns = (Column(name, ratio=1, overflow="fold") for name in self._columns)
        table = Table(*columns, box=None, expand=True, pad_edge=False, show_header=not self.count)
        for row in cells:
            table.add_row(*(Text(printable(str(value))) for value in row))
        return table


_WRITERS = {writer.format: writer for writer in (_Table, _Jsonl, _Csv, _Xlsx)}


@contextmanager
def open_rows(
    output_format: str | None,
    output: Path | None,
    *,
    columns: Sequence[str],
    protect: Iterable[Path | None] = (),
) -> Iterator[Rows]:
    """Write results to `output`, or else to standard output.

    The file appears when the block ends. It never replaces one in `protect`, one that the command
    was given, or one imported into its dictionary, and any other only with the user's consent.
    After an error or Ctrl-C the rows so far are kept: beside the older file, if there is one.
    """
    extension = output.suffix.lower() if output else ""
    writer = _WRITERS[(output_format or _EXTENSIONS.get(extension, "table")).lower()]
    if not output and writer is _Xlsx and sys.stdout.isatty():
        raise click.UsageError("XLSX cannot be shown in a terminal. Name a file with -o.")
    if not output or output.is_char_device() or output.is_fifo():
        with ExitStack() as stack:
            device = stack.enter_context(output.open("wb")) if output else None
            yield stack.enter_context(_finished(writer(device, columns)))
        return

    replaces = check_output(output, protect)
    stopped_by: BaseException | None = None
    with atomic_write(output, permissions=_dictionary_permissions(), overwrite=replaces) as file:
        rows = writer(file, columns)
        try:
            with _finished(rows):
                yield rows
        except (LexiplugError, KeyboardInterrupt, SystemExit) as error:
            if not rows.count:
                raise
            if replaces:
                _keep_beside(output, file)
                raise
            stopped_by = error
    if stopped_by:
        raise stopped_by


def check_output(output: Path, protect: Iterable[Path | None] = ()) -> bool:
    """Refuse to write over an input, and ask about any other file. True if there is one."""
    from ..project.inputs import refuse_input

    context = click.get_current_context(silent=True)
    given = [path for path in _paths_given(context) if path is not output]
    refuse_input(output, [*filter(None, protect), *given], say)
    if not output.is_file():
        return False
    if output.stat().st_size and not (context and context.meta.get(REPLACE_OUTPUT)):
        question = f"{output} exists. Replace it (--yes skips this question)?"
        click.confirm(printable(question), abort=True, err=True)
    return True


def say(text: str) -> None:
    """Tell the user something on standard error, apart from the results."""
    click.echo(printable(text), err=True)


def _dictionary_permissions() -> int | None:
    """Results are as private as the dictionary of --db, if there is one."""
    context = click.get_current_context(silent=True)
    db = context.params.get("db") if context else None
    return permissions_of(db) if isinstance(db, Path) and db.is_file() else None


def _paths_given(context: click.Context | None) -> Iterator[Path]:
    for value in context.params.values() if context else ():
        for each in value if isinstance(value, tuple) else [value]:
            if isinstance(each, Path):
                yield each


@contextmanager
def _finished(rows: Rows) -> Iterator[Rows]:
    with rows._cleanup:
        yield rows
        rows._ensure_started()


def _keep_beside(output: Path, file: BinaryIO) -> None:
    names = (output.with_stem(f"{output.stem}.unfinished-{number}") for number in count(1))
    path = next(name for name in names if not name.exists())
    file.seek(0)
    with atomic_write(path, permissions=permissions_of(output), overwrite=False) as copy:
        shutil.copyfileobj(file, copy)
    say(f"{output} is unchanged. The results so far are in {path}.")


def _uninterrupted(action: Callable[[Any], None], argument: Any) -> None:
    """Hold back Ctrl-C, which inside openpyxl would leave a workbook that does not open."""
    if threading.current_thread() is not threading.main_thread():
        return action(argument)
    pressed = []
    handler = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        action(argument)
    finally:
        signal.signal(signal.SIGINT, handler)
    if pressed:
        signal.raise_signal(signal.SIGINT)


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        is_text = all(isinstance(item, str) for item in value)
        return "; ".join(value) if is_text else json.dumps(value, ensure_ascii=False)
    if isinstance(value, Mapping):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else value
