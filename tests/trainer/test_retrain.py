"""`train --db` and `models`, with tiny real networks."""

import json
import shutil
import stat
from dataclasses import replace

import pytest
import torch
from house import WORDS, write_camembert, write_house, write_reference, write_start_model
from lexiplug.trainer.data.rows import Row, bucket
from lexiplug.trainer.retrain import plan
from lexiplug.trainer.retrain.comparison import Comparison, JudgedModel
from lexiplug.trainer.retrain.comparison_page import comparison_page
from lexiplug.trainer.retrain.glosses import with_glosses
from lexiplug.trainer.retrain.plan import RetrainOptions
from lexiplug.trainer.retrain.rows import dictionary_rows, is_held_out
from lexiplug.trainer.retrain.run import Callbacks, train_on_dictionary
from safetensors.torch import load_file
from tiny import TOY

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary, Entry, Example, Provenance, Sense
from lexiplug.drafting.models import DictionaryModels
from lexiplug.model.encoder import Encoder
from lexiplug.model.folder import read_config
from lexiplug.model.memorised import MemorisedDefinitions
from lexiplug.project import Project
from lexiplug.usage import Usage

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("toy_decoders")]

USAGE = ("define", "baxa", "She saw the baxa today.", "--format", "jsonl")


@pytest.fixture
def db(tmp_path):
    return write_house(tmp_path / "house.db")


def models(cli, db):
    listed = cli("models", "--db", db, "--format", "jsonl").stdout.splitlines()
    return {row["name"]: row["default"] for row in map(json.loads, listed)}


@pytest.mark.usefixtures("toy_selectors")
def test_a_better_model_becomes_the_default_and_can_be_rolled_back(cli, db, toy_model, tmp_path):
    db.chmod(0o600)
    run = cli("train", "--db", db, "--from", toy_model)
    assert "house-1 is now the dictionary's default" in run.stdout
    assert "with an example" in run.stderr and "At 50%" in run.stderr
    folder = tmp_path / "house.db.models" / "house-1"
    assert {file.name for file in folder.iterdir()} == {
        "config.json",
        "weights.safetensors",
        "README.md",
        "recitations.npz",
    }
    memorised = MemorisedDefinitions.read(folder)
    assert memorised.source_of(TOY[0][3]) == "toy.jsonl"
    assert not any(memorised.source_of(f"Flat grey stone {n}.") for n in range(len(WORDS)))
    for path in (folder, folder.parent, folder.with_suffix(".html")):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    card = (folder / "README.md").read_text("utf-8")
    assert "CC BY-SA" in card and "grey stone" not in card
    assert not any(f" {word} " in card for word in WORDS)
    assert "grey stone" in folder.with_suffix(".html").read_text("utf-8")

    drafted = json.loads(cli(*USAGE, "--db", db).stdout)
    assert drafted["model"] == "house-1"
    assert "grey stone" in drafted["drafts"][0]["text"]
    colleague = shutil.copytree(folder, tmp_path / "gift")
    assert json.loads(cli(*USAGE, "--model", colleague).stdout)["drafts"]

    assert cli("models", "rollback", "--db", db).exit_code == 0
    assert json.loads(cli(*USAGE, "--db", db).stdout)["model"] == "toy"
    assert json.loads(cli(*USAGE, "--db", db, "--model", "house-1").stdout)["model"] == "house-1"
    cli("models", "use", "house-1", "--db", db)
    assert models(cli, db) == {"compact": False, "standard": False, "house-1": True}
    assert cli("models", "remove", "house-1", "--db", db, input="n\n").exit_code == 1
    cli("models", "remove", "house-1", "--db", db, "--yes")
    assert [file.name for file in folder.parent.iterdir()] == ["choices.json"]
    assert json.loads(cli(*USAGE, "--db", db).stdout)["model"] == "toy"


def test_only_the_dictionarys_own_models_can_be_removed(cli, db):
    for name in ("compact", "..", "."):
        assert "no model of its own" in cli("models", "remove", name, "--db", db, "--yes").stderr
    french = write_house(db.with_name("fr.db"), "fr")
    assert "drafts only in 'en'" in cli("models", "use", "compact", "--db", french).stderr
    assert "always used" in cli("models", "rollback", "--db", db).stderr
    assert "no model named" in cli("models", "use", "nothing", "--db", db).stderr


def test_a_stopped_run_resumes_though_the_dictionary_has_changed(cli, db, toy_model, tmp_path):
    whole = shutil.copy(db, tmp_path / "whole.db")
    cli("train", "--db", whole, "--from", toy_model)

    def stop(report):
        if report.step == 13:
            raise KeyboardInterrupt

    shelf, callbacks = DictionaryModels(db), Callbacks(lambda *_: None, stop, print)
    with pytest.raises(KeyboardInterrupt):
        train_on_dictionary(
            shelf,
            shelf.next_folder(),
            RetrainOptions(str(toy_model)),
            callbacks,
            resume=False,
            device=None,
        )
    assert "house-1" not in models(cli, db)
    with Dictionary.open(db) as dictionary:
        dictionary.save(Entry("later", "noun", (Sense("Word added since."),)))
    assert "--resume" in cli("train", "--db", db).stderr
    assert "step 11," in cli("train", "--db", db, "--resume").stderr
    resumed, unbroken = (
        load_file(tmp_path / f"{name}.db.models" / f"{name}-1" / "weights.safetensors")
        for name in ("house", "whole")
    )
    torch.testing.assert_close(resumed, unbroken, atol=0, rtol=0)


def test_a_run_stopped_while_judging_is_not_trained_again(cli, db, toy_model):
    def stop(message, share):
        if message.startswith("Judging"):
            raise KeyboardInterrupt

    shelf, callbacks = DictionaryModels(db), Callbacks(stop, lambda _: None, print)
    options = RetrainOptions(str(toy_model), minutes=1e-6)
    with pytest.raises(KeyboardInterrupt):
        train_on_dictionary(
            shelf, shelf.next_folder(), options, callbacks, resume=False, device=None
        )
    resumed = cli("train", "--db", db, "--resume")
    assert "Report:" in resumed.stdout and "step" not in resumed.stderr


def test_full_sentence_definitions_are_learned_and_drafted(cli, toy_model, tmp_path):
    def entries(word, definition, count):
        examples = (Example(f"We {word} daily."), Example(f"They {word} here."))
        return [Entry(word, "verb", (Sense(definition, examples=examples),)) for _ in range(count)]

    wordings = {
        "dax": "If you dax dough, you press it flat.",
        "fep": "If you fep, you walk slowly.",
    }
    db, out = tmp_path / "learners.db", tmp_path / "out"
    with Dictionary.open(db, create=True, lang="en") as dictionary:
        dictionary.save_all(entries(next(filter(is_held_out, WORDS)), "A stone.", 10), "Fill")
        for word, definition in wordings.items():
            dictionary.save_all(entries(word, definition, 60), "Fill")
    run = cli("train", "--db", db, "--from", toy_model, "--out", out)
    assert "Learning from 240 rows" in run.stderr and read_config(out).full_sentences
    for word in ("dax", "fep"):
        drafted = cli("define", word, f"We {word} daily.", "--model", out, "--format=jsonl")
        assert json.loads(drafted.stdout)["drafts"][0]["text"] == wordings[word]


def test_a_row_is_paired_with_the_references_wording_unless_that_is_a_copy(tmp_path):
    senses = [("wug", "a kind of soup"), ("wug", "a pebble that brings luck"), ("fep", "to shout")]
    other = write_reference(tmp_path / "other.db", [*senses, ("dax", TOY[1][3])])
    rows = [Row(Usage(word, word, (0, len(word)), "en"), text) for word, _, _, text in TOY]
    references = Project(reference=[str(other)]).references
    glosses = {row.usage.headword: row.gloss for row in with_glosses(rows, references) if row.gloss}
    assert glosses == {"wug": "a pebble that brings luck"}


def test_which_senses_are_learned_from(db, tmp_path):
    def drafted(text, outcome):
        return Sense(text, provenance=Provenance("drafted", outcome=outcome))

    reserved = next(word for word in WORDS if is_held_out(word))
    (tmp_path / "t.txt").write_text("The otter swam by the bank. We paid the bank in coin.")
    with Dictionary.open(db) as dictionary:
        Corpus(dictionary).add([tmp_path / "t.txt"])
        twin = dictionary.lookup(reserved)[0].senses[0].definition
        entries = [
            Entry("otter", "Noun", (drafted("A river animal. It eats fish.", "accepted"),)),
            Entry("bank", "?", (drafted("A slope.", "edited"), drafted("A lender.", "unreviewed"))),
            Entry("walk", "v.i.", (Sense("To go for a walk."), Sense())),
            Entry("twin", "n.", (Sense(twin),)),
        ]
        dictionary.save_all(entries, "More")
        found = dictionary_rows(dictionary, None)
    assert {
        (row.usage.context, row.pos, row.definition)
        for row in found.train
        if row.usage.headword not in WORDS
    } == {("The otter swam by the bank.", "noun", "A river animal."), ("bank", "", "A slope.")}
    assert found.skipped == {
        "unreviewed drafts": 1,
        "circular": 1,
        "with no definition": 1,
        "worded like a held-out sense": 1,
    }
    held_out = {row.usage.headword for row in found.held_out}
    assert held_out == {word for word in WORDS if is_held_out(word)}
    assert not held_out & {row.usage.headword for row in found.train}


def test_a_dictionary_without_the_starters_reserved_words_has_some_held_out(tmp_path):
    path = write_house(tmp_path / "d.db", words=[word for word in WORDS if bucket(word) >= 10])
    with Dictionary.open(path) as dictionary:
        assert dictionary_rows(dictionary, None).held_out


def test_refusals_leave_nothing_behind(cli, db, toy_model, tmp_path):
    small = write_house(tmp_path / "small.db", words=WORDS[:20])
    assert "too little to learn from" in cli("train", "--db", small, "--from", toy_model).stderr
    assert "no run to resume" in cli("train", "--db", db, "--resume").stderr
    assert "not empty" in cli("train", "--db", db, "--out", tmp_path).stderr
    (tmp_path / "mine.html").write_text("my page")
    assert "would replace it" in cli("train", "--db", db, "--out", tmp_path / "mine").stderr
    unusable = cli("train", "--db", db, "--from", toy_model, "--encoder", tmp_path)
    assert "needs a config.json" in unusable.stderr
    assert not list(tmp_path.glob("*.models"))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({}, ""),
        ({"rouge_l": [20.0] * 10}, "no closer"),
        ({"rouge_l": [31.0, 10.0] * 5}, "may be chance"),
        ({"similarity": [0.4] * 10}, "meaning"),
        ({"circular": [100.0] + [0.0] * 9}, ""),
        ({"circular": [100.0, 0.0] * 5}, "circular"),
    ],
)
def test_a_model_must_be_clearly_better_and_not_clearly_more_circular(change, reason):
    means = {"rouge_l": 20.0, "similarity": 0.5, "circular": 0.0, "no_draft": 0.0}
    values = {measure: [mean] * 10 for measure, mean in means.items()}
    row = Row(Usage("<b>", "a <b> & c", (2, 5), "en"), "<script>")
    after = JudgedModel("new", ["<i>"] * 10, values | {"rouge_l": [30.0] * 10} | change)
    comparison = Comparison([row] * 10, JudgedModel("old", ["x"] * 10, values), after)
    assert bool(comparison.reason_to_reject) == bool(reason)
    assert reason in comparison.reason_to_reject
    page = comparison_page(comparison, [], [2.0])
    assert "&lt;script&gt;" in page and not any(tag in page for tag in ("<b>", "<i>", "<script"))


def test_camembert_reads_the_word_at_its_span(tmp_path):
    encoder = Encoder(write_camembert(tmp_path / "camembert"), torch.device("cpu"), exact=True)
    batch = encoder.tokenizer("eau", "l'eau")
    pieces = encoder.tokenizer.convert_ids_to_tokens(batch["input_ids"])
    assert (pieces[0], pieces.count("</s>"), "<unk>" in pieces) == ("<s>", 3, False)
    assert not any(batch.get("token_type_ids", ()))
    first = Usage("eau", "l'eau était eau", (2, 5), "fr")
    long = Usage("eau", "là " * 300 + "eau", (900, 903), "fr")
    vectors = encoder.word_vectors([first, replace(first, span=(12, 15)), long])
    assert vectors.norm(dim=1).min() > 1 and not torch.allclose(vectors[0], vectors[1])
    torch.testing.assert_close(encoder.word_vectors([first])[0], vectors[0], atol=1e-4, rtol=0)


@pytest.mark.parametrize("obtainable", [True, False])
def test_french_moves_to_camembert_or_says_why_not(cli, tmp_path, monkeypatch, obtainable):
    start, folder = write_start_model(tmp_path, "fr", epochs=4), tmp_path / "camembert"
    write_camembert(folder) if obtainable else folder.mkdir()
    monkeypatch.setitem(plan.LANGUAGE_ENCODERS, "fr", str(folder))
    monkeypatch.setattr(plan, "_built_in_encoders", lambda: {str(tmp_path / "encoder")})
    monkeypatch.setattr(
        "lexiplug.trainer.evaluation.measures._MULTILINGUAL_JUDGE", str(tmp_path / "encoder")
    )
    db, out = write_house(tmp_path / "maison.db", "fr"), tmp_path / "out"
    run = cli("train", "--db", db, "--from", start, "--out", out, "--minutes", 1e-6)
    assert run.exit_code == 0
    assert read_config(out).encoder == str(folder if obtainable else tmp_path / "encoder")
    for told in (run.stderr, (out / "README.md").read_text("utf-8")):
        assert ("The encoder stays" in told) != obtainable
    old, new = (load_file(model / "weights.safetensors") for model in (start, out))
    torch.testing.assert_close(
        new["adapter.up.down_3"], old["adapter.up.down_3"], atol=2e-3, rtol=0
    )
    assert new["latent.word_norm.mean"].shape == ((48,) if obtainable else (32,))
