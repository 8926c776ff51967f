"""Compiles a kernel at its first call, and runs it on torch's own threads."""

import ctypes
import struct
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import torch
from llvmlite import binding, ir
from torch import Tensor

from .simd import F32, I8, I16, I32, I64, Array, Code, Value

FEW_ROWS = 8
"""For a light kernel, too few to be worth waking another thread."""
_KINDS = {
    torch.float32: F32,
    torch.bool: I8,
    torch.int8: I8,
    torch.bfloat16: I16,
    torch.int32: I32,
    torch.int64: I64,
}
_COMPILING = threading.Lock()


class Processor(NamedTuple):
    """The machine that kernels are compiled for, in LLVM's terms."""

    triple: str
    name: str
    features: frozenset[str]
    """Its instruction sets. A virtual machine may have fewer than the name implies."""
    lacking: frozenset[str] = frozenset()


@cache
def processor() -> Processor:
    """This machine's processor, with the instruction sets that it really has."""
    triple = binding.get_process_triple()
    name = binding.get_host_cpu_name()
    if name.startswith("apple-m"):  # LLVM may not list their features
        return Processor(triple, name, frozenset({"dotprod"}))
    known = binding.get_host_cpu_features()
    features = frozenset(each for each in known if known[each])
    return Processor(triple, name, features, frozenset(known) - features)


@cache
def _parallel_for() -> Any:
    """From torch's stable C interface. A second pool of threads would fight torch's for cores."""
    library = next(
        path
        for path in (Path(torch.__file__).parent / "lib").glob("*torch_cpu.*")
        if path.suffix in (".so", ".dylib", ".dll")
    )
    function = ctypes.CDLL(str(library)).torch_parallel_for
    function.argtypes = [*[ctypes.c_int64] * 3, ctypes.c_void_p, ctypes.c_char_p]
    return function


class Kernel:
    """`write(code, item, *arguments)` writes the work of one item.

    A tensor reaches it as an `Array` and an integer as a `Value`. Nothing checks a kernel's
    bounds: callers pass contiguous tensors, of the same types at every call.
    """

    def __init__(self, write: Callable[..., None]) -> None:
        self._write = write
        self._address = 0

    def __call__(self, items: int, *arguments: Tensor | int, grain: int = 1) -> None:
        """Up to `grain` items are not worth sharing among threads."""
        if not self._address:
            with _COMPILING:
                self._address = self._address or _loaded(self.module(arguments))
        numbers = [each if type(each) is int else each.data_ptr() for each in arguments]  # type: ignore[union-attr]
        packed = struct.pack(f"{len(numbers)}q", *numbers)
        if _parallel_for()(0, items, grain, self._address, packed):
            raise RuntimeError("torch could not run a kernel, whose output is therefore unwritten.")

    def module(self, arguments: tuple[Tensor | int, ...]) -> ir.Module:
        """The kernel's LLVM code, for arguments of these types."""
        signature = ir.FunctionType(ir.VoidType(), [I64, I64, ir.PointerType()])
        function = ir.Function(ir.Module(), signature, "kernel")
        code = Code(function.append_basic_block())
        first, stop, packed = function.args
        inputs: list[Value | Array] = []
        for at, each in enumerate(arguments):
            number = (Array(code, packed, I64) + at).load()
            if isinstance(each, int):
                inputs.append(number)
            else:
                inputs.append(
                    Array(code, code.inttoptr(number.ir, packed.type), _KINDS[each.dtype])
                )
        with code.loop(Value(code, stop), Value(code, first)) as item:
            self._write(code, item, *inputs)
        code.ret_void()
        return function.module


def optimised(module: ir.Module) -> tuple[binding.ModuleRef, binding.TargetMachine]:
    """A module after the few passes that help, and the machine that it is compiled for."""
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    triple, name, features, lacking = processor()
    flags = ",".join([*(f"+{each}" for each in features), *(f"-{each}" for each in lacking)])
    machine = binding.Target.from_triple(triple).create_target_machine(name, flags, opt=3, jit=True)
    module.triple = triple
    module.data_layout = str(machine.target_data)
    parsed = binding.parse_assembly(str(module))
    parsed.verify()
    # The full pipeline unrolls the product's loop, which then no longer fits the registers.
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.add_loop_rotate_pass()
    passes.run(parsed, binding.create_pass_builder(machine, binding.PipelineTuningOptions()))
    return parsed, machine


def _loaded(module: ir.Module) -> int:
    engine = binding.create_mcjit_compiler(*optimised(module))
    engine.finalize_object()
    address: int = engine.get_function_address("kernel")
    engine.detach()  # its machine code must last as long as the process
    return address
