"""The padded passes that CUDA replays as graphs, against the plain ones, on the CPU."""

import gc
import weakref

import pytest
import torch
from tiny import write_decoder
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from lexiplug.model.decoders.llama import cuda_graphs, operations
from lexiplug.model.decoders.llama.adapter import Adapter
from lexiplug.model.decoders.llama.batch import LlamaBatch, LlamaGeneration
from lexiplug.model.decoders.llama.loading import load_transformer
from lexiplug.model.prompts import PromptTokens
from lexiplug.model.search import Search, SearchSettings

NEEDS_THE_HOST = {"item", "_local_scalar_dense", "is_nonzero", "nonzero", "lift_fresh"}


class Recording(TorchDispatchMode):
    """Like a CUDA graph, it repeats the same kernels on the same memory and runs no Python."""

    is_dropped = False

    def __init__(self, work):
        super().__init__()
        self.calls = []
        with self:
            self.output = work()

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        assert function.overloadpacket.__name__ not in NEEDS_THE_HOST
        result = function(*args, **kwargs or {})
        self.calls.append((function, args, kwargs or {}, tree_leaves(result)))
        return result

    def __call__(self):
        for function, args, kwargs, kept in self.calls:
            for old, new in zip(kept, tree_leaves(function(*args, **kwargs)), strict=True):
                if old.data_ptr() != new.data_ptr():
                    old.copy_(new)
        return self.output


@pytest.fixture
def captures(monkeypatch):
    """Makes the CPU behave as CUDA does, with the attention that reads every padded place."""
    made = []

    def capture(work, device):
        made.append(Recording(work))
        return made[-1]

    monkeypatch.setattr(cuda_graphs, "can_capture", lambda device: True)
    monkeypatch.setattr(cuda_graphs, "capture", capture)
    monkeypatch.setattr(operations, "_KERNELS", operations._TORCH)
    return made


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_decoder(folder := tmp_path_factory.mktemp("decoder"), "smollm3")
    return folder


def load(folder):
    return load_transformer(folder, torch.device("cpu"), dtype=torch.float32)


def random_adapter(decoder):
    adapter = Adapter(decoder.config, 4, 2)
    for weight in adapter.up.values():
        torch.nn.init.normal_(weight, std=0.2)
    return adapter


class Picky:
    """Makes the search backtrack, and keeps every branch that it is shown."""

    def __init__(self):
        self.seen = []

    def may_go_on(self, tokens):
        self.seen.append(tokens)
        return tokens[-1] % 3 > 0

    def may_end(self, tokens):
        return False

    def missing(self, answers):
        return 2


def decode(decoder, adapter, steered, padded):
    """Two batches at once. Generations join, leave, take a freed row and outgrow the cache."""
    torch.manual_seed(0)
    batches = [LlamaBatch(decoder, adapter, padded=padded) for _ in range(2)]
    judges, generations, scores = [], [], []

    def join(batch, length, width, start=()):
        prompt = PromptTokens((0, 8), list(range(30, 30 + length)), [3, 4][: 1 + length % 2])
        judges.append(Picky())
        search = Search(SearchSettings(width, 20, seed=length, start=start), 1, judges[-1])
        generations.append(
            LlamaGeneration(prompt, search, torch.randn(1, 64) / 5 if steered else None)
        )
        batch.add(generations[-1])
        for _ in range(2):
            for each in filter(None, batches):
                each.step()
            scores.extend(
                node.log_probability
                for generation in generations
                for node in generation.search.beams
            )

    join(batches[0], 5, 4)
    join(batches[1], 8, 1)
    join(batches[0], 20, 10, start=(50, 52))
    batches[0].remove(generations[0])
    join(batches[1], 3, 6)
    join(batches[0], 247, 6)
    join(batches[0], 2, 3)
    for generation in generations:
        for batch in batches:
            batch.remove(generation)
    return [judge.seen for judge in judges], scores


def assert_same(found, expected):
    assert found[0] == expected[0]
    assert found[1] == pytest.approx(expected[1], abs=1e-3)


@pytest.mark.parametrize(("adapted", "steered"), [(True, True), (True, False), (False, False)])
def test_replayed_passes_decode_as_plain_ones_do(folder, captures, adapted, steered):
    decoder = load(folder)
    adapter = random_adapter(decoder) if adapted else None
    expected = decode(decoder, adapter, steered, padded=False)
    assert not captures
    assert_same(decode(decoder, adapter, steered, padded=True), expected)
    assert captures


def test_graphs_outlive_a_batch_and_follow_the_adapter(folder, captures):
    decoder = load(folder)
    adapter = random_adapter(decoder)

    def answers(adapter, padded):
        generation = LlamaGeneration(
            PromptTokens((0,), [20, 21], [3]), Search(SearchSettings(4, 2), 1, judge := Picky())
        )
        batch = LlamaBatch(decoder, adapter, padded=padded)
        batch.add(generation)
        while batch:
            batch.step()
        return judge.seen

    first, made = answers(adapter, True), len(captures)
    adapter.scale(-1)
    assert answers(adapter, True) == answers(adapter, False) != first
    assert len(captures) == made
    assert answers(None, True) == answers(None, False)


@pytest.mark.parametrize(("setting", "is_used"), [(None, False), ("0", False), ("1", True)])
def test_graphs_are_used_only_if_chosen(folder, captures, monkeypatch, setting, is_used):
    if setting:
        monkeypatch.setenv("LEXIPLUG_CUDA_GRAPHS", setting)
    search = Search(SearchSettings(4, 2), 1, Picky())
    LlamaBatch(load(folder)).add(LlamaGeneration(PromptTokens((0,), [20, 21], [3]), search))
    assert bool(captures) == is_used


def test_padding_needs_no_capture_and_does_not_keep_the_decoder(folder):
    decoder = load(folder)
    assert_same(decode(decoder, None, True, padded=True), decode(decoder, None, True, padded=False))
    gone = weakref.ref(decoder)
    del decoder
    gc.collect()
    assert gone() is None


@pytest.mark.parametrize("padded", [False, True])
def test_each_generation_in_a_batch_has_its_own_strength_of_adapter(folder, padded):
    decoder = load(folder)
    adapter = random_adapter(decoder)

    def scores(*strengths):
        batch, generations = LlamaBatch(decoder, adapter, padded=padded), []
        for strength in strengths:
            search = Search(SearchSettings(3, 20), 1, Picky())
            prompt = PromptTokens((0, 8), [30, 31, 32], [3, 4])
            generations.append(LlamaGeneration(prompt, search, torch.zeros(1, 64), strength))
            batch.add(generations[-1])
        batch.step()
        batch.step()
        return [[beam.log_probability for beam in each.search.beams] for each in generations]

    weak, full = scores(0.25, 1.0)
    assert full == pytest.approx(scores(1.0)[0], abs=1e-3)
    assert weak != pytest.approx(full, abs=1e-3)
    adapter.scale(0.25)
    assert weak == pytest.approx(scores(1.0)[0], abs=1e-3)
