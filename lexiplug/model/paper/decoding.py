"""Runs searches through a recurrent decoder."""

from dataclasses import dataclass

import torch
from torch import Tensor

from ..search import Search
from .cells import Cell, Memory
from .vocabulary import END, START


@dataclass(eq=False)
class CellJob:
    search: Search
    memory: Memory
    states: list[Tensor]
    """The first state, then one for each token read; a node's `slots` point into it."""


class CellBatch:
    """Each job's lanes run on their own, so that its drafts do not depend on its neighbours."""

    def __init__(self, cell: Cell) -> None:
        self._cell = cell
        self._jobs: list[CellJob] = []

    def __len__(self) -> int:
        return len(self._jobs)

    def add(self, job: CellJob) -> None:
        job.search.advance([[(START, 0.0)]], [])
        if not job.search.done:
            self._jobs.append(job)

    def remove(self, job: CellJob) -> None:
        self._jobs = [each for each in self._jobs if each is not job]

    @torch.inference_mode()
    def step(self) -> None:
        for job in self._jobs:
            cell, lanes = self._cell, job.search.lanes
            state = torch.stack([job.states[node.slots[-1] if node.slots else 0] for node in lanes])
            tokens = torch.tensor([node.tokens[-1] for node in lanes], device=state.device)
            state = cell.advance(cell.embedding(tokens), state, job.memory.rows(tokens * 0))
            logits = cell.logits(state)
            logits[:, : START + 1] = -torch.inf  # these pieces are not text
            logits[tokens == START, END] = -torch.inf  # nor is an empty answer one
            slots = range(len(job.states), len(job.states) + len(lanes))
            job.states += state
            job.search.advance(job.search.choices(logits.log_softmax(1)), slots)
        self._jobs = [job for job in self._jobs if not job.search.done]
