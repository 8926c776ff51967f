"""Quantised layers against exact arithmetic, under every instruction set that can be tried here."""

import ctypes
from functools import partial

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from lexiplug.model.cpu import compiler, dots, product, quantisation
from lexiplug.model.cpu.linear import QuantisedLinear, quantised
from lexiplug.model.cpu.simd import I32

ERRORS = {4: 0.13, 8: 0.025}


def relative_error(value, exact):
    return float((value - exact).norm() / exact.norm())


def recompile(monkeypatch, bits, kernel=compiler.Kernel):
    for kernels in (product.multiply, quantisation.quantise_activations):
        monkeypatch.setitem(kernels, bits, kernel(kernels[bits]._write))


@given(st.sampled_from([4, 8]), st.integers(1, 11), st.integers(40, 200), st.integers(30, 600))
def test_any_shape_is_near_the_exact_product_and_ignores_its_batch(bits, rows, inputs, outputs):
    torch.manual_seed(0)
    weight, batch = torch.randn(outputs, inputs), torch.randn(rows, inputs)
    layer = QuantisedLinear(quantised(weight, bits))
    assert relative_error(layer(batch), batch @ weight.T) < 1.3 * ERRORS[bits]
    assert torch.equal(layer(batch), torch.cat([layer(row[None]) for row in batch]))


@pytest.mark.parametrize("bits", [4, 8])
def test_the_largest_sums_do_not_overflow(bits):
    # One channel becomes a whole group of extreme values once it is rotated.
    weight, batch = torch.zeros(16, 64), torch.zeros(2, 64)
    weight[:, 0], batch[:, 0] = torch.tensor([1.0, -1.0]).repeat(8), torch.tensor([3.0, -3.0])
    outputs = QuantisedLinear(quantised(weight, bits))(batch)
    torch.testing.assert_close(outputs, batch @ weight.T, rtol=0.01, atol=0)


def test_torchs_threads_share_the_items_and_change_no_bit():
    torch.manual_seed(0)
    layer, batch = QuantisedLinear(quantised(torch.randn(640, 192), 4)), torch.randn(33, 192)
    shares = []

    @ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64, ctypes.c_void_p)
    def record(first, stop, context):
        shares.append((first, stop))

    threads = torch.get_num_threads()
    try:
        torch.set_num_threads(1)
        alone = layer(batch)
        torch.set_num_threads(2)
        shared = layer(batch)
        compiler._parallel_for()(0, 10, 1, record, b"")
    finally:
        torch.set_num_threads(threads)
    assert torch.equal(shared, alone)
    assert sorted(shares) == [(0, 5), (5, 10)]


def test_a_kernel_that_torch_refuses_is_an_error(monkeypatch):
    layer = QuantisedLinear(quantised(torch.ones(16, 64), 8))
    monkeypatch.setattr(compiler, "_parallel_for", lambda: lambda *arguments: 1)
    with pytest.raises(RuntimeError, match="could not run a kernel"):
        layer(torch.ones(1, 64))


def test_no_rows_give_none():
    assert QuantisedLinear(quantised(torch.ones(16, 64), 4))(torch.ones(0, 64)).shape == (0, 16)


def test_zeros_stay_zeros():
    layer = QuantisedLinear(quantised(torch.zeros(16, 64), 4, torch.zeros(5, 64)))
    assert not layer(torch.zeros(3, 64)).any() and not layer(torch.ones(3, 64)).any()


def test_a_sample_of_inputs_protects_the_product_from_huge_channels():
    torch.manual_seed(0)
    weight, inputs = torch.randn(320, 256), torch.randn(300, 256)
    inputs[:, 7] += 100
    inputs[:, 90] *= 30
    weight[:, [7, 90]] *= 0.01
    plain, fitted = (QuantisedLinear(quantised(weight, 4, each)) for each in (None, inputs[:200]))
    exact = inputs[200:] @ weight.T
    assert relative_error(fitted(inputs[200:]), exact) < 0.13
    assert relative_error(plain(inputs[200:]), exact) > 0.4


@pytest.mark.parametrize("bits", [4, 8])
def test_gradients_pass_through(bits):
    torch.manual_seed(0)
    weight, inputs, gradient = torch.randn(320, 200), torch.randn(5, 200), torch.randn(5, 320)
    layer = QuantisedLinear(quantised(weight, bits), partial(quantised, weight.T, bits))
    layer(inputs.requires_grad_()).backward(gradient)
    assert relative_error(inputs.grad, gradient @ weight) < ERRORS[bits]


@pytest.mark.parametrize("inputs", [torch.ones(2, 65), torch.ones(2, 64).double()])
def test_inputs_that_a_kernel_would_misread_are_refused(inputs):
    with pytest.raises(ValueError, match="rows of 64"):
        QuantisedLinear(quantised(torch.ones(16, 64), 8))(inputs)


class SpeltOutVnni(dots._VnniDots):
    """What the instruction is documented to do, for a processor that lacks it."""

    def add(self, sums, weights, activations):
        products = (weights.to(I32) & 0xFF) * activations.to(I32)
        for at in range(4):
            sums += products.pick(range(at, products.lanes, 4))
        return sums


@pytest.mark.parametrize("kind", [dots.Dots, partial(SpeltOutVnni, lanes=16)])
@pytest.mark.parametrize("bits", [4, 8])
def test_every_way_to_multiply_gives_the_same_bits(monkeypatch, kind, bits):
    torch.manual_seed(0)
    layer, batch = QuantisedLinear(quantised(torch.randn(48, 192), bits)), torch.randn(7, 192)
    expected = layer(batch)
    recompile(monkeypatch, bits)
    for module in (product, quantisation):
        monkeypatch.setattr(module, "dots_for", kind)
    assert torch.equal(layer(batch), expected)


@pytest.mark.parametrize(
    ("triple", "name", "features", "instruction"),
    [
        ("x86_64-linux-gnu", "icelake-server", {"avx2", "avx512vnni"}, "vpdpbusd"),
        ("x86_64-pc-windows-msvc", "alderlake", {"avx2", "avxvnni"}, "vpdpbusd"),
        ("x86_64-linux-gnu", "haswell", {"avx2"}, "vpmaddubsw"),
        ("aarch64-linux-gnu", "neoverse-n1", {"dotprod"}, "sdot"),
    ],
)
def test_other_processors_get_their_instruction(monkeypatch, triple, name, features, instruction):
    layer, listings = QuantisedLinear(quantised(torch.ones(16, 64), 4)), []

    class Listed(compiler.Kernel):
        def __call__(self, items, *arguments, grain=1):
            module, machine = compiler.optimised(self.module(arguments))
            listings.append(machine.emit_assembly(module))

    recompile(monkeypatch, 4, Listed)
    other = compiler.Processor(triple, name, frozenset(features))
    monkeypatch.setattr(compiler, "processor", lambda: other)
    layer(torch.ones(1, 64))
    assert instruction in listings[-1]
