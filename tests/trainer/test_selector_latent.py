"""Training and retraining a model whose latent lives in the sense selector's space."""

import json
import shutil

import pytest
import torch
from house import WORDS, write_house
from lexiplug.trainer.retrain.rows import is_held_out
from safetensors.torch import load_file, save_file
from tiny import TOY, write_selector, write_toy_project

from lexiplug.model.folder import read_config
from lexiplug.selector.config import spaces_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("toy_decoders", "toy_selectors")]

FRENCH = """
[model.prompts.fr]
prefix = "<s><s>"
question = "{sentence}"
turn = "</s>"
cue = " {headword}"

[[train]]
file = "toy.jsonl"
lang = "fr"
rows = 6
"""


def write_recipe(folder, epochs, more=""):
    recipe = write_toy_project(folder, epochs)
    text = recipe.read_text().replace(json.dumps(str(folder / "encoder")), '"selector"')
    recipe.write_text(text + more)
    return recipe


def train(cli, recipe, out, *options):
    result = cli("train", "--recipe", recipe, "--data", recipe.parent, "--out", out, *options)
    assert result.exit_code == 0, result.stderr
    return out


def retrain(cli, start, out, *options):
    """One step on a dictionary that is just large enough."""
    words = [*WORDS[:70], *filter(is_held_out, WORDS[70:])]
    db = write_house(out.with_suffix(".db"), words=words)
    result = cli("train", "--db", db, "--from", start, "--out", out, "--minutes=1e-6", *options)
    assert result.exit_code == 0, result.stderr
    return read_config(out), weights(out)


def weights(model):
    return load_file(model / "weights.safetensors")


def first_drafts(cli, model, rows):
    result = cli("suggest", rows, "--model", model, "--lang=en", "--format=jsonl")
    return [json.loads(line)["drafts"][0]["text"] for line in result.stdout.splitlines()]


def test_it_learns_the_toy_dictionary_and_is_steered_by_the_selector(cli, tmp_path):
    out = train(cli, write_recipe(tmp_path, epochs=120), tmp_path / "toy")
    rows, definitions = tmp_path / "toy.jsonl", [row[3] for row in TOY]
    assert first_drafts(cli, out, rows) == definitions

    trained = weights(out)
    trained["latent.to_decoder.lang_en.weight"] *= -1000
    save_file(trained, out / "weights.safetensors")
    assert definitions[0] not in cli("suggest", rows, "--model", out, "--lang=en").stdout


def test_retraining_keeps_the_projection_of_the_dictionarys_language_alone(cli, tmp_path):
    start = train(cli, write_recipe(tmp_path, 4, FRENCH), tmp_path / "both")
    english, french = (f"latent.to_decoder.lang_{lang}.weight" for lang in ("en", "fr"))
    old = weights(start)
    config, new = retrain(cli, start, tmp_path / "house")
    assert (config.encoder, config.languages) == ("selector", ("en",))
    assert french in old and french not in new
    assert (new[english] - old[english]).norm() < 0.1 * old[english].norm()


def test_retraining_on_a_named_encoder_keeps_the_adapter(cli, tmp_path):
    start = train(cli, write_recipe(tmp_path, 4), tmp_path / "toy")
    config, moved = retrain(cli, start, tmp_path / "named", "--encoder", tmp_path / "encoder")
    assert (config.encoder, config.selector_ranks) == (str(tmp_path / "encoder"), ("en",))
    assert "latent.word_norm.mean" in moved
    name = "adapter.up.down_3"
    torch.testing.assert_close(moved[name], weights(start)[name], atol=2e-3, rtol=0)


def test_a_model_that_moves_to_the_selector_takes_its_size(cli, tmp_path):
    recipe = write_toy_project(tmp_path, epochs=1)
    recipe.write_text(recipe.read_text().replace("latent_size = 8", "latent_size = 5"))
    start = train(cli, recipe, tmp_path / "toy")
    config, _ = retrain(cli, start, tmp_path / "house", "--encoder=selector")
    assert (config.encoder, config.latent_size) == ("selector", 8)


def test_a_model_inherits_the_selector_that_it_was_trained_on(cli, tmp_path):
    recipe = write_recipe(tmp_path, 1)
    start = train(cli, recipe, tmp_path / "first")
    shutil.copytree(write_selector(tmp_path / "own"), start / "selector")
    out = train(cli, recipe, tmp_path / "second", "--from", start)
    assert spaces_of(out / "selector") == spaces_of(start / "selector")


def test_a_latent_of_another_size_than_the_selectors_is_refused(cli, tmp_path):
    recipe = write_recipe(tmp_path, 1)
    recipe.write_text(recipe.read_text().replace("latent_size = 8", ""))
    result = cli("train", "--recipe", recipe, "--data", tmp_path, "--out", tmp_path / "out")
    assert "Set latent_size = 8" in result.stderr
