import pytest

from lexiplug.corpus.locate import usage_of
from lexiplug.language.defining_sentences import definition_in
from lexiplug.language.definition_form import contradicts


@pytest.mark.parametrize(
    ("text", "pos", "lang", "expected"),
    [
        ("to manage a business or organization", "noun", "en", True),
        ("a person who manages a shop", "verb", "en", True),
        ("to a very great degree", "adv", "en", False),
        ("manage a business", "verb", "en", False),
        ("A run is a short trip.", "verb", "en", False),
        ("Qui est très doux au goût.", "noun", "fr", True),
        ("Réfléchir longuement à quelque chose.", "noun", "fr", True),
        ("Pouvoir de commander aux autres.", "noun", "fr", False),
        ("Être vivant doué de mouvement.", "noun", "fr", False),
        ("Action de courir très vite.", "verb", "fr", True),
    ],
)
def test_a_definitions_form_must_suit_its_part_of_speech(text, pos, lang, expected):
    assert contradicts(text, pos, lang, "run") == expected


@pytest.mark.parametrize(
    ("word", "sentence", "lang", "expected"),
    [
        ("gnomon", "A gnomon is a rod that casts a shadow.", "en", "a rod that casts a shadow."),
        ("lift", "The term lift means the rise in water heat.", "en", "the rise in water heat."),
        ("house", "The house is a mess that nobody will clear up.", "en", None),
        ("fool", "He said that a fool is a man who talks.", "en", None),
        (
            "aubier",
            "On appelle aubier le bois tendre sous l’écorce.",
            "fr",
            "le bois tendre sous l’écorce.",
        ),
    ],
)
def test_only_a_sentence_worded_as_a_definition_gives_one(word, sentence, lang, expected):
    assert definition_in(usage_of(word, sentence, lang)) == expected
