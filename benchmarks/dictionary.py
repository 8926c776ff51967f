"""Time the dictionary at a tenth of a size and at that size.

Usage: python benchmarks/dictionary.py SENSES.jsonl.xz [--senses 175000]
"""

import argparse
import json
import lzma
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from lexiplug.dictionary import Dictionary, Entry, Origin, Sense

SAMPLES = 200
COLD_START = (
    "import sys; from lexiplug.dictionary import Dictionary; d = Dictionary.open(sys.argv[1]); "
    "d.count(); d.get(d.search()[0].id)"
)


def read_entries(file: Path, senses: int) -> list[Entry]:
    grouped = defaultdict(list)
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, islice(lines, senses)):
            origin = Origin("jsonl", f"{row['headword']}-{row['sense_id']}", json.dumps(row))
            grouped[row["headword"], row["pos"]].append(Sense(row["definition"], origin=origin))
    return [Entry(word, pos, tuple(found)) for (word, pos), found in grouped.items()]


def seconds(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def latency(action: Callable[[Any], object], inputs: Iterable[Any]) -> str:
    times = [seconds(action, each) * 1000 for each in inputs]
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"{p95:.1f} ms (worst {max(times):.1f})"


def measure(entries: list[Entry], path: Path) -> dict[str, str]:
    rng = random.Random(0)
    with Dictionary.open(path, create=True, lang="en") as dictionary:

        def take_in() -> None:
            with dictionary.importing("senses.jsonl", "jsonl") as run:
                for entry in entries:
                    run.add(entry)

        def type_query(query: str) -> None:
            dictionary.search(query)
            dictionary.count(query)

        def edit(entry_id: str) -> None:
            entry = dictionary.get(entry_id)
            assert entry
            dictionary.save(replace(entry, notes=(*entry.notes, "checked")))

        results = {"Import, from parsed entries": f"{seconds(take_in):.1f} s"}
        results["File size"] = f"{path.stat().st_size / 1e6:.0f} MB"
        chosen = rng.choices(entries, k=SAMPLES)
        ids = [entry.id for entry in chosen]
        typed = ["the", "s", *(entry.headword[: rng.randint(1, 6)] for entry in chosen)]
        defining = [rng.choice(entry.senses[0].definition.split()) for entry in chosen]
        offsets = [rng.randrange(len(entries)) for _ in range(SAMPLES)]
        command = [sys.executable, "-c", COLD_START, str(path)]
        start = min(seconds(subprocess.check_call, command) for _ in range(3))
        results |= {
            "New process to first page and entry, best of 3": f"{start:.2f} s",
            "Search as you type, with count, p95": latency(type_query, typed),
            "Any page of the list, p95": latency(lambda n: dictionary.search(offset=n), offsets),
            "Full-text search, p95": latency(dictionary.search_definitions, ["the", *defining]),
            "Open an entry, p95": latency(dictionary.get, ids),
            "Import the same again": f"{seconds(take_in):.1f} s",
            "Save an entry, p95": latency(edit, ids),
            "Undo, p95": latency(lambda _: dictionary.undo(), ids),
            "Backup": f"{seconds(dictionary.backup):.1f} s",
        }
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="rows of headword, pos, definition and sense_id")
    parser.add_argument("--senses", type=int, default=175_000)
    arguments = parser.parse_args()
    columns = {}
    for size in (arguments.senses // 10, arguments.senses):
        entries = read_entries(arguments.file, size)
        name = f"{sum(len(entry.senses) for entry in entries):,} senses, {len(entries):,} entries"
        with tempfile.TemporaryDirectory() as folder:
            columns[name] = measure(entries, Path(folder) / "benchmark.db")
    print(f"| | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for row in columns[name]:
        print(f"| {row} | {' | '.join(column[row] for column in columns.values())} |")


if __name__ == "__main__":
    main()
