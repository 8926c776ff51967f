"""Chooses, among a word's senses in the references, the one that a usage has, or none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..language.defining_sentences import definition_in
from ..language.definition_form import FUNCTION_WORD, likely_form
from ..language.lemmas import is_known
from ..language.pos import NOUN, PHRASE, VERB
from ..model.latent import pooled
from ..model.recognition import Recogniser
from ..references.types import ReferenceSense
from ..selector.by_language import Selectors
from ..usage import Usage
from .labels import label_odds, subject_of
from .types import Request, ScoredSense

CORPUS = "a sentence of the corpus"
"""The source of a definition that one of the lines gives."""
SHORTLIST = 6
"""How many senses the decoder reads, at most."""
SHORTLIST_MARGIN = 4.0
"""The log-odds by which a sense may trail the selector's best, and still be read."""
_NO_SENSE_ABOVE = 0.33
"""Below a half, since a draft of the wrong sense is worse than one from the lines alone."""
_HOUSE_ODDS = 1.0
_DEFINING_SENTENCE_ODDS = 2.0
_OTHER_CLASS_ODDS = -6.0
_SUBJECT_WEIGHT = 4.0
_UNREAD_ODDS = -1.0


@dataclass(frozen=True)
class SenseChoice:
    """A word's senses, the best fit first, and the chance that the usage has none of them."""

    senses: tuple[ScoredSense, ...] = ()
    no_sense: float = 1.0

    @property
    def best(self) -> ScoredSense | None:
        """The sense to draft from, unless the usage may well have none of them."""
        return self.senses[0] if self.no_sense < _NO_SENSE_ABOVE else None


def candidate_senses(request: Request) -> list[ReferenceSense]:
    """The references' senses, after any definition that one of the lines gives."""
    given = filter(None, map(definition_in, (request.usage, *request.evidence)))
    senses = [*(ReferenceSense(text, CORPUS, pos=NOUN) for text in given), *request.senses]
    return list(dict.fromkeys(senses))


def choose_sense(
    request: Request,
    senses: Sequence[ReferenceSense],
    closed_class: str | None,
    selectors: Selectors,
    recogniser: Recogniser,
) -> SenseChoice:
    """The selector weighs every sense, and the decoder reads the few that lead.

    `closed_class` is the usage's part of speech, if it is a function word or an idiom.
    """
    usages, lang = (request.usage, *request.evidence), request.usage.lang
    weights = selectors.of(lang).config.choosing
    vectors = selectors.definition_vectors([sense.definition for sense in senses], lang)
    cosines = (vectors @ pooled(selectors.usage_vectors(usages))[0]).numpy()
    odds = weights.cosine_weight * cosines - weights.order_weight * np.log1p(_places(senses, lang))
    odds += [_standing(sense, request, closed_class) for sense in senses]
    if subject := subject_of(request.hint):
        nearness = (vectors @ selectors.definition_vectors([subject], lang)[0]).numpy()
        odds += _SUBJECT_WEIGHT * (nearness - nearness.mean())

    leading = np.argsort(-odds, kind="stable")[:SHORTLIST]
    leading = leading[odds[leading] >= odds.max() - SHORTLIST_MARGIN]
    answers = [_as_answer(senses[at], closed_class, request.usage) for at in leading]
    recognised = np.array(
        [
            weights.gain_weight * each.gain
            + weights.likelihood_weight * each.likelihood
            + weights.pos_weight * (0 if closed_class else each.pos_log_probability)
            for each in recogniser.recognise(usages, answers)
        ]
    )
    evidence = np.full(len(senses), recognised.min() + _UNREAD_ODDS)
    evidence[leading] = recognised
    odds += evidence

    every = np.append(odds, weights.no_sense)
    *chances, no_sense = np.exp(every - np.logaddexp.reduce(every)).tolist()
    order = np.argsort(-odds, kind="stable")
    return SenseChoice(
        tuple(ScoredSense(senses[at], round(chances[at], 3)) for at in order), no_sense
    )


def _form(sense: ReferenceSense, lang: str) -> str:
    return sense.pos or likely_form(sense.definition, lang)


def _places(senses: Sequence[ReferenceSense], lang: str) -> list[int]:
    """Of each sense among those of its reference and part of speech, from 0."""
    groups = [(sense.source, _form(sense, lang)) for sense in senses]
    return [groups[:at].count(group) for at, group in enumerate(groups)]


def _standing(sense: ReferenceSense, request: Request, closed_class: str | None) -> float:
    """The log-odds that a sense has from its source, its labels and its part of speech."""
    odds = label_odds(sense, request.hint, request.usage.date)
    if sense.house:
        odds += _HOUSE_ODDS
    if sense.source == CORPUS:
        odds += _DEFINING_SENTENCE_ODDS
    # An idiom is defined by a paraphrase, which may have any form.
    if closed_class and closed_class != PHRASE:
        suits = _form(sense, request.usage.lang) in (closed_class, FUNCTION_WORD)
        odds += 0 if suits else _OTHER_CLASS_ODDS
    return odds


def _as_answer(sense: ReferenceSense, closed_class: str | None, usage: Usage) -> tuple[str, str]:
    """A sense's part of speech and wording, as the decoder would write them."""
    form, text = _form(sense, usage.lang), sense.definition
    pos = closed_class or (PHRASE if form == FUNCTION_WORD else form)
    if usage.lang == "en":
        first = text.split(" ", 1)[0].strip(",;.").lower()
        if len(first) < 3 or is_known(first, "en"):
            text = text[0].lower() + text[1:]
        if form == VERB and not text.startswith(("to ", "(")):
            text = "to " + text
        text = text.removesuffix(".")
    return pos, text
