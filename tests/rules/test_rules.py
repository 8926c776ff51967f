"""`lexiplug check`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from words import RIVER, write_words

import lexiplug
from lexiplug.dictionary import Dictionary, Entry, Example, Form, Sense, StoredDraft, references
from lexiplug.drafting import Draft, Result
from lexiplug.rules.checker import Checker
from lexiplug.rules.findings import CODES


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    with Dictionary.open(tmp_path_factory.mktemp("rules") / "d.db", create=True) as dictionary:
        yield dictionary


@pytest.mark.parametrize(
    ("lang", "word", "pos", "text", "expected"),
    [
        ("en", "run", "v.", "to move as he ran", "circular"),
        ("en", "quickly", "adv", "in a quick way", "derivative"),
        ("en", "runner", "noun", "a person who runs", "derivative"),
        ("en", "happy", "adj", "feeling great happiness", "derivative"),
        ("en", "continue", "verb", "to go on with a contest", ""),
        ("en", "car", "noun", "a vehicle to carry people", ""),
        ("en", "swim", "Verb", "a movement through water", "form"),
        ("en", "swim", "n", "(sport) To move through water", "form"),
        ("en", "very", "adv", "to a high degree", ""),
        ("en", "somewhat", "adv", "a little bit", ""),
        ("en", "alas", "interjection", "a cry of grief", ""),
        ("en", "big", "adj", "large", "too-short"),
        ("en", "big", "adj", "large " * 36, "too-long"),
        ("fr", "chanteur", "nom", "Personne qui chante.", "derivative"),
        ("fr", "nager", "verbe", "Action de se mouvoir dans l’eau.", "form"),
        ("fr", "course", "nom", "Se déplacer très vite à pied.", "form"),
        ("fr", "autorité", "nom", "Pouvoir de commander.", ""),
        ("fr", "rapide", "adj", "Qui va très vite.", ""),
        ("en", "sway", "verb", "If you sway, you lean slowly from side to side.", ""),
        ("en", "sway", "verb", "If you sway, you move as a tree sways.", "circular"),
        ("en", "yawn", "verb", "When someone yawns, they open their mouth wide.", ""),
        ("en", "hammer", "noun", "A hammer is a tool for hitting nails.", ""),
        ("en", "quickly", "adv", "If you do something quickly, you do it in a short time.", ""),
        ("en", "quickly", "adv", "If you move quickly, you are quick.", "derivative"),
        ("en", "brave", "adj", "Someone who is brave shows no fear.", ""),
        ("en", "give up", "verb", "If you give something up, you stop doing it.", ""),
        ("en", "swim", "verb", "To swim is to move through water.", ""),
        ("fr", "marteau", "nom", "Un marteau est un outil pour frapper.", ""),
        ("fr", "se souvenir", "verbe", "Quand on se souvient, on retrouve le passé.", ""),
        ("fr", "nager", "verbe", "Quand on nage, on avance dans l’eau.", ""),
    ],
)
def test_one_definition(empty, lang, word, pos, text, expected):
    with Checker(empty, lang=lang) as checker:
        assert " ".join(each.code for each in checker.new_definition(text, word, pos)) == expected


@given(st.text(max_size=30), st.text(max_size=8), st.sampled_from(["en", "fr", "de"]))
def test_any_text_can_be_checked(empty, text, word, lang):
    with Checker(empty, lang=lang) as checker:
        assert {each.code for each in checker.new_definition(text, word, "noun")} <= set(CODES)


@pytest.fixture
def db(tmp_path):
    def entry(word, *definitions, **more):
        return Entry(word, "noun", tuple(map(Sense, definitions)), **more)

    examples = tuple(map(Example, ["Two geese flew by.", "A ~ honked.", "A bird flew by."]))
    entries = [
        entry("sofa", "a long couch"),
        entry("couch", "a soft sofa"),
        entry("pup", "a young dog", "a small seal", "a very young dog"),
        entry("error", "an act done wrongly", "an action done incorrectly or wrongly"),
        entry("brink", RIVER.capitalize() + "."),
        Entry("goose", "noun", (Sense("a large water bird", examples=examples),)),
        Entry(
            "colour",
            "noun",
            (Sense("a hue or tint", examples=(Example("What color?"),)),),
            variants=(Form("color"),),
        ),
    ]
    with Dictionary.open(tmp_path / "house.db", create=True, lang="en") as dictionary:
        dictionary.save_all(entries, "Fill")
        dictionary.save_drafts([StoredDraft("verge", RIVER, Example("On the verge."), "m")])
        references.attach(dictionary, write_words(tmp_path / "ref.db", title="Ref"))
    return tmp_path / "house.db"


def found(result):
    return {
        (r["headword"], r["sense"], r["code"]) for r in map(json.loads, result.stdout.splitlines())
    }


@pytest.mark.slow
def test_a_whole_dictionary_and_one_word_agree(cli, db):
    run = cli("check", "--db", db, "--format=jsonl")
    assert found(run) == {
        ("sofa", "1", "mutual"),
        ("couch", "1", "mutual"),
        ("pup", "3", "duplicate"),
        ("error", "2", "duplicate"),
        ("brink", "1", "copied"),
        ("verge", "draft", "copied"),
        ("goose", "1", "example"),
    }
    assert run.exit_code == 0 and "2 mutual" in run.stderr
    words = ["brink", "colour", "couch", "error", "goose", "pup", "sofa"]
    assert list(lexiplug.check(db, words)) == list(lexiplug.check(db))[:-1]
    assert cli("check", "sofa", "--db", db, "--strict").exit_code == 1
    assert cli("check", "colour", "--db", db, "--strict").exit_code == 0
    assert "no entry for “tea”" in cli("check", "tea", "--db", db).stderr


@pytest.mark.slow
def test_rules_are_kept_in_the_dictionary_only_when_saved(cli, db, tmp_path):
    (tmp_path / "words.txt").write_text("Long\nsoft\n")
    check = ("check", "sofa", "--db", db, "--format=jsonl")
    options = ("--ignore", "Mutual, form", "--most-words=2", "--vocabulary", tmp_path / "words.txt")
    strict = {("sofa", "1", "too-long"), ("sofa", "1", "vocabulary")}
    assert found(cli(*check, *options)) == strict != found(cli(*check))
    assert "vocabulary: couch." in cli(*check, *options, "--save").stdout
    assert found(cli(*check)) == strict
    assert found(cli(*check, "--enable=mutual")) == strict | {("sofa", "1", "mutual")}
    cleared = cli(*check, "--no-vocabulary", "--save")
    assert "Saved the rules: 2 to 2 words; vocabulary: any" in cleared.stderr
    assert found(cli(*check)) == {("sofa", "1", "too-long")}
    assert "no check “typo”" in cli(*check, "--ignore=typo").stderr
    assert "must not be more" in cli(*check, "--fewest-words=3", "--save").stderr


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("prices.csv", "item,price\nsofa,300\n", "several columns"),
        ("dictionary.csv", "headword,definition\nsofa,a couch\n", "several columns"),
        ("years.csv", "year\n1990\n1991\n", "not words, such as “1990”"),
        ("novel.txt", "It was a dark and stormy night.\n", "not words"),
        ("levels.csv", "level,word\nA1,long\nB1,give up\n", "vocabulary: 2 words"),
    ],
)
def test_only_a_list_of_words_is_a_vocabulary(cli, db, tmp_path, name, content, expected):
    (tmp_path / name).write_text(content)
    assert expected in cli("check", "sofa", "--db", db, "--vocabulary", tmp_path / name).stderr


def test_a_reference_in_another_language_is_attached_with_a_warning(cli, db, tmp_path):
    with Dictionary.open(french := tmp_path / "fr.db", create=True) as dictionary:
        dictionary.save(Entry("rive", senses=(Sense("Bande de terre qui borde un cours d’eau."),)))
    run = cli("reference", "add", french, "--db", db)
    assert "fr.db is in 'fr', and this dictionary in 'en'" in run.stderr and "fr.db" in run.stdout
    assert "Warning" not in cli("reference", "add", tmp_path / "ref.db", "--db", db).stderr


def test_a_draft_that_repeats_a_reference_says_so(db):
    class Parrot:
        name, languages = "parrot", ("en",)

        def draft(self, requests, **_):
            drafts = Draft(RIVER, 0.9), Draft("the edge of a road", 0.8)
            return (Result(request.usage, drafts, self.name) for request in requests)

    result = lexiplug.define("verge", "On the verge.", db=db, match=False, drafter=Parrot())
    warnings = {draft.text: draft.warnings for draft in result.drafts}
    assert warnings == {RIVER: ("repeats Ref",), "the edge of a road": ()}
