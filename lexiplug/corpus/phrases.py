"""Matches a headword of any length against the hits of its words.

The same code serves the index and a single sentence: each supplies its own `Lookup`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..language import function_words as closed
from ..language.ambiguity import MAX_GAP, Cue
from ..language.folding import fold
from ..language.tokens import tokenize
from .index.hits import NOTHING, Hits, Ints

Lookup = Callable[[tuple[str, ...]], Hits]
"""The hits of any of these folded lemmas or forms."""

_ADVERBIAL = closed.ADVERBIAL_PARTICLES.split()
_PREPOSITIONAL = closed.PREPOSITIONAL_PARTICLES.split()
_OBJECTS = {"someone", "somebody", "something", "sb", "sth", "quelqu'un", "qqn", "qqch"}
_ANY_OF = {
    "en": {"one's": f"{closed.POSSESSIVES} one", "oneself": closed.REFLEXIVES, "a": "a an"},
    "fr": {"de": "de d' du des", "à": "à au aux", "que": "que qu'"},
}
_REFLEXIVE_WITH = {"je": "me m'", "tu": "te t'", "nous": "nous", "vous": "vous"}


@dataclass(frozen=True, slots=True)
class Slot:
    words: str
    """Alternatives, between spaces."""
    gap: bool = False
    """May be parted from the slot before by what the language lets into a phrase."""
    reach: int = 0
    """May be parted from it by this many tokens of any kind."""
    is_particle: bool = False
    """When parted it must end its clause: "put it on", but not "put it on the table"."""
    is_context: bool = False
    """Must be there, but is not part of the hit."""


def find(headword: str, lang: str, lookup: Lookup) -> Hits:
    """Every occurrence of `headword`, inflected or separated as the language allows."""
    return Hits.union([_match(slots, lookup) for slots in _patterns(headword, lang)])


def words_of(headword: str) -> list[str]:
    return [fold(token) for token in tokenize(headword)]


def pronominal(verb: str) -> str:
    """A French verb with its pronoun: "se souvenir", "s'écrier"."""
    is_elided = re.match("[aâeéêiîoôu]|h(ab|ono|um|éb|yp)", verb)
    return f"s'{verb}" if is_elided else f"se {verb}"


def _patterns(headword: str, lang: str) -> list[list[Slot]]:
    if lang == "fr":  # as dictionaries file it: "souvenir (se)"
        headword = re.sub(r"(?i)^(.+?) ?\((se|s['’])\)$", r"\2 \1", headword.strip())
        headword = re.sub(r"(?i)^s['’] ?(?=\w)(?!ils?\b)", "se ", headword)
    words = words_of(headword)
    if len(words) < 2:
        return [[Slot(word)] for word in words]
    if lang == "fr" and words[0] == "se":
        return _pronominal(words[1:])
    return [slots] if (slots := _slots(words, lang)) else []


def _slots(words: list[str], lang: str) -> list[Slot]:
    text = re.sub(r"\b(?:some)?one 's\b|\b(?:somebody|sb) 's\b", "one's", " ".join(words))
    words = text.split() if lang == "en" else words
    is_open = len([word for word in words if word not in _OBJECTS]) > 1
    slots: list[Slot] = []
    after_object = False
    for word in words:
        if word in _OBJECTS and (is_open or slots):
            after_object = True
            continue
        slot = Slot(_ANY_OF.get(lang, {}).get(word, word))
        if slots and after_object:
            slot = replace(slot, gap=lang == "en", reach=0 if lang == "en" else MAX_GAP)
        elif len(slots) == 1 and _is_separable(words, lang):
            slot = replace(slot, gap=True, is_particle=len(words) == 2 and word in _PREPOSITIONAL)
        slots.append(slot)
        after_object = False
    return slots


def _is_separable(words: list[str], lang: str) -> bool:
    if lang == "fr":
        return words[0].endswith(("er", "ir", "re")) and words[1] != "-"
    if words[0] in closed.ROLES["en"]:
        return False
    takes_object = len(words) > 2 and words[1] in ("into", "for", "to", "at", "under")
    return lang == "en" and (words[1] in _ADVERBIAL + _PREPOSITIONAL or takes_object)


def _pronominal(words: list[str]) -> list[list[Slot]]:
    """Se souvenir: il s'est souvenu, je me souviens, te souviens-tu, souviens-toi."""
    clitics = [Slot(words[0])] if words[0] in ("en", "y") and len(words) > 1 else []
    verb, *rest = _slots(words[len(clitics) :], "fr")
    body = [*clitics, replace(verb, gap=True), *rest]
    patterns = [[Slot("se s'"), *body]]
    for subject, pronouns in _REFLEXIVE_WITH.items():
        subjects = Slot("je j'" if subject == "je" else subject, is_context=True)
        patterns.append([subjects, Slot(pronouns, reach=3), *body])
        if not rest:
            patterns.append([Slot(pronouns), *body, Slot("-", is_context=True), subjects])
    stressed = Slot("t' nous vous" if clitics else "toi nous vous")
    ending = [Slot("en y", reach=1)] if clitics else rest
    return [*patterns, [verb, Slot("-"), stressed, *ending]]


def _match(slots: list[Slot], lookup: Lookup) -> Hits:
    lead = current = lookup(tuple(slots[0].words.split()))
    if len(slots) == 1 or not len(lead):
        return lead
    here = first = last = lead.first
    for before, slot in pairwise(slots):
        following = lookup(tuple(slot.words.split())) if len(lead) else lead
        if not len(following):
            return Hits(NOTHING)
        previous, current = current, following.next_after(here)
        distance = current.first - here
        allowed: Ints | int = slot.reach
        if slot.gap:  # a word after a determiner is no verb, and only verbs let others in
            allowed = previous.room * (previous.cue != Cue.DETERMINER)
        if slot.is_particle:
            allowed = allowed * (current.room == 0)
        keep = np.flatnonzero((distance > 0) & (distance <= allowed + 1))
        lead, current, first, last = lead[keep], current[keep], first[keep], last[keep]
        here = current.first
        if not slot.is_context:
            last = here
            if before.is_context:
                lead, first = current, here
    return lead.stretched(first, last)
