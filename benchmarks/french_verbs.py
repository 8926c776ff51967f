"""Builds French rows for `lexiplug eval` of modern verbs and adjectives, and nouns to compare.

    python benchmarks/french_verbs.py fr/senses.jsonl.xz fr-gsd.conllu novel.txt \\
        --buckets 7 8 9 -o fr-pos-test.jsonl

A word with one sense in the inventory is paired with a sentence from the first corpus that has it
in that part of speech: by the file's tags, or else by lexiplug's reading. `source` is the part of
speech, and the rows take them in turn for as long as each lasts.
"""

import argparse
import random
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import chain, zip_longest
from pathlib import Path

import regex
from lexiplug.trainer.data.rows import bucket, records
from lexiplug.trainer.data.targets import target

from lexiplug.cli.output import open_rows
from lexiplug.corpus.gdex import wholeness
from lexiplug.corpus.locate import pos_of
from lexiplug.corpus.readers.base import Sentence, Tag
from lexiplug.corpus.readers.formats import open_corpus
from lexiplug.language.folding import fold
from lexiplug.language.languages.base import Analysis
from lexiplug.language.lemmas import readings
from lexiplug.language.pos import ADJECTIVE, NOUN, VERB
from lexiplug.language.tokens import word_spans
from lexiplug.usage import Usage

POS = {VERB: "verb", ADJECTIVE: "adj", NOUN: "noun"}
SENTENCE_WORDS = range(5, 46)
DEFINITION_WORDS = (3, 30)
POINTS_ELSEWHERE = regex.compile(
    r"(?i)\b(?:pluriel|féminin|masculin|participe|personne du|orthographe|graphie|forme \w+ de"
    r"|abréviation|diminutif|nom vulgaire)\b|^voir\b"
)
SUBJECT_LABEL = regex.compile(r"^(?:\S+ ){1,3}\p{Lu}\p{Ll}+ (?:de|ou|\p{Ll}{4})")
"""Run into the definition: "Génie civil Engin qui…"."""
PARTICIPLE = regex.compile(r"(?:[éiu]e?s?|ante?s?)$(?<![ao]is?)")
AUXILIARY = regex.compile(r"\b(?:a|ai|as|ont|av(?:ons|ez|oir|ai\w+)|aur\w+|été) $")

Word = tuple[str, str]
"""A headword and its part of speech."""


def single_senses(inventory: Path, buckets: Collection[int]) -> dict[Word, str]:
    senses = defaultdict(list)
    for _, sense in records(inventory):
        if bucket(sense["headword"]) in buckets:
            senses[sense["headword"], sense["pos"]].append(sense["definition"])
    return {
        word: text
        for word, (definition, *others) in senses.items()
        if not others
        and (text := target(definition, *word, "fr", DEFINITION_WORDS))
        and not POINTS_ELSEWHERE.search(text)
        and not SUBJECT_LABEL.match(text)
    }


@cache
def readings_of(form: str) -> tuple[Analysis, ...]:
    return readings(fold(form), "fr")


def tags_of(sentence: Sentence) -> Iterator[Tag]:
    """The file's own, or else each reading of the forms that have only one lemma."""
    if sentence.tags:
        yield from sentence.tags
        return
    for start, end in word_spans(sentence.text):
        found = readings_of(sentence.text[start:end])
        if len({lemma for lemma, _ in found}) == 1:
            yield from (Tag(start, end, *reading) for reading in found)


def usages_in(corpus: Path, words: Collection[Word]) -> dict[Word, list[Usage]]:
    found = defaultdict(list)
    for sentence in open_corpus(corpus, "fr").sentences():
        text = sentence.text
        if len(text.split()) not in SENTENCE_WORDS:
            continue
        for start, end, lemma, pos in tags_of(sentence):
            word = (lemma, POS.get(pos, ""))
            if word in words and text[start].islower():
                usage = Usage(lemma, text, (start, end), "fr", corpus.name)
                if sentence.tags or (pos_of(usage) == pos and not may_be_adjective(usage, pos)):
                    found[word].append(usage)
    return found


def may_be_adjective(usage: Usage, pos: str) -> bool:
    """A participle with no auxiliary before it."""
    is_participle = pos == VERB and PARTICIPLE.search(usage.form)
    return bool(is_participle and not AUXILIARY.search(usage.context[: usage.span[0]]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("senses", type=Path)
    parser.add_argument("corpora", type=Path, nargs="+", help="the best first")
    parser.add_argument("--buckets", type=int, nargs="+", required=True)
    parser.add_argument("-o", "--output", type=Path)
    options = parser.parse_args()
    definitions, rng = single_senses(options.senses, options.buckets), random.Random(0)
    chosen: dict[Word, Usage] = {}
    for corpus in options.corpora:
        found = usages_in(corpus, definitions.keys() - chosen.keys())
        for word in rng.sample(sorted(found), len(found)):
            rng.shuffle(found[word])
            chosen[word] = max(found[word], key=lambda usage: wholeness(usage.context, "fr"))
    groups = {pos: [word for word in chosen if word[1] == pos] for pos in POS.values()}
    print({pos: len(words) for pos, words in groups.items()}, file=sys.stderr)
    read = [options.senses, *options.corpora]
    with open_rows("jsonl", options.output, columns=(), protect=read) as out:
        for word in filter(None, chain(*zip_longest(*groups.values()))):
            usage, (headword, pos) = chosen[word], word
            out.write(
                {"headword": headword, "pos": pos, "context": usage.context, "span": usage.span}
                | {"definition": definitions[word], "source": pos, "corpus": usage.source}
            )


if __name__ == "__main__":
    main()
