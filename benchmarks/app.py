"""Time the app in a pseudo-terminal: from launch to first screen, and from key to screen.

Usage: python benchmarks/app.py [DICTIONARY.db] [--samples 40]

Without a dictionary it uses the English demo. The dictionary is only read, and no model runs.
A key's time ends with the last byte that the app writes in answer to it.
"""

import argparse
import math
import os
import pty
import random
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexiplug.tui.demo import build_demo

from lexiplug.dictionary import Dictionary

LAUNCHES = 5
QUIET = 0.12
"""Seconds without output after which the screen counts as finished."""
DOWN, RIGHT, ENTER = "\x1b[B", "\x1b[C", "\r"


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor

    def send(self, keys: str) -> None:
        os.write(self.descriptor, keys.encode())

    def read(self, patience: float) -> bytes:
        ready = select.select([self.descriptor], [], [], patience)[0]
        return os.read(self.descriptor, 1 << 16) if ready else b""

    def wait_for(self, *texts: str) -> None:
        seen = b""
        while not all(text.encode() in seen for text in texts):
            if not (more := self.read(60)):
                raise SystemExit(f"The app never showed {texts}.")
            seen += more

    def press(self, keys: str, quiet: float = QUIET) -> float | None:
        """Seconds until the screen is finished; None if the key changed nothing."""
        while self.read(0):
            pass
        start, end, patience = time.perf_counter(), None, 1.0
        self.send(keys)
        while output := self.read(patience):
            end = time.perf_counter()
            patience = 30 if b"Searching" in output else quiet
        return end - start if end else None


@contextmanager
def launched(db: Path, home: str, *options: str) -> Iterator[Terminal]:
    """The app, until it is killed. Unless `options` name a server or a model, it has none."""
    options = options or ("--model", os.devnull)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 120))
    command = [sys.executable, "-m", "lexiplug", "edit", "--db", str(db), *options]
    environment = os.environ | {"XDG_STATE_HOME": home, "TERM": "xterm-256color"}
    environment |= {"COLUMNS": "120", "LINES": "40"}
    app = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    try:
        yield Terminal(ours)
    finally:
        app.kill()
        app.wait()
        os.close(ours)
        os.close(theirs)


def time_keys(terminal: Terminal, words: list[str], times: dict[str, list[float]]) -> None:
    def record(step: str, keys: str) -> None:
        if (seconds := terminal.press(keys)) is not None:
            times[step].append(seconds)

    for word in words:
        terminal.press("/" + word[:-1])
        record("A letter of a search, with entry and lines", word[-1])
        terminal.press(ENTER)
        record("Next headword, with entry and lines", ".")
    for _ in range(max(len(words) // 4, 2)):
        terminal.press("/th")
        record("The last letter of “the”", "e")
        terminal.press(ENTER)
    terminal.press(RIGHT)  # The first selection loads the word lists.
    for _ in words:
        record("Next line", DOWN)
        record("Next word", RIGHT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", nargs="?", type=Path)
    parser.add_argument("--samples", type=int, default=40)
    arguments = parser.parse_args()
    times: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as home:
        if not (db := arguments.db):
            build_demo(db := Path(home) / "demo.db", "en")
        with Dictionary.open(db) as dictionary:
            stats, first = dictionary.stats(), dictionary.search(limit=1)[0].headword
            places = random.Random(0).choices(range(stats.entries), k=arguments.samples)
            words = [dictionary.search(offset=at, limit=1)[0].headword for at in places]
        for launch in range(LAUNCHES):
            start = time.perf_counter()
            with launched(db, home) as terminal:
                terminal.wait_for(f"Corpus · {first[:20]}", "help")
                times["First screen, from launch"].append(time.perf_counter() - start)
                if launch == LAUNCHES - 1:
                    terminal.press("/the" + ENTER)
                    time.sleep(3)  # The absent model fails once, and is then left alone.
                    time_keys(terminal, words, times)
    print(f"{stats.senses:,} senses, {stats.sentences:,} corpus sentences, 120×40 cells\n")
    print("| Step | Times | Median | 95th percentile |\n|---|---:|---:|---:|")
    for step, seconds in times.items():
        p95 = sorted(seconds)[math.ceil(0.95 * len(seconds)) - 1]
        median = statistics.median(seconds)
        print(f"| {step} | {len(seconds)} | {median * 1000:.0f} ms | {p95 * 1000:.0f} ms |")


if __name__ == "__main__":
    main()
