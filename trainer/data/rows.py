"""Usages with their reference definitions, for training and evaluation."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from lexiplug.corpus.readers.usages import usage_from_record
from lexiplug.errors import InputError
from lexiplug.files.records import Record, read_records
from lexiplug.language.detection import detect_language
from lexiplug.usage import Usage

_SAMPLE_ROWS = 50


@dataclass(frozen=True, slots=True)
class Row:
    """`usage.source` is the dictionary that the definition comes from."""

    usage: Usage
    definition: str
    pos: str = ""
    other_senses: tuple[str, ...] = ()
    gloss: str = field(default="", repr=False)
    """Another dictionary's wording, which the decoder is given and learns to reword."""


def bucket(headword: str) -> int:
    """From 0 to 99. Splitting by it keeps every row of a headword on one side."""
    return int(hashlib.sha256(headword.lower().encode()).hexdigest(), 16) % 100


def records(path: Path) -> Iterator[Record]:
    """The line number and fields of each row of a file with headwords and definitions."""
    return read_records(path, lambda names: "headword" in names and "definition" in names)


def read_rows(path: Path, lang: str | None, limit: int | None = None) -> list[Row]:
    """A file's first `limit` rows. Without `lang`, it is detected from their sentences."""
    if not lang:
        sample = (record.get("context") for _, record in islice(records(path), _SAMPLE_ROWS))
        lang = detect_language(" ".join(map(str, sample)))
    rows = [row_of(path, line, record, lang) for line, record in islice(records(path), limit)]
    if not rows:
        raise InputError(path, "no rows with a headword, a context and a definition were found")
    return rows


def headwords_of(path: Path) -> set[str]:
    """The headwords of a file's rows, in lower case."""
    words = {str(record.get("headword") or "").strip().lower() for _, record in records(path)}
    if not words - {""}:
        raise InputError(path, "no rows with a headword and a definition were found")
    return words


def row_of(path: Path, line: int, record: dict[str, Any], lang: str) -> Row:
    """The row in one record of a file. Raises `InputError`, naming the line."""
    definition, others = record.get("definition"), record.get("other_senses") or []
    if not isinstance(definition, str) or not definition.strip():
        raise InputError(path, "this row has no definition", line)
    if isinstance(others, str):
        others = others.split("|")
    if not isinstance(others, list) or not all(isinstance(other, str) for other in others):
        raise InputError(path, "other_senses must be a list of definitions", line)
    source, pos = (str(record.get(name) or "").strip() for name in ("source", "pos"))
    usage = replace(usage_from_record(path, line, record, lang), source=source)
    other_senses = tuple(filter(None, map(str.strip, others)))
    gloss = str(record.get("gloss") or "").strip()
    return Row(usage, definition.strip(), pos.lower(), other_senses, gloss)
