"""Runs many searches through the decoder at once. Each may join or leave at any step."""

from dataclasses import dataclass, field
from itertools import accumulate, count

import torch
from torch import Tensor

from ...prompts import PromptTokens
from ...search import Search
from . import cuda_graphs
from .adapter import Adapter
from .cache import ForwardInput
from .padded import PaddedWorkspace
from .transformer import Transformer
from .workspace import Workspace

_SHORTLIST = 16
"""At least as many tokens as a search branches to."""

_Choices = list[list[tuple[int, float]]]
"""For each beam, its next tokens with their log-probabilities."""


@dataclass(eq=False)
class LlamaGeneration:
    """One prompt, and the search for its answers."""

    prompt: PromptTokens
    search: Search
    steering: Tensor | None = None
    """`[1, width]`: the latent's vector, which is added to each answer token's embedding."""
    adapter_strength: float = 1.0
    slots_used: int = field(default=0, init=False)
    """How much of its row of the cache is filled."""

    @property
    def prompt_length(self) -> int:
        """How many tokens the whole prompt has."""
        return len(self.prompt.prefix) + len(self.prompt.question) + len(self.prompt.cue)

    @property
    def unread(self) -> int:
        """How many tokens of its beams the decoder has yet to read."""
        return sum(len(node.unread) for node in self.search.beams)


class LlamaBatch:
    """Continuous batching: each generation has one row of a shared key-value cache.

    `padded` pads every pass to a fixed shape, which CUDA replays as a graph. By default that is
    done only if the user has chosen graphs.
    """

    def __init__(
        self, decoder: Transformer, adapter: Adapter | None = None, *, padded: bool | None = None
    ) -> None:
        self._decoder = decoder
        self._adapter = adapter
        self._padded = cuda_graphs.are_chosen(decoder.device) if padded is None else padded
        self._rows: dict[LlamaGeneration, int] = {}
        self._workspace = Workspace()

    def __len__(self) -> int:
        return len(self._rows)

    @torch.inference_mode()
    def add(self, generation: LlamaGeneration) -> None:
        """Read the generation's prompt, once for all its beams, and take its first step."""
        decoder = self._decoder
        prompt = generation.prompt
        search = generation.search
        row = min(set(range(len(self) + 1)) - set(self._rows.values()))
        generation.slots_used = generation.prompt_length
        if self._padded and not self._rows:
            self._workspace = PaddedWorkspace.borrow(decoder)
        step = ForwardInput.of_runs(
            [prompt.question + prompt.cue], [len(prompt.prefix)], decoder.device, row
        )
        step.adapter_strengths = self._strengths([generation.adapter_strength] * len(step.tokens))
        steering = generation.steering
        if steering is not None:
            steering = steering.expand(len(prompt.cue), -1)
        prefix = decoder.prefix_cache(prompt.prefix)
        hidden = self._workspace.read(decoder, prefix, step, self._adapter, steering)
        log_probabilities = decoder.logits(hidden[-1:]).log_softmax(-1)
        search.advance(search.choices(log_probabilities), [])
        self._rows[generation] = row
        if search.done:
            self.remove(generation)

    def remove(self, generation: LlamaGeneration) -> None:
        """Free the generation's row, if it still has one."""
        # A batch that is dropped unfinished, as when memory runs out, frees its workspace.
        was_last = self._rows.pop(generation, None) is not None and not self._rows
        if was_last and isinstance(self._workspace, PaddedWorkspace):
            self._workspace.give_back(self._decoder)
            self._workspace = Workspace()

    @torch.inference_mode()
    def step(self) -> None:
        """One more token for every beam. Generations that are done leave the batch."""
        running = list(self._rows)
        step = self._next_input(running)
        step.adapter_strengths = self._strengths(
            [each.adapter_strength for each in running for _ in range(each.unread)]
        )
        vectors = [
            each.steering.expand(each.unread, -1) for each in running if each.steering is not None
        ]
        steering = torch.cat(vectors) if vectors else None
        hidden = self._workspace.run(self._decoder, step, self._adapter, steering)
        ends = list(accumulate(len(node.unread) for each in running for node in each.search.beams))
        last = hidden if len(ends) == len(hidden) else hidden[[end - 1 for end in ends]]
        log_probabilities = self._decoder.logits(last).log_softmax(-1)
        all_choices = self._choices([each.search for each in running], log_probabilities)
        for generation, choices in zip(running, all_choices, strict=True):
            taken = range(generation.slots_used, generation.slots_used + generation.unread)
            generation.search.advance(choices, taken)
            generation.slots_used = taken.stop
            if generation.search.done:
                self.remove(generation)

    def _strengths(self, by_token: list[float]) -> Tensor | None:
        if all(strength == 1 for strength in by_token):
            return None
        return torch.tensor(by_token, device=self._decoder.device)[:, None]

    def _choices(self, searches: list[Search], log_probabilities: Tensor) -> list[_Choices]:
        sizes = [len(search.beams) for search in searches]
        if log_probabilities.is_cpu and not self._padded:
            shares = zip(searches, log_probabilities.split(sizes), strict=True)
            return [search.choices(share) for search, share in shares]
        # Each copy from a GPU waits for it, so there is one for all. Floats hold tokens exactly.
        values, tokens = log_probabilities.topk(_SHORTLIST)
        shortlists = torch.stack([values, tokens.float()], 1).cpu().split(sizes)
        return [_among(search, each) for search, each in zip(searches, shortlists, strict=True)]

    def _next_input(self, running: list[LlamaGeneration]) -> ForwardInput:
        first_row, last_row = min(self._rows.values()), max(self._rows.values())
        width = max(each.unread for each in running)
        slots = max(each.slots_used + each.unread for each in running)
        visible = torch.zeros(last_row + 1 - first_row, width, slots, dtype=torch.bool)
        visible[..., 0] = True  # idle places must attend to something
        places: list[tuple[int, ...]] = []
        ancestors: list[tuple[int, int, int]] = []
        for generation in running:
            row = self._rows[generation] - first_row
            visible[row, :, : generation.prompt_length] = True
            columns = count()
            for node in generation.search.beams:
                path = list(node.slots)
                for token, column in zip(node.unread, columns, strict=False):
                    position = generation.prompt_length + len(path)
                    slot = generation.slots_used + column
                    places.append((token, position, row, column, slot))
                    path.append(slot)
                    ancestors += [(row, column, seen) for seen in path]
        visible[tuple(torch.tensor(ancestors).T)] = True
        device = self._decoder.device
        tokens, positions, rows, columns, taken = torch.tensor(places, device=device).T
        return ForwardInput(tokens, positions, rows, columns, taken, visible.to(device), first_row)


def _among(search: Search, shortlist: Tensor) -> _Choices:
    """The search's choices from `[beams, 2, tokens]`: the best scores, and their tokens."""
    beams = zip(search.choices(shortlist[:, 0]), shortlist[:, 1].long().tolist(), strict=True)
    return [[(tokens[at], value) for at, value in choices] for choices, tokens in beams]
