"""Times matching and grouping a word's lines, and searching a large dictionary by meaning.

    python benchmarks/senses.py DICTIONARY WORD

The vector cache starts empty. The search runs over the dictionary's real rows with random vectors
in place of the encoder's, whose time is given apart; their values do not affect a search's time.
"""

import argparse
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import lexiplug
from lexiplug.senses.vectors import Vectors

_LINES, _SEARCHES, _ENCODED = 500, 20, 500


@contextmanager
def timed(step: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"| {step} | {time.perf_counter() - started:.2f} s |", flush=True)


def measure(db: Path, word: str) -> None:
    with lexiplug.Dictionary.open(db) as dictionary:
        lines = lexiplug.Corpus(dictionary).search(word, limit=50 * _LINES).lines
        distinct = {line.context: line.usage(word) for line in lines}
        usages, total = list(distinct.values())[:_LINES], dictionary.stats().definitions
        senses = (sense for entry in dictionary.entries() for sense in entry.all_senses())
        texts = [sense.definition for sense in islice(senses, _ENCODED + _SEARCHES)]
    print("| Step | Time |\n|---|--:|")
    with lexiplug.open_senses(db) as finder:
        vectors = finder.vectors(usages[0].lang)
        with timed("Loading the selector"):
            vectors.selector()
        with timed(f"{len(usages)} lines matched and grouped"):
            finder.match(usages), finder.group(usages)
        with timed("The same, reopened"), lexiplug.open_senses(db) as again:
            again.match(usages), again.group(usages)
        with timed(f"Encoding {_ENCODED} definitions"):
            vectors.definitions(texts[:_ENCODED])

        def at_random(self: Vectors, some: Sequence[str]) -> np.ndarray:
            return np.random.default_rng(0).random((len(some), self.config.size), np.float32)

        with (
            patch.object(Vectors, "definitions", at_random),
            timed(f"Reading {total:,} definitions"),
        ):
            finder.find("first")
        for step in ("the query's encoding included", "for a query or line met before"):
            times = []
            for text in texts[-_SEARCHES:]:
                started = time.perf_counter()
                finder.find(f"{text}?")
                times.append(time.perf_counter() - started)
            print(f"| A search, {step} | {1000 * median(times):.0f} ms |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dictionary", type=Path)
    parser.add_argument("word")
    arguments = parser.parse_args()
    with TemporaryDirectory() as cache:
        from huggingface_hub import constants

        os.environ |= {"HF_HUB_CACHE": constants.HF_HUB_CACHE, "XDG_CACHE_HOME": cache}
        measure(arguments.dictionary, arguments.word)
