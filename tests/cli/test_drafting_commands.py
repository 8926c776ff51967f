"""`define`, `suggest` and `models`, with the real `compact` model."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
from functools import cache

import pytest

from lexiplug.dictionary import Dictionary, Entry, Example, Sense
from lexiplug.model import hardware, vcdm
from lexiplug.model.folder import STARTERS

pytestmark = pytest.mark.slow

COMPACT = ("--model", "compact")
JSONL = (*COMPACT, "--format", "jsonl")
STORY = (
    "The children ran across the wet field to the mill. Nobody wanted to be the last one home.\n"
    "Their mother runs a small shop near the harbour. She gave it up in the winter, and they\n"
    "were sorry. A kettle was singing on the stove when they came in.\n"
)


@pytest.fixture(scope="module", autouse=True)
def backbones_loaded_once():
    loaded = cache(vcdm.load_transformer)

    def load(folder, device, *, on_status, **options):
        return loaded(folder, device, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vcdm, "load_transformer", load)
        yield


@pytest.fixture
def story(tmp_path):
    (tmp_path / "story.txt").write_text(STORY)
    return tmp_path / "story.txt"


def rows(result):
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def forms(found):
    return [row["context"][slice(*row["span"])] for row in found]


def test_define_finds_the_inflected_word_and_drafts_a_verb(cli):
    (row,) = rows(cli("define", "run", "She ran the shop for years.", *JSONL))
    assert (row["headword"], row["span"], row["model"]) == ("run", [4, 7], "compact")
    assert len(row["drafts"]) == 3
    assert row["drafts"][0].keys() >= {"text", "score", "warnings"}
    assert row["drafts"][0]["text"].startswith("to ")


def test_the_table_shows_text_as_text(cli):
    result = cli("define", "mill", "The [bold]old[/] mill \x1b[2J stood idle.", *COMPACT, "-n", 1)
    assert "The [bold]old[/] mill ␛[2J stood idle." in result.stdout


def test_suggest_finds_forms_and_reports_what_is_missing(cli, story):
    result = cli("suggest", story, "-w", "run", "-w", "give up", "-w", "zebra", *JSONL)
    assert sorted(forms(rows(result))) == ["gave it up", "ran", "runs"]
    assert "Not found: zebra" in result.stderr
    assert len(rows(cli("suggest", story, "-w", "run", "--limit", 1, *JSONL))) == 1


def test_suggest_reads_conllu(cli, tmp_path):
    words = [("We", "we"), ("went", "go"), ("there", "there"), ("long", "long"), ("ago", "ago")]
    lines = ["\t".join([str(n), *word, *"_______"]) for n, word in enumerate(words, 1)]
    (tmp_path / "one.conllu").write_text("\n".join(lines) + "\n\n")
    assert forms(rows(cli("suggest", tmp_path / "one.conllu", "-w", "go", *JSONL))) == ["went"]


def write_usages(path, count):
    usages = [{"headword": "tea", "context": f"We drank {n} cups of tea."} for n in range(count)]
    path.write_text("\n".join(map(json.dumps, usages)))
    return path


def test_ready_usages_are_drafted_whole_to_a_spreadsheet(cli, tmp_path):
    file, out = write_usages(tmp_path / "usages.jsonl", 4), tmp_path / "drafts.csv"
    assert cli("suggest", file, *COMPACT, "-n", 2, "-o", out).stdout == ""
    table = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["rank"] for row in table] == ["1", "2"] * 4
    assert all(row["draft"] for row in table)


def test_ctrl_c_keeps_what_was_written(tmp_path):
    file = write_usages(tmp_path / "usages.jsonl", 200)
    command = [sys.executable, "-m", "lexiplug", "suggest", file, *JSONL, "-n", "1"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A background shell hands its children an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        first = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        lines, errors = [first, *process.stdout], process.stderr.read()
    assert process.returncode == 130
    assert all(json.loads(line)["drafts"] for line in lines)
    assert "of 200 usages were drafted and are kept" in errors
    assert "Traceback" not in errors


def test_save_fills_the_review_queue_once(cli, story, tmp_path):
    db = tmp_path / "new.db"
    for added in (1, 0):
        result = cli("suggest", story, "-w", "kettle", "--db", db, "--save", *JSONL)
        assert result.stderr.endswith(f": {added}\n")
    with Dictionary.open(db) as dictionary:
        (queued,) = dictionary.review_queue()
    assert [draft.text for draft in queued] == [d["text"] for d in rows(result)[0]["drafts"]]


def test_without_a_corpus_it_drafts_for_undefined_senses(cli, tmp_path):
    sense = Sense(examples=(Example("The kettles boiled dry."),))
    with Dictionary.open(tmp_path / "house.db", create=True, lang="en") as dictionary:
        dictionary.save(Entry("kettle", senses=(sense, Sense("a pothole"))))
        assert forms(rows(cli("suggest", "--db", dictionary.path, "--save", *JSONL))) == ["kettles"]
        assert dictionary.review_queue()[0][0].sense_id == sense.id


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["suggest", "absent.txt"], "absent.txt: no such file"),
        (["suggest", "empty.txt"], "empty.txt: the file is empty"),
        (["suggest", "story.txt", "-w", "zebra"], "nothing to draft"),
        (["suggest", "story.txt", "-w", "run", "-o", "story.txt"], "reads that file"),
        (["suggest", "story.txt", "--save"], "--save needs a dictionary"),
        (["define", "cat", "The dog barked."], "No form of “cat”"),
        (["define", "dog", "The dog barked.", "--span", "4-99"], "has 15 characters"),
        (["define", "dog", "The dog barked.", "--model", "huge"], "Choose compact or standard"),
        (["define", "dog", "The dog barked.", "--model", "."], "has no config.json"),
        (["define", "dog", "The dog barked.", *COMPACT, "--device", "tpu"], "no device 'tpu'"),
        (["define", "aller", "Je vais au marché.", *COMPACT], "'standard' drafts in French"),
    ],
)
def test_bad_input_gets_one_clear_message(cli, story, monkeypatch, args, message):
    monkeypatch.chdir(story.parent)
    story.with_name("empty.txt").touch()
    result = cli(*args)
    assert result.exit_code != 0
    assert message in result.stderr.splitlines()[-1]
    assert result.stdout == ""
    assert story.read_text() == STORY


def test_too_little_memory_says_what_to_do(cli, monkeypatch):
    monkeypatch.setattr(hardware, "free_memory", lambda device: 300_000_000)
    result = cli("define", "dog", "The dog barked.", *COMPACT)
    assert "0.3 GB is free. Close other programs" in result.stderr


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("weights.safetensors", "cut short", "is damaged"),
        ("config.json", "{", "Invalid JSON"),
        ("config.json", '{"format": 2}', "newer lexiplug"),
    ],
)
def test_a_damaged_model_folder_is_named(cli, tmp_path, file, content, message):
    folder = shutil.copytree(STARTERS / "compact", tmp_path / "copy")
    (folder / file).write_text(content)
    assert message in cli("define", "dog", "The dog barked.", "--model", folder).stderr


def test_models_lists_the_starters(cli):
    listed = {row["name"]: row["languages"] for row in rows(cli("models", "--format", "jsonl"))}
    assert listed == {"compact": ["en"], "standard": ["en", "fr"]}


def test_with_nothing_else_to_do_suggest_takes_the_stored_corpus(cli, tmp_path):
    (tmp_path / "t.txt").write_text("It is an otter. " * 5 + "That otter was there. " * 5)
    cli("corpus", "add", tmp_path / "t.txt", "--db", db := tmp_path / "d.db", "--lang", "en")
    assert [row["headword"] for row in rows(cli("suggest", "--db", db, "--limit=1", *JSONL))] == [
        "otter"
    ]


def test_a_person_is_asked_before_a_file_is_replaced(tmp_path):
    (sheet := tmp_path / "mine.csv").write_text("my notes")
    ours, theirs = os.openpty()
    os.write(ours, b"n\n")
    command = [sys.executable, "-m", "lexiplug", "models", "-o", sheet]
    asked = subprocess.run(command, stdin=theirs, capture_output=True, text=True)
    os.close(ours), os.close(theirs)
    assert "exists. Replace it" in asked.stderr and sheet.read_text() == "my notes"
