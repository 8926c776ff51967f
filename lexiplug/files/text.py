"""Opens text and tables as people save them. Every failure is an `InputError`."""

import csv
import gzip
import io
import json
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, cast
from zipfile import BadZipFile, ZipFile

from ..errors import InputError

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""
Record = tuple[int, dict[str, Any]]
"""The line on which a record starts, and its values by `column_name`."""

TITLE_ROWS = 30
"""How far down a table its header may be."""

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SAMPLE_BYTES = 1 << 20
_UNPACKERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open}

# An imported record may travel in one cell; the default limit is 128 KB.
csv.field_size_limit(1 << 24)


def extension(path: Path) -> str:
    """The lower-cased extension that says what a file holds: ".csv" for "Words.CSV.gz"."""
    return Path(re.sub(r"\.(gz|xz)$", "", path.name.lower())).suffix


@contextmanager
def open_binary(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked if it is gzip or xz."""
    if path.exists() and not path.is_file():
        raise InputError(path, "this is a folder or a pipe; name an ordinary file")
    try:
        raw = path.open("rb")
    except OSError as error:
        raise InputError(path, (error.strerror or str(error)).lower()) from error
    with raw:
        start = raw.peek(8)
        unpack = next((call for magic, call in _UNPACKERS.items() if start.startswith(magic)), None)
        stream = unpack(raw) if unpack else raw
        try:
            if not stream.peek(1):
                raise InputError(path, "the file is empty")
            yield stream
        except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
            raise InputError(path, f"the compressed file is damaged ({error})") from error


def encoding_of(path: Path) -> str:
    """The codec that reads the file and would write it back alike, byte-order mark included."""
    from charset_normalizer import from_bytes

    with open_binary(path) as stream:
        sample = bytearray(stream.read(_SAMPLE_BYTES))
        while sample[-1] > 0x7F and (more := stream.read(4)):  # end on a whole character
            sample += more
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise InputError(path, "this is not a text file; save it as UTF-8 text")
    return "utf_8_sig" if match.encoding == "utf_8" and match.bom else match.encoding


@contextmanager
def open_text(path: Path, *, newline: str | None = None) -> Iterator[IO[str]]:
    """The file's text, without a byte-order mark. `newline` is as for `open`."""
    encoding = encoding_of(path)
    with open_binary(path) as stream:
        try:
            yield io.TextIOWrapper(cast(Any, stream), encoding, newline=newline)
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 30) : error.start].decode(encoding, "ignore")
            cause = f"the encoding changes after {near!r}; save the whole file as UTF-8"
            raise InputError(path, cause) from error


def read_text(path: Path) -> str:
    """The whole text, with its line ends untouched."""
    with open_text(path, newline="") as stream:
        return stream.read()


def dialect_of(path: Path) -> dict[str, Any]:
    """Arguments for `csv.reader`: those that cut the first rows most evenly into columns."""
    with open_text(path, newline="") as stream:
        sample = stream.readlines(1 << 18)

    def evenness(delimiter: str) -> tuple[int, int]:
        rows = islice(csv.reader(sample, delimiter=delimiter), 200)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    delimiter = max("\t,;|" if extension(path) == ".tsv" else ",;\t|", key=evenness)
    # A script's tab-separated cells are unquoted, so one may open with a quotation mark.
    if delimiter == "\t" and not _quotes_whole_cells(path):
        return {"delimiter": delimiter, "quoting": csv.QUOTE_NONE}
    return {"delimiter": delimiter, "skipinitialspace": delimiter != "\t"}


def _quotes_whole_cells(path: Path) -> bool:
    with open_text(path, newline="") as stream:
        try:
            for _ in csv.reader(stream, delimiter="\t", strict=True):
                pass
        except csv.Error:
            return False
    return True


def raw_rows(path: Path) -> Iterator[Row]:
    """Every row of a CSV or TSV file or of a workbook's first sheet, empty ones too."""
    yield from next(sheets(path))


def sheets(path: Path) -> Iterator[Iterator[Row]]:
    """The rows of each sheet of a workbook; a CSV or TSV file has one."""
    with open_binary(path) as stream:
        if (start := stream.read(4)) == b"PK\3\4" or extension(path) == ".xlsx":
            yield from _workbook_sheets(path, start + stream.read())
            return
    yield _delimited_rows(path)


def _delimited_rows(path: Path) -> Iterator[Row]:
    dialect, line = dialect_of(path), 1
    with open_text(path, newline="") as stream:
        reader = csv.reader(stream, strict=True, **dialect)
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            cause = f"a quoted cell is not closed properly ({error})"
            raise InputError(path, cause, line) from error


def _workbook_sheets(path: Path, content: bytes) -> Iterator[Iterator[Row]]:
    import openpyxl

    from .spreadsheet import from_xlsx_cell

    @contextmanager
    def explained() -> Iterator[None]:
        try:
            yield
        except (BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
            raise InputError(path, f"this is not a readable XLSX workbook ({error})") from error

    def values(number: int, *, computed: bool) -> Iterator[tuple[Any, ...]]:
        sheet = load(computed).worksheets[number]
        sheet.reset_dimensions()  # some writers state a wrong size, which would drop rows
        return sheet.iter_rows(values_only=True)

    def rows(number: int) -> Iterator[Row]:
        with explained():
            found = values(number, computed=True)
            if has_formulas:  # one that no spreadsheet has computed yet is read as it was typed
                found = map(_filled, found, values(number, computed=False))
            for line, row in enumerate(found, 1):
                yield line, ["" if cell is None else from_xlsx_cell(str(cell)) for cell in row]

    @cache
    def load(computed: bool) -> Any:
        return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=computed)

    with explained(), ZipFile(io.BytesIO(content)) as archive:
        parts = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        has_formulas = any(re.search(rb"[<:]f[ >]", part) for part in parts)
        return map(rows, range(len(load(True).worksheets)))


def _filled(computed: tuple[Any, ...], typed: tuple[Any, ...]) -> tuple[Any, ...]:
    pairs = zip(computed, typed, strict=True)
    return tuple(
        text if value is None and isinstance(text, str) else value for value, text in pairs
    )


def column_name(cell: str) -> str:
    """A header cell as records spell it: " Part of Speech " is "part_of_speech"."""
    return "_".join(cell.lower().split())


def read_records(path: Path, is_header: Callable[[Collection[str]], bool]) -> Iterator[Record]:
    """The non-empty records of a JSONL, CSV, TSV or XLSX file.

    A table's header is its first row whose column names satisfy `is_header`, in the first sheet
    that has one; without such a row there are no records.
    """
    if extension(path) in (".jsonl", ".ndjson", ".json"):
        yield from json_records(path)
        return
    for rows in sheets(path):
        for _, header in islice(rows, TITLE_ROWS):
            if is_header(names := [column_name(cell) for cell in header]):
                yield from _under_header(path, header, names, rows)
                return


def _under_header(
    path: Path, header: list[str], names: list[str], rows: Iterator[Row]
) -> Iterator[Record]:
    is_delimited = extension(path) != ".xlsx"
    for line, cells in rows:
        if is_delimited and "".join(cells[len(names) :]).strip():
            cause = "the row has more cells than the header; quote any that holds the separator"
            raise InputError(path, cause, line)
        if cells != header and "".join(cells).strip():
            padded = chain(cells, [""] * len(names))
            yield line, dict(reversed(list(zip(names, padded, strict=False))))  # first name wins


def json_records(path: Path) -> Iterator[Record]:
    """The objects of a JSON Lines file."""
    with open_text(path) as stream:
        for line, text in enumerate(stream, 1):
            if not text.strip():
                continue
            try:
                record = json.loads(text)
            except (ValueError, RecursionError) as error:
                cause = f"not valid JSON Lines ({getattr(error, 'msg', 'nested too deeply')})"
                raise InputError(path, cause, line) from error
            if not isinstance(record, dict):
                raise InputError(path, "each line must hold one JSON object", line)
            yield line, {column_name(key): value for key, value in record.items()}


def parse_span(value: Any) -> tuple[int, int] | None:
    """A `span` cell: [4, 7], "4-7", "4,7", "(4, 7)". None if empty, ValueError if anything else."""
    if value is None or not str(value).strip("[]() "):
        return None
    pair = r"[\[(]?\s*'?(\d+)(?:\.0)?'?\s*[-–,;: ]\s*'?(\d+)(?:\.0)?'?\s*[\])]?"
    if not (match := re.fullmatch(pair, str(value).strip())):
        raise ValueError(f"the span {value!r} is not a start and an end, such as 4-7")
    return int(match[1]), int(match[2])
