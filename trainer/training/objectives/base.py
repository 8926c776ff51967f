"""What the training loop needs of a model's loss, and the terms that every VCDM shares."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from torch import Tensor, nn

from ...data.rows import Row


def kl_weight(progress: float) -> float:
    """The paper's sigmoid annealing, over the first half of the run."""
    return 1 / (1 + math.exp(5 - 20 * progress))


def kl_above_free_bits(kl: Tensor, free_nats: float) -> Tensor:
    """`kl` is `[rows, dimensions]`. Each dimension's mean is free up to its share of the nats."""
    return kl.mean(0).clamp(min=free_nats / max(1, kl.shape[1])).sum()


@dataclass(frozen=True)
class TrainingStep:
    """One batch, and how this process is to share in its gradients."""

    rows: Sequence[Row]
    passes: Sequence[list[int]]
    """This process's share of the rows, in parts that fit the memory."""
    processes: int
    progress: float
    backward: Callable[[Tensor], None]


@dataclass(frozen=True)
class Validation:
    """Losses on rows that were not trained on, in nats."""

    prior_loss: float
    """Cross-entropy a token, with z at the prior's mean."""
    posterior_loss: float
    kl: float


class Objective(Protocol):
    """A model's loss, as the training loop uses it."""

    groups: list[tuple[list[nn.Parameter], float]]
    """Weights with their peak rate. Each group's gradient is clipped apart."""

    def bytes_per_row(self) -> int:
        """What one long row holds in memory during a pass."""

    def bytes_to_come(self) -> int:
        """What the first step will take whatever its rows."""

    def prepare(
        self, batches: Sequence[Sequence[Row]], on_share: Callable[[float], None] | None
    ) -> None:
        """Ready new heads; with `on_share`, fit them, to spare a trained decoder their noise."""

    def find_gradients(self, step: TrainingStep) -> Tensor:
        """Returns this process's summed cross-entropy, its tokens, and its share of the KL."""

    def validate(self, rows: Sequence[Row]) -> Validation: ...

    def finish(self) -> None: ...
