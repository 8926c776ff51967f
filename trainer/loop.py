"""The training loop."""

import hashlib
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch
from accelerate import Accelerator

from lexiplug.model.hardware import memory_errors_explained
from lexiplug.model.vcdm import VCDM

from .checkpoint import Position, load_checkpoint, save_checkpoint
from .objective import Objective
from .recipe import Training
from .rows import Row

_CALIBRATION_ROWS = 128


@dataclass(frozen=True)
class StepReport:
    step: int
    progress: float
    token_loss: float
    kl: float


@dataclass(frozen=True)
class Validation:
    prior_loss: float
    posterior_loss: float
    kl: float


class Trainer:
    def __init__(self, model: VCDM, rows: list[Row], settings: Training, checkpoint: Path) -> None:
        self.model, self.settings, self.checkpoint = model, settings, checkpoint
        self.objective = Objective(model, settings)
        self.accelerator = Accelerator(cpu=model.device.type == "cpu", device_placement=False)
        self._rates = settings.adapter_rate, settings.latent_rate
        self._optimiser = torch.optim.AdamW(
            [{"params": part.parameters()} for part in (model.adapter, model.latent)],
            betas=(0.9, 0.99),
            weight_decay=0.01,
            fused=True,
        )
        rng = random.Random(settings.seed)
        self._batches = [
            batch
            for _ in range(settings.epochs)
            for batch in self._batched(rng.sample(rows, len(rows)))
        ]
        run = repr((model.config, settings.model_dump(exclude={"minutes"}), rows))
        self.position = Position(hashlib.sha256(run.encode()).hexdigest())

    @property
    def rows_seen(self) -> int:
        return sum(map(len, self._batches[: self.position.step]))

    @property
    def progress(self) -> float:
        by_time = self.position.seconds / (60 * (self.settings.minutes or float("inf")))
        return max(self.position.step / len(self._batches), by_time)

    def calibrate(self) -> None:
        """For a new model: fix the statistics of the encoder's vectors."""
        first = self._batches[: max(1, _CALIBRATION_ROWS // self.settings.rows_a_step)]
        words, definitions = zip(*map(self.objective.vectors, first), strict=True)
        self.model.latent.word_norm.calibrate(torch.cat(words))
        self.model.latent.definition_norm.calibrate(torch.cat(definitions))

    def resume(self) -> None:
        run = self.position.run
        self.position = load_checkpoint(self.checkpoint, self.model, self._optimiser, run)

    def train(self, on_step: Callable[[StepReport], None]) -> None:
        accelerator, at = self.accelerator, self.position
        objective, optimiser = accelerator.prepare(self.objective, self._optimiser)
        while self.progress < 1:
            started = time.monotonic()
            torch.manual_seed(self.settings.seed + at.step)
            self._set_rates()
            with memory_errors_explained():
                losses = objective(self._batches[at.step], self.progress)
                accelerator.backward(losses.total)
            # Clipped apart, as the latent's gradients are on another scale.
            for part in (self.model.adapter, self.model.latent):
                accelerator.clip_grad_norm_(part.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            at.step += 1
            at.seconds += time.monotonic() - started
            if at.step % self.settings.checkpoint_steps == 0:
                save_checkpoint(self.checkpoint, self.model, self._optimiser, at)
            on_step(StepReport(at.step, min(1, self.progress), losses.token_loss, losses.kl))

    @torch.no_grad()
    def validate(self, rows: list[Row]) -> Validation:
        torch.manual_seed(self.settings.seed)
        batches = list(self._batched(rows))
        prior = [self.objective(batch, 1, from_prior=True) for batch in batches]
        posterior = [self.objective(batch, 1) for batch in batches]
        return Validation(
            fmean(losses.token_loss for losses in prior),
            fmean(losses.token_loss for losses in posterior),
            fmean(losses.kl for losses in posterior),
        )

    def _batched(self, rows: list[Row]) -> Iterator[list[Row]]:
        size = self.settings.rows_a_step
        return (rows[start : start + size] for start in range(0, len(rows), size))

    def _set_rates(self) -> None:
        """A linear rise over the warm-up, then a linear fall to zero."""
        share = min(self.progress / self.settings.warm_up + 0.05, 1, 1 - self.progress)
        for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * share
