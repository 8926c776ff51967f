"""Synonyms in context, by running the selector's mapping with other words in the word's place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np

from ..corpus.locate import pos_of
from ..language import wording
from ..language.folding import fold
from ..language.frequencies import frequency_list
from ..language.lemmas import listed_lemma, readings
from ..usage import Usage
from .types import LookedUp, Synonym
from .vectors import Vectors

SHORTLIST = 30
_COMMON_WORDS = 6000


@cache
def _common_lemmas(lang: str) -> list[str]:
    lemmas = (
        word
        for word in frequency_list(lang)
        if len(word) > 2 and word.isalpha() and listed_lemma(word, lang) == word
        if wording.content_words(word, lang)
    )
    return list(islice(lemmas, _COMMON_WORDS))


def _parts_of_speech(word: str, lang: str) -> set[str]:
    return {pos for _, pos in readings(fold(word, lang), lang) if pos}


def ranked(usage: Usage, near: Sequence[LookedUp], vectors: Vectors, limit: int) -> list[Synonym]:
    """The candidates are the headwords of `near`, and the common words nearest in meaning."""
    word, lang = usage.headword, usage.lang
    meaning = vectors.usages([usage])[0, 0]
    common = _common_lemmas(lang)
    pos = pos_of(usage)

    def could_stand_in(other: str) -> bool:
        own = _parts_of_speech(other, lang)
        is_kin = wording.is_circular(other, word, lang) or wording.uses_relative(other, word, lang)
        return not is_kin and (not own or not pos or pos in own)

    # They are nobody's text, so they are kept for as long as the selector is.
    common_vectors = vectors.cached_for(vectors.folder).definitions(common, "common words")
    order = np.argsort(-common_vectors @ meaning)
    nearest = islice(filter(could_stand_in, (common[at] for at in order)), max(limit, SHORTLIST))
    listed = {each.headword: each.score for each in reversed(near) if could_stand_in(each.headword)}
    if not (words := list(dict.fromkeys([*listed, *nearest]))):
        return []
    alone = vectors.definitions(words) @ meaning
    in_place = vectors.usages([_with(other, usage) for other in words])[:, 0] @ meaning
    scores = (np.maximum(alone, [listed.get(other, -1) for other in words]) + in_place) / 2
    best = np.argsort(-scores, kind="stable")[:limit]
    return [Synonym(words[at], round(float(scores[at]), 3)) for at in best]


def _with(word: str, usage: Usage) -> Usage:
    start, end = usage.span
    context = usage.context[:start] + word + usage.context[end:]
    return replace(usage, headword=word, context=context, span=(start, start + len(word)))
