"""The VCDM with frozen backbones: a latent and an adapter steer a pretrained language model."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from ..usage import Usage
from .backbones import OnStatus, fetch_backbone, ignore_status
from .base import MAX_TOKENS, Model, SearchRequest, SharedEncoder
from .config import SELECTOR_ENCODER, PretrainedConfig
from .decoders.llama.adapter import Adapter
from .decoders.llama.batch import LlamaBatch, LlamaGeneration
from .decoders.llama.config import LlamaConfig
from .decoders.llama.loading import load_transformer
from .encoder import Encoder
from .footprint import Footprint
from .hardware import device_with_room, memory_errors_explained
from .latent import Latent, SelectorLatent, pooled
from .prompts import Prompter
from .recognition import Recogniser
from .search import Search, SearchSettings

_TEMPERATURE = 0.7
_GLOSS_WEIGHT = 4.0


@dataclass(eq=False, kw_only=True)
class _UsageGeneration(LlamaGeneration):
    z: Tensor
    words: Tensor
    gloss: Tensor | None


class PretrainedModel(Model):
    """The VCDM that the starters use.

    Its latent lives in the space of `shared_encoder` if the config's encoder is the selector, and
    otherwise on an encoder of its own.
    """

    config: PretrainedConfig

    def __init__(
        self,
        config: PretrainedConfig,
        *,
        shared_encoder: SharedEncoder | None = None,
        device: str | None = None,
        training: bool = False,
        on_status: OnStatus = ignore_status,
    ) -> None:
        super().__init__()
        self.config = config
        is_shared = config.encoder == SELECTOR_ENCODER
        encoder = None if is_shared else fetch_backbone(config.encoder, on_status)
        decoder = fetch_backbone(config.decoder, on_status)
        self.decoder_folder, decoder_config = decoder, LlamaConfig.read(decoder)
        self.footprint = footprint = Footprint(config, decoder_config.parameters, encoder)
        self.device = device_with_room(
            device, footprint.training if training else footprint.drafting
        )
        with memory_errors_explained():
            on_status("Loading the model", None)
            self.prompter = Prompter(decoder, config.prompts)
            self.decoder = load_transformer(
                decoder, self.device, bits=config.cpu_bits, on_status=on_status
            )
            width = decoder_config.hidden_size
            self._encoder: Encoder | SharedEncoder
            self.latent: Latent | SelectorLatent
            if encoder:
                self._encoder = Encoder(encoder, self.device, config.encoder_layers)
                self.latent = Latent(self._encoder.width, config.latent_size, width)
            else:
                assert shared_encoder, "a latent in the selector's space needs the selector"
                self._encoder = shared_encoder
                self.latent = SelectorLatent(config.latent_size, width, config.languages)
            self.adapter = Adapter(decoder_config, config.adapter_rank, config.adapter_layers)
            self.to(self.device)
        self.pos_of_first_token = {token: pos for pos, token in self.prompter.pos_tokens.items()}
        self.recogniser = Recogniser(self.decoder, self.prompter)

    def usage_vectors(self, usages: Sequence[Usage]) -> Tensor:
        """What the prior reads: `[usages, width]`. The usages are of one language."""
        if isinstance(self._encoder, Encoder):
            return self._encoder.word_vectors(usages)
        return self._encoder.usage_vectors(usages).to(self.device)

    def definition_vectors(self, texts: Sequence[str], lang: str) -> Tensor:
        """What the posterior reads besides: `[texts, width]`."""
        if isinstance(self._encoder, Encoder):
            return self._encoder.text_vectors(texts)
        return self._encoder.definition_vectors(texts, lang).to(self.device)

    def encode(self, text: str) -> list[int]:
        return self.prompter.encode(" " + text)

    def decode(self, tokens: tuple[int, ...]) -> str:
        # The first token may be only the first piece of its word, as "ad" is of "adverb".
        return self.prompter.decode(tokens).lstrip(" ").partition(" ")[2].lstrip(" ")

    def new_generation(self, request: SearchRequest) -> LlamaGeneration:
        lang = request.usages[0].lang
        prompt = self.prompter.tokens(*request.usages, gloss=request.gloss)
        if request.pos:
            first_token, *dictated = self.prompter.opening(request.pos, lang)
            first_tokens: tuple[int, ...] = (first_token,)
        else:
            first_tokens, dictated = tuple(self.pos_of_first_token), self.prompter.link(lang)
        settings = SearchSettings(
            # Up to four beams cost a CPU little more than one, so there is one to spare.
            width=request.wanted + 1 if request.wanted > 1 else 1,
            max_tokens=MAX_TOKENS + len(request.opening),
            temperature=_TEMPERATURE,
            seed=zlib.crc32(repr((prompt.question, request.salt)).encode()),
            early_stopping=True,
            first_tokens=first_tokens,
            start=(*dictated, *request.opening),
        )
        words = self.usage_vectors(request.usages)
        gloss = self.definition_vectors([request.gloss], lang) if request.gloss else None
        z = self._z(words, gloss)
        search = Search(settings, self.decoder.config.eos_token_id, request.judge)
        strength = 1.0 if request.gloss else self.config.unguided_strength
        steering = strength * self.latent.steering(z, [lang])
        return _UsageGeneration(prompt, search, steering, strength, z=z, words=words, gloss=gloss)

    def _z(self, words: Tensor, gloss: Tensor | None) -> Tensor:
        """The mean of the prior, or with a gloss of the posterior, pooled over the lines."""
        if isinstance(self.latent, SelectorLatent):
            words = pooled(words)
        if gloss is None:
            return self.latent.prior(words).mean.mean(0, keepdim=True)
        return self.latent.posterior(words, gloss.expand_as(words)).mean.mean(0, keepdim=True)

    def new_batch(self) -> LlamaBatch:
        return LlamaBatch(self.decoder, self.adapter)

    def fit(self, generation: _UsageGeneration, texts: Sequence[str], lang: str) -> list[float]:
        latent, vectors = self.latent, self.definition_vectors(texts, lang)
        fits = latent.fit(generation.z, vectors)
        if isinstance(latent, Latent):
            # A frozen encoder's own nearness helps a latent that has had little training.
            if generation.gloss is None:
                anchor, weight = latent.word_norm(generation.words.mean(0)), 1.0
            else:
                anchor, weight = latent.definition_norm(generation.gloss), _GLOSS_WEIGHT
            fits += weight * cosine_similarity(anchor, latent.definition_norm(vectors))
        return fits.tolist()

    @torch.no_grad()
    def weaken(self, strength: float) -> None:
        """Move toward the untuned decoder, which knows more senses than a short run can keep."""
        self.adapter.scale(strength)
        for weight in self.latent.to_decoder.parameters():
            weight.mul_(strength)

    def load_weights(self, folder: Path) -> None:
        # A model that is retrained in one language leaves the others' projections behind.
        own = self.state_dict()
        self._load(folder, lambda name: name in own or not name.startswith("latent.to_decoder."))

    def load_decoder(self, folder: Path) -> None:
        self._load(folder, lambda name: name.startswith("adapter."))

    def _stored(self) -> dict[str, Tensor]:
        stored = super()._stored().items()
        return {name: each.half() if name.startswith("adapter.") else each for name, each in stored}
