"""Usages with their reference definitions, for training and evaluation."""

import hashlib
import json
import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lexiplug.usage import Usage


@dataclass(frozen=True, slots=True)
class Row:
    usage: Usage
    definition: str
    pos: str = ""
    other_senses: tuple[str, ...] = ()


def bucket(headword: str) -> int:
    """From 0 to 99. Splitting by it keeps every row of a headword on one side."""
    return int(hashlib.sha256(headword.lower().encode()).hexdigest(), 16) % 100


def records(path):
    return map(json.loads, (lzma.open if path.suffix == ".xz" else open)(path, "rt"))


def read_rows(path: Path, lang: str) -> Iterator[Row]:
    for r in records(path):
        yield Row(
            Usage(r["headword"], r["context"], tuple(r["span"]), lang, r.get("source", "")),
            r["definition"],
            r.get("pos", ""),
            tuple(r.get("other_senses", ())),
        )
