"""The rows of a table or of a JSON file, read so that a bad one costs only itself."""

import json
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice, repeat
from typing import Any, NamedTuple

from lexiplug.errors import InputError
from lexiplug.files.binary import extension
from lexiplug.files.spreadsheet import from_csv_cell
from lexiplug.files.tables import TITLE_ROWS, column_name, named_sheets
from lexiplug.files.text import read_text
from lexiplug.files.workbook import NumberedRow

from .base import ReadJob

_JSON = (".jsonl", ".ndjson", ".json")


class NamedRow(NamedTuple):
    """A row's values by `column_name`, and where it is."""

    line: int
    values: dict[str, Any]
    sheet: str = ""
    """Its sheet's name, unless that is the first one that was read."""


def read_rows(job: ReadJob, is_header: Callable[[Collection[str]], bool]) -> Iterator[NamedRow]:
    """The non-empty rows of every visible sheet that has a header, or of a JSON file."""
    if extension(job.path) in _JSON:
        yield from _json_rows(job)
        return
    is_first = True
    unread = []
    for sheet in named_sheets(job.path, encoding=job.encoding):
        top = () if sheet.is_hidden else islice(sheet.rows, TITLE_ROWS)
        has_text = sheet.is_hidden
        for _, cells in top:
            has_text = has_text or any(cells)
            if is_header([column_name(cell) for cell in cells]):
                yield from _under_header(job, cells, sheet.rows, "" if is_first else sheet.name)
                is_first = False
                break
        else:
            if has_text and sheet.name:
                unread.append(sheet.name)
    if unread:
        job.note(f"sheets not read, as hidden or without such columns: {', '.join(unread)}.")


def _under_header(
    job: ReadJob, header: list[str], rows: Iterator[NumberedRow], sheet: str
) -> Iterator[NamedRow]:
    names: list[str] = []
    for number, name in enumerate(map(column_name, header), 1):
        names.append(f"{name} (column {number})" if name and name in names else name)
    is_delimited = extension(job.path) != ".xlsx"
    for line, cells in rows:
        if is_delimited and "".join(cells[len(names) :]).strip():
            cause = "the row has more cells than the header; quote any that holds the separator"
            job.pass_over(InputError(job.path, cause, line))
        elif cells != header and "".join(cells).strip():
            values = map(from_csv_cell, cells) if is_delimited else cells
            padded = chain(values, repeat(""))
            yield NamedRow(line, dict(zip(names, padded, strict=False)), sheet)


def _json_rows(job: ReadJob) -> Iterator[NamedRow]:
    for line, value in _json_values(job):
        if isinstance(value, str):
            yield NamedRow(line, {"text": value})
        elif isinstance(value, dict):
            yield NamedRow(line, {column_name(key): each for key, each in value.items()})
        else:
            job.pass_over(InputError(job.path, "a row must be a JSON object, or a text", line))


def _json_values(job: ReadJob) -> Iterator[tuple[int, Any]]:
    """A value a line; or, if the file is one list, its items numbered from 1."""
    first = next((text for _, text in job.lines() if text.strip()), "")
    if first.lstrip().startswith("["):
        yield from enumerate(_parsed(job, read_text(job.path, encoding=job.encoding), 1), 1)
        return
    for line, text in job.lines():
        if not text.strip():
            continue
        try:
            value = _parsed(job, text.strip(), line)
        except InputError as error:
            job.pass_over(error)
        else:
            yield line, value


def _parsed(job: ReadJob, text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(job.path, f"not valid JSON ({error.msg})", line) from error
    except (ValueError, RecursionError) as error:
        cause = "not valid JSON (it is nested too deeply, or a number is too long)"
        raise InputError(job.path, cause, first_line) from error
