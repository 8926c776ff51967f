import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiplug.dictionary import Dictionary, Entry, Provenance, Sense
from lexiplug.drafting import Draft, Result
from lexiplug.drafting.conventions import Conventions, conventions_of
from lexiplug.usage import Usage

FORMAL = Conventions.of([("verb", "Move along at a slow pace.")] * 5)
TERSE = Conventions.of([("verb", "to go slowly")] * 5)


def styled(style, *drafts, lang="en", start=""):
    result = Result(Usage("x", "x", (0, 1), lang), drafts, "m")
    return [draft.text for draft in style.applied(result, start).drafts]


@pytest.mark.parametrize(
    ("style", "text", "pos", "lang", "expected"),
    [
        (FORMAL, "to flee; to hurry off", "verb", "en", "Flee; hurry off."),
        (FORMAL, "to a great degree", "adv", "en", "To a great degree."),
        (FORMAL, "cups, plates, etc.", "noun", "en", "Cups, plates, etc."),
        (TERSE, "When you x, you hurry off.", "verb", "en", "when you x, you hurry off"),
        (TERSE, "Hurry off.", "verb", "en", "to hurry off"),
        (TERSE, "cups, plates, etc.", "noun", "en", "cups, plates, etc."),
        (TERSE, "DNA of a cell", "noun", "en", "DNA of a cell"),
        (TERSE, "État d’un corps.", "noun", "fr", "état d’un corps"),
        (TERSE, "Aller vite.", "verb", "fr", "aller vite"),
        (Conventions.of([("noun", "A thing.")] * 4), "a cup", "noun", "en", "a cup"),
        (
            Conventions.of([("noun", "A b."), ("noun", "a b")] * 9),
            "Un bol.",
            "noun",
            "fr",
            "Un bol.",
        ),
    ],
)
def test_conventions(style, text, pos, lang, expected):
    assert styled(style, Draft(text, 0.5, pos), lang=lang) == [expected]


def test_the_usual_length_settles_a_close_call_and_typed_words_stay():
    short, long = Draft("a cup", 0.5), Draft("a small bowl with a handle", 0.5)
    assert styled(FORMAL, short, long)[0] == "A small bowl with a handle."
    assert styled(TERSE, long, short)[0] == "a cup"
    assert styled(FORMAL, Draft("to go off", 1, "verb"), start="to go") == ["to go off."]


def test_the_best_score_is_the_models_own_whatever_the_dictionary():
    drafts = Draft("a cup", 0.8), Draft("a bowl", 0.4)
    result = FORMAL.applied(Result(Usage("x", "x", (0, 1), "en"), drafts, "m"))
    assert [draft.score for draft in result.drafts] == [0.8, 0.4]


@given(
    st.sampled_from([FORMAL, TERSE, Conventions()]),
    st.from_regex(r"[A-Z]?[a-z]{3}( [a-z]+)*\.?", fullmatch=True),
)
def test_styling_twice_changes_nothing_more(style, text):
    (once,) = styled(style, Draft(text, 0.5, "noun"))
    assert styled(style, Draft(once, 0.5, "noun")) == [once]


@pytest.mark.slow
def test_real_drafts_follow_the_dictionary_and_not_its_accepted_drafts(cli, tmp_path):
    accepted = Provenance("drafted", outcome="accepted")
    with Dictionary.open(db := tmp_path / "d.db", create=True, lang="en") as dictionary:
        for number in range(6):
            senses = Sense("Move along at a slow pace."), Sense("to go", provenance=accepted)
            dictionary.save(Entry(f"word{number}", "v.t.", senses))
    assert conventions_of(db) == FORMAL
    usage = ("define", "run", "She ran the shop for years.", "--model", "compact", "--db", db)
    texts = [each["text"] for each in json.loads(cli(*usage, "--format=jsonl").stdout)["drafts"]]
    assert len(texts) == 3
    assert all(text[0].isupper() and text[-1] == "." and text[:3] != "To " for text in texts)
