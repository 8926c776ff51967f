"""A dictionary's conventions, learned from its definitions and put on drafts with no training."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import tee
from pathlib import Path
from statistics import quantiles

from ..language.lemmas import is_known
from ..language.wording import words
from .types import Draft, Drafter, OnPartial, Request, Result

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
    """None where the dictionary has no clear habit, and drafts stay as the model wrote them."""

    capital: bool | None = None
    final_stop: bool | None = None
    to_before_verbs: bool | None = None
    usual_words: tuple[float, float] | None = None
    """The quartiles of a definition's length."""

    @classmethod
    def of(cls, definitions: Iterable[tuple[str, str]]) -> "Conventions":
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
        if self.final_stop:
            return text if text.endswith((".", "!", "?")) else text + "."
        if self.final_stop is None or text.endswith(_ABBREVIATION_ENDS):
            return text
        return text.removesuffix(".").rstrip()

    def applied(self, result: Result, start: str = "") -> Result:
        """An editor's own first words stay as they were typed."""
        lang = result.usage.lang
        drafts = (
            replace(
                draft,
                text=self.closed(draft.text if start else self.opened(draft.text, draft.pos, lang)),
                score=round(draft.score * self._fit(len(words(draft.text))), 3),
            )
            for draft in result.drafts
        )
        return replace(result, drafts=tuple(sorted(drafts, key=lambda draft: -draft.score)))

    def _verb_clause(self, clause: str) -> str:
        if not self.to_before_verbs:
            return clause.removeprefix("to ")
        is_bare = clause[:1].isalpha() and not clause.startswith(("to ", "of ", "used ", "esp"))
        return "to " + clause if is_bare else clause

    def _fit(self, length: int) -> float:
        shortest, longest = self.usual_words or (length, length)
        return float(min(1, length / shortest, longest / length) ** 0.5)


def _without_capital(text: str, lang: str) -> str:
    """A name or an acronym keeps its capital."""
    first = next(iter(text.replace("’", " ").replace("'", " ").split()), "").strip(",;:.")
    is_plain = first[1:] == first[1:].lower() and (len(first) < 3 or is_known(first.lower(), lang))
    return text[:1].lower() + text[1:] if is_plain else text


def conventions_of(dictionary: Path) -> Conventions:
    from ..dictionary import Dictionary

    with Dictionary.open(dictionary) as opened:
        return Conventions.of(opened.sample_definitions())


class Styled:
    """A drafter that follows a dictionary's conventions, as they are when each call begins.

    It warns of a draft that repeats one of the reference dictionaries.
    """

    def __init__(self, drafter: Drafter, dictionary: Path) -> None:
        self.name, self.languages = drafter.name, drafter.languages
        self._drafter, self._dictionary = drafter, dictionary
        self._style, self._revision = Conventions(), -1

    def draft(
        self,
        requests: Iterable[Request],
        *,
        on_partial: OnPartial | None = None,
        cancelled: Callable[[Request], bool] | None = None,
    ) -> Iterator[Result]:
        from ..dictionary import Dictionary
        from ..dictionary.references import AttachedDictionaries

        with (
            Dictionary.open(self._dictionary) as dictionary,
            closing(AttachedDictionaries(dictionary)) as references,
        ):
            if (revision := dictionary.revision()) != self._revision:
                self._style, self._revision = (
                    Conventions.of(dictionary.sample_definitions()),
                    revision,
                )
            sent, kept = tee(requests)
            results = self._drafter.draft(sent, on_partial=on_partial, cancelled=cancelled)
            for result, request in zip(results, kept, strict=True):
                styled = self._style.applied(result, request.start)
                drafts = (_flagged(each, references.source_of(each.text)) for each in styled.drafts)
                yield replace(styled, drafts=tuple(drafts))


def _flagged(draft: Draft, source: str) -> Draft:
    return replace(draft, warnings=(*draft.warnings, f"repeats {source}")) if source else draft
