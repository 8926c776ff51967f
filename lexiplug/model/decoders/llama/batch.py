"""Runs many searches through the decoder at once. Each may join or leave at any step."""

from dataclasses import dataclass, field
from itertools import accumulate, count

import torch
from torch import Tensor

from ...prompts import PromptTokens
from ...search import Search
from .adapter import Adapter
from .cache import ForwardInput
from .cuda_graphs import can_capture
from .padded import PaddedWorkspace
from .transformer import Transformer
from .workspace import Workspace

_SHORTLIST = 16
"""At least as many tokens as a search branches to."""


@dataclass(eq=False)
class LlamaGeneration:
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
        return sum(len(node.unread) for node in self.search.beams)


class LlamaBatch:
    def __init__(
        self, decoder: Transformer, adapter: Adapter | None = None, *, padded: bool | None = None
    ) -> None:
        """`padded` pads passes to fixed shapes; by default, where they are replayed as graphs."""
        self._decoder, self._adapter = decoder, adapter
        self._padded = can_capture(decoder.device) if padded is None else padded
        self._rows: dict[LlamaGeneration, int] = {}
        self._workspace = Workspace()

    def __len__(self) -> int:
        return len(self._rows)

    @torch.inference_mode()
    def add(self, generation: LlamaGeneration) -> None:
        """Read the generation's prompt, once for all its candidates, and take its first step."""
        decoder, prompt = self._decoder, generation.prompt
        row = min(set(range(len(self) + 1)) - set(self._rows.values()))
        generation.slots_used = generation.prompt_length
        if self._padded and not self._rows:
            self._workspace = PaddedWorkspace.borrow(decoder)
        step = ForwardInput.of_runs(
            [prompt.question + prompt.cue], [len(prompt.prefix)], decoder.device, row
        )
        steering = (
            None if generation.steering is None else generation.steering.expand(len(prompt.cue), -1)
        )
        prefix = decoder.prefix_cache(prompt.prefix)
        hidden = self._workspace.read(decoder, prefix, step, self._adapter, steering)
        generation.search.advance(
            generation.search.choices(decoder.logits(hidden[-1:]).log_softmax(-1)), []
        )
        self._rows[generation] = row
        if generation.search.done:
            self.remove(generation)

    def remove(self, generation: LlamaGeneration) -> None:
        # A batch that is dropped unfinished, as when memory runs out, frees its workspace.
        was_last = self._rows.pop(generation, None) is not None and not self._rows
        if was_last and isinstance(self._workspace, PaddedWorkspace):
            self._workspace.give_back(self._decoder)
            self._workspace = Workspace()

    @torch.inference_mode()
    def step(self) -> None:
        """One more token for every beam. Generations that are done leave the batch."""
        generations = list(self._rows)
        step = self._next_input(generations)
        vectors = [
            generation.steering.expand(generation.unread, -1)
            for generation in generations
            if generation.steering is not None
        ]
        steering = torch.cat(vectors) if vectors else None
        hidden = self._workspace.run(self._decoder, step, self._adapter, steering)
        ends = list(
            accumulate(
                len(node.unread) for generation in generations for node in generation.search.beams
            )
        )
        last = hidden if len(ends) == len(hidden) else hidden[[end - 1 for end in ends]]
        scores = self._decoder.logits(last).log_softmax(-1)
        for generation, choices in zip(
            generations, self._choices(generations, scores), strict=True
        ):
            taken = range(generation.slots_used, generation.slots_used + generation.unread)
            generation.search.advance(choices, taken)
            generation.slots_used = taken.stop
            if generation.search.done:
                self.remove(generation)

    def _choices(
        self, generations: list[LlamaGeneration], scores: Tensor
    ) -> list[list[list[tuple[int, float]]]]:
        sizes = [len(generation.search.beams) for generation in generations]
        if not self._padded or any(
            generation.search.reads_every_score for generation in generations
        ):
            shares = zip(generations, scores.split(sizes), strict=True)
            return [generation.search.choices(share) for generation, share in shares]
        # Each copy from a GPU waits for it, so there is one for all. Floats hold tokens exactly.
        values, tokens = scores.topk(_SHORTLIST)
        shortlists = torch.stack([values, tokens.float()], 1).cpu().split(sizes)
        return [
            _among(generation.search, each)
            for generation, each in zip(generations, shortlists, strict=True)
        ]

    def _next_input(self, generations: list[LlamaGeneration]) -> ForwardInput:
        first, last = min(self._rows.values()), max(self._rows.values())
        width = max(generation.unread for generation in generations)
        slots = max(generation.slots_used + generation.unread for generation in generations)
        visible = torch.zeros(last + 1 - first, width, slots, dtype=torch.bool)
        visible[..., 0] = True  # idle places must attend to something
        places: list[tuple[int, ...]] = []
        ancestors: list[tuple[int, int, int]] = []
        for generation in generations:
            row = self._rows[generation] - first
            visible[row, :, : generation.prompt_length] = True
            columns = count()
            for node in generation.search.beams:
                path = list(node.slots)
                for token, column in zip(node.unread, columns, strict=False):
                    position, slot = (
                        generation.prompt_length + len(path),
                        generation.slots_used + column,
                    )
                    places.append((token, position, row, column, slot))
                    path.append(slot)
                    ancestors += [(row, column, seen) for seen in path]
        visible[tuple(torch.tensor(ancestors).T)] = True
        device = self._decoder.device
        tokens, positions, rows, columns, taken = torch.tensor(places, device=device).T
        return ForwardInput(tokens, positions, rows, columns, taken, visible.to(device), first)


def _among(search: Search, shortlist: Tensor) -> list[list[tuple[int, float]]]:
    """The search's choices from `[beams, 2, tokens]`: the best scores, and their tokens."""
    beams = zip(search.choices(shortlist[:, 0]), shortlist[:, 1].long().tolist(), strict=True)
    return [[(tokens[at], value) for at, value in choices] for choices, tokens in beams]
