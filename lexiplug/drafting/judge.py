"""Applies the checks while a draft is being written, so that a bad branch is left early."""

from collections.abc import Iterable, Sequence

import regex

from ..language import wording
from ..language.definition_form import contradicts
from ..language.folding import search_key
from ..language.framing import may_become_frame
from ..language.lemmas import candidates
from ..model.base import Model
from ..model.config import PretrainedConfig
from .sources import Sources
from .types import Request

_OPEN_WORD = regex.compile(r"[\p{L}\p{M}\p{N}\ufffd]*$")
# Control characters, chat or Markdown markup, and a second sentence.
_NOT_PLAIN = regex.compile(r"[\p{Cc}<>*#`|_{}]|\.\.|\p{Ll}{4}\. +\p{Lu}")


class DraftJudge:
    """Says which answers of one search may go on, and which may end.

    `pos` is the part of speech, if it is dictated; otherwise an answer's first token gives it.
    """

    def __init__(
        self, request: Request, model: Model, sources: Sources, *, wanted: int, pos: str | None
    ) -> None:
        self._request, self._model, self._sources = request, model, sources
        self._wanted, self._pos = wanted, pos
        self._word, self._lang = request.usage.headword, request.usage.lang
        self._text_of = model.decode
        config = model.config
        self._full_sentences = isinstance(config, PretrainedConfig) and config.full_sentences

    def pos_of(self, tokens: tuple[int, ...]) -> str:
        """The part of speech that an answer is tagged with."""
        return self._pos or self._model.pos_of_first_token[tokens[0]]

    def may_go_on(self, tokens: tuple[int, ...]) -> bool:
        # The last word may yet grow: "run" into "rung".
        written = _OPEN_WORD.sub("", self._written(tokens), count=1)
        if self._full_sentences and may_become_frame(written, self._lang):
            return not _NOT_PLAIN.search(written)  # "If you sway" is not circular yet
        return self._is_sound(written, self.pos_of(tokens))

    def may_end(self, tokens: tuple[int, ...]) -> bool:
        text, written = self._text_of(tokens), self._written(tokens)
        return (
            text.startswith(self._request.start)
            and bool(wording.words(written))
            and "\ufffd" not in written
            and self._is_sound(written, self.pos_of(tokens))
            and not self._sources.is_echo(text)
            and not wording.is_unfinished(text, self._lang)
            and not any(self._alike(text, seen) for seen in self._request.avoid)
        )

    def missing(self, answers: Sequence[tuple[int, ...]]) -> int:
        return max(0, self._wanted - len(self.distinct(map(self._text_of, answers))))

    def distinct(self, texts: Iterable[str]) -> list[str]:
        kept: list[str] = []
        for text in texts:
            if not any(self._alike(text, other) for other in kept):
                kept.append(text)
        return kept

    def _alike(self, first: str, second: str) -> bool:
        start = self._request.start
        # Without accents, so that "naître" and "naitre" do not make two drafts.
        one, other = (search_key(text.removeprefix(start)) for text in (first, second))
        return wording.are_alike(one, other, self._lang)

    def _written(self, tokens: tuple[int, ...]) -> str:
        """The model's own words, from the one it took over in. The editor's are not judged."""
        return self._text_of(tokens)[len(_OPEN_WORD.sub("", self._request.start, count=1)) :]

    def _is_sound(self, text: str, pos: str) -> bool:
        return not (
            _NOT_PLAIN.search(text)
            or wording.is_circular(text, self._word, self._lang)
            or wording.stutters(text, self._lang)
            or wording.misspells(text, self._word, self._lang)
            or self._contradicts(text, pos)
            or self._sources.copies(text)
            or self._sources.lacks_support_for(text)
            or self._sources.has_non_word(text)
            or self._leaves_vocabulary(text)
        )

    def _contradicts(self, text: str, pos: str) -> bool:
        """Judged from the third word on, since "to" may yet become "to a great degree"."""
        if self._request.start or self._full_sentences:
            return False
        return len(text.split()) > 2 and contradicts(text, pos, self._lang, self._word)

    def _leaves_vocabulary(self, text: str) -> bool:
        vocabulary = self._request.vocabulary
        return bool(vocabulary) and not all(
            word.isdigit() or vocabulary & candidates(word, self._lang)
            for word in wording.content_words(
                wording.defining_part(text, self._word, self._lang), self._lang
            )
        )
