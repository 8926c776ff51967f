"""Frozen linear layers in int8 for the CPU.

A language model's activations have a few huge channels, which would leave no int8 range for the
others. Rotating inputs and weights by the same Hadamard blocks spreads those channels out and
keeps the product. Each token has its own scale, so a result does not depend on its batch.
"""

import math
import platform
import threading
import warnings
from functools import cache, cached_property
from typing import Any

import torch
from torch import Tensor, nn

_LARGEST_BLOCK = 64
_FEW_ROWS, _WIDENED_AT_ONCE = 8, 256
_WARNING_FILTERS = threading.Lock()


@cache
def _hadamard(size: int) -> Tensor:
    with torch.inference_mode(False):
        matrix = torch.ones(1, 1)
        while len(matrix) < size:
            matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
        return matrix / math.sqrt(size)


def float_linear(inputs: Tensor, weight: Tensor) -> Tensor:
    """`inputs @ weight.T`. oneDNN gives a row the same bits in any batch; torch's MKL does not."""
    needs_gradient = torch.is_grad_enabled() and (inputs.requires_grad or weight.requires_grad)
    if needs_gradient or not inputs.is_cpu or not _has_onednn():
        return inputs @ weight.T
    rows = inputs.repeat(2, 1) if len(inputs) == 1 else inputs  # a lone row takes another kernel
    product: Tensor = torch.ops.mkldnn._linear_pointwise(rows, weight, None, "none", [], "")
    return product[: len(inputs)]


def _rotate(rows: Tensor) -> Tensor:
    """Its own inverse."""
    block = math.gcd(rows.shape[-1], _LARGEST_BLOCK)
    return float_linear(rows.reshape(-1, block), _hadamard(block)).view(rows.shape)


def _row_scales(rows: Tensor, levels: int) -> Tensor:
    largest = torch.maximum(rows.amax(1, keepdim=True), rows.amin(1, keepdim=True).neg_())
    return largest.clamp_(min=1e-20).div_(levels)


def quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    """int8 `[out, in]` values and `[out]` scales, in the rotated basis."""
    values = torch.empty(weight.shape, dtype=torch.int8)
    scales = torch.empty(len(weight))
    for start in range(0, len(weight), 512):  # slices stay in the processor's cache
        rows = _rotate(weight[start : start + 512].float())
        scale = _row_scales(rows, 127)
        values[start : start + 512] = rows.div_(scale).round_()
        scales[start : start + 512] = scale[:, 0]
    return values, scales


class _OneDnnProduct:
    """int8 weights by 8-bit activations, for x86 processors with VNNI."""

    levels = 127

    def __init__(self, values: Tensor, scales: Tensor) -> None:
        self._packed = torch.ops.onednn.qlinear_prepack(values, [16, values.shape[1]])
        self._scales = scales.clone()
        self._zeros = torch.zeros(len(scales), dtype=torch.long)

    def __call__(self, rows: Tensor) -> Tensor:
        codes = rows.add_(self.levels + 1.5).short().byte()  # quicker in two casts
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(codes, 1.0, self.levels + 1),
            *(self._packed, self._scales, self._zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        return product


class _FbgemmProduct:
    """For other x86 processors, where oneDNN packs the weights anew at every call."""

    levels = 63
    """Without VNNI, pairs of products are summed in 16 bits, which leaves seven to activations."""

    def __init__(self, values: Tensor, scales: Tensor) -> None:
        zeros = torch.zeros(len(scales), dtype=torch.long)
        # Quantised tensors are deprecated. The filters of warnings are shared by all threads.
        with _WARNING_FILTERS, warnings.catch_warnings(action="ignore"):
            weight = torch._make_per_channel_quantized_tensor(values, scales.double(), zeros, 0)
        self._packed = torch.ops.quantized.linear_prepack(weight, None)

    def __call__(self, rows: Tensor) -> Tensor:
        product: Tensor = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            rows, 1.0, self.levels + 1, self._packed
        )
        return product


def _float_product(rows: Tensor, values: Tensor, scales: Tensor) -> Tensor:
    """For Arm. Its NEON kernel widens every weight again for each row, which suits only a few."""
    if len(rows) <= _FEW_ROWS:
        return torch._weight_int8pack_mm(rows, values, scales)
    parts = [rows @ part.float().T for part in values.split(_WIDENED_AT_ONCE)]
    return torch.cat(parts, 1).mul_(scales)


def kind_of_product() -> str:
    """Each kind rounds in its own way."""
    return getattr(_integer_product(), "__name__", "float")


@cache
def _integer_product() -> type[_OneDnnProduct | _FbgemmProduct] | None:
    if not _has_onednn():
        return None
    largest = torch.full((16, 64), 127.0)
    product = _OneDnnProduct(largest.to(torch.int8), torch.ones(16))(largest.clone())
    if torch.equal(product, largest @ largest.T):
        return _OneDnnProduct
    return _FbgemmProduct if torch.backends.quantized.engine in ("x86", "fbgemm") else None


@cache
def _has_onednn() -> bool:
    return (
        platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available()
    )


class Int8Linear(nn.Module):
    """`[tokens, in]` to `[tokens, out]`. Gradients pass through it in int8 too."""

    def __init__(self, values: Tensor, scales: Tensor, *, trainable_input: bool = False) -> None:
        super().__init__()
        product = _integer_product()
        self._integer = product(values, scales) if product else None
        self._weight = (values, scales) if trainable_input or not self._integer else None

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.requires_grad and torch.is_grad_enabled():
            output: Tensor = _ThroughFrozen.apply(inputs, self)
            return output
        if self._integer:
            rows = _rotate(inputs)
            scale = _row_scales(rows, self._integer.levels)
            return self._integer(rows.div_(scale)).mul_(scale)
        assert self._weight
        return _float_product(_rotate(inputs), *self._weight)

    @cached_property
    def transposed(self) -> "Int8Linear":
        assert self._weight, "the layer was not loaded for training"
        values, scales = self._weight
        return Int8Linear(*quantise(_rotate(values * scales[:, None]).T.contiguous()))


class _Int8Affine(nn.Module):
    def __init__(self, layer: nn.Linear, trainable_input: bool) -> None:
        super().__init__()
        self.product = Int8Linear(*quantise(layer.weight), trainable_input=trainable_input)
        self.bias = layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = self.product(inputs.reshape(-1, inputs.shape[-1]))
        return (outputs if self.bias is None else outputs.add_(self.bias)).unflatten(
            0, inputs.shape[:-1]
        )


def quantise_linear_layers(network: nn.Module, *, trainable_input: bool = False) -> None:
    for name, child in network.named_children():
        if isinstance(child, nn.Linear):
            setattr(network, name, _Int8Affine(child, trainable_input))
        else:
            quantise_linear_layers(child, trainable_input=trainable_input)


class _ThroughFrozen(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, layer: Int8Linear) -> Tensor:
        ctx.layer = layer
        return layer.forward(inputs)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.transposed(gradient), None
