"""The orders in which a concordance can be read."""

import numpy as np

from ..language.ambiguity import CERTAIN
from .hits import Hits, Ints
from .index.query import Index

_CONTEXT_WORDS = 3
# A doubtful reading costs more than a clumsy sentence: "a saw" is no example of "see" at all.
_TRUST = np.interp(np.arange(CERTAIN + 1), [0, CERTAIN // 2, CERTAIN], [1, 6, 16]).astype(np.int32)


def first_in_order(index: Index, hits: Hits, order: str, count: int, seed: int = 0) -> Hits:
    """The first `count` hits in one of `ORDERS`."""
    if order == "text" or not len(hits):
        return hits[:count]
    if order == "good":
        brief = Hits(hits.packed.astype(np.int32))  # the scores are in the low bits
        return hits[_smallest(~brief.quality * _TRUST.take(brief.likelihood), count)]
    if order == "random":
        return hits[_smallest(np.random.default_rng(seed).integers(1 << 30, size=len(hits)), count)]
    return hits[_by_context(index, hits, order)[:count]]


def _smallest(keys: np.ndarray, count: int) -> Ints:
    """The places of the `count` smallest keys, in order. Ties keep theirs, so pages never shift."""
    cutoff = np.partition(keys, count)[count] if count < len(keys) else keys.max()
    places = np.flatnonzero(keys <= cutoff)
    return places[np.argsort(keys[places], kind="stable")[:count]]


def _by_context(index: Index, hits: Hits, side: str) -> Ints:
    from ..language.collation import collation_for

    step = -1 if side == "left" else 1
    offsets = [step * distance for distance in range(1, _CONTEXT_WORDS + 1)]
    terms = index.terms_beside(hits.first if side == "left" else hits.last, offsets)
    collation = collation_for(index.lang or index.languages()[0])
    keys = {term: collation.key(form, 0) for term, form in index.describe(terms, "form")}
    places = {key: place for place, key in enumerate(sorted(set(keys.values())), 1)}
    ranks = np.zeros(terms.max() + 1, np.int64)
    ranks[list(keys)] = [places[key] for key in keys.values()]
    return np.lexsort(ranks[terms].T[::-1])
