"""An encoder with its trained heads: texts in, vectors out."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar
from weakref import WeakValueDictionary

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from ..errors import ModelError
from ..files.atomic import write_bytes, write_text
from ..model.backbones import OnStatus, fetch_backbone, ignore_status, weight_files
from ..model.encoder import Encoder
from ..model.folder import CONFIG, WEIGHTS
from ..model.hardware import choose_device, memory_errors_explained, usable_devices
from ..usage import Usage
from .config import SelectorConfig, read_selector, spaces_of
from .features import text_features, usage_features
from .network import Network

_BATCH_BYTES = 250_000_000


class Selector:
    """The heads are small, and stay on the CPU. Make one with `shared`, `load` or `trainable`."""

    _shared: ClassVar[WeakValueDictionary[object, Selector]] = WeakValueDictionary()
    _sharing = threading.Lock()

    def __init__(
        self, config: SelectorConfig, device: str | None = None, on_status: OnStatus = ignore_status
    ) -> None:
        self.config, folder = config, fetch_backbone(config.encoder, on_status)
        on_status("Loading the sense selector", None)
        weights = sum(file.stat().st_size for file in weight_files(folder))
        chosen = choose_device(device, 0, weights + _BATCH_BYTES)
        if chosen.type == "mps":
            chosen = torch.device("cpu")  # torch aborts when two threads use MPS at once
        with memory_errors_explained():
            self.encoder = Encoder(folder, chosen, exact=True)
        self.network = Network(config, self.encoder).eval()
        self._turn = threading.Lock()  # a tokenizer's settings change with each call

    @classmethod
    def shared(cls, folder: Path, device: str | None, on_status: OnStatus) -> Selector:
        """One copy for drafting and for matching, on any thread. It must not be trained."""
        key = spaces_of(folder), usable_devices(device)[0]
        with cls._sharing:
            selector = cls._shared[key] = cls._shared.get(key) or cls.load(
                folder, device, on_status
            )
        return selector

    @classmethod
    def trainable(
        cls, config: SelectorConfig, start: Path | None, device: str | None, on_status: OnStatus
    ) -> Selector:
        """A selector whose encoder can be tuned: a new one, or the one in the folder `start`."""
        selector = cls(config, device, on_status)
        if start:
            selector._read_weights(start)
        selector.network.change.attach_to(selector.encoder.network)
        return selector

    @classmethod
    def load(
        cls, folder: Path, device: str | None = None, on_status: OnStatus = ignore_status
    ) -> Selector:
        selector = cls(read_selector(folder), device, on_status)
        selector._read_weights(folder)
        selector.network.change.merge_into(selector.encoder.network)
        return selector

    def _read_weights(self, folder: Path) -> None:
        try:
            self.network.load_state_dict(load_file(folder / WEIGHTS))
        except (SafetensorError, RuntimeError) as error:
            raise ModelError(f"{folder / WEIGHTS} is damaged. Restore the file.") from error

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        write_text(folder / CONFIG, self.config.model_dump_json(indent=2) + "\n")
        weights = {
            name: each.half() if each.dim() > 1 else each
            for name, each in self.network.state_dict().items()
        }
        write_bytes(folder / WEIGHTS, save(weights))

    @torch.inference_mode()
    def definitions(self, texts: Sequence[str]) -> np.ndarray:
        """A vector of length 1 for each definition: `[texts, size]`."""
        with self._turn:
            vectors: np.ndarray = self.network.space(text_features(self.encoder, texts)).numpy()
        return vectors

    @torch.inference_mode()
    def usages(self, usages: Sequence[Usage]) -> np.ndarray:
        """`[usages, 2, size]`: a vector to compare with definitions, and one with other usages."""
        with self._turn:
            return self.network.usages(usage_features(self.encoder, usages)).numpy()
