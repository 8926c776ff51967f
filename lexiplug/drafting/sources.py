"""What a draft was written from, so that it neither copies that nor adds facts to it."""

from collections.abc import Sequence
from functools import lru_cache

import regex

from ..language.folding import fold
from ..language.frequencies import general_frequency
from ..language.lemmas import is_known
from ..language.wording import content_words, words
from ..model.config import Prompt
from .types import Request

COPIED_WORDS = 6
"""So many words running, shared with a reference or a gloss, make a copy."""
_LEAKED_WORDS = 3
"""So many content words running, shared with the prompt's examples, make a leak."""
_ECHOED_WORDS = 4
_OPENING_WORDS = frozenset({"to", "a", "an", "the"})
_NUMBER = regex.compile(r"\d+|\b[IVXL]{2,}(?=e?\b)")
_CAPITALISED = regex.compile(r"(\p{L}*)[ (’']+(\p{Lu}\p{Ll}{2,})(?= (\p{Ll}+)|)")
# Not a piece of "lorsqu’il" or of a compound, which word lists hold only whole.
_WHOLE_WORD = regex.compile(r"(?<![\p{L}-])\p{L}{4,}(?![\p{L}\p{M}’'-])")
_RANKS = frozenset({"genus", "family", "order", "species", "genre", "famille", "ordre", "espèce"})
_RARE_NAME, _RARE_EPITHET, _NON_WORD = 1e-6, 1e-7, 1e-7
"""Shares of running text."""

Run = tuple[str, ...]


class Sources:
    """The lines, the senses and the prompt of one search. `gloss` is what it is to reword."""

    def __init__(self, request: Request, gloss: str, prompt: Prompt | None) -> None:
        self._lang = lang = request.usage.lang
        lines = [usage.context for usage in (request.usage, *request.evidence)]
        self._evidence = " ".join([*lines, gloss, request.start, request.hint])
        self._evidence_words = set(words(self._evidence))
        self._gloss = _without_opening(words(gloss))
        # The decoder knows some of the references by heart, even when it is shown none.
        definitions = [gloss, *(sense.definition for sense in request.senses)]
        self._copied = {run for text in definitions for run in _runs(words(text), COPIED_WORDS)}
        # A model trained from nothing has only its dictionary's words, whatever the lists say.
        self._knows_spelling = prompt is not None and lang in ("en", "fr")
        self._leaked: frozenset[Run] = frozenset()
        self._rare_words: set[str] = set()
        if prompt:
            own = _runs(content_words(self._evidence, lang), _LEAKED_WORDS)
            self._leaked = _example_runs(prompt.prefix, lang) - own
            self._rare_words = set(prompt.rare_words) - self._evidence_words

    def copies(self, text: str) -> bool:
        """Whether a draft, finished or not, takes its wording from a reference or the prompt."""
        found = words(text)
        return bool(
            self._copied & _runs(found, COPIED_WORDS)
            or self._leaked & _runs(content_words(text, self._lang), _LEAKED_WORDS)
            or self._rare_words.intersection(found)
        )

    def is_echo(self, text: str) -> bool:
        """Whether a finished draft is only a piece of the gloss, or holds a whole short one."""
        draft = _without_opening(words(text))
        if draft in _runs(self._gloss, len(draft)):
            return True
        return len(self._gloss) >= _ECHOED_WORDS and self._gloss in _runs(draft, len(self._gloss))

    def lacks_support_for(self, text: str) -> bool:
        """Whether a draft has a number, a date or a scientific name that its evidence has not."""
        if not set(_NUMBER.findall(text)) <= set(_NUMBER.findall(self._evidence)):
            return True
        return any(
            fold(name) not in self._evidence_words and self._is_scientific(before, name, after)
            for before, name, after in _CAPITALISED.findall(text, overlapped=True)
        )

    def has_non_word(self, text: str) -> bool:
        """Whether a draft has a misspelt or foreign word, which its evidence does not explain."""
        return self._knows_spelling and any(
            word not in self._evidence_words
            and not is_known(word, self._lang)
            and general_frequency(word, self._lang) < _NON_WORD
            for word in map(fold, _WHOLE_WORD.findall(text))
        )

    def _is_scientific(self, before: str, name: str, after: str) -> bool:
        return (
            fold(before) in _RANKS
            or general_frequency(fold(name), self._lang) < _RARE_NAME
            or (bool(after) and general_frequency(fold(after), self._lang) < _RARE_EPITHET)
        )


def _runs(found: Sequence[str], length: int) -> set[Run]:
    return {tuple(found[at : at + length]) for at in range(len(found) - length + 1)}


def _without_opening(found: list[str]) -> Run:
    return tuple(found[1:] if found and found[0] in _OPENING_WORDS else found)


@lru_cache(maxsize=8)
def _example_runs(prefix: str, lang: str) -> frozenset[Run]:
    return frozenset(_runs(content_words(prefix, lang), _LEAKED_WORDS))
