"""The published model and its variants, with a tiny real encoder."""

import json
import shutil

import pytest
import torch
from house import write_camembert, write_house
from lexiplug.trainer.data.rows import read_rows
from lexiplug.trainer.evaluation.variants import VARIANTS
from lexiplug.trainer.recipe import read_recipe
from lexiplug.trainer.retrain.rows import dictionary_rows
from lexiplug.trainer.training.loop import start_training
from safetensors.torch import load_file
from tiny import TOY, write_paper_project

from lexiplug.dictionary import Dictionary
from lexiplug.drafting import Request, open_drafter
from lexiplug.model.folder import read_config
from lexiplug.model.search import BeamSearch, SearchSettings
from lexiplug.usage import Usage

pytestmark = pytest.mark.slow


def quiet(*_):
    pass


def records(result):
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_it_learns_a_toy_dictionary_and_drafts_through_the_commands(cli, paper_model):
    rows = paper_model.parent / "toy.jsonl"
    found = records(cli("suggest", rows, "--model", paper_model, "--lang=en", "--format=jsonl"))
    assert [each["drafts"][0]["text"] for each in found] == [row[3] for row in TOY]
    assert any(len(each["drafts"]) == 3 for each in found)
    define = ("define", "dax", TOY[1][2], "--lang=en", "--model", paper_model, "--format=jsonl")
    (completed,) = records(cli(*define, "--start", "to pré"))
    assert completed["drafts"][0]["text"].startswith("to pré")
    assert (
        "no chat model"
        in cli(
            "eval", rows, "--lang=en", "--model", paper_model, "--against=chat", "--no-bertscore"
        ).stderr
    )


def test_more_drafts_differ_and_usages_can_be_pooled(paper_model):
    usage = Usage("wug", TOY[2][2], (12, 15), "en")
    requests = [Request(usage, avoid=(TOY[2][3],)), Request(usage, evidence=(usage,))]
    other, pooled = open_drafter(str(paper_model)).draft(requests)
    assert other.drafts and TOY[2][3] not in [draft.text for draft in other.drafts]
    assert pooled.drafts[0].text == TOY[2][3]


@pytest.mark.parametrize("content", [None, b"", b"not a vocabulary"])
def test_a_lost_vocabulary_is_named(cli, paper_model, tmp_path, content):
    file = shutil.copytree(paper_model, tmp_path / "copy") / "vocabulary.model"
    file.unlink() if content is None else file.write_bytes(content)
    result = cli("define", "dax", TOY[1][2], "--lang=en", "--model", file.parent)
    assert "vocabulary.model is missing or damaged" in result.stderr


@pytest.mark.parametrize(
    ("name", "tuned"),
    [
        ("vcdm", {"context_reader.network", "definition_reader.network", "prior.mean"}),
        ("plain-cell", {"context_reader.network", "definition_reader.network", "prior.mean"}),
        ("tied-encoders", {"context_reader.network", "prior.mean"}),
        ("frozen-definition", {"context_reader.network", "prior.mean"}),
        ("frozen-context", {"definition_reader.network", "prior.mean"}),
        ("frozen-both", {"prior.mean"}),
        ("tuned-bert", {"context_reader.network"}),
        ("frozen-bert", set()),
        ("lstm-encoders", {"context_reader.lstm", "definition_reader.lstm", "prior.mean"}),
        ("log-cad", {"context_reader.lstm"}),
    ],
)
def test_each_variant_trains_its_own_parts_and_reloads(tmp_path, name, tuned):
    recipe = read_recipe(write_paper_project(tmp_path, epochs=4))
    rows = read_rows(tmp_path / "toy.jsonl", "en")
    config = VARIANTS[name].of(recipe.model, name)
    trainer = start_training(config, rows, recipe.training, tmp_path / "point", on_status=quiet)
    before = {key: weight.clone() for key, weight in trainer.model.named_parameters()}
    trainer.train(quiet)
    moved = {
        key for key, weight in trainer.model.named_parameters() if (weight != before[key]).any()
    }
    parts = {".".join(key.split(".")[:2]) for key in moved}
    assert {
        part for part in parts if part.endswith(("network", "reader.lstm", "prior.mean"))
    } == tuned
    assert trainer.position.losses[-1] < trainer.position.losses[0]

    trainer.model.save(tmp_path / "out")
    loaded = open_drafter(str(tmp_path / "out")).model
    usages = [row.usage for row in rows]
    together = trainer.model.remember(usages).condition
    torch.testing.assert_close(
        loaded.remember(usages[:1]).condition[0], together[0], atol=0.05, rtol=0
    )


def test_the_rates_halve_after_three_checks_without_gain(tmp_path):
    recipe = read_recipe(write_paper_project(tmp_path, epochs=1))
    settings = {
        "schedule": "plateau",
        "checkpoint_steps": 1,
        "rows_a_step": 8,
        "latent_rate": 1e-30,
        "encoder_rate": 1e-30,
    }
    with Dictionary.open(write_house(tmp_path / "d.db")) as dictionary:
        rows = dictionary_rows(dictionary, None).train
    training = recipe.training.model_copy(update=settings)
    trainer = start_training(recipe.model, rows, training, tmp_path / "point", on_status=quiet)
    trainer.train(quiet)
    assert trainer.position.halvings == (trainer.position.step - 1) // 3 > 0
    assert trainer.position.rows_seen < len(rows)


def test_the_beam_blocks_repeated_trigrams():
    class Anything:
        may_go_on = may_end = staticmethod(lambda tokens: True)
        missing = staticmethod(lambda answers: 0)

    beam = BeamSearch(SearchSettings(1, 20), 0, Anything())
    while not beam.done:
        beam.advance([[(7, -0.1), (0, -5.0)]], [])
    assert [node.tokens for node in beam.finished] == [(7, 7, 7, 0)]


@pytest.mark.usefixtures("toy_selectors")
def test_a_dictionary_in_a_language_without_a_starter_gets_its_own_model(
    cli, tmp_path, monkeypatch
):
    recipe, db = write_paper_project(tmp_path, epochs=4), write_house(tmp_path / "haus.db", "de")
    monkeypatch.setattr(
        "lexiplug.trainer.evaluation.measures._MULTILINGUAL_JUDGE", str(tmp_path / "encoder")
    )
    assert "the recipe 'paper'" in cli("train", "--db", db).stderr
    assert (
        "haus-1 is now the dictionary's default"
        in cli("train", "--db", db, "--recipe", recipe).stdout
    )
    (found,) = records(cli("define", "baxa", "She saw the baxa.", "--db", db, "--format=jsonl"))
    assert (found["lang"], found["model"]) == ("de", "haus-1")
    assert found["drafts"][0]["text"].startswith("Flat grey")

    camembert = write_camembert(tmp_path / "camembert")
    assert cli("train", "--db", db, "--encoder", camembert, "--minutes", 1e-6).exit_code == 0
    folders = [tmp_path / "haus.db.models" / name for name in ("haus-1", "haus-2")]
    old, new = (load_file(folder / "weights.safetensors") for folder in folders)
    assert read_config(folders[1]).encoder == str(camembert)
    torch.testing.assert_close(
        new["decoder.head.weight"], old["decoder.head.weight"], atol=1e-3, rtol=0
    )
    assert (old["to_memory.weight"].shape[1], new["to_memory.weight"].shape[1]) == (32, 48)


def test_compare_gives_equal_budgets_beside_the_papers_figures(cli, tmp_path):
    recipe, rows = write_paper_project(tmp_path, epochs=3), tmp_path / "toy.jsonl"
    compare = ("compare", rows, rows, "--recipe", recipe, "--lang=en", "--no-bertscore")
    run = cli(*compare, "--system=vcdm", "--system=log-cad", "--format=jsonl")
    vcdm, log_cad, floor = records(run)
    assert (vcdm["oxford"], log_cad["oxford"], floor["system"]) == (27.38, 18.63, "constant")
    assert vcdm["rows_seen"] == log_cad["rows_seen"] == 18
    assert list(vcdm["by_headword"]) == ["seen"] and "bleu" in log_cad["against_first"]
    assert "18 rows" in run.stderr
    assert "Choose from vcdm" in cli(*compare, "--system=gpt").stderr
    assert "must be paper" in cli("compare", rows, rows, "--recipe=compact").stderr
