"""The chat model under `transformers.generate`, with its prefix cached."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

import torch
import transformers
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

from lexiplug.model.backbones import fetch_backbone

from .engine import TEMPERATURE, TOP_K, TOP_P, Case, Engine, Setup

_LANES = 24


class TransformersChat(Engine):
    def __init__(self, setup: Setup) -> None:
        transformers.logging.disable_progress_bar()
        torch.manual_seed(0)
        folder, self._setup = fetch_backbone(setup.model), setup
        # Without instructions for it, bfloat16 multiplies several times slower than float32.
        native = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "bf16"))
        dtype = torch.bfloat16 if native else torch.float32
        self.description = f"transformers {transformers.__version__}, {dtype}"
        self._tokenizer: Any = AutoTokenizer.from_pretrained(folder, padding_side="left")
        self._model: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)
        self._prefix = self._encode([setup.prefix]).input_ids
        self._cache = DynamicCache(config=self._model.config)
        with torch.no_grad():
            self._model.base_model(self._prefix, cache=self._cache)

    def answer(self, case: Case, on_word: Callable[[], None]) -> list[str]:
        return self._generate([case], on_word)[0]

    def answer_all(self, cases: Sequence[Case]) -> list[list[str]]:
        by_length = sorted(cases, key=lambda case: self.tokens(case.question))
        answers: dict[Case, list[str]] = {}
        size = _LANES // self._setup.count
        for start in range(0, len(cases), size):
            some = by_length[start : start + size]
            answers |= zip(some, self._generate(some, lambda: None), strict=True)
        return [answers[case] for case in cases]

    def tokens(self, text: str) -> int:
        return self._encode([text]).input_ids.numel()

    def close(self) -> None:
        pass

    def _encode(self, texts: list[str]) -> Any:
        return self._tokenizer(texts, add_special_tokens=False, padding=True, return_tensors="pt")

    @torch.no_grad()
    def _generate(self, cases: Sequence[Case], on_word: Callable[[], None]) -> list[list[str]]:
        count, questions = self._setup.count, self._encode([case.question for case in cases])
        prefix = self._prefix.expand(len(cases), -1)
        tokens = torch.cat([prefix, questions.input_ids], 1)
        mask = torch.cat([torch.ones_like(prefix), questions.attention_mask], 1)
        cache = deepcopy(self._cache)
        cache.batch_repeat_interleave(len(cases))
        sampling = {}
        if count > 1:
            # `generate` alone would read each question once for every candidate.
            self._model.base_model(
                questions.input_ids[:, :-1],
                attention_mask=mask[:, :-1],
                position_ids=mask.cumsum(1)[:, prefix.shape[1] : -1] - 1,
                cache=cache,
            )
            cache.batch_repeat_interleave(count)
            sampling = {"temperature": TEMPERATURE, "top_p": TOP_P, "top_k": TOP_K}

        def line_ended(written: torch.Tensor, scores: Any, **_: Any) -> torch.Tensor:
            on_word()
            newest = self._tokenizer.batch_decode(written[:, -1:])
            return torch.tensor(["\n" in piece for piece in newest])

        written = self._model.generate(
            tokens.repeat_interleave(count, 0),
            attention_mask=mask.repeat_interleave(count, 0),
            cache=cache,
            max_new_tokens=self._setup.max_tokens,
            stopping_criteria=[line_ended],
            do_sample=count > 1,
            **sampling,
        )
        texts = self._tokenizer.batch_decode(written[:, mask.shape[1] :], skip_special_tokens=True)
        lines = [text.partition("\n")[0] for text in texts]
        return [lines[start : start + count] for start in range(0, len(lines), count)]
