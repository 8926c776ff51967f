"""CUDA graphs: a pass launches a thousand small kernels, and a replay launches them as one."""

import gc
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from weakref import WeakSet

import torch
from torch import Tensor

IN_USE = threading.Lock()
"""Held from a capture or replay until its output is copied: the graphs share their memory."""

_WARM_UPS = 2
_alive: dict[int, WeakSet[torch.cuda.CUDAGraph]] = defaultdict(WeakSet)


def can_capture(device: torch.device) -> bool:
    return device.type == "cuda"


def capture(work: Callable[[], Tensor], device: torch.device) -> Callable[[], Tensor]:
    """A replay of `work`, whose output lasts until any graph is replayed.

    `work` must be safe to repeat and must never wait for the device. The replay keeps nothing
    alive that `work` reads, and sees only changes made in place.
    """
    with torch.cuda.device(device):
        index = torch.cuda.current_device()
        stream, graph = _side_stream(index), torch.cuda.CUDAGraph()
        # On the capture's own stream, since cuBLAS sets up a workspace for each stream.
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(_WARM_UPS):
                work()
        torch.cuda.current_stream().wait_stream(stream)
        # A pool cannot be used again once its last graph is gone, so it is taken from a live one.
        sibling = next(iter(_alive[index]), None)
        pool = None if sibling is None else sibling.pool()
        # "thread_local" lets the server's other threads go on using the device.
        capturing = torch.cuda.graph(graph, pool, stream, capture_error_mode="thread_local")
        with _no_collection(), capturing:
            output = work()
        _alive[index].add(graph)

    def replay() -> Tensor:
        graph.replay()
        return output

    return replay


@cache
def _side_stream(index: int) -> torch.cuda.Stream:
    """Captures reuse a pool's memory only if they are made on one stream."""
    return torch.cuda.Stream(index)


@contextmanager
def _no_collection() -> Iterator[None]:
    """Collecting an old graph would break the capture that is under way."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
