import csv
import json
import signal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiplug.cli.output import open_rows
from lexiplug.dictionary import Dictionary, Entry, Example, Reference, Sense
from lexiplug.errors import LexiplugError
from lexiplug.files.spreadsheet import from_csv_cell, from_xlsx_cell, to_csv_cell

AWKWARD = ["=1+1", "-ness", "'=x", "'tis", "@a", "#N/A", "a\r\nb", "\x1b[2J", "_x0041_", "007", " "]
AWKWARD += ["_x0041\x00", "é😀"]


@pytest.fixture
def db(d):
    river = Sense("the [bold]side \x1b[2J", examples=(Example("On the bank.", title="Emma"),))
    lender = Sense("=a lender", references=(Reference(river.id),), subsenses=(river,))
    d.save_all([Entry("bank", "noun", (lender, Sense()), 1), Entry("bank", "verb", (), 2)], "Add")
    return d.path


def test_show_gives_one_row_an_entry(cli, db):
    output = cli("show", "BANK", "--db", db, "--format", "jsonl").stdout
    noun, verb = map(json.loads, output.splitlines())
    assert (noun["headword"], noun["pos"], verb["senses"]) == ("bank", "noun", [])
    assert [sense["examples"] for sense in noun["senses"]] == [[], ["On the bank."], []]
    assert noun["senses"][0]["references"] == ["bank¹ 1.1"]


def test_show_prints_text_as_text(cli, db):
    output = cli("show", "bank", "--db", db).stdout
    assert "1.1 the [bold]side ␛[2J" in output
    assert "On the bank. Emma" in output


def test_show_names_near_words_and_keeps_an_older_output(cli, db, tmp_path):
    older = tmp_path / "out.csv"
    older.write_text("kept")
    result = cli("show", "ban", "--db", db, "-o", older, "--yes")
    assert (result.exit_code, older.read_text()) == (1, "kept")
    assert "It has: bank" in result.stderr


def test_stats(cli, db):
    counts = json.loads(cli("stats", "--format", "jsonl", env={"LEXIPLUG_DB": str(db)}).stdout)
    expected = {"entries": 2, "senses": 3, "definitions": 2, "examples": 1, "sentences": 0}
    assert counts == expected | {"drafts": 0}
    assert "--db" in cli("stats").stderr


def test_backup_copies_and_never_replaces(cli, db):
    first, second = (cli("backup", "--db", db).stdout.strip() for _ in range(2))
    assert first != second
    assert "already exists" in cli("backup", first, "--db", db).stderr
    with Dictionary.open(first) as copy:
        assert len(copy.search_definitions("lender")) == 1


def test_output_never_replaces_an_input_or_a_dictionary(db, tmp_path):
    corpus, link = tmp_path / "corpus.txt", tmp_path / "link.txt"
    corpus.write_text("text")
    link.hardlink_to(corpus)
    for target in (corpus, link, db):
        with (
            pytest.raises(LexiplugError, match="another name"),
            open_rows("csv", target, columns=["a"], protect=[None, corpus]),
        ):
            pass
    assert corpus.read_text() == "text"


def read_back(path):
    if path.suffix.lower() == ".xlsx":
        cells = [row[0] for row in openpyxl.load_workbook(path).active.iter_rows(min_row=2)]
        assert {cell.data_type for cell in cells} == {"s"}
        return [from_xlsx_cell(cell.value) for cell in cells]
    with path.open(encoding="utf-8-sig", newline="") as file:
        if path.suffix == ".csv":
            return [from_csv_cell(row["text"]) for row in csv.DictReader(file)]
        return [json.loads(line)["text"] for line in file]


@pytest.mark.parametrize("name", ["out.csv", "out.XLSX", "out.jsonl"])
def test_an_interrupted_output_holds_every_row_unchanged(tmp_path, name):
    path = tmp_path / name
    with pytest.raises(KeyboardInterrupt), open_rows(None, path, columns=["text"]) as out:
        for text in AWKWARD:
            out.write({"text": text})
        raise KeyboardInterrupt
    assert read_back(path) == AWKWARD


def test_text_too_long_for_a_cell_is_refused_and_earlier_rows_kept(tmp_path):
    path = tmp_path / "out.xlsx"
    with pytest.raises(LexiplugError, match="32,767"), open_rows(None, path, columns=["a"]) as out:
        out.write({"a": "short"})
        out.write({"a": "x" * 40_000})
    assert read_back(path) == ["short"]


@given(st.text("'=+-@ \t\ra", max_size=5))
def test_a_csv_cell_is_never_a_formula_and_reads_back(text):
    assert not to_csv_cell(text).lstrip().startswith(("=", "+", "-", "@"))
    assert from_csv_cell(to_csv_cell(text)) == text


def test_ctrl_c_in_the_middle_of_an_xlsx_row_leaves_a_sound_workbook(tmp_path, monkeypatch):
    path, write_cell = tmp_path / "out.xlsx", openpyxl.worksheet._writer.write_cell
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        write_cell(*arguments)

    with pytest.raises(KeyboardInterrupt), open_rows(None, path, columns=["a"]) as out:
        out.write({"a": "first"})
        monkeypatch.setattr(openpyxl.worksheet._writer, "write_cell", interrupted)
        out.write({"a": "second"})
    assert read_back(path) == ["first", "second"]
