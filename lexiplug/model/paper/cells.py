"""The recurrent decoders. A state is one tensor, so that beams of any usages can be stacked."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .readers import DROPOUT


@dataclass
class EncodedUsage:
    """What a recurrent decoder is told about each usage: its encoded tokens, and z."""

    states: Tensor
    """`[rows, pieces, decoder width]`."""
    visible: Tensor
    condition: Tensor
    """z, or the word vector where there is no latent."""

    def rows(self, chosen: Tensor | slice) -> EncodedUsage:
        """The memory of the chosen usages only."""
        return EncodedUsage(self.states[chosen], self.visible[chosen], self.condition[chosen])


class Cell(nn.Module, ABC):
    """One step of a recurrent decoder, with attention over the sentence."""

    def __init__(self, pieces: int, embedding_size: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.embedding = nn.Sequential(nn.Embedding(pieces, embedding_size), nn.Dropout(DROPOUT))
        self.query = nn.Linear(width, width, bias=False)
        self.head = nn.Linear(width, pieces)

    @abstractmethod
    def start(self, memory: EncodedUsage) -> Tensor:
        """Each usage's state before its first token."""

    @abstractmethod
    def advance(self, inputs: Tensor, state: Tensor, memory: EncodedUsage) -> Tensor:
        """The next state. Its last `width` numbers are what `logits` reads."""

    def logits(self, state: Tensor) -> Tensor:
        """The logits of the next token, for each state."""
        logits: Tensor = self.head(state[:, -self.width :])
        return logits

    def _attend(self, hidden: Tensor, memory: EncodedUsage) -> Tensor:
        """Luong's "general" attention."""
        scores = (memory.states @ self.query(hidden)[..., None])[..., 0]
        weights = scores.masked_fill(~memory.visible, -torch.inf).softmax(1)
        context: Tensor = (weights[:, None] @ memory.states)[:, 0]
        return context


class VcdmCell(Cell):
    """An LSTM cell that is fed the condition at every step; if `plain`, only as its first state."""

    def __init__(
        self, pieces: int, embedding_size: int, width: int, condition_size: int, *, plain: bool
    ) -> None:
        super().__init__(pieces, embedding_size, width)
        self._plain = plain
        self.projection = nn.Linear(condition_size, width)
        self.lstm = nn.LSTMCell(embedding_size + (1 if plain else 2) * width, width)
        self.output = nn.Linear(2 * width, width)

    def start(self, memory: EncodedUsage) -> Tensor:
        signal = self.projection(memory.condition)
        nothing = torch.zeros_like(signal)
        return torch.cat([signal, signal.tanh(), signal.tanh(), nothing, nothing], 1)

    def advance(self, inputs: Tensor, state: Tensor, memory: EncodedUsage) -> Tensor:
        signal, hidden, cell, context, _ = state.chunk(5, 1)
        fed = [inputs, context] if self._plain else [inputs, context, signal]
        hidden, cell = self.lstm(torch.cat(fed, 1), (hidden, cell))
        context = self._attend(hidden, memory)
        output = self.output(torch.cat([context, hidden], 1)).tanh()
        return torch.cat([signal, hidden, cell, context, output], 1)


class LogCadCell(Cell):
    """Ishiwatari et al., 2019: two LSTM layers, and a gate that mixes in word and sentence."""

    def __init__(self, pieces: int, width: int, condition_size: int) -> None:
        super().__init__(pieces, width, width)
        self.lower = nn.LSTMCell(width, width)
        self.upper = nn.LSTMCell(width, width)
        self.dropout = nn.Dropout(DROPOUT)
        features = condition_size + width
        self.update = nn.Linear(features + width, width)
        self.reset = nn.Linear(features + width, features)
        self.proposal = nn.Linear(features + width, width)

    def start(self, memory: EncodedUsage) -> Tensor:
        static = memory.condition[:, : self.width]
        return self.advance(static, static.new_zeros(len(static), 4 * self.width), memory)

    def advance(self, inputs: Tensor, state: Tensor, memory: EncodedUsage) -> Tensor:
        lower, lower_cell, cell, hidden = state.chunk(4, 1)
        lower, lower_cell = self.lower(inputs, (lower, lower_cell))
        hidden, cell = self.upper(self.dropout(lower), (hidden, cell))
        features = torch.cat([memory.condition, self._attend(hidden, memory)], 1)
        both = torch.cat([features, hidden], 1)
        proposal = self.proposal(torch.cat([self.reset(both).sigmoid() * features, hidden], 1))
        hidden = hidden.lerp(proposal.tanh(), self.update(both).sigmoid())
        return torch.cat([lower, lower_cell, cell, hidden], 1)
