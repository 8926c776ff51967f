"""Weighs the readings of a form by how common each is and by the word before it.

The word before is reduced to one of eight cues. A form's verdict under every cue is worked out
once, so the index settles "a saw" against "I saw" without running a tagger over the corpus.
"""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .frequencies import general_frequency
from .languages import language
from .languages.base import Analysis, Role
from .lemmas import listed_lemma, participle_headword, readings, standard_spelling
from .pos import ADJECTIVE, ADVERB, NOUN, OPEN_CLASSES, OTHER, VERB
from .tokens import is_word

CERTAIN = 127
MAX_GAP = 4


class Cue(IntEnum):
    """The kind of word that comes before a token. The index stores these numbers."""

    NONE = 0
    DETERMINER = 1
    SUBJECT = 2
    AUXILIARY = 3
    DEGREE = 4
    MODIFIER = 5
    NOUN = 6
    INFINITIVE = 7


_CUE_AFTER = np.zeros(len(Role), np.int64)
for _cue, _roles in {
    Cue.DETERMINER: [Role.DETERMINER],
    Cue.SUBJECT: [Role.SUBJECT, Role.CLITIC],
    Cue.AUXILIARY: [Role.AUXILIARY],
    Cue.DEGREE: [Role.DEGREE],
    Cue.MODIFIER: [Role.PREPOSITION, Role.ADJECTIVE, Role.DETERMINER_OR_PRONOUN],
    Cue.NOUN: [Role.NOUN, Role.OBJECT],
    Cue.INFINITIVE: [Role.INFINITIVE],
}.items():
    _CUE_AFTER[_roles] = _cue

_PARTICIPLE = "participle"
_FIT: dict[str, Sequence[float]] = {  # in the order of Cue
    NOUN:        (1, 1,     0.005, 0.2,  0.05, 1,    0.5, 0.2),
    ADJECTIVE:   (1, 0.7,   0.005, 1,    1,    0.5,  0.5, 0.1),
    ADVERB:      (1, 0.1,   0.3,   1,    1,    0.2,  1,   0.1),
    VERB:        (1, 0.002, 1,     0.1,  0.01, 0.05, 1,   1),
    _PARTICIPLE: (1, 0.03,  1,     2,    0.1,  0.3,  1,   0.3),
}  # fmt: skip
_UNSTACKED_NOUN_FIT = (*_FIT[NOUN][: Cue.NOUN], 0.05, 0.2)
_CUES = len(Cue)
_UNHEARD = 1e-9
_FUNCTION_WORD_SHARE = 1e-3


class Verdict(NamedTuple):
    """What a form is when read as one lemma. Each string has one byte a `Cue`."""

    likelihood: bytes
    """Against the likeliest lemma, which is `CERTAIN`."""
    pos: bytes
    """One more than the place in `OPEN_CLASSES`, or 0 for any other."""


_SURE = [
    Verdict(bytes([CERTAIN] * _CUES), bytes([code] * _CUES))
    for code in range(len(OPEN_CLASSES) + 1)
]


class Profile(NamedTuple):
    """All that the index knows of a form."""

    role: Role
    lemma: str
    """The likeliest one, out of context."""
    verdicts: dict[str, Verdict]
    """By each headword under which the form might be filed: its lemmas, a participle, itself."""
    searchable: dict[str, Verdict]
    """By each word for which a search finds the form: those, and their variant spellings."""


@lru_cache(maxsize=5_000)
def profile(form: str, lang: str, lemma: str = "", pos: str = "") -> Profile:
    """The profile of a folded form; `lemma` and `pos` are those that a tagged corpus gives it."""
    facts = language(lang)
    standard = form if form in facts.roles else standard_spelling(form, lang)
    role = facts.roles.get(standard)
    if not is_word(form):
        role = Role.HYPHEN if form == "-" else Role.BREAK
        lemma, pos = form, OTHER
    elif not facts.roles and general_frequency(form, lang) > _FUNCTION_WORD_SHARE:
        role = Role.LINK
    priors = _given_priors(standard, lang, role, lemma, pos)
    verdicts = _verdicts(standard, lang, priors)
    likeliest = max(verdicts, key=lambda key: verdicts[key].likelihood[Cue.NONE])
    if role is None:
        role = _open_role(priors)
        verdicts |= _participles(standard, lang, priors, verdicts)
    as_it_stands = Verdict(bytes(_CUES), verdicts[likeliest].pos)
    verdicts.setdefault(standard, as_it_stands)

    searchable = dict(verdicts)
    for word, verdict in verdicts.items():
        for variant in facts.variant_spellings(word):
            searchable.setdefault(variant, verdict)
    if standard != form:  # "boite" is "boîte" as a rule, but may be a form of "boiter"
        searchable.setdefault(form, verdicts[standard])
        for own, _ in readings(form, lang):
            searchable.setdefault(own, as_it_stands)
    return Profile(role, likeliest, verdicts, searchable)


def surroundings(
    roles: NDArray[np.int64], capitals: NDArray[np.int64], lang: str
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each token, its `Cue`, and how many tokens after it a phrase may skip.

    `capitals` is 1 for each token that begins with one.
    """
    facts = language(lang)
    roles = roles.copy()
    if facts.articles_are_pronouns:  # "la porte", but "il la porte"
        is_pronoun = np.isin(_shifted(roles, 1), [Role.SUBJECT, Role.CLITIC])
        either = roles == Role.DETERMINER_OR_PRONOUN
        roles[either] = np.where(is_pronoun[either], Role.CLITIC, Role.DETERMINER)
    before = _shifted(roles, 1)
    for distance in (2, 3):
        before = np.where(before == Role.ADVERB, _shifted(roles, distance), before)
    passable = np.isin(roles, facts.inside_verbs)
    if Role.NOUN in facts.inside_verbs:  # what follows a determiner is one: "gave the saw up"
        passable |= (before == Role.DETERMINER) & (roles == Role.VERB)
    room = np.zeros_like(roles)
    is_open = np.ones(len(roles), bool)
    for distance in range(1, MAX_GAP + 1):
        is_open &= _shifted(passable, -distance)
        room += is_open
    cues = _CUE_AFTER[before]
    if facts.capitalises_nouns:  # the capital says as much as an article would
        with_capital = np.where(before == Role.BREAK, Cue.MODIFIER, Cue.DETERMINER)
        cues = np.where(capitals, with_capital, Cue.SUBJECT)
    return cues, room


def in_compound(roles: NDArray[np.int64]) -> NDArray[np.int64]:
    """1 for each token beside a hyphen: "porte-monnaie" is a poor example of "porte"."""
    hyphens = (roles == Role.HYPHEN).astype(np.int64)
    return _shifted(hyphens, 1) | _shifted(hyphens, -1)


def _shifted(values: NDArray, distance: int) -> NDArray:
    """For each place, the value `distance` places before it, or zero."""
    result = np.roll(values, distance)
    result[slice(distance) if distance > 0 else slice(distance, None)] = 0
    return result


def _given_priors(
    form: str, lang: str, role: Role | None, lemma: str, pos: str
) -> dict[Analysis, float]:
    """The weights of the readings that agree with a tagged corpus's lemma and tag, if any."""
    if lemma and pos:
        return {(lemma, pos): 1.0}
    priors = _priors(form, lang, role)
    if lemma:
        return {key: prior for key, prior in priors.items() if key[0] == lemma} or {(lemma, ""): 1}
    if pos:
        return {key: prior for key, prior in priors.items() if key[1] == pos} or {(form, pos): 1}
    return priors


def _participles(
    form: str, lang: str, priors: dict[Analysis, float], verdicts: dict[str, Verdict]
) -> dict[str, Verdict]:
    """A participle is found as an adjective too, wherever its verb is, except after a subject."""
    found = {}
    for verb in (lemma for lemma, pos in priors if pos == VERB):
        participle = participle_headword(form, verb, lang)
        if participle and participle not in verdicts:
            likelihood = bytearray(verdicts[verb].likelihood)
            likelihood[Cue.SUBJECT] = 0
            found[participle] = Verdict(bytes(likelihood), _SURE[_pos_code(ADJECTIVE)].pos)
    return found


def _open_role(priors: dict[Analysis, float]) -> Role:
    _, pos = best = max(priors, key=priors.__getitem__)
    if pos == VERB and priors[best] > 0.8 * sum(priors.values()):
        return Role.VERB
    return Role.ADJECTIVE if pos == ADJECTIVE else Role.NOUN


def _verdicts(form: str, lang: str, priors: dict[Analysis, float]) -> dict[str, Verdict]:
    if len(priors) == 1:
        [(lemma, pos)] = priors
        return {lemma: _SURE[_pos_code(pos)]}
    facts = language(lang)
    is_participle = facts.looks_like_participle(form)
    weights: dict[str, dict[int, list[float]]] = defaultdict(dict)
    for (lemma, pos), prior in priors.items():
        kind = _PARTICIPLE if pos == VERB and is_participle and lemma != form else pos
        fits = _FIT.get(kind, [0.3] * _CUES)
        if kind == NOUN and not facts.stacks_nouns:
            fits = _UNSTACKED_NOUN_FIT
        weights[lemma][_pos_code(pos)] = [prior * fit for fit in fits]
    columns = {lemma: list(zip(*by_pos.values(), strict=True)) for lemma, by_pos in weights.items()}
    totals = {lemma: list(map(sum, by_cue)) for lemma, by_cue in columns.items()}
    best = list(map(max, zip(*totals.values(), strict=True)))
    verdicts = {}
    for lemma, by_cue in columns.items():
        codes = list(weights[lemma])
        verdicts[lemma] = Verdict(
            bytes([int(CERTAIN * (a / b)) for a, b in zip(totals[lemma], best, strict=True)]),
            bytes([codes[column.index(max(column))] for column in by_cue]),
        )
    return verdicts


def _pos_code(pos: str) -> int:
    return OPEN_CLASSES.index(pos) + 1 if pos in OPEN_CLASSES else 0


def _priors(form: str, lang: str, role: Role | None) -> dict[Analysis, float]:
    """Share out the form's frequency: to each lemma what its other forms suggest, then itself."""
    if language(lang).capitalises_nouns:  # only the capital tells, and frequency lists have none
        return dict.fromkeys(readings(form, lang), 1.0)
    if role is not None:
        return _function_word_priors(form, lang, role, listed_lemma(form, lang) or form)
    found = readings(form, lang)
    if len(found) == 1:
        return {found[0]: 1.0}
    listed = listed_lemma(form, lang)
    total = general_frequency(form, lang) or _UNHEARD
    priors = {}
    for lemma, pos in found:
        if pos == VERB:
            share = partial(general_frequency, lang=lang)
            expected = language(lang).verb_form_share(form, lemma, share)
            priors[lemma, pos] = min(total, expected + total / 200)
        elif lemma != form:
            priors[lemma, pos] = min(total, general_frequency(lemma, lang) / 3 + total / 200)
    rest = max(total - sum(priors.values()), total / 12)
    priors |= {reading: rest for reading in found if reading not in priors}
    return {
        (lemma, pos): prior * (2 if lemma == listed else 1) * _plausibility(lemma, pos, lang)
        for (lemma, pos), prior in priors.items()
    }


def _function_word_priors(form: str, lang: str, role: Role, listed: str) -> dict[Analysis, float]:
    """Only in theory is "lui" a form of "luire", but "can" is a real noun."""
    pos = {Role.AUXILIARY: VERB, Role.ADVERB: ADVERB, Role.DEGREE: ADVERB}.get(role, OTHER)
    if form in language(lang).modals:
        pos = VERB
    listed = language(lang).function_word_lemma(form, listed)
    floor = general_frequency(form, lang) / 100
    priors = {
        (lemma, other): 0.05
        for lemma, other in readings(form, lang)
        if lemma == form or (other == VERB and general_frequency(lemma, lang) > floor)
    }
    return priors | {(listed, pos): 30.0 if role == Role.AUXILIARY else 1.0}


def _plausibility(lemma: str, pos: str, lang: str) -> float:
    """The word lists call "good" a noun and "stone" an adjective; plurals and adverbs tell."""
    if pos not in (NOUN, ADJECTIVE):
        return 1 if pos == VERB else 0.2 if pos == ADVERB else 0.5
    facts = language(lang)
    verb = facts.verb_of_participle(lemma)
    if verb and (verb, VERB) in readings(lemma, lang):
        return 0.1  # a participle, which belongs under its verb
    telling = ("s",) if pos == NOUN else facts.adjective_endings
    share = sum(general_frequency(lemma + ending, lang) for ending in telling)
    return min(1, 0.3 + 10 * share / (general_frequency(lemma, lang) or _UNHEARD))
