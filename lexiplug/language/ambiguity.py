"""Weighs the readings of a form by how common each is and by the word before it.

The word before is reduced to one of eight cues. A form's verdict under every cue is worked out
once, so the index settles "a saw" against "I saw" without running a tagger over the corpus.
"""

import re
from collections import defaultdict
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .frequencies import general_frequency
from .function_words import MODALS, ROLES, Role
from .lemmas import Reading, listed_lemma, readings
from .pos import ADJECTIVE, ADVERB, NOUN, OPEN_CLASSES, OTHER, VERB
from .tokens import is_word

CERTAIN = 127
MAX_GAP = 4


class Cue(IntEnum):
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
_FIT = {  # in the order of Cue
    NOUN:        (1, 1,     0.005, 0.2,  0.05, 1,    0.5, 0.2),
    ADJECTIVE:   (1, 0.7,   0.005, 1,    1,    0.5,  0.5, 0.1),
    ADVERB:      (1, 0.1,   0.3,   1,    1,    0.2,  1,   0.1),
    VERB:        (1, 0.002, 1,     0.1,  0.01, 0.05, 1,   1),
    _PARTICIPLE: (1, 0.03,  1,     2,    0.1,  0.3,  1,   0.3),
}  # fmt: skip
_FRENCH_NOUN_FIT = (*_FIT[NOUN][: Cue.NOUN], 0.05, 0.2)  # French does not stack nouns
_PARTICIPLE_ENDING = {
    "en": re.compile("(ed|ing|[^s]t|[ew]n|d|[ou]ng|ade)$"),
    "fr": re.compile("((é|u|i|[ia]s|[^a]it|fait|int|rt)e?s?|ant)$"),
}
# What may stand inside a separated verb: an English object, or French auxiliaries and adverbs.
_PASSABLE = {
    "en": [Role.DETERMINER, Role.DETERMINER_OR_PRONOUN, Role.OBJECT, Role.ADJECTIVE, Role.NOUN],
    "fr": [Role.CLITIC, Role.AUXILIARY, Role.ADVERB, Role.DEGREE],
}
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
    role: Role
    lemma: str
    """The likeliest one, out of context."""
    verdicts: dict[str, Verdict]
    """By every word under which a search finds the form: its lemmas and itself."""


@lru_cache(maxsize=5_000)
def profile(form: str, lang: str, lemma: str = "", pos: str = "") -> Profile:
    """All that the index knows of a folded form; `lemma` and `pos` are a tagged corpus's own."""
    role = ROLES.get(lang, {}).get(form)
    if not is_word(form):
        role, lemma, pos = Role.HYPHEN if form == "-" else Role.BREAK, form, OTHER
    elif lang not in ROLES and general_frequency(form, lang) > _FUNCTION_WORD_SHARE:
        role = Role.LINK
    if lemma and pos:
        priors = {(lemma, pos): 1.0}
    else:
        priors = _priors(form, lang, role)
        if lemma:
            priors = {r: p for r, p in priors.items() if r[0] == lemma} or {(lemma, ""): 1.0}
        if pos:
            priors = {r: p for r, p in priors.items() if r[1] == pos} or {(form, pos): 1.0}
    verdicts = _verdicts(form, lang, priors)
    likeliest = max(verdicts, key=lambda key: verdicts[key].likelihood[Cue.NONE])
    if form not in verdicts:
        verdicts[form] = Verdict(bytes(_CUES), verdicts[likeliest].pos)
    return Profile(_open_role(priors) if role is None else role, likeliest, verdicts)


def surroundings(roles: NDArray[np.int64], lang: str) -> tuple[NDArray[np.int64], ...]:
    """For each token, its `Cue`, and how many tokens after it a phrase may skip."""
    roles = roles.copy()
    if lang == "fr":  # "la porte", but "il la porte"
        is_pronoun = np.isin(_shifted(roles, 1), [Role.SUBJECT, Role.CLITIC])
        either = roles == Role.DETERMINER_OR_PRONOUN
        roles[either] = np.where(is_pronoun[either], Role.CLITIC, Role.DETERMINER)
    before = _shifted(roles, 1)
    for distance in (2, 3):
        before = np.where(before == Role.ADVERB, _shifted(roles, distance), before)
    # Whatever follows an English determiner belongs to the object, even "gave the saw up".
    in_object = (before == Role.DETERMINER) & (roles == Role.VERB) & (lang == "en")
    passable = np.isin(roles, _PASSABLE.get(lang, [])) | in_object
    room, is_open = np.zeros_like(roles), np.ones(len(roles), bool)
    for distance in range(1, MAX_GAP + 1):
        is_open &= _shifted(passable, -distance)
        room += is_open
    return _CUE_AFTER[before], room


def in_compound(roles: NDArray[np.int64]) -> NDArray[np.int64]:
    """1 for each token beside a hyphen: "porte-monnaie" is a poor example of "porte"."""
    hyphens = (roles == Role.HYPHEN).astype(np.int64)
    return _shifted(hyphens, 1) | _shifted(hyphens, -1)


def _shifted(values: NDArray, distance: int) -> NDArray:
    """For each place, the value `distance` places before it, or zero."""
    result = np.roll(values, distance)
    result[slice(distance) if distance > 0 else slice(distance, None)] = 0
    return result


def _open_role(priors: dict[Reading, float]) -> Role:
    _, pos = best = max(priors, key=priors.__getitem__)
    if pos == VERB and priors[best] > 0.8 * sum(priors.values()):
        return Role.VERB
    return Role.ADJECTIVE if pos == ADJECTIVE else Role.NOUN


def _verdicts(form: str, lang: str, priors: dict[Reading, float]) -> dict[str, Verdict]:
    if len(priors) == 1:
        [(lemma, pos)] = priors
        return {lemma: _SURE[_pos_code(pos)]}
    is_participle = lang in _PARTICIPLE_ENDING and _PARTICIPLE_ENDING[lang].search(form)
    weights: dict[str, dict[int, list[float]]] = defaultdict(dict)
    for (lemma, pos), prior in priors.items():
        kind = _PARTICIPLE if pos == VERB and is_participle and lemma != form else pos
        fits = _FRENCH_NOUN_FIT if kind == NOUN and lang == "fr" else _FIT.get(kind, [0.3] * _CUES)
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


def _priors(form: str, lang: str, role: Role | None) -> dict[Reading, float]:
    """Share out the form's frequency: to each lemma what its other forms suggest, then itself."""
    if role is not None:
        return _function_word_priors(form, lang, role, listed_lemma(form, lang) or form)
    if len(found := readings(form, lang)) == 1:
        return {found[0]: 1.0}
    listed = listed_lemma(form, lang)
    total = general_frequency(form, lang) or _UNHEARD
    priors = {}
    for lemma, pos in found:
        if pos == VERB:
            priors[lemma, pos] = min(total, _verb_form_frequency(form, lemma, lang) + total / 200)
        elif lemma != form:
            priors[lemma, pos] = min(total, general_frequency(lemma, lang) / 3 + total / 200)
    rest = max(total - sum(priors.values()), total / 12)
    priors |= {reading: rest for reading in found if reading not in priors}
    return {
        (lemma, pos): prior * (2 if lemma == listed else 1) * _plausibility(lemma, pos, lang)
        for (lemma, pos), prior in priors.items()
    }


def _function_word_priors(form: str, lang: str, role: Role, listed: str) -> dict[Reading, float]:
    """Only in theory is "lui" a form of "luire", but "can" is a real noun."""
    pos = {Role.AUXILIARY: VERB, Role.ADVERB: ADVERB, Role.DEGREE: ADVERB}.get(role, OTHER)
    if lang == "en" and form in MODALS.split():
        pos = VERB
    if lang == "fr" and role in (Role.SUBJECT, Role.OBJECT, Role.CLITIC):
        listed = form.replace("'", "e")  # simplemma files "tu" and "te" under "toi"
    floor = general_frequency(form, lang) / 100
    priors = {
        (lemma, other): 0.05
        for lemma, other in readings(form, lang)
        if lemma == form or (other == VERB and general_frequency(lemma, lang) > floor)
    }
    return priors | {(listed, pos): 30.0 if role == Role.AUXILIARY else 1.0}


def _verb_form_frequency(form: str, lemma: str, lang: str) -> float:
    """How often a verb should take this form, judging by forms that are seldom anything else."""
    if lang != "en":
        is_common = form[-1] in "eéutir"
        return general_frequency(lemma, lang) * (1 if form == lemma else 0.5 if is_common else 0.1)
    stems = (lemma, lemma.removesuffix("e"), lemma + lemma[-1], lemma[:-1] + "i")
    ing, past, third = (
        max(general_frequency(stem + ending, lang) for stem in among)
        for ending, among in (("ing", stems), ("ed", stems), ("s", (lemma, lemma + "e")))
    )
    usual = min(ing, 2 * max(past, third))
    if form == lemma:  # "know" has few -ing forms, but also too few plurals to be a noun
        return usual * (10 if third < general_frequency(form, lang) / 8 else 2)
    return usual * (0.4 if form.endswith("s") else 2)


def _plausibility(lemma: str, pos: str, lang: str) -> float:
    """The word lists call "good" a noun and "stone" an adjective; plurals and adverbs tell."""
    if pos not in (NOUN, ADJECTIVE):
        return 1 if pos == VERB else 0.2 if pos == ADVERB else 0.5
    if lang == "fr" and lemma[-1] == "é" and (lemma[:-1] + "er", VERB) in readings(lemma, lang):
        return 0.1  # a participle, which belongs under its verb
    telling = ("s",) if pos == NOUN else ("ly", "est") if lang == "en" else ("e", "ment")
    share = sum(general_frequency(lemma + ending, lang) for ending in telling)
    return min(1, 0.3 + 10 * share / (general_frequency(lemma, lang) or _UNHEARD))
