"""Kill a process that edits, imports, indexes, exports and backs up; check the files each time.

Usage: python benchmarks/dictionary_kills.py [--kills 200]
"""

import argparse
import csv
import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary, Entry, Sense
from lexiplug.exchange import export_file

IMPORT_SIZE = 600  # more than one batch, so that a kill can fall between two
TEXT_SENTENCES = 300
EDITS_IN_A_ROW = 8
KILLS_A_FILE = 5
FAULTS = (
    "Confirmed changes lost",
    "Half imports",
    "Half-indexed texts",
    "Half exports",
    "Half backups",
    "Stray files",
    "Changes without history",
    "Damaged files",
)


def edit(dictionary: Dictionary) -> None:
    (entry,) = dictionary.lookup("tally")
    dictionary.save(replace(entry, notes=(*entry.notes, "edited")))


def import_(dictionary: Dictionary) -> None:
    name = f"file{len(dictionary.sources())}"
    with dictionary.importing(name, "test") as run:
        for number in range(IMPORT_SIZE):
            run.add(Entry(f"{name}word{number}", senses=(Sense(f"meaning {number}"),)))


def add_text(dictionary: Dictionary) -> None:
    corpus = Corpus(dictionary)
    number = len(corpus.sources())
    text = dictionary.path.parent / "texts" / f"{number}.txt"
    lines = (f"The heron saw fish {n} in river {number}.\n\n" for n in range(TEXT_SENTENCES))
    text.write_text("".join(lines))
    corpus.add([text], lang="en")


def export(dictionary: Dictionary) -> None:
    export_file(dictionary, dictionary.path.with_name("export.csv"), overwrite=True)


def back_up(dictionary: Dictionary) -> None:
    dictionary.backup()


JOBS = {
    "edit": edit,
    "import": import_,
    "corpus add": add_text,
    "export": export,
    "backup": back_up,
}


def work(path: Path, pipe: Connection, seed: int, first: str) -> None:
    """Work for ever, saying what is about to start and what has been confirmed."""
    rng = random.Random(seed)
    dictionary = Dictionary.open(path)
    kind = first
    while True:
        for _ in range(EDITS_IN_A_ROW if kind == "edit" else 1):
            pipe.send((kind, False))
            JOBS[kind](dictionary)
            pipe.send((kind, True))
        kind = rng.choice(list(JOBS))


def kill_once(path: Path, rng: random.Random, first: str) -> list[tuple[str, bool]]:
    """Everything that a worker said before it was killed."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=work, args=(path, sender, rng.getrandbits(32), first))
    process.start()
    sender.close()
    said = [receiver.recv()]
    time.sleep(0.4 * rng.random() ** 2)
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
    """How many changes of each kind the folder holds, and what is wrong with it."""
    with Dictionary.open(path) as dictionary:
        corpus = Corpus(dictionary)
        held = Counter(edit=len(dictionary.lookup("tally")[0].notes))
        held["import"] = len(dictionary.sources())
        faults = []
        expected = held["import"] * IMPORT_SIZE
        found = dictionary.search_definitions("meaning 7 ", limit=1)
        if {dictionary.count() - 1, dictionary.count("file")} != {expected} or not found:
            faults.append("Half imports")
        if len(dictionary.history(limit=10**6)) != held.total() + 1:
            faults.append("Changes without history")
        held["corpus add"] = len(corpus.sources())
        indexed = {dictionary.stats().sentences, corpus.search("heron", limit=1).total}
        if indexed != {held["corpus add"] * TEXT_SENTENCES}:
            faults.append("Half-indexed texts")
        if not is_sound(dictionary):
            faults.append("Damaged files")
    backups = set(path.parent.glob("*.backup.db"))
    held["backup"] = len(backups)
    for backup in backups:
        with Dictionary.open(backup) as copy:
            if not is_sound(copy) or copy.count() % IMPORT_SIZE != 1:
                faults.append("Half backups")
        backup.unlink()
    if not is_whole_export(path.with_name("export.csv")):
        faults.append("Half exports")
    if {file.name for file in path.parent.iterdir()} != {path.name, "export.csv", "texts"}:
        faults.append("Stray files")
    return held, faults


def is_sound(dictionary: Dictionary) -> bool:
    with dictionary.reading() as connection:
        return connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"


def is_whole_export(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return len(rows) % IMPORT_SIZE == 1 and rows[-1]["headword"] == "tally"


def start_folder(folder: Path) -> Path:
    """A dictionary on which each job has run once, which also loads what the workers need."""
    (folder / "texts").mkdir(parents=True)
    with Dictionary.open(folder / "words.db", create=True) as dictionary:
        dictionary.save(Entry("tally"))
        for job in JOBS.values():
            job(dictionary)
    return dictionary.path


def run(kills: int, folder: Path) -> Counter[str]:
    rng = random.Random(0)
    tally = Counter(dict.fromkeys(FAULTS, 0))
    for kill in range(kills):
        if kill % KILLS_A_FILE == 0:
            path = start_folder(folder / str(kill))
            held, _ = inspect(path)
        said = kill_once(path, rng, first=list(JOBS)[kill % len(JOBS)])
        confirmed = Counter(kind for kind, done in said if done)
        expected = held + confirmed
        expected["backup"] = confirmed["backup"]  # `inspect` removes those that it has checked
        del expected["export"]
        held, faults = inspect(path)
        tally.update([*faults, f"Kills during {said[-1][0]}"])
        tally["Confirmed changes"] += confirmed.total()
        tally["Confirmed changes lost"] += (expected - held).total()
    tally["Faults"] = sum(tally[name] for name in FAULTS)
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
