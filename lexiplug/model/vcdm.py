"""One VCDM: the frozen backbones, and the trained weights that a model folder holds."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from ..errors import ModelError
from .adapter import Adapter
from .backbones import OnStatus, fetch_backbone, ignore_status
from .config import ModelConfig
from .encoder import Encoder
from .folder import CONFIG, WEIGHTS
from .hardware import choose_device, memory_errors_explained
from .latent import Latent
from .loading import load_transformer
from .prompts import Prompter
from .shape import Shape

_ENCODER_AND_CACHE_BYTES = 1_000_000_000


class VCDM(nn.Module):
    """Its parameters are the trained weights only: `latent` and `adapter`."""

    def __init__(
        self,
        config: ModelConfig,
        *,
        device: str | None = None,
        training: bool = False,
        on_status: OnStatus = ignore_status,
    ) -> None:
        super().__init__()
        self.config = config
        encoder, decoder = (fetch_backbone(n, on_status) for n in (config.encoder, config.decoder))
        self.decoder_folder, shape = decoder, Shape.read(decoder)
        copies = 3 if training else 1  # the backward pass has its own weights, and activations
        self.device = choose_device(device, copies * shape.parameters, _ENCODER_AND_CACHE_BYTES)
        with memory_errors_explained():
            on_status("Loading the model", None)
            self.prompter = Prompter(decoder, config.prompts)
            self.encoder = Encoder(encoder, self.device, config.encoder_layers)
            self.decoder = load_transformer(
                decoder, self.device, training=training, on_status=on_status
            )
            self.latent = Latent(self.encoder.width, config.latent_size, shape.hidden_size)
            self.adapter = Adapter(shape, config.adapter_rank, config.adapter_layers)
            self.to(self.device)

    def load_weights(self, folder: Path) -> None:
        _load(self, folder, "")

    def load_adapter(self, folder: Path) -> None:
        """From a model with another encoder, whose latent is of no use here."""
        _load(self.adapter, folder, "adapter.")

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        weights = {
            name: tensor.to("cpu", torch.float16) if name.startswith("adapter") else tensor.cpu()
            for name, tensor in self.state_dict().items()
        }
        (folder / CONFIG).write_text(self.config.model_dump_json(indent=2) + "\n", "utf-8")
        unfinished = (folder / WEIGHTS).with_suffix(".part")
        unfinished.write_bytes(save(weights))
        unfinished.replace(folder / WEIGHTS)


def _load(part: nn.Module, folder: Path, prefix: str) -> None:
    try:
        stored = load_file(folder / WEIGHTS).items()
        part.load_state_dict({k.removeprefix(prefix): v for k, v in stored if k.startswith(prefix)})
    except (SafetensorError, RuntimeError) as error:
        raise ModelError(
            f"{folder / WEIGHTS} is damaged, or was trained for another architecture. "
            "Restore the file, or choose another model."
        ) from error
