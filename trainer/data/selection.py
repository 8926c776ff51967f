"""Chooses the rows that a short run learns most from."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from lexiplug.errors import InputError
from lexiplug.language.wording import telling_words
from lexiplug.model.prompts import POS_WORDS

from ..recipe import RowSource, Training
from .rewordings import reworded_rows
from .rows import Row, bucket, read_rows, records
from .targets import target

_SENSES_A_HEADWORD = 3
_POLYSEMY_WEIGHT = 2.0


def select_rows(
    sources: list[RowSource], folder: Path, training: Training, *, reserved_buckets: int
) -> list[list[Row]]:
    """For each source, its chosen rows: one a sense, with the definition made a target."""
    read = cache(lambda file, lang: read_rows(folder / file, lang))
    taken: set[tuple[str, str]] = set()
    chosen = []
    for source in sources:
        if source.rewordings:
            reworded = reworded_rows(source, folder)
            allowed = [row for row in reworded if bucket(row.usage.headword) >= reserved_buckets]
            if not allowed:
                raise InputError(
                    source.rewordings,
                    f"no usable rewordings. Each needs the sense_id of a sense in {source.file}, "
                    "or a headword and a sentence of its own.",
                )
            chosen.append(allowed[: source.rows])
            continue
        rows = [
            row
            for row in read(source.file, source.lang)
            if source.source in ("", row.usage.source)
            and bucket(row.usage.headword) >= reserved_buckets
        ]
        if source.definitions_from:
            rows = list(_redefined(rows, folder / source.definitions_from))
        if rows and not training.choose_rows:
            chosen.append(rows[: source.rows])
            continue
        chosen.append(_best(rows, source.rows, training, taken))
        if not chosen[-1]:
            fewest, most = training.definition_words
            shortest, longest = training.sentence_words
            raise InputError(
                folder / source.file,
                f"no usable rows. A row needs a pos ({', '.join(POS_WORDS)}), a sentence of "
                f"{shortest} to {longest} words, and a definition of "
                f"{fewest} to {most} words that is not circular.",
            )
    return chosen


def _senses(rows: list[Row]) -> Counter[str]:
    return Counter(word for word, _ in {(row.usage.headword, row.definition) for row in rows})


def _best(
    rows: list[Row], count: int, training: Training, taken: set[tuple[str, str]]
) -> list[Row]:
    rng, senses = random.Random(training.seed), _senses(rows)

    def draw(row: Row) -> float:
        # Words with several senses teach the decoder to read the sentence.
        return rng.expovariate(_POLYSEMY_WEIGHT if senses[row.usage.headword] > 1 else 1)

    shortest, longest = training.sentence_words
    best: list[Row] = []
    used: Counter[str] = Counter()
    for row in sorted(rows, key=draw):
        word, lang = row.usage.headword, row.usage.lang
        if (
            row.pos not in POS_WORDS
            or used[word] == _SENSES_A_HEADWORD
            or not shortest <= len(row.usage.context.split()) <= longest
        ):
            continue
        text = target(row.definition, word, row.pos, lang, training.definition_words)
        if (
            text
            and (lang, text) not in taken
            and len(telling_words(text, word, lang)) >= training.telling_words
        ):
            taken.add((lang, text))
            used[word] += 1
            best.append(replace(row, definition=text))
            if len(best) == count:
                break
    return best


def _redefined(rows: list[Row], inventory: Path) -> Iterator[Row]:
    """Old sentences with modern definitions, where there is little room for a mismatch."""
    modern = defaultdict(list)
    for _, sense in records(inventory):
        modern[sense.get("headword"), sense.get("pos")].append(sense)
    senses = _senses(rows)
    for row in rows:
        match modern[row.usage.headword, row.pos]:
            case [{"trainable": True, "definition": str(definition)}]:
                if senses[row.usage.headword] <= 2 and row.pos != "noun":
                    yield replace(row, definition=definition)
