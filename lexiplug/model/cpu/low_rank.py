"""An adapter's share of a layer's outputs. Unlike torch's product, it ignores the batch's size."""

import math
from functools import cache, partial

from torch import Tensor

from .compiler import Kernel
from .simd import F32, Array, Code, Value, Variable


def add_low_rank(outputs: Tensor, inputs: Tensor, down: Tensor, up: Tensor, first: int) -> None:
    """`outputs[first:] += inputs[first:] @ down.T @ up`."""
    (rows, width) = inputs.shape
    (rank, height) = up.shape
    assert outputs.shape == (rows, height) and down.shape == (rank, width)
    assert outputs.is_contiguous() and down.is_cpu and down.dtype == inputs.dtype
    kernel = _kernel(rank, math.gcd(width, height, 8))
    kernel(rows - first, first, width, height, inputs.contiguous(), down, up, outputs)


@cache
def _kernel(rank: int, lanes: int) -> Kernel:
    return Kernel(partial(_add, rank, lanes))


def _add(
    rank: int,
    lanes: int,
    code: Code,
    item: Value,
    first: Value,
    width: Value,
    height: Value,
    inputs: Array,
    down: Array,
    up: Array,
    outputs: Array,
) -> None:
    inputs = inputs + (first + item) * width
    outputs = outputs + (first + item) * height
    sums = [Variable(code.constant(F32, 0).spread(lanes)) for _ in range(rank)]
    with code.loop(width, step=lanes) as at:
        part = (inputs + at).load(lanes)
        for index, total in enumerate(sums):
            total.value = part.times_plus((down + width * index + at).load(lanes), total.value)
    low = [total.value.fold().spread(lanes) for total in sums]
    with code.loop(height, step=lanes) as at:
        part = (outputs + at).load(lanes)
        for index, factor in enumerate(low):
            part = factor.times_plus((up + height * index + at).load(lanes), part)
        (outputs + at).store(part)
