"""The training loop."""

import hashlib
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch
from accelerate import Accelerator

from lexiplug.model.hardware import free_memory, memory_errors_explained
from lexiplug.model.vcdm import VCDM

from .checkpoint import Position, load_checkpoint, save_checkpoint
from .objective import Objective
from .recipe import Training
from .rows import Row

_CALIBRATION_ROWS = 128
_WARM_UP_ROWS, _WARM_UP_PASSES = 2000, 3
_LONG_ANSWER_TOKENS, _LONG_PROMPT_TOKENS = 48, 320


@dataclass(frozen=True)
class StepReport:
    step: int
    progress: float
    losses: Sequence[float]
    """Cross-entropy a token, at each step so far."""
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
        self.rows_at_once = _rows_that_fit(model)
        self.position = Position(hashlib.sha256(run.encode()).hexdigest())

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

    def warm_up_latent(self, on_share: Callable[[float], None]) -> None:
        """Fit new heads to the encoder alone, before their noise can reach a trained adapter."""
        batches = self._batches[: max(1, _WARM_UP_ROWS // self.settings.rows_a_step)]
        vectors = []
        for batch in batches:
            vectors.append(self.objective.vectors(batch))
            on_share(len(vectors) / len(batches))
        optimiser = torch.optim.AdamW(self.model.latent.parameters(), self.settings.latent_rate)
        for words, definitions in vectors * _WARM_UP_PASSES:
            self.objective.latent_terms(words, definitions, 1).loss.backward()
            optimiser.step()
            optimiser.zero_grad()

    def resume(self) -> None:
        run = self.position.run
        self.position = load_checkpoint(self.checkpoint, self.model, self._optimiser, run)

    def train(self, on_step: Callable[[StepReport], None]) -> None:
        """Ends with a checkpoint, and with the adapter at its final strength."""
        at = self.position
        while self.progress < 1:
            started, rows = time.monotonic(), self._batches[at.step]
            torch.manual_seed(self.settings.seed + at.step)
            self._set_rates()
            with memory_errors_explained():
                loss, kl = self._find_gradients(rows)
            # Clipped apart, as the latent's gradients are on another scale.
            for part in (self.model.adapter, self.model.latent):
                self.accelerator.clip_grad_norm_(part.parameters(), 1.0)
            self._optimiser.step()
            self._optimiser.zero_grad()
            # Averaged, so that all processes keep one schedule and stop together.
            seconds = torch.tensor(time.monotonic() - started, device=self.model.device)
            at.seconds += float(self.accelerator.reduce(seconds, "mean"))
            at.step, at.rows_seen = at.step + 1, at.rows_seen + len(rows)
            at.losses.append(round(loss, 4))
            is_due = at.step % self.settings.checkpoint_steps == 0 or self.progress >= 1
            if is_due and self.accelerator.is_main_process:
                save_checkpoint(self.checkpoint, self.model, self._optimiser, at)
            on_step(StepReport(at.step, min(1, self.progress), at.losses, kl))
        self.model.adapter.scale(self.settings.adapter_strength)

    def _find_gradients(self, rows: list[Row]) -> tuple[float, float]:
        """The same gradients however the rows are shared among passes and processes."""
        accelerator, objective = self.accelerator, self.objective
        terms = objective.latent_terms(*objective.vectors(rows), self.progress)
        z = terms.z.detach().requires_grad_()
        z.grad = torch.zeros_like(z)
        mine = list(range(accelerator.process_index, len(rows), accelerator.num_processes))
        totals = torch.zeros(2, device=self.model.device)
        for start in range(0, len(mine), self.rows_at_once):
            part = mine[start : start + self.rows_at_once]
            losses = objective.token_losses([rows[at] for at in part], z[part])
            accelerator.backward(losses.sum() / len(rows))
            totals += torch.stack([losses.detach().sum(), totals.new_tensor(len(losses))])
        accelerator.backward(terms.loss / accelerator.num_processes + (terms.z * z.grad).sum())
        if accelerator.num_processes > 1:
            self._sum_gradients()
        loss, tokens = accelerator.reduce(totals, "sum").tolist()
        return loss / tokens, terms.kl

    def _sum_gradients(self) -> None:
        weights = list(self.model.parameters())
        flat = [(torch.zeros_like(w) if w.grad is None else w.grad).flatten() for w in weights]
        summed = self.accelerator.reduce(torch.cat(flat), "sum").split([len(f) for f in flat])
        for weight, gradient in zip(weights, summed, strict=True):
            weight.grad = gradient.view_as(weight)

    @torch.no_grad()
    def validate(self, rows: list[Row]) -> Validation:
        torch.manual_seed(self.settings.seed)
        objective, figures = self.objective, []
        for batch in self._batched(rows):
            vectors = objective.vectors(batch)
            both = [objective.latent_terms(*vectors, 1, from_prior=p) for p in (True, False)]
            losses = [objective.token_losses(batch, terms.z).mean().item() for terms in both]
            figures.append((*losses, both[1].kl))
        return Validation(*map(fmean, zip(*figures, strict=True)))

    def _batched(self, rows: list[Row]) -> Iterator[list[Row]]:
        size = self.settings.rows_a_step
        return (rows[start : start + size] for start in range(0, len(rows), size))

    def _set_rates(self) -> None:
        """A linear rise over the warm-up, then a linear fall to zero."""
        share = min(self.progress / self.settings.warm_up + 0.05, 1, 1 - self.progress)
        for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * share


def _rows_that_fit(model: VCDM) -> int:
    """Reckoned beforehand, since a CPU process that runs out of memory is simply killed."""
    shape = model.decoder.shape
    layers, size = shape.num_hidden_layers, model.decoder.final_norm.element_size()
    kept_a_token = layers * (12 * shape.hidden_size + 5 * shape.intermediate_size)
    logits = 3 * len(model.decoder.embeddings)
    cached_a_token = 3 * layers * 2 * shape.num_key_value_heads * shape.head_size
    a_row = _LONG_ANSWER_TOKENS * (kept_a_token + logits) + _LONG_PROMPT_TOKENS * cached_a_token
    # On a CPU, the first backward pass also makes a transposed copy of the weights.
    to_come = shape.parameters if model.device.type == "cpu" else 0
    return max(1, (free_memory(model.device) - to_come) // (size * a_row))
