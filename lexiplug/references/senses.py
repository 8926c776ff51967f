"""A word's senses in one reference, wherever that reference keeps them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Protocol

from .pointers import pointer_in
from .spellings import citation_forms, matching, pronominal_forms
from .types import ReferenceEntry, ReferenceSense

_MOST_POINTERS_FOLLOWED = 2
_MOST_SENSES_OF_A_SYNONYM = 3
"""A synonym shares one sense with its word. Among many, that one cannot be told."""


class ReferenceWork(Protocol):
    """A dictionary in which words can be looked up."""

    @property
    def name(self) -> str:
        """What commands call it: a name, or a file's path."""

    @property
    def title(self) -> str:
        """What an editor sees as the source of its senses."""

    @property
    def lang(self) -> str:
        """The language of its headwords; empty if it does not say."""

    @property
    def licence(self) -> str:
        """Empty if it is not known."""

    def entries(self, word: str) -> list[ReferenceEntry]:
        """At least the entries that are spelt like `word`, whatever their case and accents."""


def senses_in(work: ReferenceWork, headword: str, lang: str) -> list[ReferenceSense]:
    """The senses under the first form of `headword` that has any, then its pronominal ones."""
    for form in dict.fromkeys(citation_forms(headword, lang)):
        senses = _defined(work, form)
        for pronominal in pronominal_forms(form, lang):
            senses += _labelled(_defined(work, pronominal), ("pronominal",))
        if senses:
            return _distinct(senses)
    return []


def _defined(work: ReferenceWork, word: str, followed: int = 0) -> list[ReferenceSense]:
    return [
        defined
        for entry in matching(word, work.entries(word))
        for sense in entry.senses
        for defined in _resolved(work, sense, followed)
    ]


def _resolved(work: ReferenceWork, sense: ReferenceSense, followed: int) -> list[ReferenceSense]:
    """`sense` if it is a definition, or else the senses that it points to."""
    pointer = pointer_in(sense.definition)
    if pointer is None:
        return [sense]
    if pointer.meaning:
        return [replace(sense, definition=pointer.meaning)]
    if pointer.says_more and pointer.kind != "variant":
        return [sense]
    if pointer.kind == "inflection" or followed == _MOST_POINTERS_FOLLOWED:
        return []
    targets = [
        target
        for target in _defined(work, pointer.target, followed + 1)
        if sense.pos is None or target.pos in (sense.pos, None)
    ]
    if pointer.kind == "synonym" and not 0 < len(targets) <= _MOST_SENSES_OF_A_SYNONYM:
        return [replace(sense, definition=pointer.target)]
    if not targets and pointer.says_more:
        return [sense]
    return _labelled(targets, sense.labels)


def _labelled(senses: Iterable[ReferenceSense], labels: tuple[str, ...]) -> list[ReferenceSense]:
    return [replace(sense, labels=tuple(dict.fromkeys(labels + sense.labels))) for sense in senses]


def _distinct(senses: Iterable[ReferenceSense]) -> list[ReferenceSense]:
    first: dict[tuple[str, str | None], ReferenceSense] = {}
    for sense in senses:
        first.setdefault((sense.definition, sense.pos), sense)
    return list(first.values())
