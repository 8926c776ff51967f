"""Runs the house-style checks on a definition being typed, an entry, or a whole dictionary."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..corpus.language import detect_language
from ..corpus.lemmas import fold
from ..corpus.locate import example_spans
from ..dictionary import Dictionary, Entry, Rules, Sense
from ..dictionary.grammar import plain_pos
from ..dictionary.references import References
from ..drafting import checks
from ..errors import LexiplugError
from . import wording

CODES = {
    "circular": "The definition uses its headword, or an inflection of it",
    "derivative": "It uses a word of the headword’s family",
    "mutual": "Two entries define each other",
    "form": "Its form is that of another part of speech",
    "too-short": "It has too few words",
    "too-long": "It has too many words",
    "vocabulary": "It has words outside the defining vocabulary",
    "duplicate": "Two senses of an entry say nearly the same",
    "example": "An example lacks its headword",
    "copied": "It repeats a reference dictionary word for word",
}
_SAME_MEANING = 0.82
_WORTH_COMPARING = 0.25
_MOST_COMPARED = 200
_MOST_CHARACTERS = 5000

Likeness = Callable[[str, str, str], float]
"""From two definitions and their language to their closeness in meaning, up to 1."""


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    message: str
    headword: str
    pos: str = ""
    sense: str = ""
    """Its number; "draft" for a draft that awaits review."""
    text: str = ""
    entry_id: str = ""
    sense_id: str = ""


def codes_in(*texts: str) -> tuple[str, ...]:
    """As people type them: in any case, with commas or spaces between."""
    codes = tuple(dict.fromkeys(" ".join(texts).replace(",", " ").lower().split()))
    if unknown := set(codes) - CODES.keys():
        raise LexiplugError(f"There is no check “{min(unknown)}”. Choose from {', '.join(CODES)}.")
    return codes


def check_rules(rules: Rules) -> Rules:
    codes_in(*rules.ignored)
    if rules.fewest_words > rules.most_words:
        raise LexiplugError("The fewest words in a definition must not be more than the most.")
    return rules


class Checker:
    """Without `likeness`, senses are duplicates only if their words are nearly the same."""

    def __init__(
        self,
        dictionary: Dictionary,
        *,
        rules: Rules | None = None,
        lang: str | None = None,
        likeness: Likeness | None = None,
    ) -> None:
        settings = dictionary.settings
        self._dictionary, self._likeness = dictionary, likeness
        self._rules, self._references = check_rules(rules or settings.rules), References(dictionary)
        self._vocabulary = frozenset(map(fold, self._rules.vocabulary))
        self._leading_words_of = lru_cache(10_000)(self._look_up_leading_words)
        self.lang = lang or settings.language or self._guess_language()

    def __enter__(self) -> "Checker":
        return self

    def __exit__(self, *exception: object) -> None:
        self._references.close()

    def word(self, word: str) -> Iterator[Finding]:
        if not (entries := self._dictionary.lookup(word)):
            raise LexiplugError(f"{self._dictionary.path.name} has no entry for “{word}”.")
        return (finding for entry in entries for finding in self.entry(entry))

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
        return self._definition(text, headword, pos, rivals)

    def _definition(
        self, text: str, headword: str, pos: str = "", rivals: Iterable[tuple[str, Sense]] = ()
    ) -> list[Finding]:
        """`rivals` are the entry's other senses, with their numbers."""
        found = self._faults(text[:_MOST_CHARACTERS], headword, plain_pos(pos), rivals)
        return [
            Finding(code, message, headword, pos, text=text)
            for code, message in (found if checks.words(text) else ())
            if code not in self._rules.ignored
        ]

    def entry(self, entry: Entry) -> Iterator[Finding]:
        senses = list(entry.numbered_senses())
        for at, (number, sense) in enumerate(senses):
            pos, earlier = sense.pos or entry.pos, senses[max(0, at - _MOST_COMPARED) : at]
            found = [
                (each.code, each.message, sense.definition)
                for each in self._definition(sense.definition, entry.headword, pos, earlier)
            ]
            found += [
                ("example", f"The example has no form of “{entry.headword}”.", text)
                for text in self._stray_examples(entry, sense)
            ]
            for code, message, text in found:
                yield Finding(code, message, entry.headword, pos, number, text, entry.id, sense.id)

    def everything(self, on_share: Callable[[float], object] = float) -> Iterator[Finding]:
        """Every entry, then the drafts that await review."""
        total, leading = self._dictionary.count(), defaultdict[str, set[str]](set)
        self._references.preload()
        for at, entry in enumerate(self._dictionary.entries()):
            leading[fold(entry.headword)] |= self._leading_words([entry])
            if at % 200 == 0:
                on_share(0.3 * at / total)
        self._leading_words_of = leading.__getitem__  # type: ignore[assignment]
        for at, entry in enumerate(self._dictionary.entries()):
            yield from self.entry(entry)
            if at % 200 == 0:
                on_share(0.3 + 0.7 * at / total)
        for drafts in self._dictionary.review_queue(limit=self._dictionary.review_count()):
            for draft in drafts:
                for each in self._definition(draft.text, draft.headword, draft.pos):
                    if each.code == "copied":
                        yield Finding(
                            each.code, each.message, each.headword, each.pos, "draft", each.text
                        )

    def _faults(
        self, text: str, headword: str, pos: str, rivals: Iterable[tuple[str, Sense]]
    ) -> Iterator[tuple[str, str]]:
        lang, ignored = self.lang, self._rules.ignored
        yield from wording.faults(text, headword, pos, lang, self._rules)
        if self._vocabulary and (words := wording.outside(text, lang, self._vocabulary)):
            yield "vocabulary", f"Outside the defining vocabulary: {', '.join(words)}."
        for word in sorted(wording.leading_words(text, lang) - {fold(headword)}):
            if fold(headword) in self._leading_words_of(word):
                yield "mutual", f"“{word}” is in turn defined by “{headword}”."
                break
        for number, rival in rivals if "duplicate" not in ignored else ():
            if self._say_the_same(text, rival.definition):
                yield "duplicate", f"It says nearly the same as sense {number}."
                break
        if "copied" not in ignored and (source := self._references.source_of(text)):
            yield "copied", f"{source} has the same words."

    def _say_the_same(self, text: str, other: str) -> bool:
        ours, theirs = _stems(text, self.lang), _stems(other, self.lang)
        if (
            not ours
            or not theirs
            or (shared := len(ours & theirs) / len(ours | theirs)) < _WORTH_COMPARING
        ):
            return False
        if shared >= checks.SAME_WORDING:
            return True
        return bool(self._likeness and self._likeness(text, other, self.lang) >= _SAME_MEANING)

    def _stray_examples(self, entry: Entry, sense: Sense) -> Iterator[str]:
        spellings = [entry.headword, *(form.text for form in entry.variants + entry.inflections)]
        for example in sense.examples if "example" not in self._rules.ignored else ():
            # A swung dash stands for the headword.
            if "~" not in example.text and not any(
                example_spans(word, example, self.lang) for word in spellings
            ):
                yield example.text

    def _leading_words(self, entries: Sequence[Entry]) -> set[str]:
        senses = (sense for entry in entries for sense in entry.all_senses())
        return {word for s in senses for word in wording.leading_words(s.definition, self.lang)}

    def _look_up_leading_words(self, word: str) -> set[str]:
        found = self._dictionary.lookup(word)
        return self._leading_words([entry for entry in found if fold(entry.headword) == word])

    def _guess_language(self) -> str:
        sample = " ".join(text for _, text in self._dictionary.sample_definitions(50))
        return detect_language(sample) if sample else "en"


@lru_cache(2 * _MOST_COMPARED)
def _stems(text: str, lang: str) -> frozenset[str]:
    return frozenset(word[:6].removesuffix("s") for word in checks.content_words(text, lang))
