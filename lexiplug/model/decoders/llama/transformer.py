"""The frozen pretrained decoder: a Llama or SmolLM3 network over packed tokens."""

from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from torch import Tensor

from .adapter import Adapter
from .cache import ForwardInput, KVCache
from .config import LlamaConfig
from .operations import operations_for

Linear = Callable[[Tensor], Tensor]
_RESCORED = 16


@dataclass
class Layer:
    """The weights of one transformer block."""

    attention_norm: Tensor
    mlp_norm: Tensor
    projections: dict[str, Linear]
    """By the names of `LlamaConfig.projections`."""


@dataclass
class Transformer:
    """A frozen decoder. It is no `Module`, so training neither saves nor synchronises it."""

    config: LlamaConfig
    embeddings: Tensor
    layers: list[Layer]
    final_norm: Tensor
    head: Linear
    exact_head: Tensor | None = None
    """Where `head` is quantised, the likeliest tokens are scored again by these weights."""
    stored_prefix: Callable[[tuple[int, ...]], Tensor] | None = None
    """`read_prefix`, kept for later processes."""
    _prefixes: dict[tuple[int, ...], KVCache] = field(default_factory=dict)

    @property
    def device(self) -> torch.device:
        """Where its weights are."""
        return self.final_norm.device

    def new_cache(self, rows: int, slots: int) -> KVCache:
        """An empty cache for `rows` prompts, each with room for `slots` tokens."""
        size = (rows, 2 * self.config.num_key_value_heads, slots, self.config.head_size)
        return KVCache([self.final_norm.new_zeros(size) for _ in self.layers])

    def prefix_cache(self, tokens: tuple[int, ...]) -> KVCache:
        """The cache of a prompt's fixed part, which is computed only once."""
        if tokens not in self._prefixes:
            self._prefixes[tokens] = KVCache(list((self.stored_prefix or self.read_prefix)(tokens)))
        return self._prefixes[tokens]

    @torch.no_grad()
    def read_prefix(self, tokens: tuple[int, ...]) -> Tensor:
        """Run `tokens` with no adapter, and return all layers' keys and values, stacked."""
        cache = self.new_cache(1, len(tokens))
        self.run(ForwardInput.of_runs([tokens], [0], self.device), cache)
        return torch.stack(cache.layers)

    def run(
        self,
        step: ForwardInput,
        cache: KVCache,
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
            if not adapter:
                return outputs
            return adapter.adapt(index, name, inputs, outputs, plain, step.adapter_strengths)

        ops = operations_for(hidden)
        epsilon = self.config.rms_norm_eps
        attention = ops.attention(self.config, step, *self._angles(step))
        for index, layer in enumerate(self.layers):
            heads = project(index, "qkv", ops.rms_norm(hidden, layer.attention_norm, epsilon))
            mixed = attention(heads, cache.layers[index], self.config.rotates(index))
            hidden = hidden + project(index, "out", mixed)
            both = project(index, "gate_up", ops.rms_norm(hidden, layer.mlp_norm, epsilon))
            hidden = hidden + project(index, "down", ops.gated(both))
        return hidden

    def logits(self, hidden: Tensor) -> Tensor:
        """Float32 logits `[tokens, vocabulary]` for hidden states that `run` gave."""
        states = operations_for(hidden).rms_norm(hidden, self.final_norm, self.config.rms_norm_eps)
        logits = self.head(states).float()
        if self.exact_head is None:
            return logits
        likeliest = logits.detach().topk(_RESCORED).indices
        return logits.scatter_(1, likeliest, (self.exact_head[likeliest] * states[:, None]).sum(-1))

    def _angles(self, step: ForwardInput) -> tuple[Tensor, Tensor]:
        """The rotary cosines and sines, `[tokens, 1, head size]`."""
        size = self.config.head_size
        dtype = self.final_norm.dtype
        exponents = torch.arange(0, size, 2, device=self.device) / size
        angles = step.positions[:, None, None] * self.config.rope_theta**-exponents
        sines = torch.cat([-angles.sin(), angles.sin()], -1)
        return angles.cos().repeat(1, 1, 2).to(dtype), sines.to(dtype)
