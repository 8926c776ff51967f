"""Attention for drafting. Each token is worked out alone, so its batch cannot change it."""

import math
from functools import cache, partial
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from .compiler import FEW_ROWS, Kernel
from .simd import F32, Array, Code, Value, Variable

if TYPE_CHECKING:
    from ..decoders.llama.cache import ForwardInput
    from ..decoders.llama.config import LlamaConfig

_LANES = 16
_HIDDEN = -1e30


class Attention:
    """What the layers of one pass share. `cos` and `sin` have a row of angles for each token."""

    def __init__(self, config: LlamaConfig, step: ForwardInput, cos: Tensor, sin: Tensor) -> None:
        keys = config.num_key_value_heads
        queries = config.num_attention_heads
        size = config.head_size
        self._store, self._attend = _kernels(keys, queries // keys, size)
        self._keys = keys
        self._tokens = len(step.tokens)
        self._places = torch.stack([step.rows + step.first_row, step.slots], 1)
        rows, _, slots = step.visible.shape
        self._extent = step.first_row + rows, slots
        self._visible = step.visible[step.rows, step.columns].contiguous()
        self._angles = {False: (torch.ones_like(cos), torch.zeros_like(sin)), True: (cos, sin)}
        self._scores = cos.new_empty((self._tokens, queries, slots + _LANES))
        self._width = queries * size

    def __call__(self, heads: Tensor, stored: Tensor, rotate: bool) -> Tensor:
        """Cache the tokens' keys and values in `stored`, and attend. `heads` is overwritten."""
        (rows, slots) = self._extent
        tokens = self._tokens
        room = stored.shape[2]
        assert rows <= len(stored) and slots <= room
        assert heads.is_contiguous() and stored.is_contiguous()
        shared = (room, self._places, heads, stored)
        mixed = heads.new_empty((tokens, self._width))
        self._store(tokens, *shared, *self._angles[rotate], grain=FEW_ROWS)
        self._attend(
            self._keys * tokens, *shared, tokens, slots, self._visible, self._scores, mixed
        )
        return mixed


@cache
def _kernels(keys: int, group: int, size: int) -> tuple[Kernel, Kernel]:
    sizes = keys, group, size
    return Kernel(partial(_store, *sizes)), Kernel(partial(_attend, *sizes))


def _store(
    keys: int,
    group: int,
    size: int,
    code: Code,
    token: Value,
    room: Value,
    places: Array,
    heads: Array,
    stored: Array,
    cos: Array,
    sin: Array,
) -> None:
    """Turns a token's queries and keys by its angles, and caches its keys and values."""
    row, slot = ((places + token * 2 + at).load() for at in (0, 1))
    heads += token * (keys * (group + 2) * size)
    with code.loop(keys * (group + 1) * size, step=size) as at:
        head = (heads + at).load(size)
        swapped = head.pick([(lane + size // 2) % size for lane in range(size)])
        turned = head * (cos + token * size).load(size) + swapped * (sin + token * size).load(size)
        (heads + at).store(turned)
    with code.loop(2 * keys) as at:
        head = (heads + (at + keys * group) * size).load(size)
        (stored + ((row * 2 * keys + at) * room + slot) * size).store(head)


def _attend(
    keys: int,
    group: int,
    size: int,
    code: Code,
    item: Value,
    room: Value,
    places: Array,
    heads: Array,
    stored: Array,
    tokens: Value,
    slots: Value,
    visible: Array,
    scores: Array,
    mixed: Array,
) -> None:
    """An item is one token's queries of one key head, which share each load of a key."""
    head = item / tokens
    lanes = math.gcd(size, _LANES)
    zero = code.constant(F32, 0)
    token = item - head * tokens
    row = (places + token * 2).load()
    count = (places + token * 2 + 1).load() + 1
    visible += token * slots
    stored += (row * 2 * keys + head) * room * size
    queries = heads + (token * (keys * (group + 2)) + head * group) * size
    first = (token * keys + head) * group
    weights = [scores + (first + at) * (slots + _LANES) for at in range(group)]

    with code.loop(count) as slot:
        sums = [Variable(zero.spread(lanes)) for _ in weights]
        with code.loop(size, step=lanes) as part:
            key = (stored + slot * size + part).load(lanes)
            for at, total in enumerate(sums):
                query = (queries + at * size + part).load(lanes)
                total.value = key.times_plus(query, total.value)
        is_seen = (visible + slot).load() > 0
        for weight, total in zip(weights, sums, strict=True):
            (weight + slot).store(is_seen.choose(total.value.fold() * size**-0.5, _HIDDEN))

    shares = [_exponentiate(code, weight, count) for weight in weights]
    with code.loop(size, step=lanes) as part:
        sums = [Variable(zero.spread(lanes)) for _ in weights]
        with code.loop(count) as slot:
            value = (stored + (room * keys + slot) * size + part).load(lanes)
            for weight, total in zip(weights, sums, strict=True):
                total.value = value.times_plus((weight + slot).load(), total.value)
        for at, (total, share) in enumerate(zip(sums, shares, strict=True)):
            (mixed + (first + at) * size + part).store(total.value / share)


def _exponentiate(code: Code, scores: Array, count: Value) -> Value:
    """The softmax's numerators, in place; returns their sum."""
    top, total = (Variable(code.constant(F32, [each] * _LANES)) for each in (_HIDDEN, 0))
    (scores + count).store(top.value)
    with code.loop(count, step=_LANES) as at:
        top.value = top.value.max((scores + at).load(_LANES))
    highest = top.value.fold(Value.max)
    with code.loop(count, step=_LANES) as at:
        powers = ((scores + at).load(_LANES) - highest).exp()
        (scores + at).store(powers)
        total.value += powers
    return total.value.fold()
