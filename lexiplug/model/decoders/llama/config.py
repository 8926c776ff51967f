"""The dimensions of a pretrained decoder, from its own `config.json`."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from ....errors import ModelError
from ...folder import first_fault


class LlamaConfig(BaseModel):
    """The sizes of a Llama or SmolLM3 network, under the names that its `config.json` uses.

    The `Literal` fields rule out variants that `Transformer` would compute wrongly.
    """

    model_type: Literal["llama", "smollm3"]
    hidden_act: Literal["silu"] = "silu"
    attention_bias: Literal[False] = False
    mlp_bias: Literal[False] = False
    use_sliding_window: Literal[False] = False
    rope_type: Literal["default"] = "default"
    rope_scaling: None = None
    rope_theta: float
    no_rope_layers: list[int] | None = None
    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int
    head_dim: int | None = None
    rms_norm_eps: float
    vocab_size: int
    eos_token_id: int
    tie_word_embeddings: bool = False

    @classmethod
    def read(cls, folder: Path) -> LlamaConfig:
        """Raises `ModelError` if the backbone in `folder` has another architecture."""
        config = json.loads((folder / "config.json").read_bytes())
        config.setdefault("tie_word_embeddings", config.get("model_type") == "smollm3")
        try:
            return cls.model_validate(config | (config.get("rope_parameters") or {}))
        except ValidationError as error:
            raise ModelError(
                f"{folder} cannot be the decoder ({first_fault(error)}). "
                "Use a SmolLM2, SmolLM3 or plain Llama model."
            ) from None

    @property
    def head_size(self) -> int:
        """The width of one attention head."""
        return self.head_dim or self.hidden_size // self.num_attention_heads

    @property
    def projections(self) -> dict[str, tuple[int, int]]:
        """Input and output widths of a layer's matrices; those that share an input are joined."""
        heads = self.num_attention_heads + 2 * self.num_key_value_heads
        return {
            "qkv": (self.hidden_size, heads * self.head_size),
            "out": (self.num_attention_heads * self.head_size, self.hidden_size),
            "gate_up": (self.hidden_size, 2 * self.intermediate_size),
            "down": (self.intermediate_size, self.hidden_size),
        }

    @property
    def parameters(self) -> int:
        """How many weights the matrices and the embedding tables hold."""
        layer = sum(inputs * outputs for inputs, outputs in self.projections.values())
        tables = 1 if self.tie_word_embeddings else 2
        return layer * self.num_hidden_layers + tables * self.vocab_size * self.hidden_size

    def rotates(self, layer: int) -> bool:
        """Whether that layer applies rotary position embeddings."""
        # Despite its name, SmolLM3's list has 1 for the layers that use rotary positions.
        return self.no_rope_layers is None or bool(self.no_rope_layers[layer])
