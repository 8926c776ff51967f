"""Builds the `Transformer` from a backbone's files, a few matrices at a time to bound memory."""

import hashlib
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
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
from .int8 import Int8Linear, kind_of_product, quantise
from .shape import Shape
from .transformer import Layer, Linear, Transformer

_EMBEDDINGS = "model.embed_tokens"
_MOST_THREADS = 8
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
        stored = _kept(
            store / f"{names[0]}.safetensors",
            lambda: dict(zip(("values", "scales"), quantise(joined()), strict=True)),
        )
        return Int8Linear(stored["values"], stored["scales"], trainable_input=training)

    def layer(index: int) -> Layer:
        at = f"model.layers.{index}."
        projections = {key: linear(*(at + part for part in parts)) for key, parts in _PARTS.items()}
        norms = vector(at + "input_layernorm"), vector(at + "post_attention_layernorm")
        return Layer(*norms, projections)

    def keep_prefix(tokens: tuple[int, ...], compute: Callable[[], Tensor]) -> Tensor:
        name = hashlib.sha256(repr((kind_of_product(), tokens)).encode()).hexdigest()[:16]
        return _kept(store / f"prefix-{name}.safetensors", lambda: {"cache": compute()})["cache"]

    # Packing int8 weights takes one core a matrix, and is most of the wait.
    pool = ThreadPoolExecutor(min(torch.get_num_threads(), _MOST_THREADS) if quantised else 1)
    try:
        head = pool.submit(linear, _EMBEDDINGS if shape.tie_word_embeddings else "lm_head")
        layers: list[Layer] = []
        on_status(message, 0)
        for each in pool.map(layer, range(shape.num_hidden_layers)):
            layers.append(each)
            on_status(message, len(layers) / shape.num_hidden_layers)
    finally:
        pool.shutdown(cancel_futures=True)
    # On a CPU the table stays mapped from disk, and only the rows in use take memory.
    embeddings, keeper = read(_EMBEDDINGS).to(device), keep_prefix if quantised else None
    return Transformer(shape, embeddings, layers, vector("model.norm"), head.result(), keeper)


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


def _kept(path: Path, compute: Callable[[], dict[str, Tensor]]) -> dict[str, Tensor]:
    """From the cache folder, where it is put if it is missing or damaged."""
    try:
        return load_file(path)
    except (FileNotFoundError, SafetensorError):
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{os.getpid()}")
        try:
            save_file(compute(), unfinished)
        except SafetensorError as error:
            unfinished.unlink(missing_ok=True)
            raise ModelError(
                f"Cannot write to {path.parent} ({error}). Free some disk space and try again."
            ) from error
        return load_file(unfinished.replace(path))
