"""The encoders of the paper and of its baselines."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from ...usage import Usage
from ..encoder import Encoder, masked_mean
from ..prompts import window
from .vocabulary import END, PAD, UNKNOWN, Vocabulary, padded

DROPOUT = 0.5
_CHARACTER_FILTERS = {2: 10, 3: 30, 4: 40, 5: 40, 6: 40}
_CHARACTER_SIZE = 16


@dataclass
class ContextEncoding:
    """Encoded usages: each token's state, the padding mask, and the headword's vector."""

    states: Tensor
    """`[rows, pieces, width]`, for the decoder to attend over."""
    visible: Tensor
    word: Tensor


class BertReader(nn.Module):
    """Encodes usages or definitions with a BERT, which is trained unless `frozen`."""

    def __init__(self, encoder: Encoder, *, frozen: bool) -> None:
        super().__init__()
        self._encoder = encoder
        self.width = self.word_width = encoder.width
        if not frozen:  # only what is registered is trained and saved
            self.network = encoder.network.requires_grad_(True)

    def read(self, usages: Sequence[Usage]) -> ContextEncoding:
        """Encode usages. The word's vector is the mean over the headword's tokens."""
        pieces = self._encoder.tokenise_usages(usages)
        states = self._encoder.states(pieces.inputs)
        visible = pieces.inputs["attention_mask"].to(states.device, torch.bool)
        return ContextEncoding(states, visible, masked_mean(states, pieces.headword))

    def summarise(self, texts: Sequence[str]) -> Tensor:
        """One vector for each definition: its `[CLS]` state."""
        return self._encoder.states(self._encoder.tokenise_texts(texts))[:, 0]


class _BiLstm(nn.Module):
    def __init__(self, vocabulary: Vocabulary, size: int) -> None:
        super().__init__()
        self._encode = vocabulary.encode
        self.width = 2 * size
        self.embedding = nn.Sequential(nn.Embedding(len(vocabulary), size), nn.Dropout(DROPOUT))
        self.lstm = nn.LSTM(size, size, 2, batch_first=True, dropout=DROPOUT, bidirectional=True)

    def _states(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        tokens = padded(rows, next(self.parameters()).device)
        lengths = torch.tensor([len(row) for row in rows])
        packed = pack_padded_sequence(self.embedding(tokens), lengths, True, enforce_sorted=False)
        return pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0], tokens != PAD


class LstmReader(_BiLstm):
    """Encodes usages or definitions with a two-layer BiLSTM."""

    @property
    def word_width(self) -> int:
        """The size of a word's vector."""
        return self.width

    def read(self, usages: Sequence[Usage]) -> ContextEncoding:
        """Encode usages. The word's vector is the mean over the headword's tokens."""
        headwords = [self._encode(usage.headword) for usage in usages]
        sentences = [self._encode("".join(window(usage))) for usage in usages]
        rows = [[*word, END, *rest] for word, rest in zip(headwords, sentences, strict=True)]
        states, visible = self._states(rows)
        in_headword = torch.arange(states.shape[1]) < torch.tensor([[len(w)] for w in headwords])
        return ContextEncoding(states, visible, masked_mean(states, in_headword))

    def summarise(self, texts: Sequence[str]) -> Tensor:
        """One vector for each definition: the mean of its states."""
        return masked_mean(*self._states([[*self._encode(text), END] for text in texts]))


class LogCadReader(_BiLstm):
    """The sentence has a placeholder for the word, known by its static vector and its letters."""

    def __init__(self, vocabulary: Vocabulary, size: int, encoder: Encoder) -> None:
        super().__init__(vocabulary, size)
        self._encoder = encoder
        self.word_width = size + sum(_CHARACTER_FILTERS.values())
        self.static = nn.Sequential(nn.LayerNorm(encoder.width), nn.Linear(encoder.width, size))
        self.letters = nn.Embedding(256, _CHARACTER_SIZE, padding_idx=PAD)
        self.filters = nn.ModuleList(
            nn.Conv1d(_CHARACTER_SIZE, count, width, padding=width - 1)
            for width, count in _CHARACTER_FILTERS.items()
        )

    def read(self, usages: Sequence[Usage]) -> ContextEncoding:
        """Encode usages. The word's vector does not depend on the sentence."""
        states, visible = self._states(
            [
                [*self._encode(before), UNKNOWN, *self._encode(after)]
                for before, _, after in map(window, usages)
            ]
        )
        words = [usage.headword for usage in usages]
        # One word at a time, as padding would enter the pooling.
        spelt = (padded([word.encode(errors="replace")], states.device) for word in words)
        spellings = torch.cat([self._spelling(self.letters(each).mT) for each in spelt])
        static = self.static(self._encoder.static_vectors(words))
        return ContextEncoding(states, visible, torch.cat([static, spellings], 1))

    def _spelling(self, letters: Tensor) -> Tensor:
        return torch.cat([each(letters).amax(2) for each in self.filters], 1).tanh()
