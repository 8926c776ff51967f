"""The Python API, and a command added from outside."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import lexiplug

PLUGIN = Path(__file__).parents[2] / "examples" / "lexiplug-gaps"


def test_every_public_name_exists_and_none_is_imported_before_use():
    assert [getattr(lexiplug, name).__name__ for name in lexiplug.__all__] == lexiplug.__all__
    assert not hasattr(lexiplug, "defne")
    script = "import sys, lexiplug.cli.serve, lexiplug.api; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "fastapi", "httpx", "pydantic", "sqlalchemy", "numpy"} & set(loaded)


def test_suggest_never_drops_a_word_silently(server, tmp_path):
    corpus, missing = tmp_path / "a.txt", []
    corpus.write_text("She ran the shop for years.")
    drafter = lexiplug.open_drafter(server=server.url)
    with pytest.raises(lexiplug.LexiplugError, match="Not found in the corpus: walk"):
        lexiplug.suggest(corpus, ["run", "walk"], drafter=drafter)
    results = lexiplug.suggest(
        [str(corpus)], ["run", "walk"], count=1, drafter=drafter, on_missing=missing.append
    )
    assert [draft.text for each in results for draft in each.drafts] == ["draft 1 of ran"]
    assert missing == ["walk"]


def test_a_rough_gloss_reaches_the_model_from_python_and_the_command(server, cli):
    usage, drafter = ("run", "She ran the shop."), lexiplug.open_drafter(server=server.url)
    lexiplug.define(*usage, gloss="be the boss", drafter=drafter)
    define = ("define", *usage, "--server", server.url, "--gloss")
    assert "draft 1 of ran  (w)" in cli(*define, "look after").stdout
    assert [each.gloss for each in server.engine.prepared] == ["be the boss", "look after"]
    assert "rough gloss" in cli(*define, "long " * 99).stderr
    assert "rough gloss" in server.ask(gloss="long " * 99).json()["error"]["message"]


def test_the_worked_example_of_an_outside_command(cli, house, tmp_path, monkeypatch):
    project = tomllib.loads((PLUGIN / "pyproject.toml").read_text())["project"]
    installed = tmp_path / "site" / "lexiplug_gaps-1.0.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    [(group, points)] = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (installed / "entry_points.txt").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(installed.parent)
    monkeypatch.syspath_prepend(PLUGIN)

    illustrated = lexiplug.Sense("to go fast", examples=(lexiplug.Example("He ran."),))
    house.save(lexiplug.Entry("run", senses=(illustrated, lexiplug.Sense("to manage"))))
    assert "List the senses that have no example." in cli("--help").stdout
    listed = cli("gaps", "--db", house.path, "--format", "jsonl")
    assert json.loads(listed.stdout) == {"headword": "run", "sense": "2"}
    assert cli("gaps").stderr == "Error: Name a dictionary with --db FILE.\n"
