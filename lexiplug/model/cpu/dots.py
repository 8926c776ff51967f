"""Sums of four products of bytes, by the best instruction that a processor has.

All give the same integers. Weights are stored with an offset, since x86 wants one side unsigned,
and activations keep seven bits, since without VNNI it adds pairs of products in 16.
"""

from dataclasses import dataclass

from . import compiler
from .simd import I16, I32, Value, vector


@dataclass(frozen=True)
class Dots:
    """Writes integer dot products in plain arithmetic. Subclasses use a processor's own."""

    bits: int
    lanes: int = 4
    """Of 32 bits, in one register."""

    def offset(self, total: Value) -> Value:
        """What cancels the weights' offset, for a group of activations with this total."""
        return total.like(0)

    def begin(self, offset: Value) -> Value:
        """The running sums of one group, before any product is added."""
        return offset.spread(self.lanes)

    def add(self, sums: Value, weights: Value, activations: Value) -> Value:
        """The running sums, each with four more products of a weight and an activation."""
        products = self._signed(weights).to(I16) * activations.to(I16)
        pairs = _evens(products) + _odds(products)
        return sums + (_evens(pairs).to(I32) + _odds(pairs).to(I32))

    def end(self, sums: Value) -> Value:
        """A group's finished sums, as 32-bit integers."""
        return sums

    def _signed(self, weights: Value) -> Value:
        return weights - (1 << self.bits - 1)


class _ArmDots(Dots):
    def add(self, sums: Value, weights: Value, activations: Value) -> Value:
        name = "aarch64.neon.sdot.v4i32.v16i8"
        signed = self._signed(weights)
        return sums.code.intrinsic(name, sums.ir.type, sums, signed, activations)


class _VnniDots(Dots):
    def offset(self, total: Value) -> Value:
        return total * -(1 << self.bits - 1)

    def add(self, sums: Value, weights: Value, activations: Value) -> Value:
        name = f"x86.avx512.vpdpbusd.{32 * self.lanes}"
        factors = (weights, activations)
        return sums.code.intrinsic(name, sums.ir.type, sums, *(f.bits_as(I32) for f in factors))


class _Avx2Dots(_VnniDots):
    def add(self, sums: Value, weights: Value, activations: Value) -> Value:
        return sums + self._widened(self._pairs(weights, activations))

    def _pairs(self, weights: Value, activations: Value) -> Value:
        return weights.code.intrinsic("x86.avx2.pmadd.ub.sw", vector(I16, 16), weights, activations)

    def _widened(self, pairs: Value) -> Value:
        return pairs.code.intrinsic("x86.avx2.pmadd.wd", vector(I32, 8), pairs, pairs.like(1))


class _NarrowAvx2Dots(_Avx2Dots):
    """With 4-bit weights a group's sums fit in 16 bits, which halves the multiplications."""

    def offset(self, total: Value) -> Value:
        return super().offset(total) & 0xFFFF

    def begin(self, offset: Value) -> Value:
        return super().begin(offset).bits_as(I16)

    def add(self, sums: Value, weights: Value, activations: Value) -> Value:
        return sums + self._pairs(weights, activations)

    def end(self, sums: Value) -> Value:
        return self._widened(sums)


def dots_for(bits: int) -> Dots:
    """The fastest dot products that this processor has, for weights of `bits`."""
    features = compiler.processor().features
    if "avx512vnni" in features:
        return _VnniDots(bits, 16)
    if "avxvnni" in features:
        return _VnniDots(bits, 8)
    if "avx2" in features:
        return (_NarrowAvx2Dots if bits == 4 else _Avx2Dots)(bits, 8)
    return (_ArmDots if "dotprod" in features else Dots)(bits)


def _evens(value: Value) -> Value:
    return value.pick(range(0, value.lanes, 2))


def _odds(value: Value) -> Value:
    return value.pick(range(1, value.lanes, 2))
