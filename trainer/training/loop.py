"""The training loop."""

import hashlib
import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import fmean

import torch
from accelerate import PartialState
from accelerate.utils import reduce
from torch.nn.utils import clip_grad_norm_

from lexiplug.errors import ModelError
from lexiplug.model.backbones import OnStatus
from lexiplug.model.base import Model
from lexiplug.model.config import SELECTOR_ENCODER, ModelConfig, PaperConfig
from lexiplug.model.factory import build_model
from lexiplug.model.folder import read_config
from lexiplug.model.hardware import free_memory, memory_errors_explained
from lexiplug.model.paper.model import PaperModel
from lexiplug.model.vcdm import PretrainedModel
from lexiplug.selector.by_language import Selectors
from lexiplug.selector.config import find_selector, read_selector

from ..data.rows import Row, bucket
from ..recipe import Training
from .checkpoint import Position, load_checkpoint, save_checkpoint
from .objectives.adapter import AdapterObjective
from .objectives.base import Objective, TrainingStep, Validation
from .objectives.paper import PaperObjective

_WATCHED_BUCKETS = 3
_MOST_WATCHED = 256
_PATIENCE = 3


@dataclass(frozen=True)
class StepReport:
    """How a run stands after one optimiser step."""

    step: int
    progress: float
    losses: Sequence[float]
    """Cross-entropy a token, at each step so far."""
    kl: float


def start_training(
    config: ModelConfig,
    rows: list[Row],
    settings: Training,
    checkpoint: Path,
    *,
    start: Path | None = None,
    device: str | None = None,
    on_status: OnStatus,
) -> Trainer:
    """A trainer that goes on from the checkpoint, else from the model in `start`, else anew."""
    if start and isinstance(read_config(start), PaperConfig) != isinstance(config, PaperConfig):
        raise ModelError(f"{start} has another kind of decoder than the recipe.").see("from")
    # A resumed run need not name its parent again, and has a copy of that one's selector.
    selectors_in = start or checkpoint.parent
    if config.encoder == SELECTOR_ENCODER:
        _check_fit_to_selectors(config, selectors_in)
    torch.manual_seed(settings.seed)
    vocabulary = start or [row.definition for row in rows]
    model = build_model(
        config,
        vocabulary,
        shared_encoder=Selectors(selectors_in, device, on_status),
        device=device,
        training=True,
        on_status=on_status,
    )
    trainer = Trainer(model, rows, settings, checkpoint)
    if checkpoint.exists():
        trainer.resume()
    elif not start:
        trainer.objective.prepare(trainer.batches, None)
    elif _latent_of(read_config(start)) == _latent_of(config):
        model.load_weights(start)
    else:
        model.load_decoder(start)
        trainer.objective.prepare(
            trainer.batches, lambda share: on_status("Fitting the new latent", share)
        )
    return trainer


def _check_fit_to_selectors(config: ModelConfig, folder: Path) -> None:
    if isinstance(config, PaperConfig):
        raise ModelError(
            f"The decoder '{config.decoder}' needs an encoder of its own, not the selector."
        ).see("encoder")
    for lang in config.languages:
        size = read_selector(find_selector(lang, folder)).size
        if config.latent_size != size:
            raise ModelError(
                f"The selector's vectors have {size} dimensions, and the model's latent has "
                f"{config.latent_size}. Set latent_size = {size} in the recipe."
            )


def _latent_of(config: ModelConfig) -> tuple[str, int]:
    """What a trained latent is bound to. The paper's decoder is built round the latent's size."""
    return config.encoder, 0 if isinstance(config, PaperConfig) else config.latent_size


def _objective(model: Model, settings: Training) -> Objective:
    if isinstance(model, PaperModel):
        return PaperObjective(model, settings)
    assert isinstance(model, PretrainedModel)
    return AdapterObjective(model, settings)


class Trainer:
    """Trains a model on rows, in one process or several, and keeps a checkpoint as it goes."""

    def __init__(self, model: Model, rows: list[Row], settings: Training, checkpoint: Path) -> None:
        self.model = model
        self.settings = settings
        self.checkpoint = checkpoint
        self.objective = objective = _objective(model, settings)
        # An Accelerator would take up the user's own settings, such as a scaled loss.
        self._processes = PartialState(cpu=model.device.type == "cpu")
        self._groups = [group for group in objective.groups if group[0]]
        self._optimiser = torch.optim.AdamW(
            [{"params": weights} for weights, _ in self._groups],
            betas=(0.9, settings.second_moment),
            weight_decay=settings.weight_decay,
            fused=True,
        )
        # Without defaults, so that a release that adds a setting can resume an older run.
        # For the same reason, a field that is added to a row must stay out of its repr.
        chosen = settings.model_dump(exclude={"minutes"}, exclude_defaults=True)
        run = repr((model.config.model_dump(exclude_defaults=True), chosen, rows))
        self.position = Position(hashlib.sha256(run.encode()).hexdigest())
        self._watched: list[Row] = []
        if settings.schedule == "plateau":
            rows, self._watched = _set_aside(rows)
        rng = random.Random(settings.seed)
        self.batches = [
            batch for _ in range(settings.epochs) for batch in _epoch(rows, settings, rng)
        ]
        # Reckoned beforehand, since a CPU process that runs out of memory is simply killed.
        room = free_memory(model.device) - objective.bytes_to_come()
        self.micro_batch_size = max(1, room // objective.bytes_per_row())

    @property
    def progress(self) -> float:
        """The share of the run that is done, by steps or by time, whichever is further on."""
        by_time = self.position.seconds / (60 * (self.settings.minutes or float("inf")))
        return max(self.position.step / len(self.batches), by_time)

    def resume(self) -> None:
        """Take up the checkpoint's weights, optimiser state and position."""
        run = self.position.run
        self.position = load_checkpoint(self.checkpoint, self.model, self._optimiser, run)

    def train(self, on_step: Callable[[StepReport], None]) -> None:
        """Run to the end, leaving a checkpoint on disk and the final weights in the model."""
        at = self.position
        while self.progress < 1:
            started = time.monotonic()
            rows = self.batches[at.step]
            torch.manual_seed(self.settings.seed + at.step)
            self._set_rates()
            with memory_errors_explained():
                loss, kl = self._find_gradients(rows)
            norms = [clip_grad_norm_(weights, 1.0) for weights, _ in self._groups]
            if not math.isfinite(loss + float(sum(norms))):
                raise ModelError(
                    f"Training overflowed at step {at.step + 1}, and stopped before that could "
                    "spoil the weights. Train on another device, or with lower rates."
                )
            self._optimiser.step()
            self._optimiser.zero_grad()
            at.step += 1
            at.rows_seen += len(rows)
            at.losses.append(round(loss, 4))
            is_due = at.step % self.settings.checkpoint_steps == 0
            if is_due and self._watched:
                self._watch_for_a_plateau()
            at.seconds += self._agreed(time.monotonic() - started)
            if (is_due or self.progress >= 1) and self._processes.is_main_process:
                save_checkpoint(self.checkpoint, self.model, self._optimiser, at)
            on_step(StepReport(at.step, min(1, self.progress), at.losses, kl))
        self.objective.finish()

    @torch.no_grad()
    def validate(self, rows: list[Row]) -> Validation:
        """The mean losses on `rows`, which are not learned from."""
        torch.manual_seed(self.settings.seed)
        batches = list(_batched(rows, min(self.settings.rows_a_step, self.micro_batch_size)))
        figures = zip(*(astuple(self.objective.validate(each)) for each in batches), strict=True)
        return Validation(*(fmean(each, list(map(len, batches))) for each in figures))

    def _agreed(self, value: float) -> float:
        """Averaged, so that all processes keep one schedule and stop together."""
        return float(reduce(torch.tensor(value, device=self.model.device), "mean"))

    def _find_gradients(self, rows: list[Row]) -> tuple[float, float]:
        processes = self._processes.num_processes
        mine = list(range(self._processes.process_index, len(rows), processes))
        passes = [
            mine[at : at + self.micro_batch_size]
            for at in range(0, len(mine), self.micro_batch_size)
        ]
        step = TrainingStep(rows, passes, processes, self.progress, torch.Tensor.backward)
        loss, tokens, kl = reduce(self.objective.find_gradients(step), "sum").tolist()
        if processes > 1:
            self._sum_gradients()
        return loss / tokens, kl

    def _sum_gradients(self) -> None:
        weights = list(self.model.parameters())
        flat = [(torch.zeros_like(w) if w.grad is None else w.grad).flatten() for w in weights]
        summed = reduce(torch.cat(flat), "sum").split([len(f) for f in flat])
        for weight, gradient in zip(weights, summed, strict=True):
            weight.grad = gradient.view_as(weight)

    def _watch_for_a_plateau(self) -> None:
        at = self.position
        loss = self._agreed(self.validate(self._watched).prior_loss)
        if at.best_loss is None or loss < at.best_loss:
            at.best_loss = loss
            at.without_gain = 0
            return
        at.without_gain += 1
        if at.without_gain == _PATIENCE:
            at.halvings += 1
            at.without_gain = 0

    def _set_rates(self) -> None:
        """A linear rise; then a linear fall to zero, or a halving at each plateau."""
        settings = self.settings
        at = self.position
        epochs = at.step * settings.epochs / len(self.batches)
        rise = max(self.progress / settings.warm_up, epochs) + 0.05
        fall = 0.5**at.halvings if settings.schedule == "plateau" else 1 - self.progress
        for group, (_, rate) in zip(self._optimiser.param_groups, self._groups, strict=True):
            group["lr"] = rate * min(rise, fall)


def _batched(rows: list[Row], size: int) -> Iterator[list[Row]]:
    return (rows[start : start + size] for start in range(0, len(rows), size))


def _epoch(rows: list[Row], settings: Training, rng: random.Random) -> Iterator[list[Row]]:
    size = settings.rows_a_step
    pooled = settings.sorted_steps
    for pool in _batched(rng.sample(rows, len(rows)), size * pooled):
        if pooled > 1:
            batches = list(_batched(sorted(pool, key=lambda row: len(row.usage.context)), size))
            yield from rng.sample(batches, len(batches))
        else:
            yield pool


def _set_aside(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """Rows to learn from, and a few of other headwords that show when learning has stalled."""
    chosen = (row for row in rows if bucket(f"watch {row.usage.headword}") < _WATCHED_BUCKETS)
    watched = list(chosen)[:_MOST_WATCHED]
    words = {row.usage.headword for row in watched}
    rest = [row for row in rows if row.usage.headword not in words]
    return (rest, watched) if rest else (rows, [])
