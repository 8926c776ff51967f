"""A distributional thesaurus: the words that occur in the same places as a given one."""

import numpy as np
from numpy.typing import NDArray

from ..language.folding import fold
from ..language.languages.base import Role
from ..language.lemmas import readings, spelling
from ..language.pos import OPEN_CLASSES
from .counting import is_likely
from .hits import SEGMENT_BITS, STORED, Ints
from .index.query import Index

_SAMPLE = 1_000_000
"""Tokens compared, spread evenly over a larger corpus."""
_MOST_HITS = 10_000
_FEWEST_HITS = 4
_SMOOTHING = 0.75
_LEAST_COSINE = 0.02


def words_in_same_places(index: Index, word: str, lang: str, limit: int) -> list[str]:
    """By the cosine of positive mutual information with the two tokens on either side."""
    hits = index.find(word)
    hits = hits[is_likely(hits)]
    if len(hits) < _FEWEST_HITS:
        return []
    hits = hits[:: len(hits) // _MOST_HITS + 1]
    pos = dict(enumerate(OPEN_CLASSES, 1)).get(int(np.bincount(hits.pos).argmax()), "")

    places = _sampled_places(index, lang)
    terms = index.terms_beside(places, [0]).ravel()
    numbers = {fold(word, lang): 0}
    number_of_term = np.zeros(terms.max() + 1, np.int64)
    for term, lemma, role in index.describe(terms, "lemma, role"):
        if role > Role.LINK:
            number_of_term[term] = numbers.setdefault(lemma, len(numbers))
    owners = number_of_term[terms]
    places, owners = places[owners > 0], owners[owners > 0]

    contexts = np.vstack(
        [_contexts(index, hits.first, hits.last), _contexts(index, places, places)]
    )
    owners = np.concatenate([np.zeros(len(hits), np.int64), owners])
    cosines = _cosines_with_first(owners, contexts)
    cosines[np.bincount(owners) < _FEWEST_HITS] = 0
    lemmas, found = list(numbers), list[str]()
    for number in np.argsort(-cosines[1:], kind="stable") + 1:
        if len(found) == limit or cosines[number] < _LEAST_COSINE:
            break
        if not pos or (lemmas[number], pos) in readings(lemmas[number], lang):
            found.append(spelling(lemmas[number], lang))
    return found


def _sampled_places(index: Index, lang: str) -> Ints:
    segments = index.execute(
        "SELECT s.id, length(terms) FROM corpus_segment s"
        " JOIN corpus_source f ON f.id = source_id WHERE lang = ? ORDER BY 1",
        (lang,),
    ).fetchall()
    stride = index.size() // _SAMPLE + 1
    return np.concatenate(
        [
            (segment << SEGMENT_BITS) + np.arange(0, size // STORED.itemsize, stride)
            for segment, size in segments
        ]
    )


def _contexts(index: Index, first: Ints, last: Ints) -> Ints:
    """For each occurrence, four numbers: each stands for a term at a distance."""
    beside = np.hstack([index.terms_beside(first, [-1, -2]), index.terms_beside(last, [1, 2])])
    return beside * 4 + np.arange(4)


def _cosines_with_first(owners: Ints, contexts: Ints) -> NDArray[np.float64]:
    width = int(contexts.max()) + 1
    pairs, counts = np.unique(owners[:, None] * width + contexts, return_counts=True)
    rows, columns = np.divmod(pairs, width)
    # Smoothing keeps a context that was seen once from outweighing all the others.
    chance = np.bincount(columns, counts) ** _SMOOTHING
    expected = np.bincount(rows, counts)[rows] * chance[columns] / chance.sum()
    weights = np.log(counts / expected).clip(0) * np.log1p(counts)
    first = np.bincount(columns, weights * (rows == 0))
    lengths = np.sqrt(np.bincount(rows, weights**2))
    return np.bincount(rows, weights * first[columns]) / (lengths * lengths[0]).clip(1e-9)
