import csv
import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from house import write_reference
from hypothesis import given
from hypothesis import strategies as st
from lexiplug.trainer.data.rows import Row, read_rows
from lexiplug.trainer.evaluation import measures
from lexiplug.trainer.evaluation.confidence import GUESS
from lexiplug.trainer.evaluation.measures import Scorer, moses_bleu, rouge_l
from lexiplug.trainer.evaluation.run import evaluate
from lexiplug.trainer.evaluation.significance import paired_difference
from scipy.stats import ttest_rel
from tiny import TOY

from lexiplug.drafting import Draft
from lexiplug.usage import Usage


@pytest.mark.parametrize(
    ("draft", "reference", "expected"),
    [
        ("A small dog", "a small dog", 70.71),
        ("a young dog", "a small dog kept as a pet", 15.67),
        ("x y z", "a small dog", 45.18),
        ("", "a small dog", 0),
    ],
)
def test_bleu_is_the_moses_score(draft, reference, expected):
    assert moses_bleu(draft, reference) == pytest.approx(expected, abs=0.01)


def test_rouge_l_keeps_accented_words_whole():
    assert rouge_l("a young dog", "A small dog, kept as a pet.") == pytest.approx(40)
    assert rouge_l("été", "étã") == 0


@given(*[st.lists(st.sampled_from("abc"), min_size=1).map(" ".join)] * 2)
def test_rouge_l_is_symmetric_and_full_only_for_the_same_words(one, other):
    assert rouge_l(one, other) == rouge_l(other, one)
    assert (rouge_l(one, other) == 100) == (one == other)


@pytest.mark.slow
def test_sense_and_similarity_follow_meaning_and_no_draft_scores_zero():
    usage = Usage("bank", "the bank", (4, 8), "en")
    row = Row(usage, "the land beside a river", other_senses=("a firm that keeps money",))
    values = Scorer([row] * 3).values(["the edge of a stream", "where banks lend cash", ""])
    assert values["sense"] == [100, 0, 0]
    assert values["circular"] == [0, 100, 0]
    assert values["no_draft"] == [0, 0, 100]
    assert values["similarity"][0] > values["similarity"][1] > values["similarity"][2] == 0


@pytest.mark.parametrize(
    ("draft", "pos", "form", "recited"),
    [
        ("To move very fast, on foot!", "verb", 100, 100),
        ("to move very fast on foot; to hurry", "v.", 100, 100),
        ("to move very fast", "noun", 0, 0),
        ("the act of moving fast", "verb", 0, 0),
        ("the act of moving fast", "", None, 0),
        ("", "verb", 0, 0),
    ],
)
def test_form_follows_the_true_pos_and_recited_the_reference(draft, pos, form, recited):
    row = Row(Usage("run", "we run", (3, 6), "en"), "(sport) move very fast on foot; hurry", pos)
    assert measures.form(draft, row) == form
    assert measures.recited(draft, replace(row, pos="verb")) == recited


def test_the_confidence_curve_follows_the_scores_and_the_warning():
    usage = Usage("bank", "the bank", (4, 8), "en")
    row = Row(usage, "the land beside a river", other_senses=("a firm that keeps money",))
    right = [Draft("the edge of a stream", n / 10) for n in range(5, 10)]
    wrong = [Draft("a lender of cash", n / 10, warnings=(GUESS,) * (n < 3)) for n in range(5)]
    systems = [("scored", [*right, "", *wrong]), ("bare", ["a slope"] * 11)]
    scored, bare = (each.summary for each in evaluate(systems, Scorer([row] * 11), None, print))
    curve = scored["confidence"]
    assert [(band["rows"], band["score"], band["sense"]) for band in curve["bands"]] == [
        *((2, 0.05, 0), (2, 0.25, 0), (2, 0.45, 50), (2, 0.65, 100), (2, 0.85, 100))
    ]
    assert [(curve[part]["rows"], curve[part]["sense"]) for part in ("guess", "not_guess")] == [
        *((3, 0), (7, 71.4))
    ]
    assert bare["confidence"] is None


def test_the_table_shows_the_curve(cli, paper_model):
    rows = paper_model.parent / "toy.jsonl"
    shown = cli("eval", rows, "--lang=en", "--model", paper_model, "--no-bertscore").stdout
    assert re.search(r"recited +100", shown) and re.search(r"band 5 +1 +0\.\d+", shown)


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_the_probes_are_rows_with_ten_of_each_kind(lang):
    rows = read_rows(Path(__file__).parents[2] / "benchmarks" / "probes" / f"{lang}.jsonl", None)
    assert list(Counter(row.usage.source for row in rows).values()) == [10] * 5
    assert all(row.usage.lang == lang and row.other_senses for row in rows)


ROWS = [
    ("kettle", "Put the kettle on for tea.", "a container used for boiling water"),
    ("whisper", "She whispered in his ear.", "to speak very softly"),
    ("huge", "They live in a huge house.", "extremely large in size"),
]


@pytest.mark.slow
def test_eval_reports_each_system_with_intervals(cli, tmp_path):
    file, sheet = tmp_path / "rows.csv", tmp_path / "drafts.jsonl"
    file.write_text("Headword;Context;Definition\n" + "\n".join(map(";".join, ROWS)))
    baselines = [arg for name in ("chat", "unfiltered", "constant") for arg in ("--against", name)]
    result = cli(
        *("eval", file, "--model", "compact", *baselines),
        *("--no-bertscore", "--format", "jsonl", "--drafts", sheet),
    )
    ours, chat, unfiltered, constant = map(json.loads, result.stdout.splitlines())
    assert (ours["system"], ours["rows"], ours["circular"], ours["sense"]) == (
        "compact",
        3,
        0,
        None,
    )
    low, high = ours["intervals"]["similarity"]
    assert low < ours["similarity"] < high
    assert min(each["similarity"] for each in (ours, chat, unfiltered)) > constant["similarity"]
    whisper = json.loads(sheet.read_text().splitlines()[1])
    assert list(whisper)[3:] == ["compact", "compact score", "chat", "unfiltered", "constant"]
    assert whisper["compact"].startswith("to ")
    assert whisper["compact score"] in [band["score"] for band in ours["confidence"]["bands"]]


@pytest.mark.slow
@pytest.mark.usefixtures("toy_decoders", "toy_selectors")
def test_references_reach_only_the_guided_systems_and_can_hide_the_answer(cli, toy_model, tmp_path):
    rows = toy_model.parent / "toy.jsonl"
    reference = write_reference(tmp_path / "other.db", [(row[0], row[3]) for row in TOY])

    def evaluated(file, *options):
        result = cli(
            *("eval", rows, "--lang=en", "--limit=2", "--model", toy_model, "--no-bertscore"),
            *(f"--against={name}" for name in ("unguided", "chat", "chat-senses")),
            *("--reference", reference, "--drafts", file, *options),
        )
        return result.stderr, [json.loads(line) for line in file.read_text().splitlines()]

    said, drafts = evaluated(tmp_path / "shown.jsonl")
    assert "the very definition of 2 of 2 rows" in said and len(drafts) == 2
    for row in drafts:
        # The toy model knows the answer by heart, but may not copy a reference.
        assert row["unguided"] == row["definition"] != row["toy"]
        assert row["chat-senses"] != row["chat"]

    said, drafts = evaluated(tmp_path / "hidden.jsonl", "--hide-sense")
    assert "the very definition" not in said and len(drafts) == 2
    for row in drafts:
        assert row["unguided"] == row["definition"] == row["toy"]
        assert row["chat-senses"] == row["chat"]


def test_a_row_without_a_definition_is_named(cli, tmp_path):
    file = tmp_path / "rows.jsonl"
    file.write_text('\n{"headword": "tea", "context": "We all like tea."}')
    result = cli("eval", file, "--model", "compact")
    assert result.exit_code == 1
    assert "rows.jsonl, line 2" in result.stderr
    assert "definition" in result.stderr


@given(st.lists(st.tuples(st.integers(0, 100), st.integers(0, 100)), min_size=5, max_size=30))
def test_the_t_test_is_scipys_and_both_tests_are_symmetric(pairs):
    ours, theirs = zip(*pairs, strict=True)
    gap, reverse = paired_difference(ours, theirs), paired_difference(theirs, ours)
    assert (gap.mean, gap.p_bootstrap) == (-reverse.mean, reverse.p_bootstrap)
    if len({one - other for one, other in pairs}) > 1:
        assert gap.p_t_test == pytest.approx(ttest_rel(ours, theirs).pvalue)


def test_the_bootstrap_tells_a_steady_gain_from_noise():
    assert paired_difference([2, 3] * 20, [1, 1] * 20).p_bootstrap < 0.001
    assert paired_difference([0, 2] * 20, [1, 1] * 20).p_bootstrap > 0.9
    assert paired_difference([9, 8, 7], [1, 1, 1]).p_bootstrap == 0.25


@pytest.fixture
def sheet(cli, paper_model, tmp_path):
    rows, seen = paper_model.parent / "toy.jsonl", tmp_path / "seen.csv"
    seen.write_text("headword,definition\nBlick,a bird\ndax,to press")
    result = cli(
        *(
            "eval",
            rows,
            "--lang=en",
            "--model",
            paper_model,
            "--against=constant",
            "--against",
            paper_model,
        ),
        *("--seen", seen, "--sheet", tmp_path / "blind.csv", "--no-bertscore", "--format=jsonl"),
    )
    ours, constant, twin = map(json.loads, result.stdout.splitlines())
    assert {name: part["rows"] for name, part in ours["by_headword"].items()} == {
        "seen": 2,
        "unseen": 4,
    }
    assert constant["against_first"]["rouge_l"]["p_t_test"] < 0.01
    assert (twin["system"], twin["against_first"]["rouge_l"]["p_t_test"]) == ("toy-paper (3)", 1)
    return tmp_path / "blind.csv"


def fill(sheet, rate):
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    with sheet.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"rating": rate(row)} for row in reversed(rows))
    return rows


def test_a_blind_sheet_is_read_back_however_it_was_sorted(cli, sheet):
    assert "toy-paper" not in sheet.read_text() and "constant" not in sheet.read_text()
    assert "no sentence has all its drafts rated" in cli("eval", sheet, "--rated").stderr

    def rate(row):
        is_right = row["draft"] == row["reference"]
        return "5,0" if is_right else "" if row["headword"] == TOY[0][0] else " 2"

    assert len(fill(sheet, rate)) == 2 * len(TOY)
    lines = cli("eval", sheet, "--rated", "--format=jsonl").stdout.splitlines()
    found = [
        (s["system"], s["rows"], s["rating"], s["rated_1_or_2"]) for s in map(json.loads, lines)
    ]
    assert found == [("toy-paper", 5, 5, 0), ("constant", 5, 2, 100), ("toy-paper (3)", 5, 5, 0)]
    assert "against the first" in cli("eval", sheet, "--rated").stdout


def test_another_sheets_key_is_not_replaced_unasked(cli, tmp_path):
    rows, key = tmp_path / "rows.jsonl", tmp_path / "blind.key.json"
    rows.write_text('{"headword": "run", "context": "They run it.", "definition": "to manage"}')
    key.write_text("the key of blind.xlsx")
    result = cli("eval", rows, "--lang=en", "--sheet", tmp_path / "blind.csv", input="n\n")
    assert result.exit_code == 1 and "blind.key.json exists" in result.stderr
    assert key.read_text() == "the key of blind.xlsx"


def test_a_bad_rating_or_a_lost_key_is_named(cli, sheet):
    fill(sheet, lambda row: "7")
    assert "line 2: the rating '7'" in cli("eval", sheet, "--rated").stderr
    sheet.with_suffix(".key.json").unlink()
    assert "blind.key.json: missing" in cli("eval", sheet, "--rated").stderr


@pytest.mark.slow
def test_bertscore_gives_the_values_of_its_authors_package():
    drafts = ["a small dog", "To move quickly on foot.", ""]
    usage = Usage("x", "x", (0, 1), "en")
    rows = [Row(usage, text) for text in ("a young dog kept as a pet", "run very fast", "a dog")]
    scores = Scorer(rows, bertscore=True).values(drafts)["bertscore"]
    assert scores == pytest.approx([93.058, 88.975, 0], abs=0.01)
