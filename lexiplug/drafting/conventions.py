"""A dictionary's conventions, learned from its definitions and put on drafts with no training."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from statistics import quantiles
from typing import TYPE_CHECKING

from ..language.folding import fold
from ..language.lemmas import is_known
from ..language.wording import defining_part, words
from .limits import MAX_VOCABULARY
from .types import Draft, Request, Result

if TYPE_CHECKING:
    from ..dictionary import Dictionary
    from ..dictionary.references import AttachedDictionaries

_FEWEST = 5
_MAJORITY = 0.75
_ABBREVIATION_ENDS = ("etc.", "esp.", "e.g.", "i.e.", "U.S.", "U.K.", "J.-C.")


def _habit(cases: Sequence[bool]) -> bool | None:
    if len(cases) < _FEWEST:
        return None
    share = sum(cases) / len(cases)
    return True if share >= _MAJORITY else False if share <= 1 - _MAJORITY else None


@dataclass(frozen=True)
class Conventions:
    """How a dictionary's definitions open and close, and how long they are.

    Each is None where the dictionary has no clear habit, and drafts stay as the model wrote them.
    """

    capital: bool | None = None
    final_stop: bool | None = None
    to_before_verbs: bool | None = None
    usual_words: tuple[float, float] | None = None
    """The quartiles of a definition's length."""

    @classmethod
    def of(cls, definitions: Iterable[tuple[str, str]]) -> Conventions:
        """From (part of speech, definition) pairs."""
        pairs = [(pos, text.strip()) for pos, text in definitions if words(text)]
        texts = [text for _, text in pairs]
        lengths = [len(words(text)) for text in texts]
        quartiles = quantiles(lengths, method="inclusive") if len(texts) >= _FEWEST else None
        return cls(
            _habit([text[0].isupper() for text in texts if text[0].isalpha()]),
            _habit([text.endswith(".") for text in texts]),
            _habit([text[:3].lower() == "to " for pos, text in pairs if pos == "verb"]),
            (quartiles[0], quartiles[2]) if quartiles else None,
        )

    def opened(self, text: str, pos: str, lang: str) -> str:
        """`text` with the usual capital, and the usual "to" of an English verb."""
        capital = text[:1].isupper() if self.capital is None else self.capital
        reworded = pos == "verb" and lang == "en" and self.to_before_verbs is not None
        # Lowering a capital needs word lists, which a server's client would load for nothing.
        plain = (
            _without_capital(text, lang)
            if text[:1].isupper() and (reworded or not capital)
            else text
        )
        if reworded:
            plain = "; ".join(map(self._verb_clause, plain.split("; ")))
        return plain[:1].upper() + plain[1:] if capital else plain

    def closed(self, text: str) -> str:
        """`text` with or without a final stop, as is usual."""
        if self.final_stop:
            return text if text.endswith((".", "!", "?")) else text + "."
        if self.final_stop is None or text.endswith(_ABBREVIATION_ENDS):
            return text
        return text.removesuffix(".").rstrip()

    def applied(self, result: Result, start: str = "") -> Result:
        """`result` with these conventions. An editor's own `start` stays as it was typed."""
        lang = result.usage.lang
        drafts = []
        # The drafts of each reading of the usage stay together, in the drafter's order.
        readings = groupby(result.drafts, key=lambda draft: draft.guided_by)
        for draft in (each for _, own in readings for each in self._ranked(list(own))):
            is_sentence = defining_part(draft.text, result.usage.headword, lang) != draft.text
            pos = "" if is_sentence else draft.pos  # "If you sway, you..." takes no "to"
            text = draft.text if start else self.opened(draft.text, pos, lang)
            drafts.append(replace(draft, text=self.closed(text)))
        return replace(result, drafts=tuple(drafts))

    def _ranked(self, drafts: Sequence[Draft]) -> list[Draft]:
        """The usual length settles close calls.

        The best draft keeps the score that the model gave its own best, since that says how sure it
        is of the usage, whatever the dictionary.
        """
        weights = [draft.score * self._fit(len(words(draft.text))) for draft in drafts]
        if not self.usual_words or not any(weights):
            return list(drafts)
        scale = max(draft.score for draft in drafts) / max(weights)
        pairs = sorted(zip(weights, drafts, strict=True), key=lambda pair: -pair[0])
        return [replace(draft, score=round(weight * scale, 3)) for weight, draft in pairs]

    def _verb_clause(self, clause: str) -> str:
        if not self.to_before_verbs:
            return clause.removeprefix("to ")
        is_bare = clause[:1].isalpha() and not clause.startswith(("to ", "of ", "used ", "esp"))
        return "to " + clause if is_bare else clause

    def _fit(self, length: int) -> float:
        shortest, longest = self.usual_words or (length, length)
        return float(min(1, length / shortest, longest / max(length, 1)) ** 0.5)


def _without_capital(text: str, lang: str) -> str:
    """A name or an acronym keeps its capital."""
    first = next(iter(text.replace("’", " ").replace("'", " ").split()), "").strip(",;:.")
    is_plain = first[1:] == first[1:].lower() and (len(first) < 3 or is_known(first.lower(), lang))
    return text[:1].lower() + text[1:] if is_plain else text


def conventions_of(dictionary: Path) -> Conventions:
    """The conventions of the dictionary in a file."""
    from ..dictionary import Dictionary

    with Dictionary.open(dictionary) as opened:
        return Conventions.of(opened.sample_definitions())


@dataclass(frozen=True)
class HouseStyle:
    """What a dictionary does to drafts: its conventions, and a warning on one that is copied."""

    conventions: Conventions
    attached: AttachedDictionaries | None = None
    """The reference dictionaries whose wording a draft should not repeat."""
    vocabulary: frozenset[str] = frozenset()
    """The folded words that drafts are asked to keep to."""

    def applied(self, result: Result, request: Request) -> Result:
        """The `result` of `request`, as an editor of this dictionary should see it."""
        if not self.attached:
            return result
        styled = self.conventions.applied(result, request.start)
        drafts = [_flagged(each, self.attached.source_of(each.text)) for each in styled.drafts]
        return replace(styled, drafts=tuple(drafts))


class HouseStyles:
    """Follows a dictionary's style as it is edited. With no dictionary, drafts stay as they are."""

    def __init__(self, dictionary: Dictionary | None) -> None:
        self._dictionary = dictionary
        self._style = HouseStyle(Conventions())
        self._revision = -1
        if dictionary:
            from ..dictionary.references import AttachedDictionaries

            self._style = HouseStyle(Conventions(), AttachedDictionaries(dictionary))

    def current(self) -> HouseStyle:
        """The style now. It is learned again only if the dictionary has changed."""
        revision = self._dictionary.revision() if self._dictionary else self._revision
        if self._dictionary and revision != self._revision:
            conventions = Conventions.of(self._dictionary.sample_definitions())
            allowed = self._dictionary.settings.rules.vocabulary
            vocabulary = frozenset(map(fold, allowed if len(allowed) <= MAX_VOCABULARY else ()))
            self._style = replace(self._style, conventions=conventions, vocabulary=vocabulary)
            self._revision = revision
        return self._style

    def close(self) -> None:
        """Close the reference dictionaries."""
        if self._style.attached:
            self._style.attached.close()


def _flagged(draft: Draft, source: str) -> Draft:
    return replace(draft, warnings=(*draft.warnings, f"repeats {source}")) if source else draft
