"""Runs the house-style checks on a definition being typed, an entry, or a whole dictionary."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from ..corpus.locate import example_spans
from ..dictionary import Dictionary, Entry, Rules, Sense
from ..dictionary.languages import language_of
from ..dictionary.references import AttachedDictionaries
from ..errors import LexiplugError
from ..language import wording
from ..language.folding import fold
from ..language.lemmas import candidates
from ..language.pos import plain_pos
from ..language.tokens import tokenize
from . import definition
from .editing import check_rules
from .findings import Finding

_WORTH_COMPARING = 0.25
_MOST_COMPARED = 200
_MOST_CHARACTERS = 5000
_ENTRIES_AT_ONCE = 2000
_FIRST_PASS = 0.2
"""The share of a whole check that goes to reading every entry's leading words."""

MeanTheSame = Callable[[Sequence[tuple[str, str]], str], Sequence[bool]]
"""From pairs of definitions and their language to a verdict on each pair."""


@dataclass(frozen=True, slots=True)
class _Case:
    text: str
    rivals: Sequence[tuple[str, Sense]]
    """The senses that it must differ from, with their numbers."""


class Checker:
    """Holds definitions to a dictionary's house rules, or to `rules`. Use it in a `with` block.

    Without `mean_the_same`, senses are duplicates only if their words are nearly the same.
    """

    def __init__(
        self,
        dictionary: Dictionary,
        *,
        rules: Rules | None = None,
        lang: str | None = None,
        mean_the_same: MeanTheSame | None = None,
    ) -> None:
        settings = dictionary.settings
        self._dictionary = dictionary
        self._mean_the_same = mean_the_same
        self._rules = check_rules(rules or settings.rules)
        self._references = AttachedDictionaries(dictionary)
        self._vocabulary = frozenset(map(fold, self._rules.vocabulary))
        self._leading: dict[str, tuple[str, ...]] | None = None
        """The leading words of every headword, once the whole dictionary has been read."""
        self.lang = lang or language_of(dictionary) or "en"

    def __enter__(self) -> Checker:
        return self

    def __exit__(self, *exception: object) -> None:
        self._references.close()

    def word(self, word: str) -> Iterator[Finding]:
        """The findings in the entries of one headword."""
        if not (entries := self._dictionary.lookup(word)):
            raise LexiplugError(f"{self._dictionary.path.name} has no entry for “{word}”.")
        return self._entries(entries)

    def new_definition(
        self, text: str, headword: str, pos: str = "", in_place_of: str = ""
    ) -> list[Finding]:
        """For a definition that is not stored yet. `in_place_of` is the id of its sense, if any."""
        rivals = [
            (number, sense)
            for entry in self._dictionary.lookup(headword, exact=True)
            if not pos or not entry.pos or plain_pos(entry.pos) == plain_pos(pos)
            for number, sense in entry.numbered_senses()
            if sense.id != in_place_of
        ]
        (twin,) = self._twins([_Case(text, rivals)])
        found = self._faults(text, headword, pos, twin)
        return [Finding(code, message, headword, pos, text=text) for code, message in found]

    def everything(self, on_share: Callable[[float], object] | None = None) -> Iterator[Finding]:
        """The findings in every entry, then in the drafts that await review."""
        total = self._dictionary.count()
        if self._is_on("copied"):
            self._references.preload()
        leading: dict[str, tuple[str, ...]] = {}
        for at, entry in enumerate(self._dictionary.entries() if self._is_on("mutual") else ()):
            word = fold(entry.headword)
            # Tuples of strings are small, and the garbage collector soon stops visiting them.
            leading[word] = tuple(self._leading_words([entry]).union(leading.get(word, ())))
            if on_share and at % 200 == 0:
                on_share(_FIRST_PASS * at / total)
        self._leading = leading
        entries = self._dictionary.entries()
        done = 0
        while batch := list(islice(entries, _ENTRIES_AT_ONCE)):
            if on_share:
                on_share(_FIRST_PASS + (1 - _FIRST_PASS) * done / total)
            yield from self._entries(batch)
            done += len(batch)
        for drafts in self._dictionary.review_queue(limit=self._dictionary.review_count()):
            for draft in drafts:
                for code, message in self._copied(draft.text):
                    yield Finding(code, message, draft.headword, draft.pos, "draft", draft.text)

    def _is_on(self, code: str) -> bool:
        return code not in self._rules.ignored

    def _entries(self, entries: Sequence[Entry]) -> Iterator[Finding]:
        places, cases = [], []
        for entry in entries:
            senses = list(entry.numbered_senses())
            for at, (number, sense) in enumerate(senses):
                places.append((entry, number, sense))
                cases.append(_Case(sense.definition, senses[max(0, at - _MOST_COMPARED) : at]))
        for (entry, number, sense), twin in zip(places, self._twins(cases), strict=True):
            pos, text = sense.pos or entry.pos, sense.definition
            found = [(*fault, text) for fault in self._faults(text, entry.headword, pos, twin)]
            found += [
                ("example", f"The example has no form of “{entry.headword}”.", example)
                for example in self._stray_examples(entry, sense)
            ]
            for code, message, text in found:
                yield Finding(code, message, entry.headword, pos, number, text, entry.id, sense.id)

    def _faults(self, text: str, headword: str, pos: str, twin: str) -> list[tuple[str, str]]:
        """Codes and messages. `twin` is the number of a sense that says the same, if one does."""
        text = text[:_MOST_CHARACTERS]
        lang = self.lang
        own = fold(headword)
        if not wording.words(text):
            return []
        found = list(definition.faults(text, headword, plain_pos(pos), lang, self._rules))
        if self._vocabulary and (
            words := definition.outside(text, headword, lang, self._vocabulary)
        ):
            found.append(("vocabulary", f"Outside the defining vocabulary: {', '.join(words)}."))
        for word in sorted(definition.leading_words(text, headword, lang) - {own}):
            if own in self._leading_words_of(word):
                found.append(("mutual", f"“{word}” is in turn defined by “{headword}”."))
                break
        if twin:
            found.append(("duplicate", f"It says nearly the same as sense {twin}."))
        found += self._copied(text)
        return [(code, message) for code, message in found if self._is_on(code)]

    def _copied(self, text: str) -> list[tuple[str, str]]:
        source = self._references.source_of(text) if self._is_on("copied") else ""
        return [("copied", f"{source} has the same words.")] if source else []

    def _twins(self, cases: Sequence[_Case]) -> list[str]:
        """For each, the number of the first rival that says the same, if one does.

        The doubtful pairs go to the encoder together, which is much quicker than one at a time.
        """
        twins = [""] * len(cases)
        doubts: list[tuple[int, str, tuple[str, str]]] = []
        for at, case in enumerate(cases if self._is_on("duplicate") else ()):
            for number, rival in case.rivals:
                pair = case.text[:_MOST_CHARACTERS], rival.definition
                if (shared := _shared(*pair, self.lang)) >= wording.SAME_WORDING:
                    twins[at] = number
                    break
                if shared >= _WORTH_COMPARING:
                    doubts.append((at, number, pair))
        if doubts and self._mean_the_same:
            verdicts = self._mean_the_same([pair for *_, pair in doubts], self.lang)
            for (at, number, _), is_same in reversed(list(zip(doubts, verdicts, strict=True))):
                if is_same:
                    twins[at] = number
        return twins

    def _stray_examples(self, entry: Entry, sense: Sense) -> Iterator[str]:
        spellings = [entry.headword, *(form.text for form in entry.variants + entry.inflections)]
        lang = self.lang
        own = fold(entry.headword)
        for example in sense.examples if self._is_on("example") else ():
            if not (
                "~" in example.text  # a swung dash stands for the headword
                # Most examples pass here, and are spared the slow search for phrases.
                or any(own in candidates(token, lang) for token in tokenize(example.text))
                or any(example_spans(word, example, lang) for word in spellings)
            ):
                yield example.text

    def _leading_words(self, entries: Sequence[Entry]) -> set[str]:
        return {
            word
            for entry in entries
            for sense in entry.all_senses()
            for word in definition.leading_words(sense.definition, entry.headword, self.lang)
        }

    def _leading_words_of(self, word: str) -> Collection[str]:
        if self._leading is not None:
            return self._leading.get(word, ())
        found = self._dictionary.lookup(word)
        return self._leading_words([entry for entry in found if fold(entry.headword) == word])


def _shared(one: str, other: str, lang: str) -> float:
    ours, theirs = _stems(one, lang), _stems(other, lang)
    return len(ours & theirs) / len(ours | theirs) if ours else 0


@lru_cache(2 * _MOST_COMPARED)
def _stems(text: str, lang: str) -> frozenset[str]:
    return frozenset(word[:6].removesuffix("s") for word in wording.content_words(text, lang))
