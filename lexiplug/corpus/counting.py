"""Frequencies, collocates and the words that deserve an entry."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np
import regex
from numpy.typing import NDArray

from ..language.ambiguity import CERTAIN
from ..language.folding import APOSTROPHES, fold
from ..language.frequencies import frequency_list, general_frequency
from ..language.languages import language
from ..language.languages.base import Role
from ..language.lemmas import is_known, spelling
from .hits import Hits
from .index.query import Index
from .phrases import pronominal
from .types import Collocate, Frequency, WordCount

_SMOOTHING = 20e-6
"""Added to both sides of the keyness ratio; the larger, the more it favours common words."""
_NAME_SHARE = 0.7
"""A word written with a capital more often than this is a name."""
_LETTERS = regex.compile(r"'?\p{L}[\p{L}\p{M}']*")
_NOT_HEADWORDS = re.compile(
    r"[^aeiouyà-ÿĀ-\U0010ffff]+|c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})|etc|https?|www|ibid|ebook|gutenberg|.*(.)\1\1.*|.{40,}"
)


def frequency(index: Index, word: str) -> Frequency:
    """Count the hits that are likeliest to be the word's, and apart from them the doubtful."""
    possible = index.find(word)
    hits = _likely(possible)
    if not len(hits):
        return Frequency(0, 0.0, [], [], len(possible))
    terms = index.terms_beside(hits.first, [0])
    counts = np.bincount(terms.ravel())
    forms: Counter[str] = Counter()
    for term, form in index.describe(terms, "form"):
        forms[form.replace("oe", "œ") if "œ" in word else form] += int(counts[term])
    names = dict(index.execute("SELECT id, name FROM corpus_source"))
    sources = Counter(index.source_ids(hits.first).tolist()).most_common()
    return Frequency(
        len(hits),
        len(hits) / index.size() * 1e6,
        forms.most_common(),
        [(names[source], count) for source, count in sources],
        len(possible) - len(hits),
    )


def collocates(index: Index, word: str, window: int, limit: int) -> list[Collocate]:
    """The content words within `window` tokens, by logDice (Rychlý, 2008)."""
    hits = _likely(index.find(word))
    if not len(hits):
        return []
    steps = range(1, window + 1)
    near = np.hstack(
        [
            index.terms_beside(hits.first, [-step for step in steps]),
            index.terms_beside(hits.last, steps),
        ]
    )
    near.sort(axis=1)
    near[:, 1:][near[:, 1:] == near[:, :-1]] = 0  # a word counts once in each window
    together, overall = np.bincount(near.ravel()), index.term_counts()
    pairs: Counter[tuple[str, str]] = Counter()
    totals: Counter[tuple[str, str]] = Counter()
    for term, lang, _, lemma in _content_terms(index):
        totals[lemma, lang] += overall[term]
        pairs[lemma, lang] += int(together[term]) if term < len(together) else 0
    least = 2 if len(hits) >= 20 else 1
    scored = sorted(
        (-math.log2(2 * count / (len(hits) + totals[key])), key, count)
        for key, count in pairs.items()
        if count >= least and key[0] != fold(word, key[1])
    )
    return [Collocate(spelling(*key), n, round(14 - loss, 2)) for loss, key, n in scored[:limit]]


def worklist(
    index: Index, is_wanted: Callable[[str], bool], limit: int, by: str
) -> list[WordCount]:
    """The content words that pass `is_wanted`: the most frequent, or the most characteristic."""
    overall, size = index.term_counts(), index.size()
    counts: Counter[str] = Counter()
    forms: dict[str, set[str]] = defaultdict(set)
    lang = index.lang or ""
    for term, _, form, lemma in _content_terms(index):
        counts[lemma] += overall[term]
        forms[lemma].add(form)

    def score(lemma: str, count: int) -> float:
        if by == "frequency" or not frequency_list(lang):
            return count
        # Simple maths (Kilgarriff, 2009). One chance occurrence is discounted.
        usual = sum(general_frequency(form, lang) for form in forms[lemma] | {lemma})
        return (max(count - 1, 0.1) / size + _SMOOTHING) / (usual + _SMOOTHING)

    found: list[tuple[float, WordCount]] = []
    for lemma in sorted(counts, key=lambda lemma: (-score(lemma, counts[lemma]), lemma)):
        if len(found) >= limit + limit // 2:  # a margin, since the recount below reorders them
            break
        word = spelling(lemma, lang)
        if _could_be_headword(lemma, lang) and is_wanted(word):
            hits = _likely(index.find(lemma))
            if not len(hits) or (by == "keyness" and not _is_prose(index, hits)):
                continue
            if "'" in word and not language(lang).elisions:  # a letter, so spelt as the text has it
                word = word.replace("'", _apostrophe_of(index.lines(hits[:1])[0].keyword))
            if hits.capital.mean() > _NAME_SHARE:
                if not language(lang).capitalises_nouns:
                    continue
                word = word.capitalize()
            elif lang == "fr" and len(index.find(f"se {lemma}")) > max(2, 0.85 * len(hits)):
                word = pronominal(word)
            if is_wanted(word):
                found.append((score(lemma, len(hits)), WordCount(word, len(hits))))
    return [word for _, word in sorted(found, key=lambda pair: -pair[0])[:limit]]


def is_likely(hits: Hits) -> NDArray[np.bool_]:
    """Where the form is this lemma's rather than another's; everywhere, if a form was sought."""
    return hits.likelihood == (CERTAIN if hits.likelihood.any() else 0)


def _likely(hits: Hits) -> Hits:
    return hits[is_likely(hits)]


def _content_terms(index: Index) -> list[tuple[int, str, str, str]]:
    return index.execute(
        "SELECT id, lang, form, lemma FROM corpus_term"
        " WHERE role > ? AND lang = coalesce(?, lang) AND given_pos NOT IN ('other', 'name')",
        (int(Role.LINK), index.lang),
    ).fetchall()


def _apostrophe_of(form: str) -> str:
    return next((character for character in form if character in APOSTROPHES), "'")


def _could_be_headword(lemma: str, lang: str) -> bool:
    if not _LETTERS.fullmatch(lemma) and not is_known(lemma, lang):
        return False
    function_words = language(lang).roles
    if not function_words:
        return len(lemma) > 1
    is_long_enough = len(lemma) > (2 if is_known(lemma, lang) else 3)
    return is_long_enough and lemma not in function_words and not _NOT_HEADWORDS.fullmatch(lemma)


def _is_prose(index: Index, hits: Hits) -> bool:
    """Whether the word stands free in varied sentences, unlike a footer's words or a title."""
    if len(hits) < 4:
        return True
    hits = hits[:: len(hits) // 200 + 1]
    before, after = (index.terms_beside(hits.first, [side, 2 * side]) for side in (-1, 1))
    _, repeats = np.unique(np.hstack([before, after]), axis=0, return_counts=True)
    beside = np.hstack([before[:, :1], after[:, :1]])
    roles = dict(index.describe(beside, "role"))
    hyphens = [term for term, role in roles.items() if role == Role.HYPHEN]
    in_compounds = np.isin(beside, hyphens).any(axis=1).mean()
    [(follower, followed)] = Counter(after[:, 0].tolist()).most_common(1)
    is_title = roles.get(follower) == Role.NOUN and followed > max(10, 0.8 * len(hits))
    return bool(repeats.max() <= len(hits) / 2 and in_compounds < 0.6 and not is_title)
