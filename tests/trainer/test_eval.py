import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lexiplug.trainer.measures import Scorer, moses_bleu, rouge_l
from lexiplug.trainer.rows import Row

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


def test_sense_and_similarity_follow_meaning_and_no_draft_scores_zero():
    usage = Usage("bank", "the bank", (4, 8), "en")
    row = Row(usage, "the land beside a river", other_senses=("a firm that keeps money",))
    values = Scorer([row] * 3).values(["the edge of a stream", "where banks lend cash", ""])
    assert values["sense"] == [100, 0, 0]
    assert values["circular"] == [0, 100, 0]
    assert values["no_draft"] == [0, 0, 100]
    assert values["similarity"][0] > values["similarity"][1] > values["similarity"][2] == 0


ROWS = [
    ("kettle", "Put the kettle on for tea.", "a container used for boiling water"),
    ("whisper", "She whispered in his ear.", "to speak very softly"),
    ("huge", "They live in a huge house.", "extremely large in size"),
]


def test_eval_reports_each_system_with_intervals(cli, tmp_path):
    file, sheet = tmp_path / "rows.csv", tmp_path / "drafts.jsonl"
    file.write_text("Headword;Context;Definition\n" + "\n".join(map(";".join, ROWS)))
    baselines = [arg for name in ("chat", "unfiltered", "constant") for arg in ("--against", name)]
    result = cli(
        "eval", file, "--model", "compact", *baselines, "--format", "jsonl", "--drafts", sheet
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
    assert json.loads(sheet.read_text().splitlines()[1])["compact"].startswith("to ")


def test_a_row_without_a_definition_is_named(cli, tmp_path):
    file = tmp_path / "rows.jsonl"
    file.write_text('\n{"headword": "tea", "context": "We all like tea."}')
    result = cli("eval", file, "--model", "compact")
    assert result.exit_code == 1
    assert "rows.jsonl, line 2" in result.stderr
    assert "definition" in result.stderr
