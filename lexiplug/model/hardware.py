"""Which device runs the model, at what precision, and whether it has room."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import torch

from ..errors import ModelError
from ..processes import local_gpu

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_MEMORY_ADVICE = (
    "Close other programs, or use the smaller English model with `--model compact`{or_cpu}."
)


def usable_devices(name: str | None) -> list[torch.device]:
    """The device asked for; or else CUDA, Apple MPS and the CPU, as far as they are present."""
    present = {
        "cuda": torch.cuda.device_count() if torch.cuda.is_available() else 0,
        "mps": int(torch.backends.mps.is_available()),
        "cpu": 1,
    }
    kinds = [kind for kind, count in present.items() if count]
    if name is None or name.lower() == "auto":
        return [_own(kind) for kind in kinds]
    kind, _, index = name.lower().partition(":")
    if not (index or "0").isdecimal() or int(index or 0) >= present.get(kind, 0):
        raise ModelError(f"This machine has no device '{name}'. Choose {' or '.join(kinds)}.")
    return [torch.device(kind, int(index)) if index else _own(kind)]


def _own(kind: str) -> torch.device:
    index = local_gpu() if kind == "cuda" else None
    return torch.device(kind) if index is None else torch.device(kind, index)


def float_type(device: torch.device) -> torch.dtype:
    """The precision of activations; on a GPU, of the weights too."""
    if device.type == "cpu":
        return torch.float32
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    return torch.float16


def free_memory(device: torch.device) -> int:
    if device.type == "cuda":
        return torch.cuda.mem_get_info(device)[0]
    free: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # psutil sees the host, not a container's limit
        free = min(free, int(_CONTAINER_LIMIT.read_text()))
    return free


def choose_device(
    name: str | None, parameters: int, overhead: int, cpu_bits: int = 8
) -> torch.device:
    """The first usable device with room for the decoder's parameters and `overhead` bytes."""
    for device in usable_devices(name):
        needed = parameters * (cpu_bits + 0.25 if device.type == "cpu" else 16) / 8 + overhead
        if needed <= (free := free_memory(device)):
            return device
    raise ModelError(
        f"The model needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free. "
        + _advice(device.type != "cpu")
    )


@contextmanager
def memory_errors_explained() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError, OSError) as error:
        # Only CUDA has an exception class for this; the CPU and MPS allocators just say so.
        said = any(words in str(error) for words in ("allocate memory", "out of memory"))
        if not said and not isinstance(error, MemoryError):
            raise
        on_gpu = isinstance(error, torch.OutOfMemoryError)
        raise ModelError("The model ran out of memory. " + _advice(on_gpu)) from error


def _advice(on_gpu: bool) -> str:
    return _MEMORY_ADVICE.format(or_cpu=", or pass `--device cpu`" if on_gpu else "")
