"""What all commands share."""

import os
import subprocess
import sys

from lexiplug import Dictionary, Entry, Sense


def test_options_may_come_before_the_command(cli, tmp_path):
    with Dictionary.open(tmp_path / "x.db", create=True) as dictionary:
        dictionary.save(Entry("run", senses=(Sense("to go fast"),)))
    assert "to go fast" in cli("--db", tmp_path / "x.db", "show", "run").stdout


def test_the_list_of_models_breaks_no_name(cli):
    assert "SmolLM2-360M-Instruct" in cli("models", env={"COLUMNS": "80"}).stdout


def test_redirected_output_is_utf8_whatever_the_system_prefers(tmp_path):
    Dictionary.open(tmp_path / "ŋ.db", create=True).close()
    command = [sys.executable, "-m", "lexiplug", "backup", "--db", tmp_path / "ŋ.db"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "ŋ" in printed.decode()


def test_help_imports_nothing_heavy():
    output = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "lexiplug", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in output.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"torch", "spacy", "sqlalchemy", "textual", "numpy", "pydantic"}
