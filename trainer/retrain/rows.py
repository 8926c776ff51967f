"""Turns a dictionary's entries into rows to learn from and rows to be judged on."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from lexiplug.corpus.locate import example_spans
from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary, Entry, Sense
from lexiplug.drafting.limits import MAX_HEADWORD
from lexiplug.errors import InputError
from lexiplug.language import wording
from lexiplug.language.detection import detect_language
from lexiplug.language.pos import OPEN_CLASSES, plain_pos
from lexiplug.usage import Usage

from ..data.rows import Row, bucket
from ..data.targets import first_sentence

FEWEST_TRAINING = 50
FEWEST_HELD_OUT = 10
MOST_SENSES = 50_000
_MOST_HELD_OUT = 100
_MOST_WORDS = 30
_MOST_CHARACTERS = 2000
_SENTENCES_A_SENSE = 2
_ENOUGH_ALONE = 2000

EXAMPLE = "with an example"
CORPUS_LINE = "with a corpus line"
ALONE = "with the headword alone"


@dataclass
class DictionaryRows:
    """The rows to train on and to judge on, and a count of the senses left out."""

    lang: str
    train: list[Row] = field(default_factory=list)
    held_out: list[Row] = field(default_factory=list)
    skipped: dict[str, int] = field(default_factory=dict)
    """Senses, by the reason."""

    def summary(self) -> list[str]:
        """Sentences for the user on what is used and what is skipped."""
        used = Counter(row.usage.source for row in self.train)
        return [
            f"Learning from {len(self.train):,} rows: {_listed(used)}.",
            f"Judging on {len(self.held_out):,} rows of other headwords.",
            *([f"Senses skipped: {_listed(self.skipped)}."] if self.skipped else []),
        ]


def is_held_out(headword: str) -> bool:
    """Whether a headword is the one in ten that is kept for judging, in every run."""
    # Not the starters' split: a dictionary that was cut by that one would have nothing to judge on.
    return bucket(f"house {headword}") < 10


def _listed(counts: dict[str, int]) -> str:
    return "; ".join(f"{count:,} {what}" for what, count in counts.items())


def dictionary_rows(dictionary: Dictionary, lang: str | None) -> DictionaryRows:
    """Split a dictionary's reviewed senses into rows. Raises `InputError` if too few."""
    pairs = [(entry, sense) for entry in dictionary.entries() for sense in entry.all_senses()]
    meanings = Counter(entry.headword for entry, _ in pairs)
    sample = " ".join(sense.definition for _, sense in pairs[:200])
    own_lang = dictionary.settings.language
    lang = lang or own_lang or (detect_language(sample) if sample.strip() else "en")
    corpus = Corpus(dictionary)
    lines = corpus if corpus.sources() else None

    random.Random(0).shuffle(pairs)
    pairs.sort(key=lambda pair: not pair[1].examples)
    skipped: Counter[str] = Counter()
    train: list[list[Row]] = []
    held_out: list[Row] = []
    for entry, sense in pairs:
        text = first_sentence(sense.definition)
        if len(train) == MOST_SENSES:
            skipped[f"past the limit of {MOST_SENSES:,}"] += 1
        elif fault := _fault(entry.headword, sense, text, lang):
            skipped[fault] += 1
        else:
            pos = plain_pos(sense.pos or entry.pos)
            usages = _usages(entry, sense, lang, lines if meanings[entry.headword] == 1 else None)
            rows = [Row(usage, text, pos if pos in OPEN_CLASSES else "") for usage in usages]
            if is_held_out(entry.headword):
                held_out.append(rows[0])
            else:
                train.append(rows)

    in_sentences = [row for row in held_out if row.usage.source != ALONE]
    judged = (in_sentences if len(in_sentences) >= FEWEST_HELD_OUT else held_out)[:_MOST_HELD_OUT]
    skipped["of held-out headwords"] += len(held_out) - len(judged)
    learned = list(_learned(train, held_out, skipped))
    found = DictionaryRows(lang, learned, judged, dict(+skipped))
    if len(learned) < FEWEST_TRAINING or len(judged) < FEWEST_HELD_OUT:
        raise InputError(
            dictionary.path,
            f"too little to learn from. Training needs {FEWEST_TRAINING} rows, and "
            f"{FEWEST_HELD_OUT} more of the one headword in ten that is held out; it found "
            f"{len(learned)} and {len(judged)}. Add or import more definitions."
            + (f" Senses skipped: {_listed(found.skipped)}." if found.skipped else ""),
        )
    return found


def _fault(headword: str, sense: Sense, text: str, lang: str) -> str:
    if sense.is_unreviewed:
        return "unreviewed drafts"
    if not wording.words(text):
        return "with no definition"
    if len(text.split()) > _MOST_WORDS or len(text) > _MOST_CHARACTERS:
        return f"of over {_MOST_WORDS} words"
    if len(headword) > MAX_HEADWORD or not wording.words(headword):
        return "with an unusable headword"
    return "circular" if wording.is_circular(text, headword, lang) else ""


def _usages(entry: Entry, sense: Sense, lang: str, corpus: Corpus | None) -> list[Usage]:
    word = entry.headword
    usages = [
        Usage(word, example.text, span, lang, EXAMPLE)
        for example in sense.examples
        if len(example.text) <= _MOST_CHARACTERS
        for span in example_spans(word, example, lang)[:1]
    ]
    if not usages and corpus:
        found = corpus.search(word, order="good", limit=_SENTENCES_A_SENSE).lines
        usages = [Usage(word, line.context, line.span, lang, CORPUS_LINE) for line in found]
    return usages[:_SENTENCES_A_SENSE] or [Usage(word, word, (0, len(word)), lang, ALONE)]


def _learned(senses: list[list[Row]], held_out: list[Row], skipped: Counter[str]) -> Iterator[Row]:
    # Synonyms share definitions, so a split by headword alone would leak.
    reserved = {row.definition.casefold() for row in held_out}
    # A headword alone teaches the style, but not to read the sentence: it must not swamp the rest.
    room = max(_ENOUGH_ALONE, sum(rows[0].usage.source != ALONE for rows in senses))
    for rows in senses:
        is_alone = rows[0].usage.source == ALONE
        if rows[0].definition.casefold() in reserved:
            skipped["worded like a held-out sense"] += 1
        elif is_alone and not room:
            skipped["without a sentence, beyond what is useful"] += 1
        else:
            room -= is_alone
            yield from rows
