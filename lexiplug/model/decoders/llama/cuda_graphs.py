"""CUDA graphs: a pass launches a thousand small kernels, and a replay launches them as one.

The graphs of a device live and die together. They share a memory pool and a cuBLAS workspace, and
PyTorch frees that workspace when any one of them is destroyed (pytorch/pytorch#193402). So when
one graph is no longer wanted, all are destroyed, and the rest are captured again at their next use.
"""

import gc
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import torch
from torch import Tensor

_WARM_UPS = 2
_lock = threading.Lock()


def can_capture(device: torch.device) -> bool:
    """Whether passes on `device` can be replayed as graphs."""
    return device.type == "cuda"


def are_chosen(device: torch.device) -> bool:
    """Whether drafting uses graphs. No GPU has run them, so they need `LEXIPLUG_CUDA_GRAPHS=1`."""
    return can_capture(device) and os.environ.get("LEXIPLUG_CUDA_GRAPHS") == "1"


class _DeviceGraphs:
    """Owns every graph of one device, so that none is destroyed alone."""

    def __init__(self, index: int) -> None:
        self.index = index
        self.stream = torch.cuda.Stream(index)  # captures share memory only on one stream
        self.captured: dict[object, tuple[torch.cuda.CUDAGraph, Tensor]] = {}
        self._has_unwanted = False

    def give_up(self, key: object) -> None:
        """Called by the garbage collector, so on any thread, and perhaps under the lock."""
        if key not in self.captured:
            return
        self._has_unwanted = True
        if _lock.acquire(blocking=False):
            try:
                self.drop_if_any_is_unwanted()
            finally:
                _lock.release()

    def drop_if_any_is_unwanted(self) -> None:
        if self._has_unwanted:
            torch.cuda.synchronize(self.index)  # a replay may still be running
            self.captured.clear()
            self._has_unwanted = False


_devices: list[_DeviceGraphs] = []


@cache
def _graphs_of(index: int) -> _DeviceGraphs:
    _devices.append(_DeviceGraphs(index))
    return _devices[-1]


class Graph:
    """A captured pass. Call it, within `in_use`, to replay it and get its output."""

    def __init__(self, owner: _DeviceGraphs, graph: torch.cuda.CUDAGraph, output: Tensor) -> None:
        self._owner = owner
        self._key = object()
        owner.captured[self._key] = graph, output
        weakref.finalize(self, owner.give_up, self._key).atexit = False

    @property
    def is_dropped(self) -> bool:
        """Whether it was destroyed along with another graph, and must be captured again."""
        return self._key not in self._owner.captured

    def __call__(self) -> Tensor:
        graph, output = self._owner.captured[self._key]
        graph.replay()
        return output


@contextmanager
def in_use() -> Iterator[None]:
    """Hold this from a capture or replay until its output is copied: graphs share their memory."""
    with _lock:
        for graphs in _devices:
            graphs.drop_if_any_is_unwanted()
        yield


def capture(work: Callable[[], Tensor], device: torch.device) -> Graph:
    """Record the kernels that `work` launches. Call this within `in_use`.

    `work` must be safe to repeat and must never wait for the device. The graph keeps nothing
    alive that `work` reads, and sees only changes made in place.
    """
    with torch.cuda.device(device):
        owner = _graphs_of(torch.cuda.current_device())
        # On the capture's own stream, since cuBLAS sets up a workspace for each stream.
        owner.stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(owner.stream):
            for _ in range(_WARM_UPS):
                work()
        torch.cuda.current_stream().wait_stream(owner.stream)
        # A pool cannot be used again once its last graph is gone, so it is taken from a live one.
        pool = next((sibling.pool() for sibling, _ in owner.captured.values()), None)
        graph = torch.cuda.CUDAGraph()
        # "thread_local" lets the server's other threads go on using the device.
        capturing = torch.cuda.graph(graph, pool, owner.stream, capture_error_mode="thread_local")
        try:
            with _no_collection(), capturing:
                output = work()
        except BaseException:
            owner.captured.clear()  # the failed graph is destroyed, so its siblings go with it
            raise
    return Graph(owner, graph, output)


@contextmanager
def _no_collection() -> Iterator[None]:
    """A finaliser that touched the device would break the capture that is under way."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
