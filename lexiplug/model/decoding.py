"""Runs many searches through the decoder at once. A job may join or leave at any step."""

from dataclasses import dataclass, field

import torch
from torch import Tensor

from .adapter import Adapter
from .cache import Cache, Pass
from .prompts import PromptTokens
from .search import Search
from .transformer import Transformer

_SPARE_SLOTS = 96


@dataclass(eq=False)
class Job:
    prompt: PromptTokens
    search: Search
    steering: Tensor | None = None
    """`[1, width]`, from the latent."""
    slots_used: int = field(default=0, init=False)

    @property
    def prompt_length(self) -> int:
        return len(self.prompt.prefix) + len(self.prompt.question) + len(self.prompt.cue)


class Batch:
    def __init__(self, decoder: Transformer, adapter: Adapter | None = None) -> None:
        self._decoder, self._adapter = decoder, adapter
        self._rows: dict[Job, int] = {}
        self._cache = Cache([])

    def __len__(self) -> int:
        return len(self._rows)

    @torch.inference_mode()
    def add(self, job: Job) -> None:
        """Read the job's prompt, once for all its candidates, and take its first step."""
        decoder, prompt = self._decoder, job.prompt
        row = min(set(range(len(self) + 1)) - set(self._rows.values()))
        job.slots_used = job.prompt_length
        self._make_room(row + 1, job.slots_used)
        self._cache.start_row(row, decoder.prefix_cache(prompt.prefix))
        step = Pass.of_runs(
            [prompt.question + prompt.cue], [len(prompt.prefix)], decoder.device, row
        )
        steering = None if job.steering is None else job.steering.expand(len(prompt.cue), -1)
        hidden = decoder.run(step, self._cache, self._adapter, steering)
        job.search.advance(job.search.choices(decoder.logits(hidden[-1:]).log_softmax(-1)), [])
        if not job.search.done:
            self._rows[job] = row

    def remove(self, job: Job) -> None:
        self._rows.pop(job, None)

    @torch.inference_mode()
    def step(self) -> None:
        """One token for every lane of every job. Jobs that are done leave the batch."""
        jobs = list(self._rows)
        lanes = [(job, node) for job in jobs for node in job.search.lanes]
        step = self._pass(jobs)
        rows, _, slots = step.visible.shape
        self._make_room(step.first_row + rows, slots)
        vectors = [job.steering for job, _ in lanes if job.steering is not None]
        steering = torch.cat(vectors) if vectors else None
        hidden = self._decoder.run(step, self._cache, self._adapter, steering)
        scores = self._decoder.logits(hidden).log_softmax(-1)
        shares = scores.split([len(job.search.lanes) for job in jobs])
        for job, share in zip(jobs, shares, strict=True):
            taken = range(job.slots_used, job.slots_used + len(share))
            job.search.advance(job.search.choices(share), taken)
            job.slots_used = taken.stop
            if job.search.done:
                self.remove(job)

    def _pass(self, jobs: list[Job]) -> Pass:
        first, last = min(self._rows.values()), max(self._rows.values())
        width = max(len(job.search.lanes) for job in jobs)
        slots = max(job.slots_used + len(job.search.lanes) for job in jobs)
        visible = torch.zeros(last + 1 - first, width, slots, dtype=torch.bool)
        visible[..., 0] = True  # idle places must attend to something
        places: list[tuple[int, ...]] = []
        ancestors: list[tuple[int, int, int]] = []
        for job in jobs:
            row = self._rows[job] - first
            visible[row, :, : job.prompt_length] = True
            for column, node in enumerate(job.search.lanes):
                slot, position = job.slots_used + column, job.prompt_length + len(node.slots)
                places.append((node.tokens[-1], position, row, column, slot))
                ancestors += [(row, column, seen) for seen in (*node.slots, slot)]
        visible[tuple(torch.tensor(ancestors).T)] = True
        device = self._decoder.device
        tokens, positions, rows, columns, taken = torch.tensor(places, device=device).T
        return Pass(tokens, positions, rows, columns, taken, visible.to(device), first)

    def _make_room(self, rows: int, slots: int) -> None:
        had_rows, _, had_slots, _ = self._cache.layers[0].shape if self._cache.layers else (0,) * 4
        if rows <= had_rows and slots <= had_slots:
            return
        slots = had_slots if slots <= had_slots else slots + _SPARE_SLOTS
        rows = had_rows if rows <= had_rows else max(rows, min(2 * had_rows, had_rows + 8))
        if self._cache.layers:
            self._cache.grow(rows, slots)
        else:
            self._cache = self._decoder.new_cache(rows, slots)
