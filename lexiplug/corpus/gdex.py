"""Scores sentences as dictionary examples, after GDEX (Kilgarriff and others, 2008).

A good example is a whole sentence of middling length, in common words, that needs no other to be
understood. Scores are worked out while indexing, so that ranking costs a search almost nothing.
"""

import numpy as np
import regex

from ..language.frequencies import frequency_list, general_frequency
from ..language.languages import language
from ..language.sentences import is_terminal
from ..language.tokens import is_word
from .hits import Ints

BEST = 127

_LENGTHS = ([0, 4, 8, 12, 24, 35, 60, 150], [0.05, 0.15, 0.65, 1, 1, 0.6, 0.25, 0.05])
_COST = np.array([0, 0.03, 0.12, 0.5])  # by `burden`
_CAPITAL_COST = 0.08
_RARE, _UNCOMMON = 3e-7, 5e-6
_OPENS = regex.compile(r"[\p{Lu}\p{Lo}¿¡]\w*")


def burden(form: str, lang: str) -> int:
    """How much a folded token takes from an example: from 0, nothing, to 3, a web address."""
    if not is_word(form):
        if form == "-" or (is_terminal(form) and form != "…"):
            return 0
        return 1 if form == "," else 2 if _is_plain(form) else 3
    if "@" in form or "." in form or "/" in form:
        return 3
    if any(map(str.isdigit, form)):
        return 2
    if "'" in form or not frequency_list(lang):
        return 0
    share = general_frequency(form, lang)
    return 2 if share < _RARE else int(share < _UNCOMMON or form in language(lang).anaphors)


def _is_plain(mark: str) -> bool:
    return mark in ";:()\"'“”‘«»–—…%"


def wholeness(sentence: str, lang: str) -> float:
    """1 for a sentence that stands alone, less for a fragment or one that leans on the last."""
    score = 1.0 if is_terminal(sentence[-1:]) and not sentence.endswith(("..", "…")) else 0.5
    first_word = _OPENS.match(sentence)
    if not first_word:
        return score * 0.6
    return score * 0.8 if first_word[0].lower() in language(lang).connectives else score


def sentence_scores(starts: Ints, whole: list[float], burdens: Ints, capitals: Ints) -> Ints:
    """A score up to `BEST` for the sentences that begin at `starts` in a run of tokens."""
    costs = _COST[burdens] + _CAPITAL_COST * capitals
    costs[starts] = _COST[burdens[starts]]
    lengths = np.diff(starts, append=len(burdens)) - 1  # less the boundary that ends each
    scores = np.interp(lengths, *_LENGTHS) * whole * np.exp(-np.add.reduceat(costs, starts))
    return np.ceil(np.sqrt(scores) * BEST).astype(np.int64)
