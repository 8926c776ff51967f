"""The built wheel, installed away from the checkout and with no network."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]
BUILD_FILES = ("pyproject.toml", "setup.py", "README.md", "LICENSE", "NOTICE")
INSTALLED_AS = {
    "lexiplug": "lexiplug",
    "migrations": "lexiplug/migrations",
    "trainer": "lexiplug/trainer",
    "tui": "lexiplug/tui",
}


def files_under(folder):
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        path
        for path in found
        if not any(part == "__pycache__" or part.startswith(".") for part in path.parts)
    }


def pip(*arguments):
    command = [sys.executable, "-m", "pip", *map(str, arguments), "--no-deps", "--no-index"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The folder that the wheel is installed in."""
    folder = tmp_path_factory.mktemp("wheel")
    # From a copy, so that no earlier build's leavings get in, and this one leaves none.
    source = folder / "source"
    for name in INSTALLED_AS:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in BUILD_FILES:
        shutil.copy(ROOT / name, source)
    pip("wheel", source, "--no-build-isolation", "--no-cache-dir", "--wheel-dir", folder)
    shutil.rmtree(source)
    (wheel,) = folder.glob("*.whl")
    pip("install", wheel, "--no-compile", "--target", folder / "site")
    return folder / "site"


@pytest.fixture
def python(site, tmp_path):
    """Run a Python that has the wheel and the dependencies, and cannot reach the checkout."""
    libraries = [folder for folder in sys.path if folder.endswith("-packages")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), *libraries])}

    def run(*arguments):
        # -S leaves unread the .pth file through which an editable install is found.
        command = [sys.executable, "-S", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_it_holds_every_module_and_data_file_and_the_notices(site):
    expected = {
        target / file for name, target in INSTALLED_AS.items() for file in files_under(ROOT / name)
    }
    assert {"lexiplug" / file for file in files_under(site / "lexiplug")} == expected
    (about,) = site.glob("lexiplug-*.dist-info")
    assert {path.name for path in site.iterdir()} == {"lexiplug", "bin", about.name}
    assert {path.name for path in (about / "licenses").iterdir()} == {"LICENSE", "NOTICE"}


def test_its_commands_take_a_table_and_a_text_to_a_proof(site, python, tmp_path):
    def lexiplug(*arguments):
        return python(site / "bin/lexiplug", *arguments)

    assert Path(python("-c", "import lexiplug; print(lexiplug.__file__)")).is_relative_to(site)
    assert "check-gpu" in lexiplug("--help")  # which loads every command
    (tmp_path / "words.csv").write_text("headword,definition\nbank,the edge of a river\n")
    lexiplug("import", "words.csv", "--db=words.db", "--lang=en")
    lexiplug("corpus", "add", site / "lexiplug/tui/sample/en.txt", "--db=words.db")
    assert "sprang" in lexiplug("corpus", "search", "spring", "--db=words.db", "--format=jsonl")
    lexiplug("export", "proof.html", "--db=words.db")
    assert "the edge of a river" in (tmp_path / "proof.html").read_text(encoding="utf-8")
    models = [json.loads(row) for row in lexiplug("models", "--format=jsonl").splitlines()]
    assert {model["name"] for model in models} == {"compact", "standard"}
