import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiplug.language import wording
from lexiplug.language.framing import may_become_frame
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


@pytest.mark.parametrize(
    ("text", "headword", "lang", "rest"),
    [
        ("If you sway, you lean from side to side.", "sway", "en", "you lean from side to side."),
        ("When someone sways, they lean.", "sway", "en", "they lean."),
        ("If a tree, pole or mast sways, it leans.", "sway", "en", "it leans."),
        ("If you hammer a nail, you hit the nail.", "hammer", "en", "you hit the nail."),
        ("If you florp, you move your feet when you sit.", "florp", "en", "you move your feet"),
        ("A hammer is a tool for nails.", "hammer", "en", "a tool for nails."),
        ("(informal) Hammers are tools.", "hammer", "en", "tools."),
        ("To give up is to stop trying.", "give up", "en", "to stop trying."),
        ("A brave person is a person without fear.", "brave", "en", "a person without fear."),
        ("Someone who is brave faces danger.", "brave", "en", "faces danger."),
        ("A brave person shows no fear.", "brave", "en", "shows no fear."),
        ("You use very to add force.", "very", "en", "to add force."),
        ("Quand on tangue, on se balance.", "tanguer", "fr", "on se balance."),
        ("Lorsqu’un bateau tangue, il se balance.", "tanguer", "fr", "il se balance."),
        ("Un marteau est un outil.", "marteau", "fr", "un outil."),
        ("Se souvenir, c’est garder en mémoire.", "se souvenir", "fr", "garder en mémoire."),
        ("L’école est un lieu d’étude.", "école", "fr", "un lieu d’étude."),
    ],
)
def test_a_full_sentence_may_name_its_headword_in_the_frame(text, headword, lang, rest):
    assert wording.defining_part(text, headword, lang).startswith(rest)
    for check in (wording.is_circular, wording.misspells, wording.uses_relative):
        assert not check(text, headword, lang)
    assert not wording.stutters(text, lang)
    frame = text[: text.index(rest)].split(" ")
    assert all(
        may_become_frame(" ".join(frame[:at]) + " ", lang) for at in range(1, len(frame) - 1)
    )


@pytest.mark.parametrize(
    ("text", "headword", "lang"),
    [
        ("If you sway, you sway gently.", "sway", "en"),
        ("A hammer is a tool for hammering.", "hammer", "en"),
        ("a hammer that is heavy", "hammer", "en"),
        ("the place water is stored", "water", "en"),
        ("when running, or in haste", "run", "en"),
        ("when you run", "run", "en"),
        ("someone who is brave in battle", "brave", "en"),
        ("Quand on tangue, on tangue fort.", "tanguer", "fr"),
        ("Un marteau qui est lourd.", "marteau", "fr"),
    ],
)
def test_a_frame_excuses_nothing_outside_itself(text, headword, lang):
    assert wording.is_circular(text, headword, lang)


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("to move from side to side", "en"),
        ("from time to time", "en"),
        ("face to face", "en"),
        ("little by little; step-by-step", "en"),
        ("to grow bigger and bigger", "en"),
        ("again and again", "en"),
        ("very often", "en"),
        ("happening often.", "en"),
        ("De temps en temps.", "fr"),
        ("Peu à peu.", "fr"),
        ("Devenir de moins en moins clair.", "fr"),
    ],
)
def test_set_phrases_are_sound(text, lang):
    assert not wording.stutters(text, lang)
    assert not wording.is_unfinished(text, lang)


def test_a_misspelt_headword_is_caught_but_a_real_neighbour_is_not():
    assert wording.misspells("a kind of umbrela", "umbrella", "en")
    assert not wording.misspells("a kind of house", "horse", "en")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a good deal; a favorable deal", True),
        ("part of of a plant", True),
        ("to move to move", True),
        ("large and large", True),
        ("from side to side of a side", True),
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
        ("a small boat, usually", "en", True),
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
