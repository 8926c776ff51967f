"""Fits a selector's heads to features that its frozen encoder gave once."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from lexiplug.model.backbones import OnStatus
from lexiplug.senses.features import text_features, usage_features
from lexiplug.senses.network import BiEncoder, Network
from lexiplug.senses.selector import Selector

from .recipe import Fitting
from .rows import Row

_CALIBRATION_ROWS = 4000
_SHARPNESS = 15.0
_HIDDEN = -1e4
_PATIENCE = 5


@dataclass
class Examples:
    usages: Tensor
    definitions: Tensor
    """The features of each distinct definition."""
    answers: Tensor
    """For each usage, the place of its definition."""
    headwords: Tensor
    """For each usage, a number. Usages of one headword are next to each other."""

    @classmethod
    def of(cls, rows: Sequence[Row], usages: Tensor, definitions: dict[str, Tensor]) -> "Examples":
        place = {text: at for at, text in enumerate(definitions)}
        runs = groupby(rows, lambda row: row.usage.headword)
        return cls(
            usages,
            torch.stack(list(definitions.values())),
            torch.tensor([place[row.definition] for row in rows]),
            torch.tensor([number for number, (_, run) in enumerate(runs) for _ in run]),
        )


def read_examples(selector: Selector, rows: Sequence[Row], on_status: OnStatus) -> Examples:
    texts, done = list({row.definition: 0 for row in rows}), 0

    def on_done(count: int) -> None:
        nonlocal done
        done += count
        on_status("Reading rows for the sense selector", done / (len(rows) + len(texts)))

    usages = usage_features(selector.encoder, [row.usage for row in rows], on_done)
    definitions = text_features(selector.encoder, texts, on_done)
    return Examples.of(rows, usages, dict(zip(texts, definitions, strict=True)))


def calibrate(network: Network, examples: Examples) -> None:
    network.space.calibrate(examples.definitions)
    network.mapping.calibrate(examples.usages[:_CALIBRATION_ROWS].float(), network.space)


def fit(
    network: Network,
    examples: Examples,
    settings: Fitting,
    on_share: Callable[[float], object] = float,
) -> None:
    """The definitions keep their vectors: training them gains nothing, and caches stay good."""
    torch.manual_seed(settings.seed)
    rng, contrasts = random.Random(settings.seed), isinstance(network.mapping, BiEncoder)
    network.space.requires_grad_(False)
    matrices = [each for name, each in network.mapping.named_parameters() if "mix" not in name]
    mixes = [each for name, each in network.mapping.named_parameters() if "mix" in name]
    # A few numbers that weigh whole layers have far to go, and cannot overfit.
    groups: list[dict[str, Any]] = [
        {"params": matrices},
        {"params": mixes, "lr": 20 * settings.rate},
    ]
    optimiser = torch.optim.Adam(groups, settings.rate, fused=True)
    halving = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, "min", 0.5, _PATIENCE - 1)
    falling = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, settings.epochs)
    network.train()
    for epoch in range(settings.epochs):
        total = 0.0
        for batch in _batches(examples, settings.rows_a_step, rng, whole_headwords=contrasts):
            if contrasts:
                loss = _contrast(network, examples, batch, settings.all_senses_weight)
            else:
                wanted = network.space(examples.definitions[examples.answers[batch]])
                mapped = network.mapping(examples.usages[batch].float())[:, 0]
                loss = (mapped - wanted).square().sum(1).mean()
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            total += loss.item()
        if contrasts:
            falling.step()
        else:
            halving.step(total)
        on_share((epoch + 1) / settings.epochs)
    network.eval()


def _batches(
    examples: Examples, size: int, rng: random.Random, *, whole_headwords: bool
) -> Iterator[Tensor]:
    lengths = examples.headwords.unique(return_counts=True)[1].tolist() if whole_headwords else 1
    runs = list(torch.arange(len(examples.answers)).split(lengths))
    rng.shuffle(runs)
    return (batch for batch in torch.cat(runs).split(size) if len(batch) > 1)


def _contrast(network: Network, examples: Examples, batch: Tensor, all_weight: float) -> Tensor:
    """Each usage must pick its definition, and its sense's other usages, among its headword's."""
    distinct, answers = examples.answers[batch].unique(return_inverse=True)
    to_definitions, to_usages = network.usages(examples.usages[batch]).unbind(1)
    logits = _SHARPNESS * to_definitions @ network.space(examples.definitions[distinct]).T
    same_word = examples.headwords[batch, None] == examples.headwords[batch]
    rivals = same_word.float() @ torch.eye(len(distinct))[answers] > 0
    loss = cross_entropy(logits.masked_fill(~rivals, _HIDDEN), answers)
    loss += all_weight * cross_entropy(logits, answers)

    others = same_word & ~torch.eye(len(batch), dtype=torch.bool)
    fellows = others & (answers[:, None] == answers)
    likeness = (_SHARPNESS * to_usages @ to_usages.T).masked_fill(~others, _HIDDEN)
    misses = likeness.logsumexp(1) - likeness.masked_fill(~fellows, _HIDDEN).logsumexp(1)
    return loss + misses[fellows.any(1)].sum() / fellows.any(1).sum().clamp(min=1)
