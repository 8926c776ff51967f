"""Times drafting against `transformers.generate`, at equal numbers of candidates and tokens."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM

from lexiplug.errors import ModelError
from lexiplug.model.base import Order
from lexiplug.model.decoders.llama.batch import Job
from lexiplug.model.hardware import float_type
from lexiplug.model.search import Search
from lexiplug.model.vcdm import PretrainedModel

from .models import ROWS

_DRAFTS, _TOKENS, _TIMED_RUNS = 3, 20, 3


class Endless:
    """A judge that keeps every lane busy until the length limit."""

    def may_go_on(self, tokens: tuple[int, ...]) -> bool:
        return True

    def may_end(self, tokens: tuple[int, ...]) -> bool:
        return False

    def missing(self, answers: Sequence[tuple[int, ...]]) -> int:
        return 0


@torch.inference_mode()
def seconds(model: PretrainedModel, usages: int) -> tuple[float, float]:
    """Ours and transformers'. Only ours runs the encoder and the adapter."""
    orders = [Order([row.usage], Endless(), _DRAFTS) for row in islice(cycle(ROWS), usages)]
    jobs = [model.new_job(order) for order in orders]
    peer: Any = AutoModelForCausalLM.from_pretrained(
        model.decoder_folder, dtype=float_type(model.device), local_files_only=True
    )
    peer.to(model.device)
    ours, our_tokens = _best(lambda: _draft(model, orders))
    theirs, their_tokens = _best(lambda: _generate(peer, jobs, model.device))
    if our_tokens != their_tokens:
        raise ModelError(f"{our_tokens} tokens were decoded, against {their_tokens}.")
    return ours, theirs


def _best(decode: Callable[[], int]) -> tuple[float, int]:
    """After a run that captures graphs and picks kernels. Each run ends by reading the device."""
    tokens, times = decode(), []
    for _ in range(_TIMED_RUNS):
        started = time.perf_counter()
        decode()
        times.append(time.perf_counter() - started)
    return min(times), tokens


def _draft(model: PretrainedModel, orders: list[Order]) -> int:
    batch, jobs = model.new_batch(), [model.new_job(order) for order in orders]
    for job in jobs:
        # With no opener and no end token, all lanes are filled from the first step to the last.
        job.search = Search(replace(job.search.plan, openers=(), start=()), -1, Endless())
        batch.add(job)
    for _ in range(_TOKENS - 1):
        batch.step()
    for job in jobs:
        batch.remove(job)
    return sum(len(node.tokens) for job in jobs for node in job.search.lanes)


def _generate(peer: Any, jobs: list[Job], device: torch.device) -> int:
    prompts = [torch.tensor([*j.prompt.prefix, *j.prompt.question, *j.prompt.cue]) for j in jobs]
    padded = pad_sequence(prompts, batch_first=True, padding_value=-1, padding_side="left")
    plan = jobs[0].search.plan
    written = peer.generate(
        padded.clamp(min=0).to(device),
        attention_mask=(padded >= 0).long().to(device),
        do_sample=True,
        temperature=plan.temperature,
        num_return_sequences=plan.width,
        min_new_tokens=_TOKENS,
        max_new_tokens=_TOKENS,
        use_cache=True,
    )
    return written[:, padded.shape[1] :].cpu().numel()
