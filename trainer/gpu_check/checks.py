"""The checks of `check-gpu`, and their verdicts."""

import gc
import math
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch

from lexiplug.drafting import Request
from lexiplug.drafting.local import LocalDrafter
from lexiplug.errors import LexiplugError
from lexiplug.model.backbones import OnStatus
from lexiplug.model.config import PretrainedConfig
from lexiplug.model.decoders.llama import cuda_graphs
from lexiplug.model.decoders.llama.batch import LlamaBatch
from lexiplug.model.hardware import memory_errors_explained
from lexiplug.model.vcdm import PretrainedModel
from lexiplug.selector.by_language import Selectors

from ..recipe import Training
from ..training.loop import Trainer
from . import agreement, speed
from .models import ROWS, SENSES, random_model, write_backbones

FAILED = "FAILED"
_MOST_ERROR = 0.1
_ONE_USAGE_TARGET = 3
_BULK_TARGET = 2
_TRAINING_STEPS = 3


class CheckResult(NamedTuple):
    """What a check measured, what it should be, and "ok", "slow" or "FAILED"."""

    result: str
    wanted: str
    verdict: str


class _GraphDrafter(LocalDrafter):
    """Drafts with graphs whether or not they are chosen, so that they can be tried first."""

    model: PretrainedModel

    def new_batch(self) -> LlamaBatch:
        return LlamaBatch(self.model.decoder, self.model.adapter, padded=True)


def check(
    name: str, device: torch.device, *, tiny: bool, on_status: OnStatus
) -> Iterator[tuple[str, CheckResult]]:
    """Run every check on the named starter's architecture, and yield each with its title."""

    def run(title: str, find: Callable[[], CheckResult]) -> tuple[str, CheckResult]:
        on_status(f"{name}: {title}", None)
        return title, _even_if_it_breaks(find)

    with TemporaryDirectory(prefix="lexiplug-") as folder:
        on_status(f"{name}: building with random weights", None)
        with memory_errors_explained():
            config = write_backbones(name, Path(folder), device, tiny)
        _release_memory()
        taken_before = torch.cuda.memory_allocated(device) if device.type == "cuda" else 0
        selectors = Selectors(Path(folder), str(device))
        model = random_model(config, selectors, device)
        drafter = LocalDrafter(model, selectors=selectors)
        bulk = drafter.batch_size
        if device.type == "cuda":
            yield run("memory", partial(_memory, drafter, taken_before))
            both = selectors, Selectors(Path(folder), "cpu")
            yield run(
                "selector, to CPU", partial(_agreement, agreement.selector_against_the_cpu, *both)
            )
        yield run("logits, to CPU", partial(_agreement, agreement.against_the_cpu, model))
        yield run("senses, to CPU", partial(_agreement, agreement.senses_against_the_cpu, model))
        yield run("graphs, to eager", partial(_agreement, agreement.graphs_against_eager, model))
        yield run("1 usage", partial(_speed, model, 1, _ONE_USAGE_TARGET))
        yield run(f"{bulk} usages", partial(_speed, model, bulk, _BULK_TARGET))
        yield run("threads", partial(_threads, _GraphDrafter(model, selectors=selectors)))
        del model, drafter  # training loads its own
        checkpoint = Path(folder) / "checkpoint"
        yield run("training", partial(_training, config, selectors, device, checkpoint))


def _release_memory() -> None:
    """Leave the next check what the last one took."""
    if torch.cuda.is_initialized():
        gc.collect()
        torch.cuda.empty_cache()


def _even_if_it_breaks(find: Callable[[], CheckResult]) -> CheckResult:
    _release_memory()
    try:
        with memory_errors_explained():
            return find()
    except Exception as error:
        if not isinstance(error, LexiplugError):
            traceback.print_exc()  # a fault of ours, which is what this command looks for
        return CheckResult(str(error).partition("\n")[0] or type(error).__name__, "", FAILED)


def _verdict(is_right: bool) -> str:
    return "ok" if is_right else FAILED


def _agreement[*Parts](measure: Callable[[*Parts], float], *parts: *Parts) -> CheckResult:
    error = measure(*parts)
    return CheckResult(
        f"{error:.2%} apart", f"under {_MOST_ERROR:.0%}", _verdict(error < _MOST_ERROR)
    )


def _memory(drafter: LocalDrafter, taken_before: int) -> CheckResult:
    """The peak while one usage is drafted, against the estimate that chooses the device."""
    model = drafter.model
    assert isinstance(model, PretrainedModel)
    device = model.device
    torch.cuda.reset_peak_memory_stats(device)
    _streamed_texts(drafter)
    peak = torch.cuda.max_memory_reserved(device) - taken_before
    estimate = model.footprint.drafting(device)
    return CheckResult(
        f"{peak / 1e9:.2f} GB", f"under {estimate / 1e9:.2f} GB", _verdict(peak < estimate)
    )


def _speed(model: PretrainedModel, usages: int, target: int) -> CheckResult:
    took = speed.time_drafting(model, usages)
    ratio = took.generate / (took.graphs if cuda_graphs.are_chosen(model.device) else took.eager)
    result = (
        f"{ratio:.1f}x: eager {took.eager:.3f} s, "
        f"graphs {took.graphs:.3f} s, generate {took.generate:.3f} s"
    )
    return CheckResult(result, f"{target}x generate", "ok" if ratio >= target else "slow")


def _threads(drafter: _GraphDrafter) -> CheckResult:
    """As in the server: one thread captures graphs and drafts while another uses the device."""
    model = drafter.model
    expected = _streamed_texts(drafter)
    model.decoder = replace(model.decoder)  # this copy has no graphs yet
    with ThreadPoolExecutor(1) as pool:
        drafting = pool.submit(_streamed_texts, drafter)
        while not wait([drafting], timeout=0.005).done:
            model.decoder.embeddings[:64].float().square().sum().item()
    shared = drafting.result() & expected
    return CheckResult(f"{len(shared)} of {len(expected)} texts", "some", _verdict(bool(shared)))


def _streamed_texts(drafter: LocalDrafter) -> set[str]:
    """Random weights seldom finish a draft, so the unfinished texts stand in for drafts."""
    heard: set[str] = set()
    usage = ROWS[0].usage
    for request in (Request(usage), Request(usage, senses=SENSES, chosen=SENSES[0])):
        list(drafter.draft([request], on_partial=lambda _, texts: heard.update(texts)))
    return heard


def _training(
    config: PretrainedConfig, selectors: Selectors, device: torch.device, checkpoint: Path
) -> CheckResult:
    settings = Training(epochs=_TRAINING_STEPS, rows_a_step=len(ROWS))
    model = PretrainedModel(config, shared_encoder=selectors, device=str(device), training=True)
    trainer = Trainer(model, ROWS, settings, checkpoint)
    trainer.objective.prepare(trainer.batches, None)
    elapsed: list[float] = []
    trainer.train(lambda report: elapsed.append(trainer.position.seconds))
    losses = trainer.position.losses
    # These start at zero, so only a gradient can move them: weight decay cannot.
    steering = model.latent.steering(torch.ones(1, config.latent_size, device=device), ["en"])
    moved = all(each.any() for each in (*model.adapter.up.values(), steering))
    finite = all(map(math.isfinite, losses)) and all(w.isfinite().all() for w in model.parameters())
    result = f"loss {losses[-1]:.2f}, {elapsed[-1] - elapsed[-2]:.2f} s a step"
    return CheckResult(result, "weights move", _verdict(moved and finite))
