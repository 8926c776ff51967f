"""The cache that a batch decodes in, which grows to fit each pass."""

from torch import Tensor

from .adapter import Adapter
from .cache import ForwardInput, KVCache
from .transformer import Transformer


class Workspace:
    """Runs passes eagerly, and enlarges its key-value cache when a pass needs more."""

    _spare_slots = 96

    def __init__(self) -> None:
        self.cache = KVCache([])

    def read(
        self,
        decoder: Transformer,
        prefix: KVCache,
        step: ForwardInput,
        adapter: Adapter | None,
        steering: Tensor | None,
    ) -> Tensor:
        """Start the row of `step` with `prefix`, and run the rest of its prompt."""
        self._make_room(decoder, *self._extent(step))
        self.cache.start_row(step.first_row, prefix)
        return self.run(decoder, step, adapter, steering)

    def run(
        self,
        decoder: Transformer,
        step: ForwardInput,
        adapter: Adapter | None,
        steering: Tensor | None,
    ) -> Tensor:
        """The hidden states of the tokens in `step`."""
        self._make_room(decoder, *self._extent(step))
        return decoder.run(step, self.cache, adapter, steering)

    def _extent(self, step: ForwardInput) -> tuple[int, int]:
        """The rows and slots that the cache must have."""
        rows, _, slots = step.visible.shape
        return step.first_row + rows, slots

    def _make_room(self, decoder: Transformer, rows: int, slots: int) -> None:
        had_rows, _, had_slots, _ = self.cache.layers[0].shape if self.cache.layers else (0,) * 4
        if rows <= had_rows and slots <= had_slots:
            return
        slots = had_slots if slots <= had_slots else slots + self._spare_slots
        rows = had_rows if rows <= had_rows else max(rows, min(2 * had_rows, had_rows + 8))
        if self.cache.layers:
            self._grow(rows, slots)
        else:
            self.cache = decoder.new_cache(rows, slots)

    def _grow(self, rows: int, slots: int) -> None:
        self.cache.grow(rows, slots)
