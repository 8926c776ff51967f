"""Times drafting against `transformers.generate`, at equal numbers of candidates and tokens."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM

from lexiplug.errors import ModelError
from lexiplug.model.base import SearchRequest
from lexiplug.model.decoders.llama.batch import LlamaBatch, LlamaGeneration
from lexiplug.model.hardware import float_type
from lexiplug.model.search import Search
from lexiplug.model.vcdm import PretrainedModel

from .models import ROWS

_DRAFTS = 3
_TOKENS = 20
_TIMED_RUNS = 3


class Endless:
    """A judge that keeps every beam busy until the length limit."""

    def may_go_on(self, tokens: tuple[int, ...]) -> bool:
        return True

    def may_end(self, tokens: tuple[int, ...]) -> bool:
        return False

    def missing(self, answers: Sequence[tuple[int, ...]]) -> int:
        return 0


@dataclass(frozen=True)
class Timings:
    """Seconds for equally many tokens. Only lexiplug's two run the encoder and the adapter."""

    eager: float
    graphs: float
    """Off CUDA, the same padded passes without the replay."""
    generate: float


@torch.inference_mode()
def time_drafting(model: PretrainedModel, usages: int) -> Timings:
    """Time one batch of that many usages in each of three ways."""
    requests = [
        SearchRequest([row.usage], Endless(), _DRAFTS) for row in islice(cycle(ROWS), usages)
    ]
    generations = [model.new_generation(request) for request in requests]
    peer: Any = AutoModelForCausalLM.from_pretrained(
        model.decoder_folder, dtype=float_type(model.device), local_files_only=True
    )
    peer.to(model.device)
    eager, our_tokens = _best(lambda: _draft(model, requests, padded=False))
    graphs, _ = _best(lambda: _draft(model, requests, padded=True))
    generate, their_tokens = _best(lambda: _generate(peer, generations, model.device))
    if our_tokens != their_tokens:
        raise ModelError(f"{our_tokens} tokens were decoded, against {their_tokens}.")
    return Timings(eager, graphs, generate)


def _best(decode: Callable[[], int]) -> tuple[float, int]:
    """After a run that captures graphs and picks kernels. Each run ends by reading the device."""
    tokens = decode()
    times = []
    for _ in range(_TIMED_RUNS):
        started = time.perf_counter()
        decode()
        times.append(time.perf_counter() - started)
    return min(times), tokens


def _draft(model: PretrainedModel, requests: list[SearchRequest], *, padded: bool) -> int:
    batch = LlamaBatch(model.decoder, model.adapter, padded=padded)
    generations = [model.new_generation(request) for request in requests]
    for generation in generations:
        # With no forced token and no end token, every beam is busy at every step.
        generation.search = Search(
            replace(generation.search.settings, first_tokens=(), start=()), -1, Endless()
        )
        batch.add(generation)
    for _ in range(_TOKENS - 1):
        batch.step()
    for generation in generations:
        batch.remove(generation)
    return sum(len(node.tokens) for generation in generations for node in generation.search.beams)


def _generate(peer: Any, generations: list[LlamaGeneration], device: torch.device) -> int:
    prompts = [
        torch.tensor([*each.prompt.prefix, *each.prompt.question, *each.prompt.cue])
        for each in generations
    ]
    padded = pad_sequence(prompts, batch_first=True, padding_value=-1, padding_side="left")
    settings = generations[0].search.settings
    written = peer.generate(
        padded.clamp(min=0).to(device),
        attention_mask=(padded >= 0).long().to(device),
        do_sample=True,
        temperature=settings.temperature,
        num_return_sequences=settings.width,
        min_new_tokens=_TOKENS,
        max_new_tokens=_TOKENS,
        use_cache=True,
    )
    return written[:, padded.shape[1] :].cpu().numel()
