"""Fits a selector: its heads, and the change to its encoder if the recipe has one."""

import random
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from lexiplug.selector.network import BiEncoder, Network

from ..recipe import Fitting
from .examples import Examples

_CALIBRATION_ROWS = 3000
_SHARPNESS = 15.0
_FITS_ABOVE = 0.2
_HIDDEN = -1e4
_PATIENCE = 5
_WARM_UP = 0.04


@torch.no_grad()
def calibrate(network: Network, examples: Examples, rows: Tensor) -> None:
    """Set the starting weights from a sample of the rows at these places in `examples`."""
    definitions = examples.answers[rows].unique()[:_CALIBRATION_ROWS]
    network.space.calibrate(examples.definitions(definitions))
    usages = examples.usages(rows[: _CALIBRATION_ROWS // 3])
    network.mapping.calibrate(usages.float(), network.space)


def fit(
    network: Network,
    examples: Examples,
    rows: Tensor,
    settings: Fitting,
    on_share: Callable[[float], object] = float,
) -> None:
    """Train the network on the rows at these places in `examples`."""
    torch.manual_seed(settings.seed)
    rng, contrasts = random.Random(settings.seed), isinstance(network.mapping, BiEncoder)
    # Under a frozen encoder, training the space gains nothing, and would outdate cached vectors.
    network.space.requires_grad_(False)
    named = list(network.mapping.named_parameters())
    groups: list[dict[str, Any]] = [
        {"params": [each for name, each in named if "mix" not in name]},
        # A few numbers that weigh whole layers have far to go, and cannot overfit.
        {"params": [each for name, each in named if "mix" in name], "lr": 20 * settings.rate},
        {"params": list(network.change.parameters()), "lr": settings.encoder_rate},
    ]
    optimiser = torch.optim.Adam(groups, settings.rate, betas=(0.9, 0.99), fused=True)
    epochs = [
        _batches(examples, rows, settings.rows_a_step, rng, whole_headwords=contrasts)
        for _ in range(settings.epochs)
    ]
    steps, step = sum(map(len, epochs)), 0
    halving = torch.optim.lr_scheduler.ReduceLROnPlateau(optimiser, "min", 0.5, _PATIENCE - 1)
    falling = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda at: min((at + 1) / (_WARM_UP * steps), 1 - at / steps) if contrasts else 1
    )
    network.train()
    for batches in epochs:
        total = 0.0
        for batch in batches:
            if contrasts:
                loss = _contrast(network, examples, batch, settings)
            else:
                wanted = network.space(examples.definitions(examples.answers[batch]))
                mapped = network.mapping(examples.usages(batch).float())[:, 0]
                loss = (mapped - wanted).square().sum(1).mean()
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            total, step = total + loss.item(), step + 1
            if contrasts:
                falling.step()
            on_share(step / steps)
        if not contrasts:
            halving.step(total)
    network.eval()


def _batches(
    examples: Examples, rows: Tensor, size: int, rng: random.Random, *, whole_headwords: bool
) -> list[Tensor]:
    counts = examples.headwords[rows].unique(return_counts=True)[1]
    runs = list(rows.split(counts.tolist() if whole_headwords else 1))
    rng.shuffle(runs)
    return [batch for batch in torch.cat(runs).split(size) if len(batch) > 1]


def _contrast(network: Network, examples: Examples, batch: Tensor, settings: Fitting) -> Tensor:
    """Each usage must pick its definition, and its sense's other usages, among its headword's."""
    own, listed = examples.answers[batch], examples.listed[batch]
    distinct = torch.cat([own, listed[listed >= 0]]).unique()
    is_own, is_listed = own[:, None] == distinct, listed[..., None] == distinct
    answers = is_own.int().argmax(1)
    same_word = examples.headwords[batch, None] == examples.headwords[batch]
    rivals = same_word.float() @ (is_own | is_listed.any(1)).float() > 0

    to_definitions, to_usages = network.usages(examples.usages(batch)).unbind(1)
    logits = _SHARPNESS * to_definitions @ network.space(examples.definitions(distinct)).T
    # Rows are capped for each sense, so first senses are rarer here than in text. A head start for
    # the later ones makes the selector learn which meanings are usual.
    places = torch.where(is_listed.any(1), is_listed.int().argmax(1), 1)
    handicapped = logits + settings.usual_sense_weight * places.log1p()
    loss = cross_entropy(handicapped.masked_fill(~rivals, _HIDDEN), answers)
    loss += settings.all_senses_weight * cross_entropy(logits, answers)

    # A new sense shows only if right senses score above one bar, and wrong ones below it.
    above = logits - _SHARPNESS * _FITS_ABOVE
    wrong = above.masked_fill(~rivals | is_own, _HIDDEN).logsumexp(1)
    loss += settings.new_sense_weight * (softplus(-above[is_own]) + softplus(wrong)).mean()

    others = same_word & ~torch.eye(len(batch), dtype=torch.bool)
    fellows = others & (answers[:, None] == answers)
    likeness = (_SHARPNESS * to_usages @ to_usages.T).masked_fill(~others, _HIDDEN)
    misses = likeness.logsumexp(1) - likeness.masked_fill(~fellows, _HIDDEN).logsumexp(1)
    return loss + misses[fellows.any(1)].sum() / fellows.any(1).sum().clamp(min=1)
