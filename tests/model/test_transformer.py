"""The packed, cached decoder against transformers' own implementation."""

import pytest
import torch
from tiny import write_decoder

from lexiplug.errors import ModelError
from lexiplug.model.decoders.llama.batch import LlamaBatch, LlamaGeneration
from lexiplug.model.decoders.llama.cache import ForwardInput
from lexiplug.model.decoders.llama.loading import load_transformer
from lexiplug.model.prompts import PromptTokens
from lexiplug.model.search import Search, SearchSettings

CPU = torch.device("cpu")


@pytest.fixture(params=["llama", "smollm3"])
def pair(request, tmp_path):
    reference = write_decoder(tmp_path, request.param)
    return load_transformer(tmp_path, CPU, dtype=torch.float32), reference


@pytest.mark.parametrize("training", [False, True])
def test_packed_rows_give_the_reference_logits(pair, training):
    ours, reference = pair
    runs = [[5, 9, 200, 31, 7], [44, 45]]
    with torch.set_grad_enabled(training):
        logits = ours.logits(
            ours.run(ForwardInput.of_runs(runs, [0, 0], CPU), ours.new_cache(2, 5))
        )
    expected = torch.cat([reference(torch.tensor([run])).logits[0] for run in runs])
    torch.testing.assert_close(logits, expected, atol=1e-3, rtol=1e-3)


class Picky:
    """Rejects a third of the tokens, so that the search has to backtrack."""

    def may_go_on(self, tokens):
        return tokens[-1] % 3 > 0

    def may_end(self, tokens):
        return False

    def missing(self, answers):
        return 2


@torch.no_grad()
def test_every_branch_scores_as_if_it_were_decoded_alone(pair):
    ours, reference = pair
    # The long question makes the cache grow while the first generation is under way.
    prompts = [PromptTokens((0, 8), [20, 21], [3]), PromptTokens((0,), list(range(30, 280)), [4])]
    settings_of_each = [SearchSettings(4, 20, seed=1, start=start) for start in [(), (50, 52, 53)]]
    generations = [
        LlamaGeneration(each, Search(settings, 1, Picky()))
        for each, settings in zip(prompts, settings_of_each, strict=True)
    ]
    batch = LlamaBatch(ours)
    for generation in generations:
        batch.add(generation)
        for _ in range(3):
            batch.step()
    for generation in generations:
        assert len({node.tokens for node in generation.search.beams}) == 4
        for node in generation.search.beams:
            tokens = [
                *generation.prompt.prefix,
                *generation.prompt.question,
                *generation.prompt.cue,
                *node.tokens,
            ]
            scores = reference(torch.tensor([tokens])).logits[0].log_softmax(-1)
            each = scores[range(generation.prompt_length - 1, len(tokens) - 1), node.tokens]
            expected = each[0] + each[1 + len(generation.search.settings.start) :].sum()
            assert node.log_probability == pytest.approx(float(expected), abs=5e-3)


def test_a_damaged_store_of_weights_is_rebuilt(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "lexiplug.model.decoders.llama.weight_store.user_cache_path",
        lambda name: tmp_path / "cache",
    )
    write_decoder(tmp_path)
    hidden = torch.randn(2, 64)
    before = load_transformer(tmp_path, CPU).logits(hidden)
    files = list((tmp_path / "cache").rglob("*.safetensors"))
    assert files
    for file in files:
        file.write_bytes(file.read_bytes()[:100])
    assert torch.equal(load_transformer(tmp_path, CPU).logits(hidden), before)


@pytest.mark.parametrize(("bits", "error"), [(8, 0.035), (4, 0.18)])
@torch.no_grad()
def test_quantised_weights_keep_the_reference_logits(tmp_path, monkeypatch, bits, error):
    monkeypatch.setattr(
        "lexiplug.model.decoders.llama.weight_store.user_cache_path",
        lambda name: tmp_path / "cache",
    )
    # Larger random weights make a chaotic network, in which any rounding is a large error.
    reference, heard = write_decoder(tmp_path, spread=0.01), []
    ours = load_transformer(tmp_path, CPU, bits=bits, on_status=lambda *each: heard.append(each))
    assert heard[-1] == (f"Converting the model to {bits} bits (first use only)", 1)
    tokens = list(range(5, 325, 20))
    logits = ours.logits(
        ours.run(ForwardInput.of_runs([tokens], [0], CPU), ours.new_cache(1, len(tokens)))
    )

    def difference():
        expected = reference(torch.tensor([tokens])).logits[0]
        return (logits - expected).norm() / expected.norm()

    assert 0 < difference() < error
    reference.model.layers[0].self_attn.o_proj.weight.zero_()
    assert difference() > 2 * error, "the bound must be tight enough to notice one lost matrix"


@pytest.mark.parametrize("bits", [4, 8])
def test_a_prompts_fixed_part_is_read_once_for_all_processes(tmp_path, monkeypatch, bits):
    monkeypatch.setattr(
        "lexiplug.model.decoders.llama.weight_store.user_cache_path",
        lambda name: tmp_path / "cache",
    )
    write_decoder(tmp_path)
    first, second = (load_transformer(tmp_path, CPU, bits=bits) for _ in range(2))
    expected = first.prefix_cache((5, 9, 31)).layers
    assert not torch.equal(first.prefix_cache((5, 9, 32)).layers[0], expected[0])
    monkeypatch.delattr(type(second), "run")
    torch.testing.assert_close(second.prefix_cache((5, 9, 31)).layers, expected, atol=0, rtol=0)


def test_another_architecture_is_refused_rather_than_miscomputed(tmp_path):
    write_decoder(tmp_path, "qwen2")
    with pytest.raises(ModelError, match="model_type"):
        load_transformer(tmp_path, CPU)
