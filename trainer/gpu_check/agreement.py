"""How far the logits of two ways of decoding differ, over the same branches of the same usages."""

from copy import deepcopy
from dataclasses import replace

import torch
from torch import Tensor

from lexiplug.model.base import SearchRequest
from lexiplug.model.decoders.llama.batch import LlamaBatch, LlamaGeneration
from lexiplug.model.decoders.llama.loading import load_transformer
from lexiplug.model.search import Search, SearchSettings
from lexiplug.model.vcdm import PretrainedModel

from .models import ROWS
from .speed import Endless

_BRANCHES, _BEAMS = 3, 6


class _Scripted(Search):
    """Takes the same branches whatever the scores, since rounding would soon part two searches."""

    reads_every_score = True

    def __init__(self, seen: list[Tensor], steps: int) -> None:
        super().__init__(SearchSettings(_BEAMS, steps, start=(2,)), -1, Endless())
        self._seen = seen

    def choices(self, scores: Tensor) -> list[list[tuple[int, float]]]:
        self._seen.append((scores - scores.mean(1, keepdim=True)).cpu())
        first = 2 + _BRANCHES * len(self._seen)
        return [[(first + branch, 0.0) for branch in range(_BRANCHES)] for _ in self.beams]


def against_the_cpu(model: PretrainedModel) -> float:
    """Of eager steps on the model's device, from float32 on the CPU."""
    cpu = torch.device("cpu")
    exact = load_transformer(model.decoder_folder, cpu, dtype=torch.float32)
    expected = _logits(model, LlamaBatch(exact, deepcopy(model.adapter).to(cpu)), cpu)
    return _worst_error(_on_its_device(model, padded=False), expected)


def graphs_against_eager(model: PretrainedModel) -> float:
    """The second batch replays graphs that the first has captured."""
    found = torch.cat([_on_its_device(model, padded=True) for _ in range(2)])
    return _worst_error(found, _on_its_device(model, padded=False).repeat(2, 1))


def _on_its_device(model: PretrainedModel, *, padded: bool) -> Tensor:
    return _logits(model, LlamaBatch(model.decoder, model.adapter, padded=padded), model.device)


@torch.inference_mode()
def _logits(model: PretrainedModel, batch: LlamaBatch, device: torch.device) -> Tensor:
    """`[tokens, vocabulary]`, centred, while usages join and leave."""
    seen: list[Tensor] = []
    for index, row in enumerate(ROWS):
        generation: LlamaGeneration = model.new_generation(SearchRequest([row.usage], Endless()))
        steering = None if generation.steering is None else generation.steering.to(device)
        batch.add(replace(generation, search=_Scripted(seen, 3 + index), steering=steering))
        batch.step()
    while batch:
        batch.step()
    return torch.cat(seen)


def _worst_error(found: Tensor, expected: Tensor) -> float:
    return float(((found - expected).norm(dim=1) / expected.norm(dim=1)).max())
