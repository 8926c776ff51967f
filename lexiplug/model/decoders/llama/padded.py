"""Decoding at a few fixed shapes and addresses, so that CUDA can replay each pass as a graph.

Only the capture needs CUDA. Elsewhere the same padded passes are simply run.
"""

from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.utils.weak import WeakIdKeyDictionary

from . import cuda_graphs
from .adapter import Adapter
from .cache import ForwardInput, KVCache
from .transformer import Transformer
from .workspace import Workspace

_SLOT_BUCKET = 256
_FEWEST_TOKENS = 16
_FEWEST_COLUMNS = 8

_idle = WeakIdKeyDictionary()
"""By decoder, the workspaces that no batch is using. They must not refer to their decoder."""


def _bucket(count: int, least: int = 1) -> int:
    """The next power of two; nothing stays nothing."""
    return count and max(least, 1 << (count - 1).bit_length())


@dataclass(frozen=True)
class _GraphKey:
    """Everything that a graph cannot vary."""

    plain: int
    steered: int | None
    """None without steering, when the adapter acts on every token."""
    grid: tuple[int, int, int]
    """The shape of `ForwardInput.visible`."""
    adapter: Adapter | None


class _PaddedInput:
    """The input buffers of one padded shape, and its graph."""

    def __init__(self, key: _GraphKey, decoder: Transformer) -> None:
        self._key = key
        device = decoder.device
        steered = key.steered or 0
        self._places = torch.zeros(key.plain + steered, 5, dtype=torch.long, device=device)
        self._visible = torch.zeros(key.grid, dtype=torch.bool, device=device)
        self._steering = decoder.final_norm.new_zeros(steered, decoder.config.hidden_size)
        self._strengths = torch.ones(key.plain + steered, 1, device=device)
        self._graph: cuda_graphs.Graph | None = None

    def load(self, step: ForwardInput, plain: int, steering: Tensor | None) -> None:
        rows = step.rows + step.first_row
        places = torch.stack([step.tokens, step.positions, rows, step.columns, step.slots], 1)
        _fill(self._places[: self._key.plain], places[:plain])
        _fill(self._places[self._key.plain :], places[plain:])
        if steering is not None:
            _fill(self._steering, steering)
        self._strengths.fill_(1)
        if step.adapter_strengths is not None:
            _fill(self._strengths[self._key.plain :], step.adapter_strengths[plain:])
        height, columns, slots = step.visible.shape
        self._visible.zero_()
        self._visible[..., 0] = True  # idle places must attend to something
        self._visible[step.first_row : step.first_row + height, :columns, :slots] = step.visible

    def run(self, decoder: Transformer, cache: KVCache) -> Tensor:
        def work() -> Tensor:
            tokens, positions, rows, columns, slots = self._places.T
            step = ForwardInput(tokens, positions, rows, columns, slots, self._visible)
            step.adapter_strengths = self._strengths
            steering = None if self._key.steered is None else self._steering
            return decoder.run(step, cache, self._key.adapter, steering)

        if not cuda_graphs.can_capture(decoder.device):
            return work()
        if self._graph is None or self._graph.is_dropped:
            self._graph = cuda_graphs.capture(work, decoder.device)
        return self._graph()


def _fill(buffer: Tensor, values: Tensor) -> None:
    """Pads with the last token, whose copies only write again what it writes itself."""
    buffer[: len(values)] = values
    buffer[len(values) :] = values[-1:]


class _GraphedWorkspace(Workspace):
    _spare_slots = _SLOT_BUCKET

    def __init__(self) -> None:
        super().__init__()
        self._passes: dict[_GraphKey, _PaddedInput] = {}

    def run(
        self,
        decoder: Transformer,
        step: ForwardInput,
        adapter: Adapter | None,
        steering: Tensor | None,
    ) -> Tensor:
        rows, slots = self._extent(step)
        self._make_room(decoder, rows, slots)
        steered = 0 if steering is None else len(steering)
        plain = len(step.tokens) - steered
        key = _GraphKey(
            _bucket(plain, _FEWEST_TOKENS),
            None if steering is None else _bucket(steered, _FEWEST_TOKENS),
            (rows, _bucket(step.visible.shape[1], _FEWEST_COLUMNS), slots),
            adapter,
        )
        if key not in self._passes:
            self._passes[key] = _PaddedInput(key, decoder)
        padded = self._passes[key]
        padded.load(step, plain, steering)
        with cuda_graphs.in_use():
            hidden = padded.run(decoder, self.cache)
            return torch.cat([hidden[:plain], hidden[key.plain : key.plain + steered]])

    def _extent(self, step: ForwardInput) -> tuple[int, int]:
        rows, slots = super()._extent(step)
        return _bucket(rows), slots + -slots % _SLOT_BUCKET

    def _grow(self, rows: int, slots: int) -> None:
        self._passes.clear()  # their graphs hold the old cache's addresses
        super()._grow(rows, slots)


class PaddedWorkspace(_GraphedWorkspace):
    """A cache with its graphs. It is lent to one batch at a time, and outlives the batch."""

    def __init__(self) -> None:
        super().__init__()
        self._reader = _GraphedWorkspace()

    @classmethod
    def borrow(cls, decoder: Transformer) -> PaddedWorkspace:
        """An idle workspace of this decoder, or a new one."""
        try:
            workspace: PaddedWorkspace = _idle[decoder].pop()
        except LookupError:
            return cls()
        # A mask does not hide an infinity, so one overflow would spoil every later batch.
        for layer in (*workspace.cache.layers, *workspace._reader.cache.layers):
            layer.zero_()
        return workspace

    def give_back(self, decoder: Transformer) -> None:
        """Keep the workspace for the decoder's next batch."""
        _idle.setdefault(decoder, []).append(self)

    def read(
        self,
        decoder: Transformer,
        prefix: KVCache,
        step: ForwardInput,
        adapter: Adapter | None,
        steering: Tensor | None,
    ) -> Tensor:
        """Read a prompt in a row apart and then copy it, so that one graph serves every row."""
        hidden = self._reader.read(decoder, prefix, replace(step, first_row=0), adapter, steering)
        self._make_room(decoder, *self._extent(step))
        prompt = [layer[:, :, : step.visible.shape[2]] for layer in self._reader.cache.layers]
        self.cache.start_row(step.first_row, KVCache(prompt))
        return hidden
