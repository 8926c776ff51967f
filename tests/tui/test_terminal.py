"""The commands, and the app as a process of its own in a pseudo-terminal."""

import json
import os
import runpy
import sys
import time
from pathlib import Path

import pytest
from lexiplug.tui import commands

from lexiplug.dictionary import Dictionary

pytest.importorskip("termios")


@pytest.fixture
def launched():
    """The benchmark's harness, which ends the app with SIGKILL."""
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "app.py"))["launched"]


def test_text_from_an_outside_editor_survives_a_kill(launched, db, stored, tmp_path, monkeypatch):
    script = tmp_path / "editor.py"
    script.write_text("import sys; open(sys.argv[1], 'a').write('by a river')")
    monkeypatch.setenv("VISUAL", f"{sys.executable} {script}")
    monkeypatch.setenv("LEXIPLUG_AUTHOR", stored.author)
    state = os.environ["XDG_STATE_HOME"]
    with launched(db, state) as terminal:
        terminal.wait_for("Corpus · bank")
        terminal.send("wland\a")
        terminal.wait_for("by a river")
        terminal.send(" é")
        deadline = time.monotonic() + 120
        while json.dumps("é").strip('"') not in "".join(stored.unsaved.all().values()):
            assert time.monotonic() < deadline, "The last letter was never kept."
            terminal.read(0.05)
    with launched(db, state) as terminal:
        terminal.wait_for("what you were typing")
        terminal.send("\r")
        terminal.wait_for("Saved sense 2 of bank")
    assert stored.lookup("bank")[0].senses[1].definition == "land\nby a river é"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["edit"], "needs a terminal"),
        (["--db", __file__], "test_terminal.py"),
        (["demo", "--lang", "de"], "en and fr"),
    ],
)
def test_what_cannot_start_says_why(cli, arguments, message):
    result = cli(*arguments)
    assert result.exit_code == 1 and message in result.stderr


def test_the_demo_keeps_out_of_the_dictionary_in_lexiplug_db(cli, db, tmp_path, monkeypatch):
    Dictionary.open(real := tmp_path / "real.db", create=True).close()
    places = []
    monkeypatch.setattr(
        commands, "_run", lambda start, *_, **__: places.append(start.keywords["path"])
    )
    for path in (real, db):
        cli("demo", env={"LEXIPLUG_DB": str(path)})
    assert places == [None, db]
