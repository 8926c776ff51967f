"""Quantises weights and activations to small integers, in groups that each have a scale.

A language model's activations have a few huge channels, which would leave no range for the others.
Rotating a group of inputs and its weights by the same Hadamard matrix spreads those channels out,
and keeps the product.
"""

from functools import partial

from .compiler import Kernel
from .dots import dots_for
from .simd import F32, I8, I32, Array, Code, Value, Variable

BITS = (4, 8)
GROUP = 64
TILE = 4
"""Rows of activations that are stored together; as many as leave their sums in AVX2's registers."""
SCALE, OFFSET, RECORD = range(GROUP // 4, GROUP // 4 + 3)
"""In words: where a group of activations has these two after its bytes, and its whole length."""
_ACTIVATION_LEVELS = 63
_TINY = 1e-30
_PEAKS = {4: (6.6, 7.0, 7.3, 7.6, 7.9, 8.2, 8.5, 8.8, 9.2, 9.6), 8: (127.0,)}
"""The levels tried for a group's largest weight. Clipping it a little often serves the others."""


def _rotated(group: Value) -> Value:
    for step in (1, 2, 4, 8, 16, 32):
        signs = group.code.constant(F32, [-1 if lane & step else 1 for lane in range(GROUP)])
        group = group.times_plus(signs, group.pick([lane ^ step for lane in range(GROUP)]))
    return group * GROUP**-0.5


def _quantise_activations(
    bits: int,
    code: Code,
    row: Value,
    width: Value,
    inputs: Array,
    means: Array,
    factors: Array,
    records: Array,
) -> None:
    with code.loop(width, step=GROUP) as column:
        place = ((row & -TILE) * width + column * TILE) / GROUP + (row & TILE - 1)
        centred = (inputs + row * width + column).load(GROUP) - (means + column).load(GROUP)
        group = _rotated(centred * (factors + column).load(GROUP))
        scale = group.apply("fabs").fold(Value.max).max(_TINY) / _ACTIVATION_LEVELS
        quantised = (group * (scale.like(1) / scale)).to(I32)
        record = records + place * RECORD
        record.store(quantised.to(I8))
        (record + SCALE).store(scale)
        (record + OFFSET).store(dots_for(bits).offset(quantised.fold()))


def _quantise_weights(
    bits: int, code: Code, at: Value, weights: Array, codes: Array, scales: Array
) -> None:
    offset = 1 << bits - 1
    group = _rotated((weights + at * GROUP).load(GROUP))
    # The largest weight goes to the negative side, which has one more level.
    top = group.fold(Value.max).max(_TINY)
    bottom = group.fold(Value.min)
    peak = (top + bottom > 0).choose(top, bottom)

    def quantised(level: Value) -> Value:
        return (group * (level / peak)).max(-offset).min(offset - 1).apply("rint")

    explained, best, scale = (Variable(peak.like(each)) for each in (-1, 0, 0))
    for level in (peak.like(-each) for each in _PEAKS[bits]):
        levels = quantised(level)
        overlap = (levels * group).fold()
        fitted = overlap / (levels * levels).fold().max(1)
        with code.when(overlap * fitted > explained.value):
            explained.value = overlap * fitted
            best.value = level
            scale.value = fitted
    (codes + at * GROUP).store((quantised(best.value).to(I32) + offset).to(I8))
    (scales + at).store(scale.value)


quantise_activations = {bits: Kernel(partial(_quantise_activations, bits)) for bits in BITS}
quantise_weights = {bits: Kernel(partial(_quantise_weights, bits)) for bits in BITS}
