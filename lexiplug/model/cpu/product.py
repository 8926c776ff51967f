"""The product of quantised activations and weights. A row gets the same bits in any batch."""

from functools import partial

import torch
from torch import Tensor

from .compiler import Kernel
from .dots import dots_for
from .quantisation import BITS, GROUP, OFFSET, RECORD, SCALE, TILE
from .simd import F32, I8, I16, I32, Array, Code, Value, Variable

PANEL = 16
"""Outputs that are stored, and computed, side by side."""


def pack(codes: Tensor, bits: int) -> Tensor:
    """Pack weights of a byte each into `[panels, steps, PANEL]` words, in reading order."""
    words = codes.view(torch.int32)
    if bits == 4:
        words = words[:, 0::2] | words[:, 1::2] << 4
    return words.unflatten(0, (-1, PANEL)).mT


def _multiply(
    bits: int,
    code: Code,
    panel: Value,
    rows: Value,
    groups: Value,
    width: Value,
    activations: Array,
    weights: Array,
    scales: Array,
    biases: Array,
    outputs: Array,
) -> None:
    dots = dots_for(bits)
    steps = GROUP * bits // 32
    pieces = range(0, PANEL, dots.lanes)
    weights += panel * groups * (steps * PANEL)
    tiles = ((rows + (TILE - 1)) / TILE).max(1)
    # While this panel is in use the next is fetched, each tile of rows asking for its share.
    ahead = Variable(groups * (steps * PANEL))
    stride = (tiles - 1 + PANEL) / tiles

    def group_sums(records: list[Array], group: Value) -> list[list[Value]]:
        starts = [dots.begin((record + OFFSET).load()) for record in records]
        sums = [[Variable(start) for start in starts] for _ in pieces]
        lines = weights + group * (steps * PANEL)
        with code.loop(steps) as step:
            (weights + ahead.value).prefetch()
            ahead.value += stride
            parts = [_unpacked((lines + step * PANEL + at).load(dots.lanes), bits) for at in pieces]
            for half in range(8 // bits):
                for row, record in enumerate(records):
                    word = record + step * (8 // bits) + half
                    four = word.load().spread(dots.lanes).bits_as(I8)
                    for part, of_piece in zip(parts, sums, strict=True):
                        of_piece[row].value = dots.add(of_piece[row].value, part[half], four)
        return [[dots.end(each.value).to(F32) for each in of_piece] for of_piece in sums]

    def multiply_tile(first: Value, count: int) -> None:
        starts = [(biases + panel * PANEL + piece).load(dots.lanes) for piece in pieces]
        results = [[Variable(start) for _ in range(count)] for start in starts]
        with code.loop(groups) as group:
            tile = activations + (first * groups + group * TILE) * RECORD
            records = [tile + row * RECORD for row in range(count)]
            all_sums = group_sums(records, group)
            for piece, of_piece, sums in zip(pieces, results, all_sums, strict=True):
                stored = (scales + (panel * groups + group) * PANEL + piece).load(dots.lanes)
                scale = (stored.to(I32) << 16).bits_as(F32)  # from bfloat16
                for row, result in enumerate(of_piece):
                    row_scale = (records[row] + SCALE).load().bits_as(F32)
                    result.value = (sums[row] * scale).times_plus(row_scale, result.value)
        for piece, of_piece in zip(pieces, results, strict=True):
            for row, result in enumerate(of_piece):
                (outputs + (first + row) * width + panel * PANEL + piece).store(result.value)

    with code.loop(rows, step=TILE) as first:
        left = (rows - first).min(TILE)
        for count in range(1, TILE + 1):
            with code.when((left > count - 1) & (left.like(count + 1) > left)):
                multiply_tile(first, count)


def _unpacked(words: Value, bits: int) -> list[Value]:
    if bits == 8:
        return [words.bits_as(I8)]
    return [(each & 0x0F0F).bits_as(I8) for each in (words.bits_as(I16), words.bits_as(I16) >> 4)]


multiply = {bits: Kernel(partial(_multiply, bits)) for bits in BITS}
