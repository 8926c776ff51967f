"""What a draft may take from its evidence, and what it may add."""

import pytest

from lexiplug.corpus.locate import usage_of
from lexiplug.drafting import Request
from lexiplug.drafting.sources import Sources
from lexiplug.model.config import Prompt

GLOSS = "A large pale antelope of the Sahara, Addax nasomaculatus, with 2 twisted horns."
PROMPT = Prompt(
    prefix="a *valet*\nan iron tool that holds wood on a bench",
    question="{sentence}",
    turn="",
    cue="",
    rare_words=("valet",),
)


def sources(gloss=GLOSS, sentence="In 1816 an addax was shot."):
    return Sources(Request(usage_of("addax", sentence, "en")), gloss, PROMPT)


@pytest.mark.parametrize(
    ("text", "unsupported"),
    [
        ("an antelope (Oryx dammah) of the desert", True),
        ("an antelope of the genus Hippotragus", True),
        ("an antelope first seen in 1790", True),
        ("an antelope known since the XVIIIe century", True),
        ("an antelope first seen in 1816", False),
        ("a desert antelope, Addax nasomaculatus, with 2 horns", False),
        ("a desert antelope of North Africa", False),
    ],
)
def test_numbers_and_scientific_names_need_evidence(text, unsupported):
    assert sources().lacks_support_for(text) == unsupported


def test_six_words_running_are_a_copy_and_five_are_not():
    assert sources().copies("any large pale antelope of the Sahara")
    assert not sources().copies("any large pale antelope of the desert")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ensemble des règles de condure.", True),
        ("Disagreement entre des personnes.", True),
        ("Règles qu’on suit lorsqu’il s’agit d’aujourd’hui, ou d’un savoir-vivre.", False),
        ("Règles du blaguisme.", False),
    ],
)
def test_a_word_must_be_of_the_language_or_of_the_evidence(text, expected):
    request = Request(usage_of("morale", "La morale du blaguisme.", "fr"))
    assert Sources(request, "", PROMPT).has_non_word(text) == expected


def test_a_short_gloss_is_not_handed_back_as_a_draft():
    assert sources("To make glad.").is_echo("to make glad")
    assert sources("Pleased, happy, gratified.").is_echo("pleased, happy")
    assert not sources("aware").is_echo("aware of a fact")


def test_nothing_leaks_from_the_prompts_examples_unless_the_evidence_has_it():
    assert sources().copies("an iron tool that holds a horn")
    assert sources().copies("a valet of the desert")
    assert not sources(sentence="The valet led the addax.").copies("a valet of the desert")
