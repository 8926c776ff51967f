"""The latent z: a prior from the word in context, a posterior that also reads the definition."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.distributions import Normal
from torch.nn import functional

_USAGE_WEIGHT = 0.5
"""In the posterior's mean, beside the definition's weight of 1."""
_FIRST_LOG_SPREAD = -3.0


class Gaussian(nn.Module):
    """A small network whose output is a normal distribution with independent dimensions."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(inputs, size)
        self.mean = nn.Linear(size, size)
        self.log_variance = nn.Linear(size, size)

    def forward(self, inputs: Tensor) -> Normal:
        hidden = self.hidden(inputs).tanh()
        return Normal(self.mean(hidden), (self.log_variance(hidden) / 2).exp(), validate_args=False)


class Standardiser(nn.Module):
    """Frozen BERT vectors share a large common part, which would drown what differs."""

    mean: Tensor
    spread: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))

    def calibrate(self, vectors: Tensor) -> None:
        self.mean.copy_(vectors.mean(0))
        self.spread.copy_(vectors.std(0, correction=0) + 1e-3)

    def forward(self, vectors: Tensor) -> Tensor:
        return (vectors - self.mean) / self.spread


class Latent(nn.Module):
    """A latent with a space of its own, on a frozen encoder such as CamemBERT."""

    def __init__(self, encoder_width: int, size: int, decoder_width: int) -> None:
        super().__init__()
        self._prior = Gaussian(encoder_width, size)
        self._posterior = Gaussian(2 * encoder_width, size)
        self.to_meaning = nn.Linear(size, encoder_width)
        self.to_decoder = nn.Linear(size, decoder_width, bias=False)
        nn.init.zeros_(self.to_decoder.weight)  # training starts from the pretrained decoder
        self.word_norm = Standardiser(encoder_width)
        self.definition_norm = Standardiser(encoder_width)

    def calibrate(self, words: Tensor, definitions: Tensor) -> None:
        """Take the encoder's means and spreads from a sample of its vectors."""
        self.word_norm.calibrate(words)
        self.definition_norm.calibrate(definitions)

    def prior(self, words: Tensor) -> Normal:
        distribution: Normal = self._prior(self.word_norm(words))
        return distribution

    def posterior(self, words: Tensor, definitions: Tensor) -> Normal:
        both = torch.cat([self.word_norm(words), self.definition_norm(definitions)], -1)
        distribution: Normal = self._posterior(both)
        return distribution

    def steering(self, z: Tensor, langs: Sequence[str]) -> Tensor:
        """What z adds to the decoder's embeddings; scaled to stay below their own size."""
        return self.to_decoder(z) / max(1, z.shape[-1]) ** 0.5

    def fit(self, z: Tensor, definitions: Tensor) -> Tensor:
        """Cosine of the meaning that z predicts and each definition's vector."""
        return functional.cosine_similarity(self.to_meaning(z), self.definition_norm(definitions))


def pooled(words: Tensor) -> Tensor:
    """The prior's mean for several lines of one sense, in the selector's space: `[1, size]`."""
    return functional.normalize(words.mean(0, keepdim=True))


def posterior_mean(words: Tensor, definitions: Tensor) -> Tensor:
    """Where a sense lies in the selector's space, given a usage and a wording of it."""
    return functional.normalize(_USAGE_WEIGHT * words + definitions)


class SelectorLatent(nn.Module):
    """A latent in the sense selector's space, so that one z selects, ranks, pools and steers.

    The selector gives both means. Each language's has a space of its own, and so its own
    projection into the decoder.
    """

    def __init__(self, size: int, decoder_width: int, languages: Sequence[str]) -> None:
        super().__init__()
        self.log_spreads = nn.Parameter(torch.full((2, size), _FIRST_LOG_SPREAD))
        self.to_decoder = nn.ModuleDict(
            {f"lang_{lang}": nn.Linear(size, decoder_width, bias=False) for lang in languages}
        )
        for weight in self.to_decoder.parameters():
            nn.init.zeros_(weight)  # training starts from the pretrained decoder

    def calibrate(self, words: Tensor, definitions: Tensor) -> None:
        """Start the prior as wide as the posterior's means are scattered round it."""
        scatter = (posterior_mean(words, definitions) - words).square().mean().sqrt()
        self.log_spreads.data[0] = scatter.log()

    def prior(self, words: Tensor) -> Normal:
        return Normal(words, self.log_spreads[0].exp(), validate_args=False)

    def posterior(self, words: Tensor, definitions: Tensor) -> Normal:
        mean = posterior_mean(words, definitions)
        return Normal(mean, self.log_spreads[1].exp(), validate_args=False)

    def steering(self, z: Tensor, langs: Sequence[str]) -> Tensor:
        """What each z adds to the decoder's embeddings."""
        rows = zip(z, langs, strict=True)
        return torch.stack([self.to_decoder[f"lang_{lang}"](each) for each, lang in rows])

    def fit(self, z: Tensor, definitions: Tensor) -> Tensor:
        """Cosine of z and each definition's vector."""
        return functional.cosine_similarity(z, definitions)
