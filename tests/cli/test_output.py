"""`-o` never destroys what the user has."""

import pytest

from lexiplug.cli.output import open_rows
from lexiplug.errors import LexiplugError


@pytest.fixture
def house(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glossary.csv").write_text("headword,definition\nbank,the edge of a river\n")
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text("We sat on the bank of the river.\n")
    assert cli("import", "glossary.csv", "--db", "house.db", "--lang", "en").exit_code == 0
    assert cli("corpus", "add", "texts/a.txt", "--db", "house.db").exit_code == 0
    return tmp_path


@pytest.mark.parametrize(
    ("command", "target"),
    [
        ("show bank --db house.db", "glossary.csv"),
        ("show bank --db house.db", "house.db"),
        ("corpus search zzz --db house.db", "texts/a.txt"),
        ("suggest texts", "texts/a.txt"),
    ],
)
def test_an_input_is_not_replaced_even_with_yes(cli, house, command, target):
    before = (house / target).read_bytes()
    result = cli(*command.split(), "-o", target, "--yes")
    assert (result.exit_code, "another name" in result.stderr) == (1, True)
    assert (house / target).read_bytes() == before


def test_another_file_is_replaced_only_with_consent(cli, house):
    older = house / "notes.csv"
    older.write_text("mine")
    assert cli("show", "bank", "--db", "house.db", "-o", older).exit_code == 1
    assert older.read_text() == "mine"
    assert cli("show", "bank", "--db", "house.db", "-o", older, "--yes").exit_code == 0
    assert "edge of a river" in older.read_text()


def test_rows_before_an_error_are_kept_and_so_is_an_older_file(tmp_path, monkeypatch):
    monkeypatch.setattr("click.confirm", lambda *_, **__: True)
    path = tmp_path / "rows.jsonl"
    for word in ("first", "second"):
        with pytest.raises(LexiplugError), open_rows(None, path, columns=["word"]) as out:
            out.write({"word": word})
            raise LexiplugError("Stopped.")
    assert "first" in path.read_text()
    assert "second" in (tmp_path / "rows.unfinished-1.jsonl").read_text()


def test_results_are_as_private_as_their_dictionary(cli, house):
    (house / "house.db").chmod(0o600)
    cli("corpus", "search", "bank", "--db", "house.db", "-o", "lines.csv")
    assert (house / "lines.csv").stat().st_mode & 0o777 == 0o600
