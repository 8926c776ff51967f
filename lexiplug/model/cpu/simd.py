"""Arithmetic on vectors that writes LLVM code instead of computing.

Python's own loops and conditions run while a kernel is written, and so are unrolled or settled;
`Code.loop` and `Code.when` run in the kernel. LLVM cuts long vectors to the registers' width.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from llvmlite import ir

I8, I16, I32, I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))
F32 = ir.FloatType()
_EXP_RANGE = 50
"""Beyond it, products could be subnormal, which is slow, or infinite."""


def vector(kind: ir.Type, lanes: int) -> ir.Type:
    """The LLVM type of `lanes` numbers of one kind; with one lane, a scalar."""
    return ir.VectorType(kind, lanes) if lanes > 1 else kind


def _name(kind: ir.Type) -> str:
    lanes = f"v{kind.count}" if isinstance(kind, ir.VectorType) else ""
    return f"{lanes}{getattr(kind, 'element', kind).intrinsic_name}"


def _operator(on_integers: str, on_floats: str = "") -> Any:
    def apply(self: Value, other: Value | float) -> Value:
        method = getattr(self.code, on_floats if self.kind == F32 else on_integers)
        return Value(self.code, method(self.ir, self.like(other).ir))

    return apply


@dataclass(frozen=True, eq=False)
class Value:
    """A number or a vector. In an operation, the right side is spread to the left side's lanes."""

    code: Code
    ir: ir.Value

    __add__ = _operator("add", "fadd")
    __sub__ = _operator("sub", "fsub")
    __mul__ = _operator("mul", "fmul")
    __truediv__ = _operator("sdiv", "fdiv")
    __and__ = _operator("and_")
    __lshift__ = _operator("shl")
    __rshift__ = _operator("lshr")

    @property
    def kind(self) -> ir.Type:
        """The type of each number."""
        return getattr(self.ir.type, "element", self.ir.type)

    @property
    def lanes(self) -> int:
        """How many numbers it holds."""
        return getattr(self.ir.type, "count", 1)

    def like(self, other: Value | float) -> Value:
        """`other` with as many lanes as this value; a Python number also takes its type."""
        value = other if isinstance(other, Value) else self.code.constant(self.kind, other)
        return value.spread(self.lanes)

    def spread(self, lanes: int) -> Value:
        """Broadcast a single number to a vector."""
        if self.lanes == lanes:
            return self
        one = self.code.insert_element(ir.VectorType(self.kind, 1)(None), self.ir, I32(0))
        return Value(self.code, one).pick([0] * lanes)

    def pick(self, lanes: Sequence[int], more: Value | None = None) -> Value:
        """The given lanes, of this vector followed by `more`."""
        order = vector(I32, len(lanes))(list(lanes))
        return Value(self.code, self.code.shuffle_vector(self.ir, (more or self).ir, order))

    def __gt__(self, other: Value | float) -> Value:
        compare = self.code.fcmp_ordered if self.kind == F32 else self.code.icmp_signed
        return Value(self.code, compare(">", self.ir, self.like(other).ir))

    def choose(self, if_true: Value, if_false: Value | float) -> Value:
        """Select lane by lane, with this value as the condition."""
        return Value(self.code, self.code.select(self.ir, if_true.ir, if_true.like(if_false).ir))

    def max(self, other: Value | float) -> Value:
        """The greater of the two in each lane."""
        return (self > other).choose(self, other)

    def min(self, other: Value | float) -> Value:
        """The lesser of the two in each lane."""
        return (self.like(other) > self).choose(self, other)

    def to(self, kind: ir.Type) -> Value:
        """Convert to another type of number. Floats are rounded to the nearest integer."""
        value = self.apply("rint") if self.kind == F32 else self
        code = self.code
        if F32 in (kind, self.kind):
            convert = code.sitofp if kind == F32 else code.fptosi
        else:
            convert = code.sext if kind.width > self.kind.width else code.trunc
        return Value(code, convert(value.ir, vector(kind, self.lanes)))

    def bits_as(self, kind: ir.Type) -> Value:
        """Reinterpret the same bits as numbers of another type."""
        lanes = self.lanes * getattr(self.kind, "width", 32) // getattr(kind, "width", 32)
        return Value(self.code, self.code.bitcast(self.ir, vector(kind, lanes)))

    def apply(self, function: str, *others: Value | float) -> Value:
        """One of LLVM's functions of each lane, such as `sqrt`."""
        name = f"{function}.{_name(self.ir.type)}"
        return self.code.intrinsic(name, self.ir.type, self, *map(self.like, others))

    def times_plus(self, factor: Value | float, term: Value | float) -> Value:
        """`self * factor + term`, fused where the processor can."""
        return self.apply("fmuladd", factor, term)

    def exp(self) -> Value:
        """LLVM's own calls the C library for each lane. Results too small to matter are 0."""
        twos = self.max(-_EXP_RANGE).min(_EXP_RANGE) * math.log2(math.e)
        rest = (twos - twos.apply("rint")) * math.log(2)
        series = self.like(0)
        for power in reversed(range(7)):
            series = series.times_plus(rest, 1 / math.factorial(power))
        powers = series * ((twos.to(I32) + 127) << 23).bits_as(F32)
        return (self > -_EXP_RANGE).choose(powers, 0)

    def fold(self, combine: Any = __add__) -> Value:
        """All lanes made one, half against half, so that every processor sums in one order."""
        if (value := self).lanes == 1:
            return value
        while (half := value.lanes // 2) > 1:
            value = combine(value.pick(range(half)), value.pick(range(half, 2 * half)))
        last = (Value(self.code, self.code.extract_element(value.ir, I32(at))) for at in (0, 1))
        folded: Value = combine(*last)
        return folded


@dataclass(frozen=True, eq=False)
class Array:
    """A typed pointer into a tensor. Adding to it moves it by that many elements."""

    code: Code
    address: ir.Value
    kind: ir.Type

    def __add__(self, offset: Value | int) -> Array:
        index = offset.ir if isinstance(offset, Value) else I64(offset)
        moved = self.code.gep(self.address, [index], source_etype=self.kind)
        return Array(self.code, moved, self.kind)

    def load(self, lanes: int = 1) -> Value:
        """Read that many consecutive elements."""
        return Value(self.code, self.code.load(self.address, align=1, typ=vector(self.kind, lanes)))

    def store(self, value: Value) -> None:
        """Write a value's lanes here, consecutively."""
        self.code.store(value.ir, self.address, align=1)

    def prefetch(self) -> None:
        """Ask the processor to bring this address into its cache."""
        hints = (self.code.constant(I32, each) for each in (0, 2, 1))  # read, second level, data
        self.code.intrinsic("prefetch.p0", ir.VoidType(), Value(self.code, self.address), *hints)


class Variable:
    """A value that a kernel's loops and conditions can change."""

    def __init__(self, first: Value) -> None:
        self._code = first.code
        with self._code.goto_entry_block():
            self._place = self._code.alloca(first.ir.type)
        self.value = first

    @property
    def value(self) -> Value:
        return Value(self._code, self._code.load(self._place))

    @value.setter
    def value(self, value: Value) -> None:
        self._code.store(value.ir, self._place)


class Code(ir.IRBuilder):
    """The builder of one kernel's instructions."""

    def constant(self, kind: ir.Type, numbers: float | Sequence[float]) -> Value:
        """A number, or a vector of the given numbers."""
        lanes = len(numbers) if isinstance(numbers, Sequence) else 1
        return Value(self, vector(kind, lanes)(numbers))

    def intrinsic(self, name: str, result: ir.Type, *arguments: Value) -> Value:
        """Call the function `llvm.<name>`, declaring it if need be."""
        values = [each.ir for each in arguments]
        function = self.module.globals.get(f"llvm.{name}") or ir.Function(
            self.module, ir.FunctionType(result, [each.type for each in values]), f"llvm.{name}"
        )
        return Value(self, self.call(function, values))

    @contextmanager
    def loop(self, stop: Value | int, start: Value | int = 0, step: int = 1) -> Iterator[Value]:
        """Run the block in a counted loop of the kernel, and yield the counter."""
        zero = self.constant(I64, 0)
        count = Variable(zero + start)
        (test, body, after) = map(self.append_basic_block, "tba")
        self.branch(test)
        self.position_at_end(test)
        self.cbranch((zero + stop > count.value).ir, body, after)
        self.position_at_end(body)
        yield count.value
        count.value += step
        self.branch(test)
        self.position_at_end(after)

    @contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        """Run the block only if `condition` holds when the kernel runs."""
        with self.if_then(condition.ir):
            yield
