"""Time indexing and searching at a tenth of a size and at that size, beside NLTK's concordance.

Usage: python benchmarks/corpus.py TEXT... [--tokens 10000000]

Each TEXT is English: plain text, or JSONL rows with a `context` or a `definition`. They are
hard-wrapped into one file, and repeated if they are too short. Give as much different text as you
can, since new words cost the most. Needs `pip install nltk`, and a Unix.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary
from lexiplug.files.binary import extension
from lexiplug.files.records import json_records
from lexiplug.files.text import read_text
from lexiplug.language.tokens import tokenize

COMMON = ["the", "be", "of", "a", "have", "go", "see"]
PHRASES = ["give up", "of the", "in spite of", "take into account", "put on"]
SEEN = "see sees saw seen seeing"
# NLTK knows no lemmas, so it is given the forms; and its fastest tokeniser, which needs no data.
NLTK = """
import sys, nltk
with open(sys.argv[1], encoding="utf-8") as file:
    words = []
    while lines := file.readlines(1_000_000):  # its tokeniser has a time limit for one call
        words += nltk.wordpunct_tokenize("".join(lines))
text = nltk.Text(words)
for form in sys.argv[2].split():
    text.concordance(form, lines=10)
"""
# A child's peak memory starts from its parent's size, so a small process stands between.
MEASURED = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, "
    "stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def paragraphs(files: list[Path]) -> Iterator[tuple[str, int]]:
    """Each paragraph, wrapped, with its count of tokens."""
    for file in files:
        if extension(file) == ".jsonl":
            rows = (row.get("context") or row["definition"] for _, row in json_records(file))
            texts = (text[:1].upper() + text[1:].rstrip(".") + "." for text in rows)
            blocks = iter(lambda: " ".join(islice(texts, 5)), "")  # noqa: B023
        else:
            blocks = iter(read_text(file).replace("\r", "").split("\n\n"))
        for block in blocks:
            yield textwrap.fill(block, 72, break_on_hyphens=False), len(tokenize(block))


def write_text(source: Iterator[tuple[str, int]], tokens: int, path: Path) -> None:
    with path.open("w", encoding="utf-8") as out:
        while tokens > 0:
            text, count = next(source)
            out.write(text + "\n\n")
            tokens -= count


def run(*arguments: object) -> tuple[float, float]:
    """The seconds and peak megabytes of a new Python process."""
    start = time.perf_counter()
    command = [sys.executable, "-S", "-c", MEASURED, sys.executable, *map(str, arguments)]
    peak = int(subprocess.check_output(command))
    return time.perf_counter() - start, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def latency(action: Callable[[str], object], words: list[str]) -> str:
    times = []
    for word in words:
        start = time.perf_counter()
        action(word)
        times.append((time.perf_counter() - start) * 1000)
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"{p95:.1f} ms (median {statistics.median(times):.1f})"


def measure(text: Path, db: Path) -> dict[str, str]:
    seconds, peak = run("-m", "lexiplug", "corpus", "add", text, "--db", db)
    ours = min(run("-m", "lexiplug", "corpus", "search", "see", "--db", db)[0] for _ in range(3))
    theirs, their_peak = run("-c", NLTK, text, SEEN)
    with text.open(encoding="utf-8") as stream:
        running = [word for word in stream.read(3_000_000).split() if word.isalpha()]
    words = random.Random(0).choices(running, k=200)
    with Dictionary.open(db) as dictionary:
        corpus = Corpus(dictionary)
        tokens = corpus.sources()[0].tokens
        with dictionary.reading() as connection:
            forms = connection.exec_driver_sql("SELECT count(*) FROM corpus_term").scalar()
        good = partial(corpus.search, order="good")
        return {
            "Tokens (distinct forms)": f"{tokens:,} ({forms:,})",
            "`corpus add`, start-up included": f"{tokens / seconds:,.0f} tokens/s, {peak:.0f} MB",
            "Database": f"{db.stat().st_size / text.stat().st_size:.1f} times the text",
            "First page of “the”, p95": latency(corpus.search, ["the"] * 20),
            "First page of “the”, best examples first, p95": latency(good, ["the"] * 20),
            "Commonest lemmas, best first, p95": latency(good, COMMON * 4),
            "Words drawn from running text, best first, p95": latency(good, words),
            "Phrases, best first, p95": latency(good, PHRASES * 4),
            "Sort “see” by right context, p95": latency(
                partial(corpus.search, order="right"), ["see"] * 5
            ),
            "Collocates of “see”, p95": latency(corpus.collocates, ["see"] * 3),
            "`corpus search see`, new process, best of 3": f"{ours:.2f} s",
            "NLTK, loading included": f"{theirs:.1f} s ({theirs / ours:.1f}x), {their_peak:.0f} MB",
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="TEXT")
    parser.add_argument("--tokens", type=int, default=10_000_000)
    arguments = parser.parse_args()
    columns = []
    for size in (arguments.tokens // 10, arguments.tokens):
        with tempfile.TemporaryDirectory() as folder:
            text = Path(folder, "text.txt")
            write_text(cycle(paragraphs(arguments.files)), size, text)
            columns.append(measure(text, Path(folder, "benchmark.db")))
    print(f"| {os.cpu_count()} cores | A tenth | Full size |\n|---|---|---|")
    for row in columns[0]:
        print(f"| {row} | {' | '.join(column[row] for column in columns)} |")


if __name__ == "__main__":
    main()
