"""The latent z: a prior from the word in context, a posterior that also reads the definition."""

import torch
from torch import Tensor, nn
from torch.distributions import Normal
from torch.nn import functional


class Gaussian(nn.Module):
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
    def __init__(self, encoder_width: int, size: int, decoder_width: int) -> None:
        super().__init__()
        self._prior = Gaussian(encoder_width, size)
        self._posterior = Gaussian(2 * encoder_width, size)
        self.to_meaning = nn.Linear(size, encoder_width)
        self.to_decoder = nn.Linear(size, decoder_width, bias=False)
        nn.init.zeros_(self.to_decoder.weight)  # training starts from the pretrained decoder
        self.word_norm = Standardiser(encoder_width)
        self.definition_norm = Standardiser(encoder_width)

    def prior(self, words: Tensor) -> Normal:
        distribution: Normal = self._prior(self.word_norm(words))
        return distribution

    def posterior(self, words: Tensor, definitions: Tensor) -> Normal:
        both = torch.cat([self.word_norm(words), self.definition_norm(definitions)], -1)
        distribution: Normal = self._posterior(both)
        return distribution

    def steering(self, z: Tensor) -> Tensor:
        """What z adds to the decoder's embeddings; scaled to stay below their own size."""
        return self.to_decoder(z) / max(1, z.shape[-1]) ** 0.5

    def fit(self, z: Tensor, definitions: Tensor) -> Tensor:
        """Cosine of the meaning that z predicts and each definition's vector."""
        return functional.cosine_similarity(self.to_meaning(z), self.definition_norm(definitions))
