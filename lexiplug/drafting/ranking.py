"""Puts a search's finished answers in order, and says how far the best can be trusted."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..model.backbones import OnStatus, ignore_status
from ..model.base import Generation, Model
from ..selector.config import find_selector
from ..selector.selector import Selector
from .confidence import confidence
from .types import Request

_LENGTH_BONUS = 0.02
"""For each token. By likelihood alone, a bare synonym would often come first."""
_SELECTOR_WEIGHT = 4.0


class Candidate(NamedTuple):
    merit: float
    text: str
    pos: str


class Ranker:
    """`folder` is the model's, which may have a selector of its own."""

    def __init__(
        self, model: Model, folder: Path | None = None, on_status: OnStatus = ignore_status
    ) -> None:
        self._model, self._folder, self._on_status = model, folder, on_status
        self._selectors: dict[str, Selector] = {}

    def selector(self, lang: str) -> Selector | None:
        """Loaded at its first use, so that only the language in use is downloaded."""
        if lang in self._model.config.selector_ranks and lang not in self._selectors:
            folder, device = find_selector(lang, self._folder), str(self._model.device)
            self._selectors[lang] = Selector.shared(folder, device, self._on_status)
        return self._selectors.get(lang)

    def ranked(self, request: Request, generation: Generation) -> tuple[list[Candidate], float]:
        """By likelihood, length and fit to the usage; and the chance that the first is right."""
        model, nodes, lang = self._model, generation.search.finished, request.usage.lang
        if not (texts := [model.decode(node.tokens[:-1]).strip() for node in nodes]):
            return [], 0
        lengths = np.array(
            [len(node.tokens) - len(generation.search.settings.start) for node in nodes]
        )
        likelihoods = np.array([node.log_probability for node in nodes]) / lengths
        merits, cosines = likelihoods + _LENGTH_BONUS * lengths, None
        # A gloss says more about the sense than the selector can.
        if not request.gloss.strip() and (selector := self.selector(lang)):
            meaning = selector.usages([request.usage, *request.evidence])[:, 0].mean(0)
            cosines = selector.definitions(texts) @ meaning
            merits += _SELECTOR_WEIGHT * cosines
        elif texts[1:]:
            merits += model.fit(generation, texts)
        best, *others = order = np.argsort(-merits, kind="stable").tolist()
        cosine = None if cosines is None else float(cosines[best])
        rivals = [texts[at] for at in others]
        return [
            Candidate(float(merits[at]), texts[at], model.pos_of_first_token[nodes[at].tokens[0]])
            for at in order
        ], confidence(texts[best], float(likelihoods[best]), cosine, rivals, lang)
