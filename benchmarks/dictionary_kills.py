"""Kill an editing and importing process at random moments, and check the file after each kill.

Usage: python benchmarks/dictionary_kills.py [--kills 200]
"""

import argparse
import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

from lexiplug.dictionary import Dictionary, Entry, Sense

IMPORT_SIZE = 600  # more than one batch, so that a kill can fall between two
EDITS_BETWEEN_IMPORTS = 8
KILLS_A_FILE = 10


def work(path: Path, pipe: Connection, seed: int) -> None:
    """Edit and import for ever, saying what is about to start and what has been confirmed."""
    dictionary, rng = Dictionary.open(path), random.Random(seed)
    while True:
        for _ in range(rng.randrange(EDITS_BETWEEN_IMPORTS)):
            pipe.send(("edit", False))
            (entry,) = dictionary.lookup("tally")
            dictionary.save(replace(entry, notes=(*entry.notes, "edited")))
            pipe.send(("edit", True))
        pipe.send(("import", False))
        name = f"file{len(dictionary.sources())}"
        with dictionary.importing(name, "test") as run:
            for number in range(IMPORT_SIZE):
                run.add(Entry(f"{name}word{number}", senses=(Sense(f"meaning {number}"),)))
        pipe.send(("import", True))


def kill_once(path: Path, rng: random.Random) -> list[tuple[str, bool]]:
    """Everything that a worker said before it was killed."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=work, args=(path, sender, rng.getrandbits(32)))
    process.start()
    sender.close()
    said = [receiver.recv()]
    time.sleep(rng.uniform(0, 0.25))
    process.kill()
    process.join()
    if process.exitcode != -9:
        raise RuntimeError("the worker failed before it was killed")
    try:
        while True:
            said.append(receiver.recv())
    except EOFError:
        return said


def inspect(path: Path) -> tuple[Counter[str], list[str]]:
    """How many edits and imports the file holds, and what is wrong with it."""
    with Dictionary.open(path) as dictionary:
        held = Counter(edit=len(dictionary.lookup("tally")[0].notes))
        held["import"] = len(dictionary.sources())
        faults = []
        expected = held["import"] * IMPORT_SIZE
        found = dictionary.search_definitions("meaning 7 ", limit=1)
        if {dictionary.count() - 1, dictionary.count("file")} != {expected} or (
            bool(found) != bool(expected)
        ):
            faults.append("Half imports")
        if len(dictionary.history(limit=10**6)) != held.total() + 1:
            faults.append("Changes without history")
        with dictionary.reading() as connection:
            if connection.exec_driver_sql("PRAGMA integrity_check").scalar() != "ok":
                faults.append("Damaged files")
    return held, faults


def run(kills: int, folder: Path) -> Counter[str]:
    rng = random.Random(0)
    names = ("Confirmed changes lost", "Half imports", "Changes without history", "Damaged files")
    tally = Counter(dict.fromkeys(names, 0))
    for kill in range(kills):
        if kill % KILLS_A_FILE == 0:
            path, held = folder / f"{kill}.db", Counter[str]()
            with Dictionary.open(path, create=True) as dictionary:
                dictionary.save(Entry("tally"))
        said = kill_once(path, rng)
        confirmed = Counter(kind for kind, done in said if done)
        expected = held + confirmed
        held, faults = inspect(path)
        tally.update([*faults, f"Kills during an {said[-1][0]}"])
        tally["Confirmed changes"] += confirmed.total()
        tally["Confirmed changes lost"] += (expected - held).total()
    tally["Faults"] = sum(tally[name] for name in names)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    kills = parser.parse_args().kills
    with tempfile.TemporaryDirectory() as folder:
        tally = run(kills, Path(folder))
    faults = tally.pop("Faults")
    print(f"| {kills} kills | |\n|---|---|")
    for name, count in sorted(tally.items()):
        print(f"| {name} | {count} |")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
