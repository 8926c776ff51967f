"""Runs many searches through the decoder at once. A job may join or leave at any step."""

from dataclasses import dataclass, field
from itertools import accumulate, count

import torch
from torch import Tensor

from ...prompts import PromptTokens
from ...search import Search
from .adapter import Adapter
from .cache import Pass
from .cuda_graphs import can_capture
from .static import StaticWorkspace
from .transformer import Transformer
from .workspace import Workspace

_SHORTLIST = 16
"""At least as many tokens as a search branches to."""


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

    @property
    def unread(self) -> int:
        return sum(len(node.unread) for node in self.search.lanes)


class Batch:
    def __init__(
        self, decoder: Transformer, adapter: Adapter | None = None, *, static: bool | None = None
    ) -> None:
        """`static` pads passes to fixed shapes; by default, where they are replayed as graphs."""
        self._decoder, self._adapter = decoder, adapter
        self._static = can_capture(decoder.device) if static is None else static
        self._rows: dict[Job, int] = {}
        self._workspace = Workspace()

    def __len__(self) -> int:
        return len(self._rows)

    @torch.inference_mode()
    def add(self, job: Job) -> None:
        """Read the job's prompt, once for all its candidates, and take its first step."""
        decoder, prompt = self._decoder, job.prompt
        row = min(set(range(len(self) + 1)) - set(self._rows.values()))
        job.slots_used = job.prompt_length
        if self._static and not self._rows:
            self._workspace = StaticWorkspace.borrow(decoder)
        step = Pass.of_runs(
            [prompt.question + prompt.cue], [len(prompt.prefix)], decoder.device, row
        )
        steering = None if job.steering is None else job.steering.expand(len(prompt.cue), -1)
        prefix = decoder.prefix_cache(prompt.prefix)
        hidden = self._workspace.read(decoder, prefix, step, self._adapter, steering)
        job.search.advance(job.search.choices(decoder.logits(hidden[-1:]).log_softmax(-1)), [])
        self._rows[job] = row
        if job.search.done:
            self.remove(job)

    def remove(self, job: Job) -> None:
        # A batch that is dropped with jobs in it, as when memory runs out, frees its workspace.
        was_last = self._rows.pop(job, None) is not None and not self._rows
        if was_last and isinstance(self._workspace, StaticWorkspace):
            self._workspace.give_back(self._decoder)
            self._workspace = Workspace()

    @torch.inference_mode()
    def step(self) -> None:
        """One more token for every lane of every job. Jobs that are done leave the batch."""
        jobs = list(self._rows)
        step = self._pass(jobs)
        vectors = [job.steering.expand(job.unread, -1) for job in jobs if job.steering is not None]
        steering = torch.cat(vectors) if vectors else None
        hidden = self._workspace.run(self._decoder, step, self._adapter, steering)
        ends = list(accumulate(len(node.unread) for job in jobs for node in job.search.lanes))
        last = hidden if len(ends) == len(hidden) else hidden[[end - 1 for end in ends]]
        scores = self._decoder.logits(last).log_softmax(-1)
        for job, choices in zip(jobs, self._choices(jobs, scores), strict=True):
            taken = range(job.slots_used, job.slots_used + job.unread)
            job.search.advance(choices, taken)
            job.slots_used = taken.stop
            if job.search.done:
                self.remove(job)

    def _choices(self, jobs: list[Job], scores: Tensor) -> list[list[list[tuple[int, float]]]]:
        sizes = [len(job.search.lanes) for job in jobs]
        if not self._static or any(job.search.reads_every_score for job in jobs):
            shares = zip(jobs, scores.split(sizes), strict=True)
            return [job.search.choices(share) for job, share in shares]
        # Each copy from a GPU waits for it, so all jobs share one. Floats hold tokens exactly.
        values, tokens = scores.topk(_SHORTLIST)
        shortlists = torch.stack([values, tokens.float()], 1).cpu().split(sizes)
        return [_among(job.search, each) for job, each in zip(jobs, shortlists, strict=True)]

    def _pass(self, jobs: list[Job]) -> Pass:
        first, last = min(self._rows.values()), max(self._rows.values())
        width = max(job.unread for job in jobs)
        slots = max(job.slots_used + job.unread for job in jobs)
        visible = torch.zeros(last + 1 - first, width, slots, dtype=torch.bool)
        visible[..., 0] = True  # idle places must attend to something
        places: list[tuple[int, ...]] = []
        ancestors: list[tuple[int, int, int]] = []
        for job in jobs:
            row = self._rows[job] - first
            visible[row, :, : job.prompt_length] = True
            columns = count()
            for node in job.search.lanes:
                path = list(node.slots)
                for token, column in zip(node.unread, columns, strict=False):
                    position, slot = job.prompt_length + len(path), job.slots_used + column
                    places.append((token, position, row, column, slot))
                    path.append(slot)
                    ancestors += [(row, column, seen) for seen in path]
        visible[tuple(torch.tensor(ancestors).T)] = True
        device = self._decoder.device
        tokens, positions, rows, columns, taken = torch.tensor(places, device=device).T
        return Pass(tokens, positions, rows, columns, taken, visible.to(device), first)


def _among(search: Search, shortlist: Tensor) -> list[list[tuple[int, float]]]:
    """The search's choices from `[lanes, 2, tokens]`: the best scores, and their tokens."""
    lanes = zip(search.choices(shortlist[:, 0]), shortlist[:, 1].long().tolist(), strict=True)
    return [[(tokens[at], value) for at, value in choices] for choices, tokens in lanes]
