import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiplug.language import wording
from lexiplug.model.prompts import window
from lexiplug.usage import Usage


@pytest.mark.parametrize(
    ("text", "headword", "lang", "expected"),
    [
        ("an act of Running", "run", "en", True),
        ("what someone ran", "run", "en", True),
        ("a rung of a ladder", "run", "en", False),
        ("one who florps things", "florp", "en", True),
        ("having given up hope", "give up", "en", True),
        ("to give something away", "give up", "en", False),
        ("a kind of ice-cream", "ice cream", "en", True),
        ("an ice cream cone", "icecream", "en", True),
        ("Endroit où l’on va.", "aller", "fr", True),
        ("Qui concerne l’e\u0301cole.", "école", "fr", True),
        ("Quand on se souvient.", "se souvenir", "fr", True),
        ("Garder en mémoire.", "se souvenir", "fr", False),
    ],
)
def test_circular(text, headword, lang, expected):
    assert wording.is_circular(text, headword, lang) is expected


def test_a_misspelt_headword_is_caught_but_a_real_neighbour_is_not():
    assert wording.misspells("a kind of umbrela", "umbrella", "en")
    assert not wording.misspells("a kind of house", "horse", "en")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a good deal; a favorable deal", True),
        ("part of of a plant", True),
        ("a feeling of good feelings", True),
        ("the top of a hill or of a tree", False),
    ],
)
def test_stutters(text, expected):
    assert wording.stutters(text, "en") is expected


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("", "en", True),
        ("to be", "en", True),
        ("a tool for cutting or", "en", True),
        ("to hold (something", "en", True),
        ("Action de.", "fr", True),
        ("to get rid of", "en", False),
        ("lacking in vitamin A", "en", False),
    ],
)
def test_unfinished(text, lang, expected):
    assert wording.is_unfinished(text, lang) is expected


@given(st.text(), st.text(), st.integers(0, 500))
def test_the_window_is_short_and_keeps_the_word(before, after, repeats):
    before, after = before * repeats, after * repeats
    usage = Usage("word", f"{before}word{after}", (len(before), len(before) + 4), "en")
    parts = window(usage)
    assert parts[1] == "word"
    assert len("".join(parts).split()) <= 57
