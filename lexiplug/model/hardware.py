"""Which device runs the model, at what precision, and whether it has room."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import torch

from ..errors import ModelError
from ..processes import local_gpu, process_count

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
# Only CUDA's own allocator raises a class of its own. The others are known by their words.
_ALLOCATION_FAILURES = (
    "allocate memory",  # the CPU on Linux and macOS
    "not enough memory",  # the CPU on Windows
    "os error 1455",  # Windows' paging file is too small to map the weights
    "out of memory",  # MPS, and CUDA's driver
    "_ALLOC_FAILED",  # cuBLAS and cuDNN
)

_log = logging.getLogger(__name__)


class NotEnoughMemoryError(ModelError):
    """A device has too little free memory. The same work may succeed in smaller batches."""


def usable_devices(name: str | None) -> list[torch.device]:
    """The device that `name` asks for; or else CUDA, Apple MPS and the CPU, where they work.

    Raises `ModelError` if the device asked for is missing, or too old for the installed PyTorch.
    """
    counts = {
        "cuda": torch.cuda.device_count() if torch.cuda.is_available() else 0,
        "mps": int(torch.backends.mps.is_available()),
        "cpu": 1,
    }
    kinds = [kind for kind, count in counts.items() if count]
    if name is None or name.lower() == "auto":
        return [device for device in map(_own_device, kinds) if _has_kernels(device)]
    kind, _, index = name.lower().partition(":")
    if not (index or "0").isdecimal() or int(index or 0) >= counts.get(kind, 0):
        raise ModelError(f"This machine has no device '{name}'. Choose {' or '.join(kinds)}.")
    device = torch.device(kind, int(index)) if index else _own_device(kind)
    if not _has_kernels(device):
        raise ModelError(
            f"The installed PyTorch has no code for the GPU '{name}'. "
            "Choose cpu, or install a build of PyTorch that supports this card."
        )
    return [device]


def _own_device(kind: str) -> torch.device:
    index = local_gpu() if kind == "cuda" else None
    return torch.device(kind) if index is None else torch.device(kind, index)


def _has_kernels(device: torch.device) -> bool:
    """PyTorch calls a card available even if its first kernel would fail there."""
    if device.type != "cuda":
        return True
    builds = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    card = torch.cuda.get_device_capability(device)
    # Machine code (sm) runs within its major version, and PTX (compute) on any later card.
    return not builds or any(
        (int(major), int(minor)) <= card and (kind == "compute" or int(major) == card[0])
        for kind, major, minor in builds
    )


def float_type(device: torch.device) -> torch.dtype:
    """The precision of a decoder's activations on `device`; on a GPU, of its weights too."""
    if device.type == "cpu":
        return torch.float32
    if device.type == "cuda" and torch.cuda.get_device_capability(device) >= (8, 0):
        return torch.bfloat16
    return torch.float16


def free_memory(device: torch.device) -> int:
    """The bytes that this process could still allocate on `device`."""
    if device.type == "cuda":
        # The driver counts as taken what PyTorch only keeps for reuse.
        reusable = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return torch.cuda.mem_get_info(device)[0] + reusable
    free: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # psutil sees the host, not a container's limit
        free = min(free, int(_CONTAINER_LIMIT.read_text()))
    return free


def weight_bytes(device: torch.device, parameters: int, cpu_bits: int) -> int:
    """The size of a decoder's weights: 16 bits on a GPU, and `cpu_bits` with scales on a CPU."""
    bits = cpu_bits + 0.25 if device.type == "cpu" else 16
    return int(parameters * bits / 8)


def choose_device(
    name: str | None, parameters: int, overhead: int, cpu_bits: int = 8
) -> torch.device:
    """The first usable device with room for a decoder's parameters and `overhead` bytes."""
    return device_with_room(
        name, lambda device: weight_bytes(device, parameters, cpu_bits) + overhead
    )


def device_with_room(name: str | None, bytes_needed: Callable[[torch.device], int]) -> torch.device:
    """The first of `usable_devices` with that much free memory. A GPU passed over is logged.

    Raises `NotEnoughMemoryError` if none has.
    """
    devices = usable_devices(name)
    if process_count() > 1:
        del devices[1:]  # a process that fell back to the CPU could not join the others
    shortage = ""
    for device in devices:
        needed = bytes_needed(device)
        free = free_memory(device)
        if needed <= free:
            if shortage:
                _log.warning("The GPU is not used. %s", shortage)
            return device
        shortage = (
            f"The model needs about {needed / 1e9:.1f} GB of memory, "
            f"and {free / 1e9:.1f} GB is free."
        )
    raise _advised(shortage, on_gpu=device.type != "cpu")


@contextmanager
def memory_errors_explained() -> Iterator[None]:
    """Turn any allocator's failure within the block into `NotEnoughMemoryError`."""
    try:
        yield
    except (MemoryError, RuntimeError, OSError) as error:
        message = str(error)
        has_class = isinstance(error, MemoryError | torch.OutOfMemoryError)
        if not has_class and not any(words in message for words in _ALLOCATION_FAILURES):
            raise
        on_gpu = any(backend in message for backend in ("CUDA", "CUBLAS", "CUDNN", "MPS"))
        raise _advised("The model ran out of memory.", on_gpu=on_gpu) from error


def _advised(cause: str, *, on_gpu: bool) -> NotEnoughMemoryError:
    advice = f"{cause} Close other programs, or choose the smaller English model, 'compact'"
    if on_gpu:
        return NotEnoughMemoryError(f"{advice}, or the device 'cpu'.").see("model", "device")
    return NotEnoughMemoryError(f"{advice}.").see("model")
