"""The checks of `check-gpu`, and their verdicts."""

import gc
import math
import ssl
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch

from lexiplug.client.registry import read_token
from lexiplug.client.remote import RemoteDrafter
from lexiplug.drafting import Drafter, Request
from lexiplug.drafting.local import LocalDrafter
from lexiplug.errors import LexiplugError
from lexiplug.model.backbones import OnStatus, ignore_status
from lexiplug.model.config import PretrainedConfig
from lexiplug.model.hardware import memory_errors_explained
from lexiplug.model.vcdm import PretrainedModel
from lexiplug.server.listener import Listener
from lexiplug.server.service import Service

from ..recipe import Training
from ..training.loop import start_training
from . import agreement, speed
from .models import ROWS, random_model, write_backbones

FAILED = "FAILED"
_MOST_ERROR = 0.1
_ONE_USAGE_TARGET, _BULK_TARGET = 3, 2
_TRAINING_STEPS = 3


class CheckResult(NamedTuple):
    result: str
    wanted: str
    verdict: str


def check(
    name: str, device: torch.device, tiny: bool, on_status: OnStatus
) -> Iterator[tuple[str, CheckResult]]:
    def run(title: str, find: Callable[[], CheckResult]) -> tuple[str, CheckResult]:
        on_status(f"{name}: {title}", None)
        return title, _even_if_it_breaks(find)

    with TemporaryDirectory(prefix="lexiplug-") as folder:
        on_status(f"{name}: building with random weights", None)
        with memory_errors_explained():
            config = write_backbones(name, Path(folder), device, tiny)
        _release_memory()
        model = random_model(config, device)
        bulk = LocalDrafter(model).batch_size
        yield run("logits, to CPU", partial(_agreement, agreement.against_the_cpu, model))
        yield run("graphs, to eager", partial(_agreement, agreement.graphs_against_eager, model))
        yield run("1 usage", partial(_speed, model, 1, _ONE_USAGE_TARGET))
        yield run(f"{bulk} usages", partial(_speed, model, bulk, _BULK_TARGET))
        yield run("server", partial(_serving, LocalDrafter(model)))
        del model  # training loads its own
        yield run("training", partial(_training, config, device, Path(folder) / "checkpoint"))


def _release_memory() -> None:
    """Free memory, which decides whether a model may load, leaves out what torch has cached."""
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


def _agreement(measure: Callable[[PretrainedModel], float], model: PretrainedModel) -> CheckResult:
    error = measure(model)
    return CheckResult(
        f"{error:.2%} apart", f"under {_MOST_ERROR:.0%}", _verdict(error < _MOST_ERROR)
    )


def _speed(model: PretrainedModel, usages: int, target: int) -> CheckResult:
    ours, theirs = speed.seconds(model, usages)
    result = f"{theirs / ours:.1f}x: {ours:.3f} s to {theirs:.3f} s"
    return CheckResult(result, f"{target}x generate", "ok" if theirs >= target * ours else "slow")


def _serving(engine: LocalDrafter) -> CheckResult:
    """Random weights seldom finish a draft, so the streamed texts are compared instead."""
    expected = _texts(engine)
    service = Service(engine, "random weights", str(engine.model.device), {})
    worker = threading.Thread(target=service.work)
    with closing(Listener("127.0.0.1", 0)) as listener, listener.answering(service):
        worker.start()
        try:
            token = read_token(listener.token_path)
            client = RemoteDrafter(listener.url, token, ssl.create_default_context())
            started = time.perf_counter()
            found = _texts(client)
            took = time.perf_counter() - started
        finally:
            service.stopping.set()
            worker.join()
    return CheckResult(f"answered in {took:.2f} s", "local texts", _verdict(bool(found & expected)))


def _texts(drafter: Drafter) -> set[str]:
    heard: set[str] = set()
    list(drafter.draft([Request(ROWS[0].usage)], on_partial=lambda _, texts: heard.update(texts)))
    return heard


def _training(config: PretrainedConfig, device: torch.device, checkpoint: Path) -> CheckResult:
    settings = Training(epochs=_TRAINING_STEPS, rows_a_step=len(ROWS))
    trainer = start_training(
        config, ROWS, settings, checkpoint, device=str(device), on_status=ignore_status
    )
    model = trainer.model
    assert isinstance(model, PretrainedModel)
    elapsed: list[float] = []
    trainer.train(lambda report: elapsed.append(trainer.position.seconds))
    losses = trainer.position.losses
    # These start at zero, so only a gradient can move them: weight decay cannot.
    moved = all(each.any() for each in (*model.adapter.up.values(), model.latent.to_decoder.weight))
    finite = all(map(math.isfinite, losses)) and all(w.isfinite().all() for w in model.parameters())
    result = f"loss {losses[-1]:.2f}, {elapsed[-1] - elapsed[-2]:.2f} s a step"
    return CheckResult(result, "weights move", _verdict(moved and finite))
