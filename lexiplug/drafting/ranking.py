"""Puts a search's finished answers in order, and says how far the best can be trusted."""

import math
from collections.abc import Iterator

import numpy as np

from ..language import wording
from ..model.base import Model
from ..model.latent import pooled, posterior_mean
from ..model.memorised import MemorisedDefinitions
from ..selector.by_language import Selectors
from ..usage import Usage
from .confidence import GUESS_BELOW, confidence, guided_confidence
from .task import Attempt
from .types import GUESS, Draft

_LENGTH_BONUS = 0.02
"""For each token. By likelihood alone, a bare synonym would often come first."""
_SELECTOR_WEIGHT = 4.0
_FEWEST_TELLING_WORDS = 3


class Ranker:
    """Ranks by likelihood, length, and nearness to z."""

    def __init__(self, model: Model, selectors: Selectors, memorised: MemorisedDefinitions) -> None:
        self._model, self._selectors, self._memorised = model, selectors, memorised

    def drafts(self, attempt: Attempt, agreement: float | None = None) -> list[Draft]:
        """An attempt's distinct drafts, the best first.

        `agreement` is the `likeness` of its guide and a draft from the lines alone.
        """
        search, usage, guide = attempt.generation.search, attempt.request.usage, attempt.guide
        nodes = search.finished
        if not nodes:
            return []
        texts = [self._model.decode(node.tokens[:-1]).strip() for node in nodes]
        lengths = np.array([len(node.tokens) - len(search.settings.start) for node in nodes])
        likelihoods = np.array([node.log_probability for node in nodes]) / lengths
        merits = likelihoods + _LENGTH_BONUS * lengths
        cosines = self._cosines(attempt, texts)
        if cosines is not None:
            merits += _SELECTOR_WEIGHT * cosines
        elif len(texts) > 1:
            merits += self._model.fit(attempt.generation, texts, usage.lang)

        order = np.argsort(-merits, kind="stable").tolist()
        best = order[0]
        cosine = None if cosines is None else float(cosines[best])
        if attempt.gloss and cosine is not None:
            sense_score = guide.score if guide and not attempt.request.chosen else None
            trust = guided_confidence(sense_score, agreement, cosine)
        else:
            rivals = [texts[at] for at in order[1:]]
            trust = confidence(texts[best], float(likelihoods[best]), cosine, rivals, usage.lang)

        place = {texts[at]: at for at in reversed(order)}
        return [
            Draft(
                text,
                score=round(trust * math.exp(merits[place[text]] - merits[best]), 3),
                pos=attempt.judge.pos_of(nodes[place[text]].tokens),
                warnings=tuple(self._warnings(text, usage, trust)),
                guided_by=guide.sense.source if guide else None,
                licence=guide.sense.licence if guide else "",
            )
            for text in attempt.judge.distinct(texts[at] for at in order)
        ]

    def likeness(self, first: str, second: str, lang: str) -> float:
        """The cosine of two definitions."""
        one, other = self._selectors.definition_vectors([first, second], lang)
        return float(one @ other)

    def _cosines(self, attempt: Attempt, texts: list[str]) -> np.ndarray | None:
        """Of each text and z, if z lives in the selector's space or the selector is at hand."""
        request, lang = attempt.request, attempt.request.usage.lang
        if not attempt.guide and not self._model.config.ranks_by_selector(lang):
            return None
        z = pooled(self._selectors.usage_vectors([request.usage, *request.evidence]))
        if attempt.gloss:
            z = posterior_mean(z, self._selectors.definition_vectors([attempt.gloss], lang))
        return (self._selectors.definition_vectors(texts, lang) @ z[0]).numpy()

    def _warnings(self, text: str, usage: Usage, trust: float) -> Iterator[str]:
        if trust < GUESS_BELOW:
            yield GUESS
        if _leans_on_relative(text, usage):
            yield "uses a related word"
        if source := self._memorised.source_of(text):
            yield f"repeats {source}"


def _leans_on_relative(text: str, usage: Usage) -> bool:
    """Whether a relative of the headword does most of the defining, as in "in a quick way"."""
    telling = wording.telling_words(text, usage.headword, usage.lang)
    return len(telling) < _FEWEST_TELLING_WORDS and wording.uses_relative(
        text, usage.headword, usage.lang
    )
