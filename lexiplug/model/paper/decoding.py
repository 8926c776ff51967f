"""Runs searches through a recurrent decoder."""

from dataclasses import dataclass

import torch
from torch import Tensor

from ..search import Search
from .cells import Cell, EncodedUsage
from .vocabulary import END, START


@dataclass(eq=False)
class CellGeneration:
    """One usage, and the search for its definitions by a recurrent decoder."""

    search: Search
    memory: EncodedUsage
    states: list[Tensor]
    """The first state, then one for each token read; a node's `slots` point into it."""


class CellBatch:
    """Each generation runs on its own, so that its drafts do not depend on its neighbours."""

    def __init__(self, cell: Cell) -> None:
        self._cell = cell
        self._generations: list[CellGeneration] = []

    def __len__(self) -> int:
        return len(self._generations)

    def add(self, generation: CellGeneration) -> None:
        generation.search.advance([[(START, 0.0)]], [])
        if not generation.search.done:
            self._generations.append(generation)

    def remove(self, generation: CellGeneration) -> None:
        self._generations = [each for each in self._generations if each is not generation]

    @torch.inference_mode()
    def step(self) -> None:
        for generation in self._generations:
            cell = self._cell
            beams = generation.search.beams
            state = torch.stack(
                [generation.states[node.slots[-1] if node.slots else 0] for node in beams]
            )
            tokens = torch.tensor([node.tokens[-1] for node in beams], device=state.device)
            state = cell.advance(cell.embedding(tokens), state, generation.memory.rows(tokens * 0))
            logits = cell.logits(state)
            logits[:, : START + 1] = -torch.inf  # these pieces are not text
            logits[tokens == START, END] = -torch.inf  # nor is an empty answer one
            slots = range(len(generation.states), len(generation.states) + len(beams))
            generation.states += state
            generation.search.advance(generation.search.choices(logits.log_softmax(1)), slots)
        self._generations = [
            generation for generation in self._generations if not generation.search.done
        ]
