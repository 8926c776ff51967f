"""Score the plain-text index against treebanks: lemmas, parts of speech, sentences, language.

Usage: python benchmarks/corpus_accuracy.py TREEBANK.conllu...
"""

import argparse
from collections import Counter
from itertools import accumulate
from pathlib import Path

import numpy as np
import simplemma
import spacy

from lexiplug.corpus.pipelines import abbreviation_test
from lexiplug.corpus.readers.base import Sentence
from lexiplug.corpus.readers.formats import open_corpus
from lexiplug.corpus.readers.plain import split_sentences
from lexiplug.language.ambiguity import profile, surroundings
from lexiplug.language.detection import detect_language
from lexiplug.language.folding import fold
from lexiplug.language.pos import OPEN_CLASSES
from lexiplug.language.tokens import token_spans


def word_scores(sentences: list[Sentence], lang: str) -> dict[str, float]:
    """Over the nouns, verbs, adjectives and adverbs that both cut alike."""
    right: Counter[str] = Counter()
    total = 0
    for sentence in sentences:
        spans = token_spans(sentence.text)
        words = [profile(fold(sentence.text[start:end]), lang) for start, end in spans]
        cues, _ = surroundings(np.array([word.role for word in words]), lang)
        tags = {tag[:2]: tag for tag in sentence.tags if tag.pos in OPEN_CLASSES and tag.lemma}
        for span, word, cue in zip(spans, words, cues, strict=True):
            if tag := tags.get(span):
                total += 1
                lemma, verdicts = fold(tag.lemma), word.verdicts
                best = max(verdicts, key=lambda key: verdicts[key].likelihood[cue])
                peer = fold(simplemma.lemmatize(sentence.text[tag.start : tag.end], lang))
                right["A search for the true lemma finds the word"] += lemma in verdicts
                right["Likeliest lemma"] += best == lemma
                right["Lemma by simplemma alone"] += peer == lemma
                right["Part of speech"] += (
                    verdicts[best].pos[cue] == OPEN_CLASSES.index(tag.pos) + 1
                )
    return {name: count / total for name, count in right.items()}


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
        "Sentence boundaries, F1": {s for s, _ in split_sentences(text, abbreviation_test(lang))},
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
            **sentence_scores(sentences, file.lang),
            "Language of one sentence": detected / len(sentences),
        }
    print(f"| | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for row in columns[path.name]:
        print(f"| {row} | {' | '.join(f'{column[row]:.1%}' for column in columns.values())} |")


if __name__ == "__main__":
    main()
