"""A decoder's quantised weights: converted at first use, then mapped from the cache folder."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from platformdirs import user_cache_path
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from torch import Tensor

from ....files.atomic import write_bytes
from ...backbones import OnStatus, weight_files
from ...cpu.linear import LAYOUT, QuantisedLinear, QuantisedMatrix, quantised
from .cache import ForwardInput
from .transformer import Linear, Transformer

_SAMPLE = Path(__file__).with_name("calibration.txt")
"""Model-written text of the kind that the decoder will read."""


class WeightStore:
    """The cache folder of one backbone's matrices, quantised to `bits`."""

    def __init__(self, backbone: Path, bits: int) -> None:
        self._backbone = backbone
        self._bits = bits
        files = [(str(file.resolve()), file.stat().st_mtime_ns) for file in weight_files(backbone)]
        name = _digest(files, LAYOUT, _SAMPLE.read_bytes())
        self._folder = user_cache_path("lexiplug") / "weights" / f"{name}-{bits}"
        self._missing = 0
        self._on_converted: Callable[[], None] = lambda: None

    def linear(self, name: str, weight: Callable[[], Tensor]) -> Linear:
        """One that is not stored yet is quantised at its first call, to suit those inputs."""
        transposed = partial(self._kept, f"{name}.T", lambda: quantised(weight().T, self._bits))
        if stored := self._read(name):
            return QuantisedLinear(stored, transposed).forward
        layer: QuantisedLinear | None = None
        self._missing += 1

        def converting(inputs: Tensor) -> Tensor:
            nonlocal layer
            if layer is None:
                # A text's first token has activations a thousand times the others'.
                stored = self._kept(name, lambda: quantised(weight(), self._bits, inputs[1:]))
                layer = QuantisedLinear(stored, transposed)
                self._on_converted()
            return layer.forward(inputs)

        return converting

    @torch.no_grad()
    def convert_missing(self, decoder: Transformer, on_status: OnStatus) -> None:
        """Quantise the matrices that are not stored yet, by running a sample text."""
        if not self._missing:
            return
        shares = (done / self._missing for done in range(self._missing + 1))
        message = f"Converting the model to {self._bits} bits (first use only)"
        self._on_converted = lambda: on_status(message, next(shares))
        self._on_converted()
        tokenizer = Tokenizer.from_file(str(self._backbone / "tokenizer.json"))
        tokens = tokenizer.encode(_SAMPLE.read_text("utf-8"), add_special_tokens=False).ids
        step = ForwardInput.of_runs([tokens], [0], decoder.device)
        # Logits are large, and a sample of the last states will do.
        decoder.logits(decoder.run(step, decoder.new_cache(1, len(tokens)))[::4])

    def prefix(self, tokens: tuple[int, ...], compute: Callable[[], Tensor]) -> Tensor:
        """The stored keys and values of a prompt's fixed part; `compute` makes them once."""
        return self._kept(f"prefix-{_digest(tokens)}", lambda: {"cache": compute()})["cache"]

    def _read(self, name: str) -> QuantisedMatrix | None:
        try:
            return load_file(self._folder / f"{name}.safetensors")
        except FileNotFoundError, SafetensorError:
            return None

    def _kept(self, name: str, compute: Callable[[], QuantisedMatrix]) -> QuantisedMatrix:
        """From the folder, where it is put if it is missing or damaged."""
        if stored := self._read(name):
            return stored
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"{name}.safetensors"
        write_bytes(path, save(compute()))
        return load_file(path)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
