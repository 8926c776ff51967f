"""A SentencePiece vocabulary learned from a dictionary's definitions."""

import io
from collections.abc import Sequence
from pathlib import Path

import torch
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ...errors import ModelError
from ..folder import VOCABULARY

PAD, UNKNOWN, START, END = range(4)


def padded(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    """Rows of tokens as one tensor, filled out with `PAD`."""
    tensors = [torch.tensor([*row], dtype=torch.long) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=PAD).to(device)


class Vocabulary:
    """The SentencePiece tokenizer of a recurrent decoder."""

    def __init__(self, stored: bytes) -> None:
        self.stored = stored
        self._pieces = SentencePieceProcessor()
        self._pieces.load_from_serialized_proto(stored)

    @classmethod
    def learn(cls, definitions: Sequence[str], most: int) -> Vocabulary:
        """Learn up to `most` tokens from the training definitions."""
        stored = io.BytesIO()
        try:
            SentencePieceTrainer.train(
                sentence_iterator=iter(definitions),
                model_writer=stored,
                model_type="bpe",
                vocab_size=most,
                hard_vocab_limit=False,
                byte_fallback=True,  # any character can be written, so a draft never holds <unk>
                normalization_rule_name="identity",
                pad_id=PAD,
                unk_id=UNKNOWN,
                bos_id=START,
                eos_id=END,
                num_threads=1,  # a resumed run must learn the same pieces
                minloglevel=2,
            )
        except RuntimeError as error:
            raise ModelError(
                f"No vocabulary of {most} pieces fits these definitions. Raise vocabulary_size."
            ) from error
        return cls(stored.getvalue())

    @classmethod
    def read(cls, folder: Path) -> Vocabulary:
        """The vocabulary in a model's folder. Raises `ModelError` if it is damaged."""
        try:
            return cls((folder / VOCABULARY).read_bytes())
        except (FileNotFoundError, RuntimeError) as error:
            raise ModelError(
                f"{folder / VOCABULARY} is missing or damaged. "
                "Restore the file, or choose another model."
            ) from error

    def __len__(self) -> int:
        return len(self._pieces)

    def encode(self, text: str) -> list[int]:
        """The tokens of `text`."""
        tokens: list[int] = self._pieces.encode(text)
        return tokens

    def decode(self, tokens: Sequence[int]) -> str:
        """The text that the tokens spell."""
        text: str = self._pieces.decode(list(tokens))
        return text
