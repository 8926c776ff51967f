"""A decoder layer's steps besides its matrices: torch's on a GPU and in training, else kernels."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ...cpu import attention, low_rank, rowwise
from .cache import ForwardInput
from .config import LlamaConfig


class Operations(NamedTuple):
    """One implementation of a layer's norm, gate, attention and adapter."""

    rms_norm: Callable[[Tensor, Tensor, float], Tensor]
    gated: Callable[[Tensor], Tensor]
    attention: Callable[
        [LlamaConfig, ForwardInput, Tensor, Tensor], Callable[[Tensor, Tensor, bool], Tensor]
    ]
    add_low_rank: Callable[[Tensor, Tensor, Tensor, Tensor, int], None]


def operations_for(hidden: Tensor) -> Operations:
    """The compiled kernels if they can run on `hidden`, or else torch's operations."""
    suits = hidden.is_cpu and hidden.dtype == torch.float32 and not torch.is_grad_enabled()
    return _KERNELS if suits else _TORCH


def _rms_norm(hidden: Tensor, weight: Tensor, epsilon: float) -> Tensor:
    return functional.rms_norm(hidden, weight.shape, weight, epsilon)


def _gated(both: Tensor) -> Tensor:
    gate, up = both.chunk(2, 1)
    return functional.silu(gate).mul_(up)


def _add_low_rank(outputs: Tensor, inputs: Tensor, down: Tensor, up: Tensor, first: int) -> None:
    share = inputs[first:] @ down.to(inputs.dtype).T @ up.to(inputs.dtype)
    (outputs[first:] if first else outputs).add_(share)


class _Attention:
    """What the layers of one pass share: the rotary angles and the mask."""

    def __init__(self, config: LlamaConfig, step: ForwardInput, cos: Tensor, sin: Tensor) -> None:
        self.config = config
        self.step = step
        self.cos = cos
        self.sin = sin
        self.group = config.num_attention_heads // config.num_key_value_heads
        hidden = ~step.visible.repeat_interleave(self.group, 1)[:, None]
        self.mask = torch.zeros_like(hidden, dtype=cos.dtype).masked_fill_(hidden, -torch.inf)

    def __call__(self, heads: Tensor, stored: Tensor, rotate: bool) -> Tensor:
        step = self.step
        size = self.config.head_size
        queries = self.config.num_attention_heads
        keys = self.config.num_key_value_heads
        rows, columns, slots = step.visible.shape
        turned, values = heads.view(len(heads), -1, size).split([queries + keys, keys], 1)
        if rotate:
            turned = turned * self.cos + turned.roll(size // 2, -1) * self.sin
        stored = stored[step.first_row : step.first_row + rows]
        stored[step.rows, :, step.slots] = torch.cat([turned[:, queries:], values], 1)
        # Query heads that share a key head go side by side, so that keys are never repeated.
        grid = heads.new_zeros(rows, keys, columns, self.group, size)
        grid[step.rows, :, step.columns] = turned[:, :queries].unflatten(1, (keys, self.group))
        mixed = functional.scaled_dot_product_attention(
            grid.flatten(2, 3), stored[:, :keys, :slots], stored[:, keys:, :slots], self.mask
        )
        return mixed.unflatten(2, (columns, self.group))[step.rows, :, step.columns].flatten(1)


_TORCH = Operations(_rms_norm, _gated, _Attention, _add_low_rank)
_KERNELS = Operations(rowwise.rms_norm, rowwise.gated, attention.Attention, low_rank.add_low_rank)
