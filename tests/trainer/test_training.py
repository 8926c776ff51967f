import json
import math
from pathlib import Path

import pytest
import torch
from lexiplug.trainer.data.rows import bucket
from lexiplug.trainer.data.selection import select_rows
from lexiplug.trainer.data.targets import target
from lexiplug.trainer.recipe import RowSource, Training, find_recipe, read_recipe
from lexiplug.trainer.training.checkpoint import CHECKPOINT, read_position
from lexiplug.trainer.training.objectives.base import kl_above_free_bits, kl_weight
from lexiplug.trainer.training.run import run_recipe
from safetensors.torch import load_file
from tiny import TOY, write_toy_project

from lexiplug.model.folder import STARTERS, read_config, starter_names
from lexiplug.model.memorised import MemorisedDefinitions

pytestmark = pytest.mark.usefixtures("toy_decoders")


@pytest.mark.slow
def test_a_tiny_model_learns_a_toy_dictionary(cli, toy_model):
    out, data = toy_model, toy_model.parent
    assert {file.name for file in out.iterdir()} == {
        "config.json",
        "weights.safetensors",
        "README.md",
        "recitations.npz",
    }

    result = cli("suggest", data / "toy.jsonl", "--model", out, "--lang", "en", "--format", "jsonl")
    best = [json.loads(line)["drafts"][0] for line in result.stdout.splitlines()]
    assert [(draft["pos"], draft["text"]) for draft in best] == [(row[1], row[3]) for row in TOY]

    again = cli("train", "--recipe", data / "toy.toml", "--data", data, "--out", out)
    assert "already holds a model" in again.stderr


@pytest.mark.slow
def test_a_stopped_run_resumes_to_the_same_weights(cli, tmp_path):
    recipe = write_toy_project(tmp_path, epochs=8)
    train = ("train", "--recipe", recipe, "--data", tmp_path, "--out")
    cli(*train, tmp_path / "whole")

    def stop(report):
        if report.step == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_recipe(read_recipe(recipe), tmp_path, tmp_path / "parts", on_status=print, on_step=stop)
    assert "--resume" in cli(*train, tmp_path / "parts").stderr
    resumed = cli(*train, tmp_path / "parts", "--resume")
    assert "step 5," in resumed.stderr
    whole, parts = (load_file(tmp_path / run / "weights.safetensors") for run in ("whole", "parts"))
    torch.testing.assert_close(parts, whole, atol=0, rtol=0)


@pytest.mark.slow
def test_a_run_is_known_by_the_digest_that_the_first_release_gave_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    recipe = write_toy_project(Path(), epochs=4)

    def stop(report):
        if report.step == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_recipe(read_recipe(recipe), Path(), Path("out"), on_status=print, on_step=stop)
    assert read_position(Path("out", CHECKPOINT)).run.startswith("30afc44cfa46fc0b")


@pytest.mark.slow
def test_the_users_accelerate_settings_change_nothing(cli, tmp_path, monkeypatch):
    train = ("train", "--recipe", write_toy_project(tmp_path, epochs=2), "--data", tmp_path)
    cli(*train, "--out", tmp_path / "plain")
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", "fp16")
    monkeypatch.setenv("ACCELERATE_GRADIENT_ACCUMULATION_STEPS", "3")
    cli(*train, "--out", tmp_path / "set")
    plain, other = (load_file(tmp_path / run / "weights.safetensors") for run in ("plain", "set"))
    torch.testing.assert_close(other, plain, atol=0, rtol=0)


@pytest.mark.slow
def test_an_overflow_stops_the_run_and_writes_no_model(cli, tmp_path):
    recipe = write_toy_project(tmp_path, epochs=8)
    recipe.write_text(recipe.read_text().replace("adapter_rate = 1e-2", "latent_rate = 1e30"))
    result = cli("train", "--recipe", recipe, "--data", tmp_path, "--out", tmp_path / "out")
    assert "Training overflowed" in result.stderr
    assert not (tmp_path / "out" / "weights.safetensors").exists()


def test_a_bad_recipe_names_the_setting(cli, tmp_path):
    recipe = tmp_path / "mine.toml"
    recipe.write_text(find_recipe("compact").read_text().replace("rows_a_step", "batch"))
    assert "mine.toml: training.batch" in cli("train", "--recipe", recipe).stderr
    assert "Choose chang-chen, compact, " in cli("train", "--recipe", "huge").stderr


def test_free_bits_cost_nothing_and_the_weight_anneals():
    kl = torch.tensor([[0.1, 3.0], [0.3, 1.0]], requires_grad=True)
    charged = kl_above_free_bits(kl, free_nats=1.0)
    charged.backward()
    assert charged.item() == 2.5
    assert kl.grad.tolist() == [[0, 0.5], [0, 0.5]]
    assert [kl_weight(at) for at in (0, 0.25, 1)] == pytest.approx([1 / (1 + math.e**5), 0.5, 1])


@pytest.mark.parametrize(
    ("definition", "pos", "lang", "expected"),
    [
        ("move quickly on foot", "verb", "en", "to move quickly on foot"),
        (
            "(sport) A point scored in cricket. See below.",
            "noun",
            "en",
            "a point scored in cricket",
        ),
        ("The act of running very fast.", "noun", "en", None),
        ("A dash; a sprint; a race.", "noun", "en", None),
        ("Alternative form of some other word.", "noun", "en", None),
        ("action d'aller très vite à pied", "noun", "fr", "Action d’aller très vite à pied."),
        ("Terme de marine, allure du navire.", "noun", "fr", None),
    ],
)
def test_targets(definition, pos, lang, expected):
    assert target(definition, "run", pos, lang, (5, 22)) == expected


def write_rewordings(folder, rewordings):
    """The toy project, learning only from `rewordings` of its senses, which are numbered."""
    recipe = write_toy_project(folder, epochs=2)
    senses = map(json.loads, (folder / "toy.jsonl").read_text().splitlines())
    numbered = (sense | {"sense_id": n, "source": "oewn"} for n, sense in enumerate(senses))
    for name, lines in (("toy.jsonl", numbered), ("reworded.jsonl", rewordings)):
        (folder / name).write_text("\n".join(map(json.dumps, lines)))
    setting = f"rewordings = {json.dumps(str(folder / 'reworded.jsonl'))}"
    recipe.write_text(recipe.read_text().replace("[[train]]", f"[[train]]\n{setting}"))
    return recipe


@pytest.mark.slow
def test_a_recipe_of_rewordings_learns_them_with_the_sense_as_a_gloss(cli, tmp_path):
    whole = {"headword": "kiv", "context": "A kiv rang.", "definition": "a bell", "gloss": "gong"}
    rewordings = [
        {"sense_id": 1, "definition": "to flatten by hand"},
        {"sense_id": 2, "definition": "a lucky pebble", "context": "He lost his wug."},
        {"sense_id": 99, "definition": "a sense that the file lacks"},
        whole,
    ]
    path, out = write_rewordings(tmp_path, rewordings), tmp_path / "out"
    (rows,) = select_rows(read_recipe(path).train, tmp_path, Training(), reserved_buckets=0)
    assert [(row.usage.context, row.gloss, row.definition) for row in rows] == [
        (TOY[1][2], TOY[1][3], "to flatten by hand"),
        ("He lost his wug.", TOY[2][3], "a lucky pebble"),
        ("A kiv rang.", "gong", "a bell"),
    ]
    assert cli("train", "--recipe", path, "--data", tmp_path, "--out", out).exit_code == 0
    sources = map(
        MemorisedDefinitions.read(out).source_of, (TOY[1][3], "a sense that the file lacks")
    )
    assert list(sources) == ["Open English WordNet", ""]


def test_rewordings_of_no_known_sense_are_refused(cli, tmp_path):
    recipe = write_rewordings(tmp_path, [{"sense_id": 99, "definition": "a lost sense"}])
    result = cli("train", "--recipe", recipe, "--data", tmp_path, "--out", tmp_path / "out")
    assert "reworded.jsonl: no usable rewordings" in result.stderr


def test_reserved_headwords_are_never_chosen(tmp_path):
    words = [f"w{n}x" for n in range(200)]
    rows = [
        {"headword": word, "pos": "noun", "context": f"I saw the {word} there.",
         "definition": f"a thing with the number {n}"}
        for n, word in enumerate(words)
    ]  # fmt: skip
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    source = RowSource(file="rows.jsonl", lang="en", rows=200)
    (chosen,) = select_rows([source], tmp_path, Training(), reserved_buckets=10)
    assert {row.usage.headword for row in chosen} == {word for word in words if bucket(word) >= 10}
    assert len(chosen) < len(words)


@pytest.mark.parametrize("name", ["compact", "standard"])
def test_a_starter_is_small_credited_and_matches_its_recipe(name):
    assert name in starter_names()
    folder, recipe = STARTERS / name, read_recipe(find_recipe(name))
    assert sum(file.stat().st_size for file in folder.iterdir()) <= 25_000_000
    assert read_config(folder) == recipe.model
    assert recipe.training.reserved_buckets == 10
    card = (folder / "README.md").read_text("utf-8")
    assert all(source.credit and source.credit in card for source in recipe.train)
