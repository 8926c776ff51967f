"""The heads that map a word in its sentence into the space of definitions."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ..model.encoder import Encoder
from ..model.latent import Standardiser
from .config import SelectorConfig
from .features import LAYERS, PIECES, SENTENCE, WORD_ALONE
from .tuning import EncoderChange

_FILTERS, _BLOCKS, _BLOCK_WIDTH = 256, 6, 512


class Space(nn.Module):
    """From the encoder's vector of a text to a short one."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.norm, self.projection = Standardiser(width), nn.Linear(width, size, bias=False)

    @torch.no_grad()
    def calibrate(self, texts: Tensor) -> None:
        """Start from the principal components, which keep what the encoder already knows."""
        self.norm.calibrate(texts)
        axes = torch.linalg.eigh(self.norm(texts).T.cov()).eigenvectors.T.flip(0)
        count = min(len(axes), self.projection.out_features)
        self.projection.weight.zero_()[:count] = axes[:count]

    def forward(self, texts: Tensor) -> Tensor:
        return normalize(self.projection(self.norm(texts)), dim=-1)


def _pooled(features: Tensor) -> Tensor:
    """`[rows, LAYERS + 2, width]`: the word in each layer, the sentence and the word alone."""
    pieces = features[:, :SENTENCE].unflatten(1, (LAYERS, PIECES))
    present = pieces[..., :8].any(-1, keepdim=True).sum(2).clamp(min=1)
    return torch.cat([pieces.sum(2) / present, features[:, SENTENCE:]], 1)


class BiEncoder(nn.Module):
    """Linear in the pooled features: a hidden layer measured no better."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.norm, self.dropout = Standardiser((LAYERS + 2) * width), nn.Dropout(0.3)
        self.mix = nn.Parameter(torch.zeros(2, LAYERS + 2))
        self.projection = nn.Parameter(torch.zeros(2, size, width))
        self.correction = nn.Parameter(torch.zeros(2, size, width))
        self.correction_mix = nn.Parameter(torch.zeros(2, LAYERS + 2))

    @torch.no_grad()
    def calibrate(self, features: Tensor, space: Space) -> None:
        self.norm.calibrate(_pooled(features).flatten(1))
        self.projection[:] = space.projection.weight
        self.mix[:, LAYERS - 1] = 1
        self.correction_mix[:, :LAYERS] = 1 / LAYERS

    def forward(self, features: Tensor) -> Tensor:
        pooled = _pooled(features)
        parts = self.norm(pooled.flatten(1)).view_as(pooled)
        main, other = (self.dropout(mix @ parts) for mix in (self.mix, self.correction_mix))
        both = torch.einsum("rhw,hsw->rhs", main, self.projection)
        return both + torch.einsum("rhw,hsw->rhs", other, self.correction)


class ChangChen(nn.Module):
    """Chang and Chen, 2019. Their baseline has the sentence's vector for the word's in context."""

    def __init__(self, width: int, size: int, *, reads_word: bool) -> None:
        super().__init__()
        self.norm, self._reads_word = Standardiser((LAYERS * PIECES + 2) * width), reads_word
        if reads_word:
            self.wide, self.narrow = (nn.Conv1d(width, _FILTERS, span) for span in (PIECES, 1))
            self.mix = nn.Parameter(torch.zeros(LAYERS))
        layers: list[nn.Module] = [
            nn.Linear((2 * _FILTERS if reads_word else width) + width, _BLOCK_WIDTH)
        ]
        for outputs in [_BLOCK_WIDTH] * (_BLOCKS - 1) + [size]:
            layers += [nn.ReLU(), nn.Linear(_BLOCK_WIDTH, outputs), nn.BatchNorm1d(outputs)]
        self.blocks = nn.Sequential(*layers)

    @torch.no_grad()
    def calibrate(self, features: Tensor, space: Space) -> None:
        self.norm.calibrate(features.flatten(1))

    def forward(self, features: Tensor) -> Tensor:
        features = self.norm(features.flatten(1)).view_as(features)
        context = features[:, SENTENCE]
        if self._reads_word:
            pieces = features[:, :SENTENCE].reshape(-1, PIECES, features.shape[2]).mT
            filtered = torch.cat([self.wide(pieces)[..., 0], self.narrow(pieces).amax(2)], 1)
            context = self.mix.softmax(0) @ filtered.unflatten(0, (-1, LAYERS))
        mapped: Tensor = self.blocks(torch.cat([context, features[:, WORD_ALONE]], 1))
        # Batch norm gives each dimension a spread of 1; a definition's vector has length 1.
        return (mapped / mapped.shape[1] ** 0.5)[:, None].expand(-1, 2, -1)


class Network(nn.Module):
    """`mapping` gives two vectors a usage: to compare with definitions, and with other usages."""

    def __init__(self, config: SelectorConfig, encoder: Encoder) -> None:
        super().__init__()
        width = encoder.width
        self.change = EncoderChange(encoder.network, config.tuned_layers, config.tuned_rank)
        self.space = Space(width, config.size)
        self.mapping = (
            BiEncoder(width, config.size)
            if config.architecture == "bi-encoder"
            else ChangChen(width, config.size, reads_word=config.architecture == "chang-chen")
        )

    def usages(self, features: Tensor) -> Tensor:
        """`[usages, 2, size]`, each of length 1."""
        return normalize(self.mapping(features.float()), dim=-1)
