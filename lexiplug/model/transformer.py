"""The frozen pretrained decoder: a Llama or SmolLM3 network over packed tokens."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import torch
from torch import Tensor
from torch.nn import functional

from .adapter import Adapter
from .cache import Cache, Pass
from .shape import Shape

Linear = Callable[[Tensor], Tensor]


@dataclass
class Layer:
    attention_norm: Tensor
    mlp_norm: Tensor
    projections: dict[str, Linear]
    """By the names of `Shape.projections`."""


@dataclass
class Transformer:
    """Not a `Module`: nothing here is trained, saved or synchronised between processes."""

    shape: Shape
    embeddings: Tensor
    layers: list[Layer]
    final_norm: Tensor
    head: Linear
    keep_prefix: Callable[[tuple[int, ...], Callable[[], Tensor]], Tensor] | None = None
    """Spares later processes the reading of a prompt's fixed part."""
    _prefixes: dict[tuple[int, ...], Cache] = field(default_factory=dict)

    @property
    def device(self) -> torch.device:
        return self.final_norm.device

    def new_cache(self, rows: int, slots: int) -> Cache:
        size = (rows, 2 * self.shape.num_key_value_heads, slots, self.shape.head_size)
        return Cache([self.final_norm.new_zeros(size) for _ in self.layers])

    @torch.no_grad()
    def prefix_cache(self, tokens: tuple[int, ...]) -> Cache:
        def compute() -> Tensor:
            cache = self.new_cache(1, len(tokens))
            self.run(Pass.of_runs([tokens], [0], self.device), cache)
            return torch.stack(cache.layers)

        if tokens not in self._prefixes:
            layers = self.keep_prefix(tokens, compute) if self.keep_prefix else compute()
            self._prefixes[tokens] = Cache(list(layers))
        return self._prefixes[tokens]

    def run(
        self,
        step: Pass,
        cache: Cache,
        adapter: Adapter | None = None,
        steering: Tensor | None = None,
    ) -> Tensor:
        """Hidden states `[tokens, width]`; keys and values are written to `cache`.

        `steering` is `[tokens, width]` and is added to the embeddings. If it is shorter, only the
        last `len(steering)` tokens are steered and adapted.
        """
        hidden = self.embeddings[step.tokens].to(self.final_norm.dtype)
        plain = 0 if steering is None else len(hidden) - len(steering)
        if steering is not None:
            hidden[plain:] += steering.to(hidden.dtype)

        def project(index: int, name: str, inputs: Tensor) -> Tensor:
            outputs = self.layers[index].projections[name](inputs)
            return adapter.adapt(index, name, inputs, outputs, plain) if adapter else outputs

        attend = _Attention(self.shape, step, hidden.dtype)
        for index, layer in enumerate(self.layers):
            heads = project(index, "qkv", self._norm(hidden, layer.attention_norm))
            mixed = attend(heads, cache.layers[index], self.shape.rotates(index))
            hidden = hidden + project(index, "out", mixed)
            gate, up = project(index, "gate_up", self._norm(hidden, layer.mlp_norm)).chunk(2, 1)
            hidden = hidden + project(index, "down", functional.silu(gate).mul_(up))
        return hidden

    def logits(self, hidden: Tensor) -> Tensor:
        return self.head(self._norm(hidden, self.final_norm)).float()

    def _norm(self, hidden: Tensor, weight: Tensor) -> Tensor:
        return functional.rms_norm(hidden, weight.shape, weight, self.shape.rms_norm_eps)


class _Attention:
    """What the layers of one pass share: the rotary angles and the mask."""

    def __init__(self, shape: Shape, step: Pass, dtype: torch.dtype) -> None:
        self.shape, self.step = shape, step
        self.group = shape.num_attention_heads // shape.num_key_value_heads
        exponents = torch.arange(0, shape.head_size, 2, device=step.tokens.device) / shape.head_size
        angles = step.positions[:, None, None] * shape.rope_theta**-exponents
        self.cos = angles.cos().repeat(1, 1, 2).to(dtype)
        self.sin = torch.cat([-angles.sin(), angles.sin()], -1).to(dtype)
        hidden_from = ~step.visible.repeat_interleave(self.group, 1)[:, None]
        self.mask = torch.zeros_like(hidden_from, dtype=dtype).masked_fill_(hidden_from, -torch.inf)

    def __call__(self, heads: Tensor, stored: Tensor, rotate: bool) -> Tensor:
        step, size = self.step, self.shape.head_size
        queries, keys = self.shape.num_attention_heads, self.shape.num_key_value_heads
        rows, columns, slots = step.visible.shape
        turned, values = heads.view(len(heads), -1, size).split([queries + keys, keys], 1)
        if rotate:
            turned = turned * self.cos + turned.roll(size // 2, -1) * self.sin
        stored = stored[step.first_row : step.first_row + rows]
        stored[step.rows, :, step.slots] = torch.cat([turned[:, queries:], values], 1)
        # Query heads that share a key head go side by side, so that keys are never repeated.
        grid = heads.new_zeros(rows, keys, columns, self.group, size)
        grid[step.rows, :, step.columns] = turned[:, :queries].unflatten(1, (keys, self.group))
        mixed = self._mix(grid.flatten(2, 3), stored[:, :keys, :slots], stored[:, keys:, :slots])
        return mixed.unflatten(2, (columns, self.group))[step.rows, :, step.columns].flatten(1)

    def _mix(self, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        if not queries.is_cpu or torch.is_grad_enabled():
            return functional.scaled_dot_product_attention(queries, keys, values, self.mask)
        # Padding changes the order of sums, and int8 rounding would amplify that into other drafts.
        for row, (columns, slots) in self._extents.items():
            at, used = slice(row, row + 1), columns * self.group
            queries[at, :, :used] = functional.scaled_dot_product_attention(
                queries[at, :, :used],
                keys[at, :, :slots],
                values[at, :, :slots],
                self.mask[at, :, :used, :slots],
            )
        return queries

    @cached_property
    def _extents(self) -> dict[int, tuple[int, int]]:
        """The columns and slots that each row really uses; its last token has the highest."""
        places = torch.stack([self.step.rows, self.step.columns, self.step.slots], 1).tolist()
        return {row: (column + 1, slot + 1) for row, column, slot in places}
