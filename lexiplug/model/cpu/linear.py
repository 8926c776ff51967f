"""Frozen linear layers with 4- or 8-bit weights."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from .product import PANEL, multiply, pack
from .quantisation import GROUP, RECORD, TILE, quantise_activations, quantise_weights

QuantisedMatrix = dict[str, Tensor]
"""A matrix as it is stored."""

LAYOUT = 1
"""Of `QuantisedMatrix`. A change to it must raise this, so that stored matrices are made again."""
_ROWS_AT_ONCE = 512
_QUIET_SHARE = 0.1
"""Of the mean variance: a channel that a sample left quiet may not always be."""


@torch.no_grad()
def quantised(weight: Tensor, bits: int, sample: Tensor | None = None) -> QuantisedMatrix:
    """A weight matrix at `bits`. Channels that a `sample` of inputs uses most stay most exact."""
    outputs, inputs = weight.shape
    width = inputs + -inputs % GROUP
    height = outputs + -outputs % PANEL
    means = torch.zeros(inputs)
    stretch = torch.ones(inputs)
    if sample is not None:
        means = sample.mean(0)
        variances = sample.var(0, correction=0)
        sizes = sum(part.float().square().sum(0) for part in weight.split(_ROWS_AT_ONCE))
        stretch = (_floored(variances) / _floored(sizes)) ** 0.25
    weights = torch.empty(height // PANEL, width * bits // 32, PANEL, dtype=torch.int32)
    scales = torch.empty(height // PANEL, width // GROUP, PANEL, dtype=torch.bfloat16)
    biases = torch.zeros(height)
    for start in range(0, outputs, _ROWS_AT_ONCE):
        rows = weight[start : start + _ROWS_AT_ONCE].float()
        biases[start : start + len(rows)] = rows @ means
        rows = pad(rows * stretch, (0, width - inputs, 0, -len(rows) % PANEL)).contiguous()
        codes = torch.empty(rows.shape, dtype=torch.int8)
        sizes = torch.empty(len(rows), width // GROUP)
        quantise_weights[bits](sizes.numel(), rows, codes, sizes)
        panels = slice(start // PANEL, (start + len(rows)) // PANEL)
        weights[panels] = pack(codes, bits)
        scales[panels] = sizes.unflatten(0, (-1, PANEL)).mT
    return {
        "size": torch.tensor([outputs, inputs, bits]),
        "weights": weights,
        "scales": scales,
        "biases": biases,
        "means": pad(means, (0, width - inputs)),
        "factors": pad(1 / stretch, (0, width - inputs)),
    }


def _floored(sizes: Any) -> Tensor:
    floored: Tensor = sizes / sizes.mean().clamp(min=1e-30) + _QUIET_SHARE
    return floored


class QuantisedLinear(nn.Module):
    """`[..., in]` to `[..., out]`. Gradients pass through `transposed`, which is quantised too."""

    def __init__(
        self, stored: QuantisedMatrix, transposed: Callable[[], QuantisedMatrix] | None = None
    ) -> None:
        super().__init__()
        self._outputs, self._inputs, self._bits = stored["size"].tolist()
        self._height = len(stored["biases"])
        self._width = len(stored["means"])
        self._centring = stored["means"], stored["factors"]
        self._matrix = stored["weights"], stored["scales"], stored["biases"]
        self._transposed = transposed

    def forward(self, inputs: Tensor) -> Tensor:
        """Multiply float32 rows by the matrix. The rows are quantised on the way."""
        if inputs.requires_grad and torch.is_grad_enabled():
            output: Tensor = _ThroughFrozen.apply(inputs, self)
            return output
        *leading, given = inputs.shape
        if given != self._inputs or inputs.dtype != torch.float32 or not inputs.is_cpu:
            raise ValueError(f"the layer takes rows of {self._inputs} 32-bit floats on the CPU")
        width = self._width
        height = self._height
        rows = inputs.numel() // given
        inputs = (inputs if given == width else pad(inputs, (0, width - given))).contiguous()
        groups = width // GROUP
        outputs = inputs.new_empty((*leading, height))
        records = inputs.new_empty((rows + TILE - 1) * groups * RECORD, dtype=torch.int32)
        quantise_activations[self._bits](rows, width, inputs, *self._centring, records, grain=TILE)
        multiply[self._bits](height // PANEL, rows, groups, height, records, *self._matrix, outputs)
        return outputs if height == self._outputs else outputs[..., : self._outputs].clone()

    @cached_property
    def transposed(self) -> QuantisedLinear:
        """The layer that carries gradients backward. It is made at its first use."""
        assert self._transposed, "the layer was not loaded for training"
        return QuantisedLinear(self._transposed())


def quantise_linear_layers(network: nn.Module, *, trainable_input: bool = False) -> None:
    """Replace each `nn.Linear` in a network with an 8-bit `QuantisedLinear`."""
    for name, child in network.named_children():
        if isinstance(child, nn.Linear):
            setattr(network, name, _from_layer(child, trainable_input))
        else:
            quantise_linear_layers(child, trainable_input=trainable_input)


def _from_layer(layer: nn.Linear, trainable_input: bool) -> QuantisedLinear:
    stored = quantised(layer.weight, 8)
    if layer.bias is not None:
        stored["biases"][: len(layer.bias)] = layer.bias.detach()
    return QuantisedLinear(
        stored, (lambda: quantised(layer.weight.T, 8)) if trainable_input else None
    )


class _ThroughFrozen(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, layer: QuantisedLinear) -> Tensor:
        ctx.layer = layer
        return layer.forward(inputs)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.transposed(gradient), None
