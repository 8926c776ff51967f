"""Applies the checks while a draft is being written, so that a bad branch is left early."""

from collections.abc import Callable, Iterable, Sequence

import regex

from ..language import wording
from .types import Request

_OPEN_WORD = regex.compile(r"[\p{L}\p{M}\p{N}\ufffd]*$")
# Control characters, chat or Markdown markup, and a second sentence.
_NOT_PLAIN = regex.compile(r"[\p{Cc}<>*#`|_{}]|\.\.|\p{Ll}{4}\. +\p{Lu}")


class DraftJudge:
    def __init__(
        self, request: Request, text_of: Callable[[tuple[int, ...]], str], wanted: int
    ) -> None:
        self._request, self._text_of, self._wanted = request, text_of, wanted
        self._word, self._lang = request.usage.headword, request.usage.lang

    def may_go_on(self, tokens: tuple[int, ...]) -> bool:
        # The last word may yet grow: "run" into "rung".
        return self._is_sound(_OPEN_WORD.sub("", self._written(tokens), count=1))

    def may_end(self, tokens: tuple[int, ...]) -> bool:
        text, written = self._text_of(tokens), self._written(tokens)
        return (
            text.startswith(self._request.start)
            and bool(wording.words(written))
            and "\ufffd" not in written
            and self._is_sound(written)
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
        return wording.are_alike(first.removeprefix(start), second.removeprefix(start), self._lang)

    def _written(self, tokens: tuple[int, ...]) -> str:
        """The model's own words, from the one it took over in. The editor's are not judged."""
        return self._text_of(tokens)[len(_OPEN_WORD.sub("", self._request.start, count=1)) :]

    def _is_sound(self, text: str) -> bool:
        return not (
            _NOT_PLAIN.search(text)
            or wording.is_circular(text, self._word, self._lang)
            or wording.stutters(text, self._lang)
            or wording.misspells(text, self._word, self._lang)
        )
