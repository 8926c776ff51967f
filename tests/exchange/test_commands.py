import gzip
import json

import pytest
from exchange.support import SAMPLES, define, entry_of

from lexiplug.errors import InputError
from lexiplug.exchange import export_file, import_file

WORDS = SAMPLES / "words.lift"


def test_import_creates_the_dictionary_and_export_gives_the_file_back(cli, tmp_path):
    db, out = tmp_path / "new.db", tmp_path / "out.lift"
    assert cli("import", WORDS, "--db", db).stdout.splitlines()[:3] == [
        "LIFT: 2 entries, 3 senses, 2 definitions, 3 examples",
        "2 added, 0 updated, 0 unchanged",
        "Skipped entries marked as deleted: 1",
    ]
    assert json.loads(cli("stats", "--db", db, "--format", "jsonl").stdout)["senses"] == 3
    assert cli("export", out, "--db", db).exit_code == 0
    assert out.read_bytes() == WORDS.read_bytes()


def test_a_dry_run_or_a_failure_leaves_no_new_dictionary(cli, tmp_path, write):
    broken = write("broken.lift", "<lift>\n<entry>\n</lift>")
    assert "Would add bank" in cli("import", WORDS, "--db", tmp_path / "a.db", "--dry-run").stdout
    result = cli("import", broken, "--db", tmp_path / "a.db")
    assert result.exit_code == 1
    assert f"{broken}, line 3: broken XML" in result.stderr
    assert list(tmp_path.iterdir()) == [broken]


def test_a_conflict_is_reported_and_settled_only_on_request(cli, dictionary, write):
    import_file(dictionary, write("a.lift", WORDS.read_text()))
    define(dictionary, "shore", 0, "mine")
    newer = write("a.lift", WORDS.read_text().replace("land by the sea", "theirs"))
    for options, winner in [
        ((), "mine"),
        (("--prefer-file", "--dry-run"), "mine"),
        (("--prefer-file",), "theirs"),
    ]:
        output = cli("import", newer, "--db", dictionary.path, *options).stdout
        assert "Conflict: shore, definition: “mine” here, “theirs” in the file" in output
        assert entry_of(dictionary, "shore").senses[0].definition == winner


def test_edits_on_both_sides_are_both_exported(dictionary, load, export):
    load("a.lift", WORDS.read_text())
    define(dictionary, "bank", 1, "a lender")
    newer = WORDS.read_text().replace("KEEP-second", "changed there").replace("steep", "green")
    assert load("b.lift", newer).conflicts == []
    text = export(".lift").read_text()
    assert all(words in text for words in ("a lender", "changed there", "was green"))


def test_export_asks_before_replacing(cli, dictionary, write):
    import_file(dictionary, WORDS)
    out = write("out.lift", "precious")
    for answer in ("n\n", ""):
        assert cli("export", out, "--db", dictionary.path, input=answer).exit_code == 1
        assert out.read_text() == "precious"
    assert cli("export", out, "--db", dictionary.path, input="y\n").exit_code == 0
    assert out.read_bytes() == WORDS.read_bytes()


def test_an_interrupted_export_leaves_the_old_file_and_no_other(dictionary, tmp_path):
    def cancel(done, total):
        raise KeyboardInterrupt

    import_file(dictionary, WORDS)
    (folder := tmp_path / "out").mkdir()
    (out := folder / "a.lift").write_text("precious")
    with pytest.raises(KeyboardInterrupt):
        export_file(dictionary, out, overwrite=True, on_progress=cancel)
    assert [path.read_text() for path in folder.iterdir()] == ["precious"]


def test_export_never_replaces_the_dictionary(dictionary):
    with pytest.raises(InputError, match="dictionary itself"):
        export_file(dictionary, dictionary.path, format="csv", overwrite=True)


def test_compressed_files_go_both_ways(load, export):
    load("a.lift.gz", gzip.compress(WORDS.read_bytes()))
    assert gzip.decompress(export(".lift.gz").read_bytes()) == WORDS.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("export", "a.pdf"), "choose from csv, dmlex-json"),
        (("export", "a.zip"), "--as"),
        (("export", "a.xml", "--as", "wn-lmf"), "can only be imported"),
        (("export", "missing/a.csv"), "folder does not exist"),
        (("import", WORDS, "--as", "html"), "can only be exported"),
        (("import", WORDS, "--as", "word"), "no format 'word'"),
        (("import", "missing.lift"), "no such file"),
        (("import", SAMPLES / "words.csv", "--map", "colour=By"), "no field 'colour'"),
        (("import", SAMPLES / "words.csv", "--map", "gloss=Nope"), "no 'Nope' column"),
        (("import", SAMPLES / "words.csv", "--map", "gloss"), "FIELD=NAME"),
    ],
)
def test_a_wrong_request_says_what_to_do(
    cli, dictionary, monkeypatch, tmp_path, arguments, message
):
    monkeypatch.chdir(tmp_path)
    result = cli(*arguments, "--db", dictionary.path)
    assert result.exit_code != 0
    assert message in result.stderr


def test_an_outside_format_works_from_the_command_line(cli, outside_format, tmp_path, reread):
    db, out = tmp_path / "new.db", tmp_path / "out.glossary"
    cli("import", WORDS, "--db", db)
    assert cli("export", out, "--db", db).stdout.startswith("House glossary: 2 entries")
    assert "<text>land by the sea</text>" in out.read_text()
    assert [entry.headword for entry in reread(out)] == ["bank", "shore"]
