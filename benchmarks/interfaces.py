"""Time the same features through the command line, the app, HTTP and Python.

Usage: python benchmarks/interfaces.py DICTIONARY.db [--model standard] [--samples 3]

The dictionary needs a corpus, and is only read. One server, started here, drafts for all four.
Every figure is a median over words that no other figure used, so that none is found in a cache.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import httpx
from app import ENTER, RIGHT, Terminal, launched
from server import own_server

import lexiplug
from lexiplug import Usage

LINES, BULK = 20, 6
FEATURES = {
    "define": "Three drafts for a usage",
    "suggest": f"The same for {BULK} usages",
    "search": f"{LINES} corpus lines",
    "entry": f"{LINES} lines grouped by sense, and drafted",
    "synonyms": "Synonyms",
    "check": "A word's entries checked",
}
Call = Callable[[str, list[Usage]], object]
"""Of a word and its lines. If it returns a float, that is its time."""


def words(db: Path) -> Iterator[tuple[str, list[Usage]]]:
    """Headwords with enough lines, in a new order each run, since vectors are cached on disk."""
    with lexiplug.Dictionary.open(db) as dictionary:
        corpus, count, seen = lexiplug.Corpus(dictionary), dictionary.stats().entries, set()
        for at in random.sample(range(count), count):
            word = dictionary.search(offset=at, limit=1)[0].headword
            if word.isalpha() and word.islower() and word not in seen:
                seen.add(word)
                if len(lines := corpus.search(word, order="good", limit=LINES).lines) == LINES:
                    yield word, [line.usage(word) for line in lines]
    sys.exit(f"{db} has too few headwords with {LINES} corpus lines.")


def by_command(db: Path, url: str) -> dict[str, Call]:
    def run(*arguments: str) -> None:
        command = [sys.executable, "-m", "lexiplug", *arguments, "--db", str(db)]
        subprocess.run(command, check=True, capture_output=True)

    suggest = partial(run, "suggest", "--server", url, "-w")
    return {
        "define": lambda word, lines: run(
            "define", word, lines[0].context, "--server", url, "--no-match"
        ),
        "suggest": lambda word, lines: suggest(word, f"--limit={BULK}", "--no-match"),
        "search": lambda word, lines: run("corpus", "search", word, f"--limit={LINES}"),
        "entry": lambda word, lines: suggest(word, f"--limit={LINES}", "--by=sense"),
        "synonyms": lambda word, lines: run("synonyms", word, lines[0].context),
        "check": lambda word, lines: run("check", word),
    }


def by_keys(terminal: Terminal) -> dict[str, Call]:
    def after_opening(word: str, keys: str) -> float | None:
        terminal.press("\x1b")
        terminal.press(f"/{word}{ENTER}", quiet=2)  # until its own drafts are written
        return terminal.press(keys, quiet=2)

    def search(word: str, lines: list[Usage]) -> float | None:
        terminal.press("\x1b")
        terminal.press("/" + word[:-1])
        return terminal.press(word[-1])

    return {
        "define": lambda word, lines: after_opening(word, RIGHT),
        "search": search,
        "synonyms": lambda word, lines: after_opening(word, "Y"),
    }


def by_http(http: httpx.Client) -> dict[str, Call]:
    def post(route: str, word: str, **fields: object) -> None:
        http.post(f"/v1/{route}", json={"headword": word, **fields}).raise_for_status()

    def sentence(usage: Usage) -> dict[str, object]:
        return {"context": usage.context, "span": usage.span}

    return {
        "define": lambda word, lines: post("drafts", word, **sentence(lines[0])),
        "search": lambda word, lines: http.get(
            "/v1/concordance", params={"word": word, "limit": LINES}
        ).raise_for_status(),
        "entry": lambda word, lines: post("entries", word, lines=list(map(sentence, lines))),
        "synonyms": lambda word, lines: post("synonyms", word, **sentence(lines[0])),
        "check": lambda word, lines: post("checks", word),
    }


def by_python(db: Path, url: str) -> Iterator[dict[str, Call]]:
    drafter = lexiplug.open_drafter(db=db, server=url)
    with lexiplug.Dictionary.open(db) as dictionary, lexiplug.open_senses(db) as senses:
        corpus = lexiplug.Corpus(dictionary)
        yield {
            "define": lambda word, lines: lexiplug.define(word, lines[0].context, drafter=drafter),
            "suggest": lambda word, lines: list(drafter.draft(map(lexiplug.Request, lines[:BULK]))),
            "search": lambda word, lines: corpus.search(word, limit=LINES),
            "entry": lambda word, lines: lexiplug.draft_entry(
                lines, drafter=drafter, senses=senses
            ),
            "synonyms": lambda word, lines: senses.synonyms(lines[0]),
            "check": lambda word, lines: list(lexiplug.check(db, word)),
        }


def timed(
    calls: dict[str, Call], supply: Iterator[tuple[str, list[Usage]]], samples: int
) -> dict[str, str]:
    def seconds(call: Call) -> float:
        word, lines = next(supply)
        started = time.perf_counter()
        own = call(word, lines)
        return own if isinstance(own, float) else time.perf_counter() - started

    return {
        name: f"{statistics.median([seconds(call) for _ in range(samples)]):.3f}"
        for name, call in calls.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", type=Path)
    parser.add_argument("--model", default="standard")
    parser.add_argument("--samples", type=int, default=3)
    args = parser.parse_args()
    measure = partial(timed, supply=words(args.db), samples=args.samples)
    options = ["--model", args.model, "--db", str(args.db)]
    with own_server(options) as (http, server):
        url = str(http.base_url)
        home = os.environ["XDG_STATE_HOME"] = server.environ()["XDG_STATE_HOME"]  # so it is ours
        columns = {"HTTP": measure(by_http(http))}
        for calls in by_python(args.db, url):
            columns["Python"] = measure(calls)
        columns["Command"] = measure(by_command(args.db, url))
        with launched(args.db, home, "--server", url) as terminal:
            terminal.wait_for("help")
            columns["App"] = measure(by_keys(terminal))
    print("| Seconds |", " | ".join(columns), "|\n|---|" + "--:|" * len(columns))
    for name, title in FEATURES.items():
        print(f"| {title} |", " | ".join(each.get(name, "") for each in columns.values()), "|")


if __name__ == "__main__":
    main()
