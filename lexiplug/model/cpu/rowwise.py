"""The norm and the gate of a decoder's layer, each in one call; torch takes several."""

import math
from functools import cache, partial

from torch import Tensor

from .compiler import FEW_ROWS, Kernel
from .simd import F32, Array, Code, Value, Variable


def rms_norm(hidden: Tensor, weight: Tensor, epsilon: float) -> Tensor:
    """Divide each row by its root mean square, and multiply it by `weight`."""
    rows, width = hidden.shape
    assert len(weight) == width
    normed = hidden.new_empty((rows, width))
    _norm_kernel(width, epsilon)(rows, hidden.contiguous(), weight, normed, grain=FEW_ROWS)
    return normed


def gated(both: Tensor) -> Tensor:
    """SiLU of each row's first half, times its second."""
    rows = len(both)
    width = both.shape[1] // 2
    outputs = both.new_empty((rows, width))
    _gate_kernel(width)(rows, both.contiguous(), outputs)
    return outputs


@cache
def _norm_kernel(width: int, epsilon: float) -> Kernel:
    return Kernel(partial(_norm, width, epsilon))


@cache
def _gate_kernel(width: int) -> Kernel:
    return Kernel(partial(_gate, width))


def _norm(
    width: int, epsilon: float, code: Code, row: Value, hidden: Array, weight: Array, normed: Array
) -> None:
    hidden = hidden + row * width
    normed = normed + row * width
    lanes = math.gcd(width, 32)
    squares = Variable(code.constant(F32, 0).spread(lanes))
    with code.loop(width, step=lanes) as at:
        part = (hidden + at).load(lanes)
        squares.value = part.times_plus(part, squares.value)
    size = (squares.value.fold() / width + epsilon).apply("sqrt")
    with code.loop(width, step=lanes) as at:
        (normed + at).store((hidden + at).load(lanes) / size * (weight + at).load(lanes))


def _gate(width: int, code: Code, row: Value, both: Array, outputs: Array) -> None:
    lanes = math.gcd(width, 16)
    with code.loop(width, step=lanes) as at:
        gate, up = ((both + (row * 2 + half) * width + at).load(lanes) for half in (0, 1))
        (outputs + row * width + at).store(gate / ((gate * -1).exp() + 1) * up)
