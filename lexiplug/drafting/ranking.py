"""Orders the candidates of one usage."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Candidate:
    text: str
    pos: str
    log_probability: float
    tokens: int


def scores(candidates: Sequence[Candidate], vectors: Tensor, lang: str) -> list[float]:
    return [float(torch.tensor(c.log_probability / c.tokens).exp()) for c in candidates]
