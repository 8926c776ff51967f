"""`suggest` and `define` against a dictionary, `synonyms`, `lookup` and `reference`."""

import csv
import json
import shutil

import pytest
from words import MONEY, MONEY_LINES, RIVER, RIVER_LINES, write_words

from lexiplug.dictionary import Dictionary

pytestmark = pytest.mark.slow


def records(result):
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_suggest_reports_matches_and_lists_only_what_is_new(cli, paper_model, tmp_path):
    db = write_words(tmp_path / "house.db", bank=(MONEY,))
    suggest = ("suggest", tmp_path / "house.txt", "--db", db, "--model", paper_model)
    rows = records(cli(*suggest, "-w", "bank", "-w", "river", "--limit=7", "--format=jsonl"))
    by_line = {row["context"]: row for row in rows if row["headword"] == "bank"}
    assert {by_line[line]["match"]["definition"] for line in MONEY_LINES} == {MONEY}
    assert not any(by_line[line]["new_sense"] for line in MONEY_LINES)
    assert (rows[-1]["match"], rows[-1]["new_sense"]) == (None, True)
    assert (rows[-1]["looked_up"][0]["headword"], rows[-1]["looked_up"][0]["source"]) == (
        "shore",
        "House",
    )

    new = records(cli(*suggest, "--new", "--limit=1", "--format=jsonl"))
    assert new[0]["context"] in RIVER_LINES and new[0]["headword"] == "bank"
    assert "cheque" in [row["headword"] for row in new[1:]]
    assert "match" not in records(cli(*suggest, "-w", "bank", "--no-match", "--format=jsonl"))[0]
    assert "give --db" in cli("suggest", tmp_path / "house.txt", "--new").stderr

    define = ("define", "bank", MONEY_LINES[0], "--db", db, "--model", paper_model)
    assert "Fits noun sense 1" in cli(*define).stdout
    row = next(csv.DictReader(cli(*define, "--format=csv").stdout.splitlines()))
    assert (row["match"], row["new_sense"]) == (MONEY, "False")


def test_a_whole_entry_is_drafted_from_groups_with_real_examples(cli, tmp_path):
    db = write_words(tmp_path / "house.db", bank=())
    run = cli(
        "suggest",
        "--db",
        db,
        "-w",
        "bank",
        "--by=sense",
        "--save",
        "--model=compact",
        "--format=jsonl",
    )
    money, river = records(run)
    assert [(row["sense"], row["share"]) for row in (money, river)] == [(1, 0.571), (2, 0.429)]
    assert {line["context"] for line in money["lines"]} == set(MONEY_LINES)
    assert {line["context"] for line in river["examples"]} == set(RIVER_LINES)
    assert money["drafts"][0]["text"] != river["drafts"][0]["text"]
    with Dictionary.open(db) as dictionary:
        _, sense = dictionary.accept_draft(dictionary.review_queue()[0][0])
    assert [each.text for each in sense.examples] == [each["context"] for each in money["examples"]]
    assert {each.text for each in sense.provenance.lines} == set(MONEY_LINES)


def test_references_move_with_the_dictionary_and_a_lost_one_is_named(cli, tmp_path):
    (old := tmp_path / "old").mkdir()
    db, reference = write_words(old / "house.db", (), {}), write_words(old / "ref.db", title="Ref")
    assert "has no definitions" in cli("lookup", "riverside", "--db", db).stderr
    assert "its own reference" in cli("reference", "add", db, "--db", db).stderr
    assert (
        "not a lexiplug dictionary" in cli("reference", "add", old / "ref.txt", "--db", db).stderr
    )
    assert cli("reference", "add", reference, "--db", db).stdout == f"{reference}\n"

    db = shutil.move(old, tmp_path / "new") / "house.db"
    lookup = ("lookup", "a slope beside a stream", "--db", db, "--format=jsonl")
    best = records(cli(*lookup))[0]
    assert (best["headword"], best["definition"], best["source"]) == ("bank", RIVER, "Ref")
    db.with_name("ref.db").unlink()
    assert "ref.db: this reference dictionary is missing" in cli(*lookup).stderr
    assert "No reference" in cli("reference", "remove", "ref.db", "--db", db).stderr


def test_synonyms_need_no_dictionary(cli):
    found = records(cli("synonyms", "big", "They live in a big house.", "--format=jsonl"))
    assert {"large", "huge"} <= {row["word"] for row in found}
    assert "No form of" in cli("synonyms", "big", "They live in a house.").stderr
