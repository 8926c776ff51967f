"""The key-value cache, and the description of one pass over it.

Each usage has one row of slots. Its prompt is stored once and its candidates append to the same
row, each seeing only its own ancestors. Branching and backtracking therefore copy nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass
class KVCache:
    """The keys and values of every token that the decoder has read."""

    layers: list[Tensor]
    """Each `[rows, 2 * key heads, slots, head size]`: the keys' heads, then the values'."""

    def start_row(self, row: int, prefix: KVCache) -> None:
        """Copy a one-row cache into the first slots of `row`."""
        for layer, stored in zip(self.layers, prefix.layers, strict=True):
            layer[row, :, : stored.shape[2]] = stored[0]

    def grow(self, rows: int, slots: int) -> None:
        """A layer at a time, so that the old and the new cache are never both in memory."""
        for index, old in enumerate(self.layers):
            self.layers[index] = old.new_zeros(rows, old.shape[1], slots, old.shape[3])
            self.layers[index][: len(old), :, : old.shape[2]] = old


@dataclass
class ForwardInput:
    """Tokens to run together. They are packed, so the linear layers never see padding."""

    tokens: Tensor
    positions: Tensor
    rows: Tensor
    """Counted from `first_row`."""
    columns: Tensor
    """Each token's place in the second axis of `visible`."""
    slots: Tensor
    visible: Tensor
    """`[rows, columns, slots]`: what each token attends to."""
    first_row: int = 0
    adapter_strengths: Tensor | None = None
    """`[tokens, 1]`: how strongly the adapter acts on each token; in full, if None."""

    @classmethod
    def of_runs(
        cls,
        runs: Sequence[Sequence[int]],
        starts: Sequence[int],
        device: torch.device,
        first_row: int = 0,
    ) -> ForwardInput:
        """One run of tokens a row, following the `starts[row]` slots that the row already has."""
        places = [
            (token, row, column, start + column)
            for row, (run, start) in enumerate(zip(runs, starts, strict=True))
            for column, token in enumerate(run)
        ]
        tokens, rows, columns, slots = torch.tensor(places, device=device).T
        last_seen = torch.tensor(starts)[:, None] + torch.arange(max(map(len, runs)))
        visible = torch.arange(max(place[3] for place in places) + 1) <= last_seen[..., None]
        return cls(tokens, slots, rows, columns, slots, visible.to(device), first_row)

    @classmethod
    def of_tree(
        cls, tokens: Sequence[int], parents: Sequence[int], start: int, device: torch.device
    ) -> ForwardInput:
        """Branching texts in one row, after its first `start` slots.

        Each token attends to its ancestors. A parent is an earlier token's index, or -1.
        """
        visible = torch.zeros(len(tokens), start + len(tokens), dtype=torch.bool)
        visible[:, :start] = True
        for at, parent in enumerate(parents):
            if parent >= 0:
                visible[at] = visible[parent]
            visible[at, start + at] = True
        columns = torch.arange(len(tokens), device=device)
        return cls(
            tokens=torch.tensor(tokens, device=device),
            positions=(visible.sum(1) - 1).to(device),
            rows=torch.zeros_like(columns),
            columns=columns,
            slots=start + columns,
            visible=visible[None].to(device),
        )
