import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from lexiplug import Dictionary

TEXT = "The [old] dog ran \x1b[31m home.\nA much younger dog runs.\n=1+1 and the dog sleeps.\n"


@pytest.fixture
def db(cli, write, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXIPLUG_DB", str(tmp_path / "new.db"))
    assert "3 sentences" in cli("corpus", "add", write("dogs.txt", TEXT)).stdout
    return tmp_path / "new.db"


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_search_rows(cli, db):
    result = cli("corpus", "search", "run", "--limit", 1, "--context", 1, "--format", "jsonl")
    [row] = rows(result)
    assert (row["context"][slice(*row["span"])], row["source"]) == ("ran", "dogs.txt:1")
    assert row["after"] == "A much younger dog runs."
    assert "1 of 2 lines" in result.stderr
    assert "'=1+1" in cli("corpus", "search", "sleep", "--format", "csv").stdout
    assert "No line has “cat”" in cli("corpus", "search", "cat").stderr


def test_the_table_is_aligned_and_inert(cli, db):
    table = cli("corpus", "search", "dog").stdout
    assert len({line.index(" dog ") for line in table.splitlines()}) == 1
    assert "[old]" in table
    assert "\x1b" not in table


def test_list_count_and_remove(cli, db, tmp_path):
    assert "already" in cli("corpus", "add", tmp_path / "dogs.txt").stdout
    assert rows(cli("corpus", "frequency", "run", "--format", "jsonl"))[0]["hits"] == 2
    assert rows(cli("corpus", "worklist", "--format", "jsonl"))[0] == {"word": "dog", "count": 3}
    assert rows(cli("corpus", "collocates", "run", "--format", "jsonl"))[0]["word"] == "dog"
    assert "dogs.txt" in cli("corpus", "list").stdout
    assert "no file “cats.txt”" in cli("corpus", "remove", "dogs.txt", "cats.txt").stderr
    assert cli("corpus", "remove", "dogs.txt").exit_code == 0
    assert "empty" in cli("corpus", "list").stderr


def test_search_refuses_what_is_no_dictionary_of_ours(cli, db, write):
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "newer lexiplug" in cli("corpus", "search", "dog").stderr
    foreign = write("notes.db", "Not a database at all.")
    assert "not a lexiplug dictionary" in cli("corpus", "search", "dog", "--db", foreign).stderr
    absent = db.with_name("absent.db")
    assert "no such dictionary" in cli("corpus", "search", "dog", "--db", absent).stderr
    assert not absent.exists()


def test_a_missing_file_creates_no_dictionary(cli, tmp_path):
    result = cli("corpus", "add", tmp_path / "absent.txt", "--db", tmp_path / "new.db")
    assert result.exit_code == 1
    assert "absent.txt: no such file" in result.stderr
    assert not (tmp_path / "new.db").exists()


@pytest.mark.parametrize(
    ("command", "unwanted"), [("search", "spacy simplemma wordfreq"), ("add", "torch")]
)
def test_heavy_libraries_stay_unloaded(db, write, command, unwanted):
    script = (
        "import sys; from lexiplug.cli.main import main; main(sys.argv[1:], standalone_mode=False);"
        f"assert not set(sys.modules) & set({unwanted.split()})"
    )
    argument = "run" if command == "search" else write("cats.txt", "The cat sat. It slept.")
    subprocess.run([sys.executable, "-c", script, "corpus", command, argument], check=True)


@pytest.mark.parametrize("lang", ["English", "EN_gb", "eng"])
def test_a_language_is_taken_as_people_type_it(cli, write, tmp_path, lang):
    added = cli("corpus", "add", write("dogs.txt", TEXT), "--db", tmp_path / "d.db", "--lang", lang)
    assert "language en." in added.stdout


def test_a_wrong_language_or_corpus_creates_nothing(cli, write, tmp_path):
    add = ("corpus", "add", "--db", tmp_path / "d.db")
    assert "not a language code" in cli(*add, write("dogs.txt", TEXT), "--lang", "gibberish").stderr
    (tmp_path / "a.bin").write_bytes(bytes(range(256)))
    assert cli(*add, tmp_path / "a.bin").exit_code == 1
    assert not list(tmp_path.glob("d.db*"))


def test_the_language_of_the_text_that_starts_a_dictionary_is_the_dictionarys(cli, write, tmp_path):
    add = ("corpus", "add", "--db", db := tmp_path / "new.db", "--lang")
    assert cli(*add, "en", tmp_path / "absent.txt").exit_code == 1
    assert not db.exists()
    cli(*add, "en", write("dogs.txt", TEXT))
    cli(*add, "fr", write("chats.txt", "Le chat dort sur le toit."))
    with Dictionary.open(db) as dictionary:
        assert dictionary.settings.lang == "en"
