"""The context and definition encoders: one frozen BERT-like network read in two ways."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor

from ..errors import ModelError
from ..usage import Usage
from .int8 import quantise_linear_layers
from .prompts import window

_MAX_PIECES = 256


class Encoder:
    def __init__(
        self, folder: Path, device: torch.device, layers: int | None = None, *, exact: bool = False
    ) -> None:
        from transformers import AutoModel, AutoTokenizer, logging  # seconds to import

        logging.set_verbosity_error()  # dropping the upper layers is meant, and needs no report
        logging.disable_progress_bar()
        local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        depth: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(folder, **local)
            network = AutoModel.from_pretrained(
                folder, use_safetensors=True, dtype=torch.float32, **local, **depth
            )
        except (ValueError, OSError, SafetensorError) as error:
            cause = str(error).partition("\n")[0]
            raise ModelError(f"{folder} cannot be loaded as an encoder: {cause}") from error
        self._network = network.requires_grad_(False).to(device)
        if device.type == "cpu" and not exact:
            quantise_linear_layers(network)
        self.width: int = network.config.hidden_size

    def word_vectors(self, usages: Sequence[Usage]) -> Tensor:
        """`[usages, width]`: the mean over the word's pieces, in `headword, separator, sentence`.

        The pieces are those at the span, so that two occurrences in one sentence differ.
        """
        windows = [window(usage) for usage in usages]
        batch = self._tokenizer(
            [usage.headword for usage in usages],
            ["".join(parts) for parts in windows],
            padding=True,
            truncation=True,
            max_length=_MAX_PIECES,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        starts, ends = batch.pop("offset_mapping").unbind(-1)
        spans = torch.tensor([[len(before), len(before + form)] for before, form, _ in windows])
        in_sentence = torch.tensor(
            [[part == 1 for part in batch.sequence_ids(row)] for row in range(len(usages))]
        )
        return self._mean(batch, in_sentence & (ends > spans[:, :1]) & (starts < spans[:, 1:]))

    def text_vectors(self, texts: Sequence[str]) -> Tensor:
        """`[texts, width]`: the mean over all pieces. A frozen `[CLS]` says little of meaning."""
        batch = self._tokenizer(
            list(texts), padding=True, truncation=True, max_length=_MAX_PIECES, return_tensors="pt"
        )
        return self._mean(batch, batch["attention_mask"])

    @torch.no_grad()
    def _mean(self, batch: dict[str, Tensor], chosen: Tensor) -> Tensor:
        device = self._network.device
        states: Tensor = self._network(**{key: batch[key].to(device) for key in batch})[0]
        weights = chosen.to(states)[..., None]
        return (states * weights).sum(1) / weights.sum(1).clamp(min=1)
