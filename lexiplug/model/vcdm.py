"""The VCDM with frozen backbones: a latent and an adapter steer a pretrained language model."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from .backbones import OnStatus, fetch_backbone, ignore_status
from .base import MAX_TOKENS, Model, Order
from .config import PretrainedConfig
from .decoders.llama.adapter import Adapter
from .decoders.llama.batch import Batch, Job
from .decoders.llama.config import Shape
from .decoders.llama.loading import load_transformer
from .encoder import Encoder
from .hardware import choose_device, memory_errors_explained
from .latent import Latent
from .prompts import Prompter
from .search import Plan, Search

_ENCODER_AND_CACHE_BYTES = 1_000_000_000
_TEMPERATURE = 0.7
_GLOSS_WEIGHT = 4.0


@dataclass(eq=False, kw_only=True)
class _UsageJob(Job):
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
        self.decoder_folder, shape = decoder, Shape.read(decoder)
        copies = 3 if training else 1  # the backward pass has its own weights, and activations
        weights = copies * shape.parameters
        self.device = choose_device(device, weights, _ENCODER_AND_CACHE_BYTES, config.cpu_bits)
        with memory_errors_explained():
            on_status("Loading the model", None)
            self.prompter = Prompter(decoder, config.prompts)
            self.encoder = Encoder(encoder, self.device, config.encoder_layers)
            self.decoder = load_transformer(
                decoder, self.device, bits=config.cpu_bits, on_status=on_status
            )
            self.latent = Latent(self.encoder.width, config.latent_size, shape.hidden_size)
            self.adapter = Adapter(shape, config.adapter_rank, config.adapter_layers)
            self.to(self.device)
        self.pos_of_opener = {token: pos for pos, token in self.prompter.pos_tokens.items()}

    def encode(self, text: str) -> list[int]:
        return self.prompter.encode(" " + text)

    def decode(self, tokens: tuple[int, ...]) -> str:
        # The opener may be only the first piece of its word, as "ad" is of "adverb".
        return self.prompter.decode(tokens).lstrip(" ").partition(" ")[2].lstrip(" ")

    def new_job(self, order: Order) -> Job:
        prompt = self.prompter.tokens(*order.usages, gloss=order.gloss)
        plan = Plan(
            # Up to four lanes cost a CPU little more than one, so there is one to spare.
            width=order.wanted + 1 if order.wanted > 1 else 1,
            max_tokens=MAX_TOKENS + len(order.opening),
            temperature=_TEMPERATURE,
            seed=zlib.crc32(repr((prompt.question, order.salt)).encode()),
            hurried=True,
            openers=tuple(self.pos_of_opener),
            start=(*self.prompter.link(order.usages[0].lang), *order.opening),
        )
        latent, words = self.latent, self.encoder.word_vectors(order.usages)
        if order.gloss:
            gloss = self.encoder.text_vectors([order.gloss])
            means = latent.posterior(words, gloss.expand_as(words)).mean
            anchor, weight = latent.definition_norm(gloss), _GLOSS_WEIGHT
        else:
            means, anchor, weight = latent.prior(words).mean, latent.word_norm(words.mean(0)), 1.0
        z = means.mean(0, keepdim=True)
        search = Search(plan, self.decoder.shape.eos_token_id, order.judge)
        return _UsageJob(
            prompt, search, latent.steering(z), z=z, anchor=anchor, anchor_weight=weight
        )

    def new_batch(self) -> Batch:
        return Batch(self.decoder, self.adapter)

    def fit(self, job: _UsageJob, texts: Sequence[str]) -> list[float]:
        latent, vectors = self.latent, self.encoder.text_vectors(texts)
        nearness = cosine_similarity(job.anchor, latent.definition_norm(vectors))
        return (latent.fit(job.z, vectors) + job.anchor_weight * nearness).tolist()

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
