"""Chooses the rows that a selector learns from: whole headwords with several senses."""

import random
from collections import defaultdict
from collections.abc import Iterable

from .rows import Row

_ROWS_A_SENSE, _SENSES_A_HEADWORD = 3, 12


def rival_rows(rows: Iterable[Row], most: int, seed: int = 0) -> list[Row]:
    """Rows in runs of one headword. The first ones are a fair sample of the rest."""
    headwords: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        headwords[row.usage.headword][row.definition].append(row)
    rng, chosen = random.Random(seed), list[Row]()
    for senses in rng.sample(list(headwords.values()), len(headwords)):
        if len(senses) > 1 and len(chosen) < most:
            for own in rng.sample(list(senses.values()), min(len(senses), _SENSES_A_HEADWORD)):
                chosen += own[:_ROWS_A_SENSE]
    return chosen
