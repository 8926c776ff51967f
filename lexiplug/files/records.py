"""Records with named values, from a table or from JSON Lines."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from .binary import extension
from .tables import TITLE_ROWS, column_name, sheets
from .text import open_text
from .workbook import NumberedRow

Record = tuple[int, dict[str, Any]]
"""The line on which a record starts, and its values by `column_name`."""


def read_records(
    path: Path, is_header: Callable[[Collection[str]], bool], *, encoding: str | None = None
) -> Iterator[Record]:
    """The non-empty records of a JSONL, CSV, TSV or XLSX file.

    A table's header is its first row whose column names satisfy `is_header`, in the first sheet
    that has one; without such a row there are no records.
    """
    if extension(path) in (".jsonl", ".ndjson", ".json"):
        yield from json_records(path, encoding=encoding)
        return
    for rows in sheets(path, encoding=encoding):
        for _, header in islice(rows, TITLE_ROWS):
            if is_header(names := [column_name(cell) for cell in header]):
                yield from _under_header(path, header, names, rows)
                return


def _under_header(
    path: Path, header: list[str], names: list[str], rows: Iterator[NumberedRow]
) -> Iterator[Record]:
    is_delimited = extension(path) != ".xlsx"
    for line, cells in rows:
        if is_delimited and "".join(cells[len(names) :]).strip():
            cause = "the row has more cells than the header; quote any that holds the separator"
            raise InputError(path, cause, line)
        if cells != header and "".join(cells).strip():
            padded = chain(cells, [""] * len(names))
            yield line, dict(reversed(list(zip(names, padded, strict=False))))  # first name wins


def json_records(path: Path, *, encoding: str | None = None) -> Iterator[Record]:
    """The objects of a JSON Lines file."""
    with open_text(path, encoding=encoding) as stream:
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
