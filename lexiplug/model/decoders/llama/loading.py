"""Builds the `Transformer` from a backbone's files, a matrix at a time to bound memory."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor
from torch.nn import functional

from ....errors import ModelError
from ...backbones import OnStatus, ignore_status, weight_files
from ...cpu.linear import QuantisedLinear, quantised
from ...hardware import float_type
from .config import LlamaConfig
from .transformer import Layer, Linear, Transformer
from .weight_store import WeightStore

_EMBEDDINGS = "model.embed_tokens"
_PARTS = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "out": ("self_attn.o_proj",),
    "gate_up": ("mlp.gate_proj", "mlp.up_proj"),
    "down": ("mlp.down_proj",),
}


def load_transformer(
    folder: Path,
    device: torch.device,
    *,
    dtype: torch.dtype | None = None,
    bits: int = 8,
    on_status: OnStatus = ignore_status,
) -> Transformer:
    """Weights of `bits` on a CPU and 16-bit floats on a GPU, unless `dtype` asks for others."""
    kind = dtype or float_type(device)
    build = partial(_build, LlamaConfig.read(folder), _reader(folder), device, kind)
    if device.type != "cpu" or dtype:
        return build(
            lambda _, weight: partial(functional.linear, weight=weight().to(device, kind)),
            on_status,
        )
    store = WeightStore(folder, bits)
    decoder = build(store.linear, on_status)
    store.convert_missing(decoder, on_status)
    # A prompt's fixed part is read only once, so it can afford finer weights.
    finer = decoder if bits == 8 else build(_quantised_at_each_call, ignore_status)

    def read_prefix(tokens: tuple[int, ...]) -> Tensor:
        on_status("Reading the model's instructions (first use only)", None)
        return finer.read_prefix(tokens)

    decoder.stored_prefix = lambda tokens: store.prefix(tokens, partial(read_prefix, tokens))
    return decoder


def _quantised_at_each_call(name: str, weight: Callable[[], Tensor]) -> Linear:
    return lambda inputs: QuantisedLinear(quantised(weight(), 8))(inputs)


def _build(
    config: LlamaConfig,
    read: Callable[[str], Tensor],
    device: torch.device,
    dtype: torch.dtype,
    make_linear: Callable[[str, Callable[[], Tensor]], Linear],
    on_status: OnStatus,
) -> Transformer:
    def vector(name: str) -> Tensor:
        return read(name).to(device, dtype, copy=True)

    def linear(*names: str) -> Linear:
        def joined() -> Tensor:
            return torch.cat([read(name) for name in names]) if names[1:] else read(names[0])

        return make_linear(names[0], joined)

    layers: list[Layer] = []
    for index in range(config.num_hidden_layers):
        on_status("Loading the model", index / config.num_hidden_layers)
        at = f"model.layers.{index}."
        projections = {key: linear(*(at + part for part in parts)) for key, parts in _PARTS.items()}
        norms = vector(at + "input_layernorm"), vector(at + "post_attention_layernorm")
        layers.append(Layer(*norms, projections))
    # On a CPU the tables stay mapped from disk, and only the rows in use take memory.
    embeddings = read(_EMBEDDINGS)
    if device.type != "cpu":
        embeddings = embeddings.to(device, dtype)
    # A tied output layer is the same tensor: a second copy would cost a GPU half a gigabyte.
    is_tied = config.tie_word_embeddings
    output_table = embeddings if is_tied else read("lm_head")
    return Transformer(
        config=config,
        embeddings=embeddings,
        layers=layers,
        final_norm=vector("model.norm"),
        head=make_linear(_EMBEDDINGS if is_tied else "lm_head", lambda: output_table),
        exact_head=output_table if device.type == "cpu" else None,
    )


def _reader(folder: Path) -> Callable[[str], Tensor]:
    files: dict[str, Path] = {}
    for path in weight_files(folder):
        try:
            with safe_open(path, "pt") as file:
                files |= dict.fromkeys(file.keys(), path)
        except SafetensorError as error:
            raise ModelError(f"{path} is damaged ({error}). Delete it and try again.") from error

    def read(name: str) -> Tensor:
        # Opened anew each time, so that a matrix leaves memory as soon as it is converted.
        with safe_open(files[f"{name}.weight"], "pt") as file:
            tensor: Tensor = file.get_tensor(f"{name}.weight")
            return tensor

    return read
