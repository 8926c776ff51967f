"""The VCDM with frozen backbones: a latent and an adapter steer a pretrained language model."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from .backbones import OnStatus, fetch_backbone, ignore_status
from .base import MAX_TOKENS, Model, SearchRequest
from .config import PretrainedConfig
from .decoders.llama.adapter import Adapter
from .decoders.llama.batch import LlamaBatch, LlamaGeneration
from .decoders.llama.config import LlamaConfig
from .decoders.llama.loading import load_transformer
from .encoder import Encoder
from .hardware import choose_device, memory_errors_explained
from .latent import Latent
from .prompts import Prompter
from .search import Search, SearchSettings

_ENCODER_AND_CACHE_BYTES = 1_000_000_000
_TEMPERATURE = 0.7
_GLOSS_WEIGHT = 4.0


@dataclass(eq=False, kw_only=True)
class _UsageGeneration(LlamaGeneration):
    z: Tensor
    anchor: Tensor
    """What drafts should lie near: the gloss, or else the word in its sentence."""
    anchor_weight: float


class PretrainedModel(Model):
    config: PretrainedConfig

    def __init__(
        self,
        config: PretrainedConfig,
        *,
        device: str | None = None,
        training: bool = False,
        on_status: OnStatus = ignore_status,
    ) -> None:
        super().__init__()
        self.config = config
        encoder, decoder = (fetch_backbone(n, on_status) for n in (config.encoder, config.decoder))
        self.decoder_folder, decoder_config = decoder, LlamaConfig.read(decoder)
        copies = 3 if training else 1  # the backward pass has its own weights, and activations
        weights = copies * decoder_config.parameters
        self.device = choose_device(device, weights, _ENCODER_AND_CACHE_BYTES, config.cpu_bits)
        with memory_errors_explained():
            on_status("Loading the model", None)
            self.prompter = Prompter(decoder, config.prompts)
            self.encoder = Encoder(encoder, self.device, config.encoder_layers)
            self.decoder = load_transformer(
                decoder, self.device, bits=config.cpu_bits, on_status=on_status
            )
            self.latent = Latent(self.encoder.width, config.latent_size, decoder_config.hidden_size)
            self.adapter = Adapter(decoder_config, config.adapter_rank, config.adapter_layers)
            self.to(self.device)
        self.pos_of_first_token = {token: pos for pos, token in self.prompter.pos_tokens.items()}

    def encode(self, text: str) -> list[int]:
        return self.prompter.encode(" " + text)

    def decode(self, tokens: tuple[int, ...]) -> str:
        # The first token may be only the first piece of its word, as "ad" is of "adverb".
        return self.prompter.decode(tokens).lstrip(" ").partition(" ")[2].lstrip(" ")

    def new_generation(self, request: SearchRequest) -> LlamaGeneration:
        prompt = self.prompter.tokens(*request.usages, gloss=request.gloss)
        settings = SearchSettings(
            # Up to four beams cost a CPU little more than one, so there is one to spare.
            width=request.wanted + 1 if request.wanted > 1 else 1,
            max_tokens=MAX_TOKENS + len(request.opening),
            temperature=_TEMPERATURE,
            seed=zlib.crc32(repr((prompt.question, request.salt)).encode()),
            early_stopping=True,
            first_tokens=tuple(self.pos_of_first_token),
            start=(*self.prompter.link(request.usages[0].lang), *request.opening),
        )
        latent, words = self.latent, self.encoder.word_vectors(request.usages)
        if request.gloss:
            gloss = self.encoder.text_vectors([request.gloss])
            means = latent.posterior(words, gloss.expand_as(words)).mean
            anchor, weight = latent.definition_norm(gloss), _GLOSS_WEIGHT
        else:
            means, anchor, weight = latent.prior(words).mean, latent.word_norm(words.mean(0)), 1.0
        z = means.mean(0, keepdim=True)
        search = Search(settings, self.decoder.config.eos_token_id, request.judge)
        return _UsageGeneration(
            prompt, search, latent.steering(z), z=z, anchor=anchor, anchor_weight=weight
        )

    def new_batch(self) -> LlamaBatch:
        return LlamaBatch(self.decoder, self.adapter)

    def fit(self, generation: _UsageGeneration, texts: Sequence[str]) -> list[float]:
        latent, vectors = self.latent, self.encoder.text_vectors(texts)
        nearness = cosine_similarity(generation.anchor, latent.definition_norm(vectors))
        return (latent.fit(generation.z, vectors) + generation.anchor_weight * nearness).tolist()

    @torch.no_grad()
    def weaken(self, strength: float) -> None:
        """Move toward the untuned decoder, which knows more senses than a short run can keep."""
        self.adapter.scale(strength)
        self.latent.to_decoder.weight.mul_(strength)

    def load_decoder(self, folder: Path) -> None:
        self._load(folder, lambda name: name.startswith("adapter."))

    def _stored(self) -> dict[str, Tensor]:
        stored = super()._stored().items()
        return {name: each.half() if name.startswith("adapter.") else each for name, each in stored}
