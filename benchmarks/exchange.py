"""Time and peak memory of `lexiplug import` and `export`, and of `wn.add` on the same wordnet.

    python benchmarks/exchange.py [--entries 100000] [--formats lift,jsonl,...]

Each run is a fresh process with a new database, start-up included. The files are generated: one
sense in two has an example, and every other entry has two senses.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from uuid import UUID

from lexiplug.dictionary import Dictionary


class Meaning(NamedTuple):
    id: str
    definition: str
    examples: list[str]


class Word(NamedTuple):
    id: str
    headword: str
    meanings: list[Meaning]


def words(count: int) -> Iterator[Word]:
    rng = random.Random(0)
    syllables = [c + v for c in "bcdfghjklmnprstvwz" for v in "aeiou"]
    vocabulary = ["".join(rng.choices(syllables, k=rng.randint(1, 4))) for _ in range(20_000)]

    def guid() -> str:
        return str(UUID(int=rng.getrandbits(128)))

    def text() -> str:
        return " ".join(rng.choices(vocabulary, k=9))

    for number in range(count):
        meanings = [
            Meaning(guid(), text(), [text()] * rng.randint(0, 1)) for _ in range(1 + number % 2)
        ]
        yield Word(guid(), "".join(rng.choices(syllables, k=5)), meanings)


def nested(
    head: str, entry: str, sense: str, example: str, tail: str
) -> Callable[[int], Iterator[str]]:
    """A writer from templates, in which {0} is the item and {1} its parts."""

    def write(count: int) -> Iterator[str]:
        yield head
        for word in words(count):
            senses = (
                sense.format(m, "".join(map(example.format, m.examples))) for m in word.meanings
            )
            yield entry.format(word, "".join(senses))
        yield tail

    return write


def rows(count: int) -> Iterator[dict[str, str]]:
    for word in words(count):
        for meaning in word.meanings:
            row = {"headword": word.headword, "pos": "noun", "definition": meaning.definition}
            yield row | {"context": "".join(meaning.examples), "sense_id": meaning.id}


def table(count: int) -> Iterator[str]:
    yield "headword,pos,definition,context,sense_id\n"
    yield from (",".join(row.values()) + "\n" for row in rows(count))


def dmlex_json(count: int) -> Iterator[str]:
    yield '{"langCode": "en", "entries": [\n'
    for number, word in enumerate(words(count)):
        senses = [
            {"id": id, "definitions": [{"text": text}], "examples": [{"text": e} for e in examples]}
            for id, text, examples in word.meanings
        ]
        entry = {"id": word.id, "headword": word.headword, "partsOfSpeech": ["n"], "senses": senses}
        yield ",\n" * bool(number) + json.dumps(entry)
    yield "]}\n"


def wordnet(count: int) -> Iterator[str]:
    """As in real wordnets, synsets follow the words and point to their hypernyms."""
    yield from nested(
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM '
        '"http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n<LexicalResource>\n'
        '<Lexicon id="b" label="B" language="en" email="b@example.com" license="none" version="1">',
        '<LexicalEntry id="b-{0.headword}-{0.id:.8}">'
        '<Lemma writtenForm="{0.headword}" partOfSpeech="n"/>{1}</LexicalEntry>\n',
        '<Sense id="b-s{0.id:.18}" synset="b-{0.id:.18}"/>',
        "",
        "",
    )(count)
    hypernym = ""
    for meaning in (meaning for word in words(count) for meaning in word.meanings):
        examples = "".join(f"<Example>{text}</Example>" for text in meaning.examples)
        yield (
            f'<Synset id="b-{meaning.id:.18}" ili="" partOfSpeech="n">'
            f"<Definition>{meaning.definition}</Definition>{hypernym}{examples}</Synset>\n"
        )
        hypernym = f'<SynsetRelation relType="hypernym" target="b-{meaning.id:.18}"/>'
    yield "</Lexicon></LexicalResource>\n"


FILES: dict[str, Callable[[int], Iterator[str]]] = {
    "wn-lmf": wordnet,
    "lift": nested(
        '<lift version="0.13">\n',
        '<entry id="{0.headword}_{0.id}" guid="{0.id}">\n<lexical-unit>\n<form lang="en"><text>'
        '{0.headword}</text></form>\n</lexical-unit>\n<trait name="morph-type" value="stem"/>\n'
        "{1}</entry>\n",
        '<sense id="{0.id}">\n<grammatical-info value="Noun"/>\n<definition>\n<form lang="en">'
        "<text>{0.definition}</text></form>\n</definition>\n{1}</sense>\n",
        '<example>\n<form lang="en"><text>{}</text></form>\n</example>\n',
        "</lift>\n",
    ),
    "tei": nested(
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>\n',
        '<entry xml:id="e{0.id}" xml:lang="en"><form type="lemma"><orth>{0.headword}</orth></form>'
        '<gramGrp><gram type="pos">noun</gram></gramGrp>{1}</entry>\n',
        '<sense xml:id="s{0.id}"><def>{0.definition}</def>{1}</sense>',
        '<cit type="example"><quote>{}</quote></cit>',
        "</body></text></TEI>\n",
    ),
    "dmlex-json": dmlex_json,
    "nvh": nested(
        "",
        "entry: {0.headword}\n  pos: noun\n{1}",
        "  sense:\n    definition: {0.definition}\n{1}",
        "    example: {}\n",
        "",
    ),
    "sfm": nested(
        "", "\\lx {0.headword}\n\\ps n\n{1}\n", "\\sn\n\\de {0.definition}\n{1}", "\\xv {}\n", ""
    ),
    "csv": table,
    "jsonl": lambda count: (json.dumps(row) + "\n" for row in rows(count)),
}
WN_ADD = (
    "import sys, wn; wn.config.data_directory = sys.argv[2]; "
    "wn.add(sys.argv[1], progress_handler=None)"
)


def measure(*arguments: str | Path) -> tuple[float, float]:
    """Seconds and peak megabytes of one Python process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"failed: {arguments}")
    return time.perf_counter() - start, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def run(name: str, count: int, folder: Path) -> Iterator[str]:
    file, db, out = folder / "in", folder / "in.db", folder / "out"
    with file.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(FILES[name](count))
    size, options = f"{file.stat().st_size / 2**20:.0f}", ("--db", db, "--as", name)
    seconds, peak = measure("-m", "lexiplug", "import", file, *options)
    with Dictionary.open(db) as dictionary:
        imported = dictionary.stats().entries
    row = f"| {name} | {imported:,} | {size} | {seconds:.1f} | {peak:.0f} |"
    if name == "wn-lmf":
        peer, peer_peak = measure("-c", WN_ADD, file, folder)
        yield f"{row} |"
        label = f"`wn.add` ({peer / seconds:.2f}x our time)"
        yield f"| {label} | | {size} | {peer:.1f} | {peer_peak:.0f} | |"
    else:
        yield f"{row} {measure('-m', 'lexiplug', 'export', out, *options)[0]:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--formats", default="wn-lmf,lift,tei,csv,jsonl", help=",".join(FILES))
    options = parser.parse_args()
    print("| Format | Entries | File, MB | Import, s | Import peak, MB | Export, s |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in options.formats.split(","):
        with TemporaryDirectory() as folder:
            for line in run(name, options.entries, Path(folder)):
                print(line, flush=True)


if __name__ == "__main__":
    main()
