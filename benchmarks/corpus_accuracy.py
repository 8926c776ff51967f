"""Score the plain-text index against treebanks: lemmas, parts of speech, sentences, language.

Usage: python benchmarks/corpus_accuracy.py TREEBANK.conllu...
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import numpy as np
import simplemma
import spacy

from lexiplug.corpus.locate import find_spans
from lexiplug.corpus.readers.base import Sentence
from lexiplug.corpus.readers.formats import open_corpus
from lexiplug.language import pos
from lexiplug.language.ambiguity import profile, surroundings
from lexiplug.language.closed_classes import closed_class
from lexiplug.language.detection import detect_language
from lexiplug.language.folding import fold
from lexiplug.language.pos import OPEN_CLASSES
from lexiplug.language.sentences import sentence_spans
from lexiplug.language.tokens import Span, token_spans

OPEN_TAGS = ("NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV")
CLOSED_TAGS = {
    "ADP": pos.PREPOSITION,
    "CCONJ": pos.CONJUNCTION,
    "SCONJ": pos.CONJUNCTION,
    "INTJ": pos.INTERJECTION,
    "PRON": pos.PRONOUN,
    "DET": pos.DETERMINER,
}


def word_scores(sentences: list[Sentence], lang: str) -> dict[str, float]:
    """Over the nouns, verbs, adjectives and adverbs that both cut alike."""
    right: Counter[str] = Counter()
    total = 0
    for sentence in sentences:
        spans = token_spans(sentence.text, lang)
        words = [profile(fold(sentence.text[start:end], lang), lang) for start, end in spans]
        capitals = np.array([sentence.text[start].isupper() for start, _ in spans], np.int64)
        cues, _ = surroundings(np.array([word.role for word in words]), capitals, lang)
        tags = {tag[:2]: tag for tag in sentence.tags if tag.pos in OPEN_CLASSES and tag.lemma}
        for span, word, cue in zip(spans, words, cues, strict=True):
            if tag := tags.get(span):
                total += 1
                lemma, verdicts = fold(tag.lemma), word.verdicts
                best = max(verdicts, key=lambda key: verdicts[key].likelihood[cue])
                peer = fold(simplemma.lemmatize(sentence.text[tag.start : tag.end], lang))
                right["A search for the true lemma finds the word"] += lemma in word.searchable
                right["Likeliest lemma"] += best == lemma
                right["Lemma by simplemma alone"] += peer == lemma
                right["Part of speech"] += (
                    verdicts[best].pos[cue] == OPEN_CLASSES.index(tag.pos) + 1
                )
    return {name: count / total for name, count in right.items()}


def tagged_words(path: Path) -> Iterator[tuple[str, Span, list[str]]]:
    """Each word that the text spells out, with its sentence, its span and its ten columns."""
    text, end, last_part = "", 0, 0
    for line in path.read_text(encoding="utf-8").splitlines():
        cells = line.split("\t")
        if line.startswith("# text ="):
            text, end, last_part = line.partition("=")[2].strip(), 0, 0
        elif len(cells) == 10 and "." not in cells[0]:
            number, _, last = cells[0].partition("-")
            if int(number) > last_part and (start := text.find(cells[1], end)) >= 0:
                end, last_part = start + len(cells[1]), int(last or number)
                if not last:
                    yield text, (start, end), cells


def recall_scores(path: Path, lang: str) -> dict[str, float]:
    """How often a search for a word's headword finds it, for the kinds that are easily missed."""
    found: dict[str, list[bool]] = defaultdict(list)
    for text, span, (_, form, lemma, tag, _, features, *_) in tagged_words(path):
        headwords = {}
        if tag == "NOUN" and "Number=Plur" in features:
            headwords["Plural nouns found"] = lemma
        elif tag == "ADJ":
            headwords["Adjectives found"] = lemma
        elif lang == "fr" and tag == "VERB" and "Gender=Fem" in features:
            headwords["Feminine participles found by the masculine"] = re.sub("es?$", "", form)
        for kind, headword in headwords.items():
            found[kind].append(span in find_spans(headword, text, lang))
    return {kind: sum(hits) / len(hits) for kind, hits in found.items()}


def closed_class_scores(path: Path, lang: str) -> dict[str, float]:
    """Over single words, but for numerals, particles and symbols, which have no class of ours."""
    counts: Counter[str] = Counter()
    for text, span, (_, form, _, tag, _, features, *_) in tagged_words(path):
        if tag in CLOSED_TAGS or tag in OPEN_TAGS:
            # Dictionaries call "my" a determiner.
            true = pos.DETERMINER if "Poss=Yes" in features else CLOSED_TAGS.get(tag)
            said = closed_class(form, text, span, lang)
            counts.update(true=bool(true), said=bool(said), both=bool(true and said))
            counts.update(same=bool(said) and said == true)
    if not counts["said"]:
        return {}
    return {
        "Closed class: precision": counts["both"] / counts["said"],
        "Closed class: recall": counts["both"] / counts["true"],
        "Closed class: the right one, when one is named": counts["same"] / counts["said"],
    }


def sentence_scores(sentences: list[Sentence], lang: str) -> dict[str, float]:
    """F1 of the boundaries, once the sentences that end in a stop are run together."""
    texts = [
        " ".join(one.text.split()) for one in sentences if one.text.rstrip('"”» ')[-1:] in ".!?"
    ]
    text = " ".join(texts)
    true = set(accumulate(len(one) + 1 for one in texts[:-1]))
    nlp = spacy.blank(lang)
    nlp.add_pipe("sentencizer")
    found = {
        "Sentence boundaries, F1": {s for s, _ in sentence_spans(text, lang)},
        "The same by spaCy's sentencizer": {one.start_char for one in nlp(text).sents},
    }
    return {name: 2 * len(true & at) / (len(true) + len(at) - 1) for name, at in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="TREEBANK")
    columns = {}
    for path in parser.parse_args().files:
        file = open_corpus(path)
        sentences = list(file.sentences())
        detected = sum(detect_language(one.text) == file.lang for one in sentences)
        columns[path.name] = {
            **word_scores(sentences, file.lang),
            **recall_scores(path, file.lang),
            **closed_class_scores(path, file.lang),
            **sentence_scores(sentences, file.lang),
            "Language of one sentence": detected / len(sentences),
        }
    print(f"| | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for row in dict.fromkeys(row for column in columns.values() for row in column):
        cells = (f"{column[row]:.1%}" if row in column else "" for column in columns.values())
        print(f"| {row} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
