"""Finds a headword in one sentence, and the headword of a selection."""

import re
from typing import TYPE_CHECKING

import numpy as np

from ..errors import LexiplugError
from ..language.ambiguity import CERTAIN, in_compound, profile, surroundings
from ..language.folding import clean, fold
from ..language.languages import english, language
from ..language.languages.base import Role
from ..language.lemmas import candidates, spelling
from ..language.pos import NOUN, OPEN_CLASSES, VERB
from ..language.tags import language_code
from ..language.tokens import is_word, token_spans
from ..usage import Usage
from . import phrases
from .hits import SEGMENT_SIZE, Hits, Ints, judge_postings, merged, pack_postings
from .types import Span

if TYPE_CHECKING:
    from ..dictionary import Example

_PARTICLES = f"{english.ADVERBIAL_PARTICLES} {english.PREPOSITIONAL_PARTICLES}".split()
_NOUN = OPEN_CLASSES.index(NOUN) + 1
_VERB = OPEN_CLASSES.index(VERB) + 1


class _Sentence:
    """A sentence, indexed as a corpus would be."""

    def __init__(self, text: str, lang: str) -> None:
        self.spans = token_spans(text, lang)
        if len(self.spans) > SEGMENT_SIZE:
            raise LexiplugError(
                f"The sentence has over {SEGMENT_SIZE:,} words. Give a shorter one."
            )
        self.forms = [fold(text[start:end], lang) for start, end in self.spans]
        self.profiles = [profile(form, lang) for form in self.forms]
        roles = np.array([word.role for word in self.profiles], np.int64)
        capitals = np.array([text[start].isupper() for start, _ in self.spans], np.int64)
        self.cues, room = surroundings(roles, capitals, lang)
        self._postings = pack_postings(1 - in_compound(roles), room, self.cues, 0 * room)

    def lookup(self, words: tuple[str, ...]) -> Hits:
        parts: list[Ints] = []
        for place, word in enumerate(self.profiles):
            if verdict := next(filter(None, map(word.searchable.get, words)), None):
                posting = self._postings[place : place + 1]
                parts.append(judge_postings(posting, verdict.likelihood, verdict.pos))
        return merged(parts)

    def lemmas_at(self, place: int) -> list[str]:
        verdicts, cue = self.profiles[place].verdicts, self.cues[place]
        return sorted(verdicts, key=lambda lemma: -verdicts[lemma].likelihood[cue])


def find_spans(headword: str, sentence: str, lang: str) -> list[Span]:
    """Where `headword` occurs in any of its forms: likeliest first, then left to right."""
    lang = language_code(lang)
    indexed = _Sentence(sentence, lang)
    hits = phrases.find(headword, lang, indexed.lookup)
    if not len(hits):
        return _words_with_affix(fold(headword, lang), indexed)
    rank = (hits.likelihood > CERTAIN // 2) * 4 + hits.quality
    hits = hits[np.argsort(-rank, kind="stable")]
    ends = zip(hits.first, hits.last, strict=True)
    return [(indexed.spans[first][0], indexed.spans[last][1]) for first, last in ends]


def _words_with_affix(headword: str, indexed: _Sentence) -> list[Span]:
    """The words that have a bound stem or affix, such as "mata~" or "-ku", at its closed end."""
    bound = headword.strip(phrases.OPEN_EDGE)
    if not bound or bound == headword:
        return []
    before = "" if headword.startswith(bound) else ".+"
    after = "" if headword.endswith(bound) else ".*"
    pattern = re.compile(before + re.escape(bound) + after)
    words = zip(indexed.spans, indexed.forms, strict=True)
    return [span for span, form in words if pattern.fullmatch(form)]


def pos_of(usage: Usage) -> str:
    """The likeliest of `OPEN_CLASSES`, from the words round it; empty if there is no telling."""
    lang = language_code(usage.lang)
    indexed = _Sentence(usage.context, lang)
    hits = phrases.find(usage.headword, lang, indexed.lookup)
    starts = (indexed.spans[first][0] for first in hits.first)
    found = [pos for start, pos in zip(starts, hits.pos, strict=True) if start == usage.span[0]]
    return dict(enumerate(OPEN_CLASSES, 1)).get(int(found[0]), "") if found else ""


def example_spans(headword: str, example: Example, lang: str) -> list[Span]:
    """Where an example has its headword: as marked, or else as `find_spans` has it."""
    return [example.span] if example.span else find_spans(headword, example.text, lang)


def usage_of(headword: str, sentence: str, lang: str, span: Span | None = None) -> Usage:
    """The usage at `span`, or else at the headword's likeliest occurrence."""
    headword = clean(headword)
    lang = language_code(lang)
    if not headword:
        raise LexiplugError("The headword is empty.")
    if span is None:
        if not (spans := find_spans(headword, sentence, lang)):
            raise LexiplugError(
                f"No form of “{headword}” is in the sentence. Check the spelling and the language, "
                "or give the span."
            )
        span = spans[0]
    elif not 0 <= span[0] < span[1] <= len(sentence) or sentence[span[0] : span[1]].isspace():
        raise LexiplugError(
            f"The span {span[0]}-{span[1]} marks no word of this sentence, "
            f"which has {len(sentence)} characters."
        )
    else:
        span = _on_the_word(headword, sentence, lang, span)
    return Usage(headword, sentence, span, lang)


def _on_the_word(headword: str, sentence: str, lang: str, span: Span) -> Span:
    """Mend a span that is a little off, as when it counts from 1 or its end is inclusive."""
    spans = token_spans(sentence, lang)
    marked = sentence[span[0] : span[1]]
    is_whole = any(start == span[0] for start, _ in spans) and any(
        end == span[1] for _, end in spans
    )
    if is_whole or not (found := find_spans(headword, sentence, lang)):
        return span
    if overlapping := [(start, end) for start, end in found if start < span[1] and end > span[0]]:
        return overlapping[0]
    if fold(headword, lang) in candidates(marked, lang):  # inside a compound
        return span
    raise LexiplugError(
        f"The span {span[0]}-{span[1]} marks “{marked}”, but “{headword}” is at "
        f"{found[0][0]}-{found[0][1]}. Count characters from 0."
    )


def headwords_at(sentence: str, span: Span, lang: str) -> list[str]:
    """The headwords under which the selected text might be filed, likeliest first."""
    selected = clean(sentence[span[0] : span[1]])
    lang = language_code(lang)
    indexed = _Sentence(sentence, lang)
    places = [
        n for n, (start, end) in enumerate(indexed.spans) if start < span[1] and end > span[0]
    ]
    words = [n for n in places if is_word(indexed.forms[n])]
    if not words:
        return [selected]
    first, last = words[0], words[-1]
    start, end = indexed.spans[first][0], indexed.spans[last][1]
    literal = clean(sentence[start:end])
    if first == last:
        found = [spelling(lemma, lang) for lemma in indexed.lemmas_at(first)]
    else:
        found = _phrase_headwords(indexed, first, last, literal.lower(), lang)
    if language(lang).capitalises_nouns and first == last:
        verdicts, cue = indexed.profiles[first].verdicts, indexed.cues[first]
        found = [word.capitalize() if verdicts[word].pos[cue] == _NOUN else word for word in found]
    opens_sentence = not any(map(is_word, indexed.forms[:first]))
    if not literal.islower() and not opens_sentence:  # a name
        found = [literal if fold(word, lang) == fold(literal, lang) else word for word in found]
    return list(dict.fromkeys([*found, literal]))


def _phrase_headwords(
    indexed: _Sentence, first: int, last: int, literal: str, lang: str
) -> list[str]:
    forms = indexed.forms[first : last + 1]
    roles = [word.role for word in indexed.profiles[first : last + 1]]

    def lemma(place: int, *, verb: bool = False) -> str:
        verdicts = indexed.profiles[first + place].verdicts
        ranked = indexed.lemmas_at(first + place)
        verbs = [
            word for word in ranked if verb and _VERB in verdicts[word].pos and word[-1] in "re"
        ]
        return spelling((verbs or ranked)[0], lang)

    if lang == "fr" and forms[0] in ("se", "s'", "me", "m'", "te", "t'", "nous", "vous"):
        at = next((n for n, role in enumerate(roles) if role > Role.LINK), None)
        if at is not None:
            verb = lemma(at, verb=True)
            rest = [
                form
                for form, role in zip(forms[at + 1 :], roles[at + 1 :], strict=True)
                if role != Role.ADVERB
            ]
            plain = " ".join([phrases.pronominal(verb), *rest]).replace("' ", "'")
            return [f"s'en {verb}", plain] if "en" in forms[:at] and verb == "aller" else [plain]
    if lang == "en" and forms[-1] in _PARTICLES and roles[0] > Role.LINK:
        phrasal = f"{lemma(0)} {forms[-1]}"
        if len(forms) == 2 or all(role != Role.PREPOSITION for role in roles[1:-1]):
            return [phrasal, literal]
    head = lemma(0) + literal[len(forms[0]) :] if literal.startswith(forms[0]) else literal
    tail = literal.removesuffix(forms[-1]) + lemma(len(forms) - 1)
    if roles[0] <= Role.LINK and roles[0] != Role.AUXILIARY:
        return [literal]
    is_compound = lang == "en" and roles[0] != Role.VERB and min(roles[1:]) > Role.LINK
    ordered = [tail, head] if is_compound and literal.endswith(forms[-1]) else [head]
    return [literal, *ordered] if Role.HYPHEN in roles else [*ordered, literal]
