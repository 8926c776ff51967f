"""How much memory a model with a pretrained decoder needs, reckoned before it is loaded."""

from dataclasses import dataclass
from pathlib import Path

import torch

from .backbones import weight_files
from .config import PretrainedConfig
from .hardware import weight_bytes

_CPU_OVERHEAD = 1_000_000_000
"""The quantised encoder and the key-value cache."""
_CPU_TRAINING_COPIES = 3
"""The backward pass has its own transposed weights, and activations."""
_SELECTOR_BYTES = 1_400_000_000
"""The larger sense selector, and a small batch. A second one can make do with the CPU."""
_GPU_WORKSPACE = 200_000_000
"""The adapter, the prompts' fixed parts and cuBLAS's workspaces."""
_GPU_TRAINING = 1_500_000_000
"""Gradients, the optimiser's state and one row's activations."""


@dataclass(frozen=True)
class Footprint:
    """The least memory in which a model runs. Its batches grow or shrink to fit what is left."""

    config: PretrainedConfig
    decoder_parameters: int
    encoder_folder: Path | None
    """None if the model has no encoder of its own."""

    def drafting(self, device: torch.device) -> int:
        """Bytes to draft on `device`, with a selector to choose senses and rank drafts."""
        if device.type == "cpu":
            return self._decoder(device) + _CPU_OVERHEAD
        return self._decoder(device) + self._encoder() + _SELECTOR_BYTES + _GPU_WORKSPACE

    def training(self, device: torch.device) -> int:
        """Bytes to train on `device`, a row at a time."""
        if device.type == "cpu":
            return _CPU_TRAINING_COPIES * self._decoder(device) + _CPU_OVERHEAD
        encoder = self._encoder() if self.encoder_folder else _SELECTOR_BYTES
        return self._decoder(device) + encoder + _GPU_TRAINING

    def _decoder(self, device: torch.device) -> int:
        return weight_bytes(device, self.decoder_parameters, self.config.cpu_bits)

    def _encoder(self) -> int:
        files = weight_files(self.encoder_folder) if self.encoder_folder else []
        return sum(file.stat().st_size for file in files)
