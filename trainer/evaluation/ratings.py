"""A blind rating sheet: drafts in random order, and a separate key that names their systems."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import regex
from pydantic import BaseModel, ValidationError

from lexiplug.errors import InputError
from lexiplug.files.atomic import write_text
from lexiplug.files.records import read_records

from ..data.rows import Row
from .measures import MeasureValues
from .run import differences, summarise

COLUMNS = ("id", "headword", "context", "reference", "draft", "rating")
SCALE = (
    "1 wrong or circular, 2 right topic but wrong information, 3 right but incomplete, "
    "4 small details missing, 5 right"
)
_NO_DRAFT = 1
_WHOLE_NUMBER = regex.compile(r"(\d{1,9})(?:[.,]0+)?")


class _Key(BaseModel):
    ids: dict[str, list[int | None]]
    """For each system and row, the id of its draft in the sheet."""


def key_beside(sheet: Path) -> Path:
    """Where a sheet's key is. It is the same for a sheet that came back in another format."""
    return sheet.with_suffix(".key.json")


def write_sheet(
    write_line: Callable[[dict[str, Any]], None],
    sheet: Path,
    rows: Sequence[Row],
    drafts: Mapping[str, Sequence[str]],
) -> None:
    """Give each line of a sheet to `write_line`, and write its key. Equal drafts share a line."""
    key = _Key(ids={system: [] for system in drafts})
    written = 0
    for number, row in enumerate(rows):
        texts = list({each[number] for each in drafts.values()} - {""})
        random.SystemRandom().shuffle(texts)
        ids = {text: at for at, text in enumerate(texts, written + 1)}
        written += len(texts)
        for text, at in ids.items():
            cells = [at, row.usage.headword, row.usage.context, row.definition, text, ""]
            write_line(dict(zip(COLUMNS, cells, strict=True)))
        for system, each in drafts.items():
            key.ids[system].append(ids.get(each[number]))
    write_text(key_beside(sheet), key.model_dump_json())


def read_ratings(sheet: Path) -> Iterator[dict[str, Any]]:
    """Each system's summary, over the rows in which every draft has been rated."""
    try:
        key = _Key.model_validate_json(key_beside(sheet).read_bytes())
    except FileNotFoundError, ValidationError:
        cause = "missing or damaged. Put the key that was written with the sheet here."
        raise InputError(key_beside(sheet), cause) from None
    ratings = _ratings(sheet, {at for ids in key.ids.values() for at in ids}) | {None: _NO_DRAFT}
    rows = zip(*key.ids.values(), strict=True)
    done = [row for row in rows if any(row) and all(at in ratings for at in row)]
    if not done:
        raise InputError(sheet, "no sentence has all its drafts rated, in columns id and rating")
    first: MeasureValues = {}
    for place, system in enumerate(key.ids):
        given = [ratings[row[place]] for row in done]
        values: MeasureValues = {
            "rating": [*given],
            "rated_1_or_2": [100 * (each <= 2) for each in given],
        }
        against = differences(values, first) if first else {}
        first = first or values
        yield {"system": system, **summarise(values, range(len(done))), "against_first": against}


def _ratings(sheet: Path, known: set[int | None]) -> dict[int | None, int]:
    ratings: dict[int | None, int] = {}
    for line, record in read_records(sheet, lambda names: "id" in names and "rating" in names):
        typed = record.get("rating")
        if typed is None or not str(typed).strip():
            continue
        at = _number(record.get("id"))
        rating = _number(typed)
        if at is None or at not in known:
            raise InputError(sheet, f"the id '{record.get('id')}' is not in the sheet's key", line)
        if rating is None or not 1 <= rating <= 5:
            raise InputError(sheet, f"the rating '{typed}' is not a whole number from 1 to 5", line)
        if ratings.setdefault(at, rating) != rating:
            raise InputError(sheet, f"the id {at} has two different ratings", line)
    return ratings


def _number(cell: Any) -> int | None:
    found = _WHOLE_NUMBER.fullmatch(str(cell).strip())
    return int(found[1]) if found else None
