"""How far the same results differ: on two devices, or with and without graphs."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from lexiplug.model.base import SearchRequest
from lexiplug.model.decoders.llama.adapter import Adapter
from lexiplug.model.decoders.llama.batch import LlamaBatch, LlamaGeneration
from lexiplug.model.decoders.llama.loading import load_transformer
from lexiplug.model.decoders.llama.transformer import Transformer
from lexiplug.model.recognition import Recogniser
from lexiplug.model.search import Search, SearchSettings
from lexiplug.model.vcdm import PretrainedModel
from lexiplug.selector.by_language import Selectors

from .models import ROWS
from .speed import Endless

_BRANCHES = 3
_BEAMS = 6


@dataclass
class _RecordingTransformer(Transformer):
    """Keeps all the logits that it gives, centred."""

    recorded: list[Tensor] = field(default_factory=list)

    def logits(self, hidden: Tensor) -> Tensor:
        logits = super().logits(hidden)
        self.recorded.append((logits - logits.mean(1, keepdim=True)).cpu())
        return logits


class _ScriptedSearch(Search):
    """Takes the same branches whatever the logits, since rounding would soon part two searches."""

    def __init__(self, steps: int) -> None:
        super().__init__(SearchSettings(_BEAMS, steps, start=(2,)), -1, Endless())

    def advance(self, choices: Sequence[Sequence[tuple[int, float]]], slots: Sequence[int]) -> None:
        first = 3 + _BRANCHES * self._steps
        scripted = [(first + branch, 0.0) for branch in range(_BRANCHES)]
        super().advance([scripted for _ in choices], slots)


def against_the_cpu(model: PretrainedModel) -> float:
    """The worst relative error of eager logits on the model's device, against float32 on a CPU."""
    expected = _logits(model, _exact(model), deepcopy(model.adapter).cpu(), padded=False)
    found = _logits(model, _recording(model.decoder), model.adapter, padded=False)
    return _worst_error(found, expected)


def senses_against_the_cpu(model: PretrainedModel) -> float:
    """The same for the logits by which the decoder scores a reference's senses."""
    decoders = _recording(model.decoder), _exact(model)
    senses = [(row.pos, row.definition) for row in ROWS]
    for decoder in decoders:
        Recogniser(decoder, model.prompter).recognise([ROWS[0].usage], senses)
    found, expected = (torch.cat(decoder.recorded) for decoder in decoders)
    return _worst_error(found, expected)


def selector_against_the_cpu(selectors: Selectors, on_cpu: Selectors) -> float:
    """The worst relative error of the selector's vectors of usages and of definitions."""
    usages = [row.usage for row in ROWS]
    definitions = [row.definition for row in ROWS]
    found, expected = (
        torch.cat([each.usage_vectors(usages), each.definition_vectors(definitions, "en")])
        for each in (selectors, on_cpu)
    )
    return _worst_error(found, expected)


def graphs_against_eager(model: PretrainedModel) -> float:
    """The worst relative error of replayed logits, in a batch that captures and in two more."""
    decoder = _recording(model.decoder)
    expected = _logits(model, decoder, model.adapter, padded=False)
    found = torch.cat([_logits(model, decoder, model.adapter, padded=True) for _ in range(3)])
    return _worst_error(found, expected.repeat(3, 1))


def _exact(model: PretrainedModel) -> _RecordingTransformer:
    cpu = torch.device("cpu")
    return _recording(load_transformer(model.decoder_folder, cpu, dtype=torch.float32))


def _recording(decoder: Transformer) -> _RecordingTransformer:
    return _RecordingTransformer(**vars(decoder))


@torch.inference_mode()
def _logits(
    model: PretrainedModel, decoder: _RecordingTransformer, adapter: Adapter, *, padded: bool
) -> Tensor:
    """`[tokens, vocabulary]`, while usages join and leave and the cache grows."""
    decoder.recorded.clear()
    batch = LlamaBatch(decoder, adapter, padded=padded)
    for index, row in enumerate(ROWS):
        generation: LlamaGeneration = model.new_generation(SearchRequest([row.usage], Endless()))
        steering = None if generation.steering is None else generation.steering.to(decoder.device)
        batch.add(replace(generation, search=_ScriptedSearch(3 + index), steering=steering))
        batch.step()
        torch.cuda.empty_cache()  # a graph that still used freed memory would now fail
    while batch:
        batch.step()
    return torch.cat(decoder.recorded)


def _worst_error(found: Tensor, expected: Tensor) -> float:
    return float(((found - expected).norm(dim=1) / expected.norm(dim=1)).max())
