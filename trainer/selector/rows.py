"""Chooses the rows that a selector learns from: whole headwords with several senses."""

import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..data.rows import Row, records

_ROWS_A_SENSE, _SENSES_A_HEADWORD = 3, 12

Inventory = dict[tuple[str, str], list[str]]
"""The definitions of each headword and part of speech, in the dictionary's order."""


def read_inventory(path: Path, *, for_training: bool = False) -> Inventory:
    """The senses in a file. `for_training` leaves out those marked as not trainable."""
    ranked = defaultdict(list)
    for _, sense in records(path):
        if not for_training or sense.get("trainable", True):
            key = str(sense.get("headword")).strip(), str(sense.get("pos") or "").strip().lower()
            ranked[key].append((_rank(sense.get("rank")), str(sense.get("definition") or "")))
    return {
        key: [text.strip() for _, text in sorted(senses, key=lambda each: each[0])]
        for key, senses in ranked.items()
    }


def _rank(cell: object) -> int:
    return int(text) if (text := str(cell).strip()).isdecimal() else 0


def listed_senses(row: Row, inventory: Inventory) -> list[str]:
    """The inventory's definitions of a row's headword, in its part of speech."""
    return inventory.get((row.usage.headword, row.pos), [])


def rival_rows(
    rows: Iterable[Row], most: int, seed: int = 0, inventory: Inventory | None = None
) -> list[Row]:
    """Rows in runs of one headword. The first ones are a fair sample of the rest."""
    headwords: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if not inventory or len(listed_senses(row, inventory)) > 1:
            headwords[row.usage.headword][row.definition].append(row)
    rng, chosen = random.Random(seed), list[Row]()
    for senses in rng.sample(list(headwords.values()), len(headwords)):
        if (inventory or len(senses) > 1) and len(chosen) < most:
            for own in rng.sample(list(senses.values()), min(len(senses), _SENSES_A_HEADWORD)):
                chosen += own[:_ROWS_A_SENSE]
    return chosen
