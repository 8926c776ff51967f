"""Builds the `Transformer` from a backbone's files, one matrix at a time to bound memory."""

import hashlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from platformdirs import user_cache_path
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from ..errors import ModelError
from .backbones import OnStatus, ignore_status, weight_files
from .hardware import float_type
from .int8 import Int8Linear, quantise
from .shape import Shape
from .transformer import Layer, Linear, Transformer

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
    training: bool = False,
    on_status: OnStatus = ignore_status,
) -> Transformer:
    """int8 on a CPU and 16-bit floats on a GPU, unless `dtype` asks for unquantised weights."""
    shape, read = Shape.read(folder), _reader(folder)
    quantised = device.type == "cpu" and dtype is None
    dtype = dtype or float_type(device)
    store = _int8_folder(folder)
    first_use = quantised and not store.is_dir()
    message = "Converting the model to int8 (first use only)" if first_use else "Loading the model"

    def vector(name: str) -> Tensor:
        return read(name).to(device, dtype, copy=True)

    def linear(*names: str) -> Linear:
        def joined() -> Tensor:
            return torch.cat([read(name) for name in names]) if names[1:] else read(names[0])

        if not quantised:
            return partial(functional.linear, weight=joined().to(device, dtype))
        values, scales = _stored_int8(store / f"{names[0]}.safetensors", joined)
        return Int8Linear(values, scales, trainable_input=training)

    layers = []
    for index in range(shape.num_hidden_layers):
        on_status(message, index / shape.num_hidden_layers)
        at = f"model.layers.{index}."
        projections = {key: linear(*(at + part for part in parts)) for key, parts in _PARTS.items()}
        norms = vector(at + "input_layernorm"), vector(at + "post_attention_layernorm")
        layers.append(Layer(*norms, projections))
    head = linear(_EMBEDDINGS if shape.tie_word_embeddings else "lm_head")
    # On a CPU the table stays mapped from disk, and only the rows in use take memory.
    return Transformer(shape, read(_EMBEDDINGS).to(device), layers, vector("model.norm"), head)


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


def _int8_folder(backbone: Path) -> Path:
    files = [(str(file.resolve()), file.stat().st_mtime_ns) for file in weight_files(backbone)]
    return (
        user_cache_path("lexiplug") / "int8" / hashlib.sha256(repr(files).encode()).hexdigest()[:16]
    )


def _stored_int8(path: Path, weight: Callable[[], Tensor]) -> tuple[Tensor, Tensor]:
    try:
        stored = load_file(path)
    except (FileNotFoundError, SafetensorError):
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{os.getpid()}")
        try:
            save_file(dict(zip(("values", "scales"), quantise(weight()), strict=True)), unfinished)
        except SafetensorError as error:
            unfinished.unlink(missing_ok=True)
            raise ModelError(
                f"Cannot write to {path.parent} ({error}). Free some disk space and try again."
            ) from error
        stored = load_file(unfinished.replace(path))
    return stored["values"], stored["scales"]
