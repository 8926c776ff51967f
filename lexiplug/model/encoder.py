"""A pretrained BERT-like network, read as a context encoder or as a definition encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor

from ..errors import ModelError
from ..usage import Usage
from .cpu.linear import quantise_linear_layers
from .prompts import window

_MAX_PIECES = 256


def masked_mean(states: Tensor, chosen: Tensor) -> Tensor:
    """`[rows, pieces, width]` to `[rows, width]`."""
    weights = chosen.to(states)[..., None]
    return (states * weights).sum(1) / weights.sum(1).clamp(min=1)


@dataclass
class TokenisedUsages:
    """Tokenised usages. The masks are `[rows, pieces]`."""

    inputs: dict[str, Tensor]
    headword: Tensor
    span: Tensor


class Encoder:
    """Frozen, and at 8 bits on a CPU unless `exact`."""

    def __init__(
        self, folder: Path, device: torch.device, layers: int | None = None, *, exact: bool = False
    ) -> None:
        from transformers import AutoModel, AutoTokenizer, logging  # seconds to import

        logging.set_verbosity_error()  # dropping the upper layers is meant, and needs no report
        logging.disable_progress_bar()
        local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        depth: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(folder, **local)
            network = AutoModel.from_pretrained(
                folder, use_safetensors=True, dtype=torch.float32, **local, **depth
            )
        except (ValueError, OSError, SafetensorError) as error:
            cause = str(error).partition("\n")[0]
            raise ModelError(f"{folder} cannot be loaded as an encoder: {cause}") from error
        network.pooler = None  # never read
        self.network = network.requires_grad_(False).to(device)
        if device.type == "cpu" and not exact:
            quantise_linear_layers(network)
        self.width: int = network.config.hidden_size

    def tokenise_usages(self, usages: Sequence[Usage]) -> TokenisedUsages:
        """`headword, separator, sentence`."""
        windows = [window(usage) for usage in usages]
        batch = self.tokenizer(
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
        parts = torch.tensor(
            [
                [-1 if part is None else part for part in each.sequence_ids]
                for each in batch.encodings
            ]
        )
        at_span = (parts == 1) & (ends > spans[:, :1]) & (starts < spans[:, 1:])
        return TokenisedUsages(dict(batch), parts == 0, at_span)

    def tokenise_texts(self, texts: Sequence[str]) -> dict[str, Tensor]:
        return dict(
            self.tokenizer(
                list(texts),
                padding=True,
                truncation=True,
                max_length=_MAX_PIECES,
                return_tensors="pt",
            )
        )

    def states(self, inputs: dict[str, Tensor]) -> Tensor:
        """`[rows, pieces, width]`, from the last layer."""
        device = self.network.device
        states: Tensor = self.network(**{key: each.to(device) for key, each in inputs.items()})[0]
        return states

    def word_vectors(self, usages: Sequence[Usage]) -> Tensor:
        """The mean over the pieces at the span, so that two occurrences in one sentence differ."""
        pieces = self.tokenise_usages(usages)
        return masked_mean(self.states(pieces.inputs), pieces.span)

    def text_vectors(self, texts: Sequence[str]) -> Tensor:
        """The mean over all pieces. A frozen `[CLS]` says little of meaning."""
        inputs = self.tokenise_texts(texts)
        return masked_mean(self.states(inputs), inputs["attention_mask"])

    def static_vectors(self, words: Sequence[str]) -> Tensor:
        """The mean of a word's input embeddings, which stands in for word2vec or fastText."""
        batch = self.tokenizer(
            list(words), padding=True, add_special_tokens=False, return_tensors="pt"
        )
        pieces = batch["input_ids"].to(self.network.device, torch.long)
        return masked_mean(self.network.get_input_embeddings()(pieces), batch["attention_mask"])
