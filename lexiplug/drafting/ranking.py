"""Orders the candidates of one usage."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from ..model.latent import Latent

_MEANING_WEIGHT, _WORD_WEIGHT = 2.0, 1.0
_CENTRE = 1.0
"""Puts a usual draft near the middle of the scale."""


@dataclass(frozen=True)
class Candidate:
    text: str
    pos: str
    log_probability: float
    tokens: int


def scores(
    candidates: Sequence[Candidate], definitions: Tensor, word: Tensor, latent: Latent
) -> list[float]:
    """From 0 to 1. `definitions` and `word` are the encoder's vectors, of candidates and usage."""
    likelihood = torch.tensor([each.log_probability / each.tokens for each in candidates])
    to_meaning = latent.fit(latent.prior(word).mean, definitions)
    to_word = cosine_similarity(latent.word_norm(word), latent.definition_norm(definitions))
    fit = _MEANING_WEIGHT * to_meaning + _WORD_WEIGHT * to_word
    return (likelihood + fit.cpu() + _CENTRE).sigmoid().tolist()
