"""Training and measuring a sense selector, with a tiny real encoder."""

import json
import random
import re

import numpy as np
import pytest
import torch
from lexiplug.trainer.data.rows import read_rows
from lexiplug.trainer.evaluation.senses import measures
from lexiplug.trainer.selector.run import retrain_selector
from safetensors.torch import load_file, save_file
from tiny import write_encoder

from lexiplug.selector.config import find_selector, spaces_of

pytestmark = pytest.mark.slow

RECIPE = """
[selector]
lang = "en"
encoder = {encoder}
architecture = "{architecture}"
size = 16
[fitting]
epochs = 12
rows_a_step = 64
rate = 3e-3
[train]
file = "rows.jsonl"
rows = 2000
"""


def write_rows(path, cues=("zzz", "qqq")):
    """Every word has the same two senses, which the letters round it give away."""
    rng, rows, senses = random.Random(0), [], ["aaa aaa", "ooo ooo"]
    for word in {"".join(rng.choices("bcdfg", k=4)): 0 for _ in range(90)}:
        for cue, sense, other in zip(cues, senses, reversed(senses), strict=True):
            for count in range(1, 6):
                context = f"{cue[0]}{word} {' '.join([cue] * count)}"
                rows.append(
                    {"headword": word, "context": context, "span": [0, 5]}
                    | {"definition": sense, "other_senses": [other]}
                )
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def train(cli, folder, architecture, recipe=RECIPE, **cues):
    write_encoder(folder / "encoder")
    write_rows(folder / "rows.jsonl", **cues)
    encoder, out = json.dumps(str(folder / "encoder")), folder / "model" / "selector"
    (folder / "r.toml").write_text(recipe.format(encoder=encoder, architecture=architecture))
    run = cli("train", "--recipe", folder / "r.toml", "--data", folder, "--out", out)
    assert run.exit_code == 0, run.stderr
    return out


@pytest.fixture(autouse=True)
def private_vectors(tmp_path, monkeypatch):
    monkeypatch.setattr("lexiplug.senses.cache.user_cache_path", lambda name: tmp_path / "cache")


@pytest.mark.parametrize("architecture", ["bi-encoder", "chang-chen", "no-word-vector"])
def test_each_architecture_learns_to_select(cli, tmp_path, architecture):
    out, rows = train(cli, tmp_path, architecture), tmp_path / "rows.jsonl"
    card = (out / "README.md").read_text("utf-8")
    assert "| Seen |" in card and "| Unseen |" in card
    run = cli(
        "eval-senses", rows, "--lang=en", "--selector", out, "--no-baselines", "--format=jsonl"
    )
    ours, chance = map(json.loads, run.stdout.splitlines())
    assert ours["interval"][0] > 80 and chance["value"] == 50


def test_a_recipe_goes_on_from_a_selector_with_the_rows_of_several_tables(cli, tmp_path):
    start, out = train(cli, tmp_path, "bi-encoder"), tmp_path / "next"
    write_rows(tmp_path / "more.jsonl", ("xjx", "kvk"))
    tables = '[[train]]\nfile = "{}.jsonl"\nrows = 2000\ncredit = "{}"\n'.format
    settings = (tmp_path / "r.toml").read_text().partition("[train]")[0]
    # With so low a rate, whatever the new selector knows must have come from the old one.
    settings = settings.replace("rate = 3e-3", "rate = 1e-9").replace("epochs = 12", "epochs = 1")
    recipe = f"start = {json.dumps(str(start))}{settings}"
    (tmp_path / "r.toml").write_text(recipe + tables("rows", "First") + tables("more", "Second"))
    assert cli("train", "--recipe", tmp_path / "r.toml", "--data", tmp_path, "--out", out).stdout
    old, new = (load_file(folder / "weights.safetensors") for folder in (start, out))
    torch.testing.assert_close(new, old, atol=1e-3, rtol=0)
    cards = [(folder / "README.md").read_text("utf-8") for folder in (start, out)]
    assert "rows. First; Second" in cards[1] and "| Start |" in cards[1]
    assert [
        int(re.search(r"([\d,]+) rows", card)[1].replace(",", "")) // 900 for card in cards
    ] == [0, 1]


def test_a_tuned_encoder_is_saved_and_merged_as_it_was_trained(cli, tmp_path):
    senses = {
        (r.usage.headword, r.definition) for r in read_rows(write_rows(tmp_path / "r.jsonl"), "en")
    }
    listed = [*sorted(senses), *((word, "eee eee") for word, _ in sorted(senses)[::2])]
    (tmp_path / "senses.csv").write_text("\n".join(["headword,definition", *map(",".join, listed)]))
    # The heads are held still, so that only the encoder's change can learn.
    recipe = (
        RECIPE.replace("size = 16", "size = 16\ntuned_layers = 1")
        .replace("rate = 3e-3", "rate = 1e-9\nencoder_rate = 2e-2\nnew_sense_weight = 0.5")
        .replace("epochs = 12", "epochs = 4")
    )
    out = train(
        cli, tmp_path, "bi-encoder", recipe + 'inventory = "senses.csv"', cues=("qqq", "zzz")
    )
    evaluate = ("eval-senses", tmp_path / "rows.jsonl", "--lang=en", "--no-baselines")

    def share_right():
        run = cli(*evaluate, "--format=jsonl", "--selector", out)
        return json.loads(run.stdout.splitlines()[0])["value"]

    tuned, spaces = share_right(), spaces_of(out)
    weights = load_file(out / "weights.safetensors")
    undone = {name: each * (not name.startswith("change.up")) for name, each in weights.items()}
    save_file(undone, out / "weights.safetensors")
    assert tuned > 90 > 75 > share_right()
    assert spaces_of(out)[0] != spaces[0]


def test_an_inventory_gives_every_measure(cli, paper_model, tmp_path):
    out, rows = train(cli, tmp_path, "bi-encoder"), tmp_path / "rows.jsonl"
    evaluate = ("eval-senses", rows, "--lang=en", "--selector", out, "--no-baselines", "--senses")
    senses = {(row.usage.headword, row.definition): 0 for row in read_rows(rows, "en")}
    lines = ["headword,definition", *map(",".join, senses)]
    (tmp_path / "senses.csv").write_text("\n".join(lines))
    run = cli(
        *evaluate, tmp_path / "senses.csv", "--format=jsonl", "--pooled=2", "--model", paper_model
    )
    found = {
        (r["measure"].split(",")[0], r["system"]): r["value"]
        for r in map(json.loads, run.stdout.splitlines())
    }
    assert found["Matching with the senses' order", "first sense"] == 50
    assert found["Matching with three examples", "selector"] > 80
    assert ("Drafts by toy-paper", "five lines") in found
    assert found["New senses", "selector"] > 0.8
    assert found["Grouping", "selector"] > found["Grouping", "one group a word"] == 66.7
    (tmp_path / "senses.csv").write_text("\n".join(lines[:-1]))
    assert "it lacks the" in cli(*evaluate, tmp_path / "senses.csv").stderr


def test_retraining_keeps_the_definition_vectors_and_only_a_better_selector(cli, tmp_path):
    start = train(cli, tmp_path, "bi-encoder").parent
    house = read_rows(write_rows(tmp_path / "house.jsonl", ("xjx", "kvk")), "en")
    swapped = read_rows(write_rows(tmp_path / "house.jsonl", ("kvk", "xjx")), "en")
    outcomes = {}
    for name, rows in (("house", house), ("swapped", swapped), ("few", house[:8])):
        said = retrain_selector(rows, "en", start, tmp_path / name, None, lambda *_: None)
        old, new = (spaces_of(find_selector("en", model)) for model in (start, tmp_path / name))
        assert old[0] == new[0] and (old[1] != new[1]) == ("new selector" in said)
        outcomes[name] = said
    assert "new selector" in outcomes["house"] + outcomes["swapped"]
    assert "too few" in outcomes["few"]


def test_b_cubed_and_the_area_under_the_curve():
    answers = np.array([0, 0, 0, 1])
    assert measures.b_cubed([[0, 1, 2], [3]], answers) == 1
    assert measures.b_cubed([[0, 1, 2, 3]], answers) == pytest.approx(2 * 0.625 / 1.625)
    rows = np.array([[0.9, 1], [0.3, 1], [0.5, 0], [0.1, 0]])
    assert measures.area_under_roc([rows]).value == 0.75
