"""Matches a headword of any length against the hits of its words.

The same code serves the index and a single sentence: each supplies its own `Lookup`.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..language.ambiguity import MAX_GAP, Cue
from ..language.folding import fold
from ..language.languages import english, french, language
from ..language.tokens import tokenize
from .hits import NOTHING, Hits, Ints

Lookup = Callable[[tuple[str, ...]], Hits]
"""The hits of any of these folded lemmas or forms."""

OPEN_EDGE = "-~="
"""Any of these marks the end at which a stem or an affix is bound."""

_ADVERBIAL = english.ADVERBIAL_PARTICLES.split()
_PREPOSITIONAL = english.PREPOSITIONAL_PARTICLES.split()


@dataclass(frozen=True, slots=True)
class PhraseSlot:
    """One place in a phrase, and how it joins the one before."""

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


def words_of(headword: str, lang: str) -> list[str]:
    """The folded tokens of a headword."""
    return [fold(token, lang) for token in tokenize(headword, lang)]


def pronominal(verb: str) -> str:
    """A French verb with its pronoun: "se souvenir", "s'écrier"."""
    is_elided = re.match("[aâeéêiîoôu]|h(ab|ono|um|éb|yp)", verb)
    return f"s'{verb}" if is_elided else f"se {verb}"


def filed_as(headword: str, lang: str) -> str:
    """One form for the ways in which dictionaries file a phrase: "se écrier" for "écrier (s')"."""
    if lang != "fr":
        return headword
    headword = re.sub(r"(?i)^(.+?) ?\((se|s['’])\)$", r"\2 \1", headword.strip())
    return re.sub(r"(?i)^s['’] ?(?=\w)(?!ils?\b)", "se ", headword)


def _patterns(headword: str, lang: str) -> list[list[PhraseSlot]]:
    headword = filed_as(headword, lang)
    headword = re.sub(rf"^[{OPEN_EDGE}](?=\w)|(?<=\w)[{OPEN_EDGE}]$", "-", headword.strip())
    words = words_of(headword, lang)
    if len(words) < 2:
        return [[PhraseSlot(word)] for word in words]
    if lang == "fr" and words[0] == "se":
        return _pronominal(words[1:])
    if lang == "fr" and words[0] in french.IMPERSONAL_SUBJECTS:
        return _impersonal(words)
    slots = _slots(words, lang)
    return [slots] if slots else []


def _slots(words: list[str], lang: str) -> list[PhraseSlot]:
    text = re.sub(r"\b(?:some)?one 's\b|\b(?:somebody|sb) 's\b", "one's", " ".join(words))
    words = text.split() if lang == "en" else words
    facts = language(lang)
    is_open = len([word for word in words if word not in facts.placeholders]) > 1
    slots: list[PhraseSlot] = []
    after_object = False
    for word in words:
        if word in facts.placeholders and (is_open or slots):
            after_object = True
            continue
        alternatives = facts.alternatives.get(word, word)
        if (
            lang == "fr"
            and word in french.POSSESSIVES
            and words[0].endswith(french.INFINITIVE_ENDINGS)
        ):
            alternatives = french.POSSESSIVES[word]
        slot = PhraseSlot(alternatives)
        if slots and after_object:
            slot = replace(slot, gap=lang == "en", reach=0 if lang == "en" else MAX_GAP)
        elif len(slots) == 1 and _is_separable(words, lang):
            slot = replace(slot, gap=True, is_particle=len(words) == 2 and word in _PREPOSITIONAL)
        slots.append(slot)
        after_object = False
    return slots


def _is_separable(words: list[str], lang: str) -> bool:
    if lang == "fr":
        return words[0].endswith(french.INFINITIVE_ENDINGS) and words[1] != "-"
    if words[0] in language(lang).roles:
        return False
    takes_object = len(words) > 2 and words[1] in ("into", "for", "to", "at", "under")
    return lang == "en" and (words[1] in _ADVERBIAL + _PREPOSITIONAL or takes_object)


def _impersonal(words: list[str]) -> list[list[PhraseSlot]]:
    """Il y a: il y avait, il n'y aura, y a-t-il. The verb is the first that is listed."""
    slots = _slots(words, "fr")
    at = next((n for n, slot in enumerate(slots) if slot.words in french.IMPERSONAL_VERBS), None)
    if at is None:
        return [slots]
    verb = PhraseSlot(f"{slots[at].words} {french.IMPERSONAL_VERBS[slots[at].words]}", gap=True)
    subject = PhraseSlot("ce c'" if words[0] in ("ce", "c'") else words[0])
    clitics = [replace(slot, gap=True) for slot in slots[1:at]]
    rest = [replace(slot, gap=n == 0) for n, slot in enumerate(slots[at + 1 :])]
    inverted = [*clitics, verb, PhraseSlot("-"), replace(subject, reach=2), *rest]
    return [[subject, *clitics, verb, *rest], inverted]


def _pronominal(words: list[str]) -> list[list[PhraseSlot]]:
    """Se souvenir: il s'est souvenu, je me souviens, te souviens-tu, souviens-toi."""
    clitics = [PhraseSlot(words[0])] if words[0] in ("en", "y") and len(words) > 1 else []
    verb, *rest = _slots(words[len(clitics) :], "fr")
    forms = french.ONLY_PRONOMINAL_FORMS.get(verb.words, verb.words)
    body = [*clitics, PhraseSlot(forms, gap=True), *rest]
    patterns = [[PhraseSlot("se s'"), *body]]
    for subject, pronouns in french.REFLEXIVE_WITH.items():
        subjects = PhraseSlot("je j'" if subject == "je" else subject, is_context=True)
        patterns.append([subjects, PhraseSlot(pronouns, reach=3), *body])
        if not rest:
            patterns.append(
                [PhraseSlot(pronouns), *body, PhraseSlot("-", is_context=True), subjects]
            )
    stressed = PhraseSlot("t' nous vous" if clitics else "toi nous vous")
    ending = [PhraseSlot("en y", reach=1)] if clitics else rest
    return [*patterns, [verb, PhraseSlot("-"), stressed, *ending]]


def _match(slots: list[PhraseSlot], lookup: Lookup) -> Hits:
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
