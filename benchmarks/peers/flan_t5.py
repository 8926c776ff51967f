"""flan-t5 under CTranslate2 with int8 weights."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from lexiplug.usage import Usage

from .engine import Case, Engine, Setup

_USAGES_A_BATCH = 32


def question(usage: Usage) -> str:
    """The prompt of Giulianelli et al. (2023)."""
    return f"{usage.context} What is the definition of {usage.headword}?"


class FlanT5(Engine):
    def __init__(self, setup: Setup) -> None:
        # Only its converters need these, and importing them would cost the peer time and memory.
        unwanted: dict[str, Any] = {"torch": None, "transformers": None}
        sys.modules.update(unwanted)
        import ctranslate2

        self._setup = setup
        self._tokenizer: Any = Tokenizer.from_file(str(Path(setup.model) / "tokenizer.json"))
        self._model = ctranslate2.Translator(
            setup.model, compute_type="int8", intra_threads=setup.threads
        )
        self.description = f"CTranslate2 {ctranslate2.__version__}, {self._model.compute_type}"

    def answer(self, case: Case, on_word: Callable[[], None]) -> list[str]:
        # A beam cannot be streamed.
        streaming = {"callback": lambda step: on_word()} if self._setup.count == 1 else {}
        return self.answer_all([case], **streaming)[0]

    def answer_all(self, cases: Sequence[Case], **options: Any) -> list[list[str]]:
        results = self._model.translate_batch(
            [self._tokenizer.encode(question(case.usage)).tokens for case in cases],
            max_batch_size=_USAGES_A_BATCH,
            beam_size=self._setup.count,
            num_hypotheses=self._setup.count,
            max_decoding_length=self._setup.max_tokens,
            **options,
        )
        return [[self._text(pieces) for pieces in result.hypotheses] for result in results]

    def tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False))

    def close(self) -> None:
        pass

    def _text(self, pieces: list[str]) -> str:
        return self._tokenizer.decode([self._tokenizer.token_to_id(piece) for piece in pieces])
