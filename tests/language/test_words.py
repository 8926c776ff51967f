import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiplug.language.detection import detect_language
from lexiplug.language.folding import INVISIBLE
from lexiplug.language.lemmas import candidates
from lexiplug.language.tokens import token_spans, tokenize, word_spans


@pytest.mark.parametrize(
    ("lang", "form", "included", "excluded"),
    [
        ("en", "saw", "see saw", ""),
        ("en", "Leaves", "leaf leave leaves", ""),
        ("en", "bore", "bear bore", ""),
        ("en", "blorped", "blorp", ""),
        ("en", "seed", "seed", "see"),
        ("en", "hoping", "hope", "hop"),
        ("en", "offer", "offer", "off"),
        ("en", "swinging", "swing", "swinge"),
        ("fr", "porte", "porte porter", ""),
        ("fr", "vais", "aller", ""),
        ("fr", "vit", "vivre voir", ""),
        ("fr", "mène", "mener", ""),
        ("fr", "yeux", "œil", ""),
        ("de", "Häuser", "haus", ""),
        ("el", "ΔΡΟΜΟΣ", "δρόμος", ""),
        ("fr", "aigüe", "aigu", ""),
        ("zz", "Word", "word", ""),
    ],
)
def test_candidates(lang, form, included, excluded):
    assert candidates(form, lang) >= set(included.split())
    assert not candidates(form, lang) & set(excluded.split())


def test_tokens_stay_as_stored_indexes_expect():
    text = "I'd've don't l’homme aujourd'hui well-known--yes, www.a.org/b. a@b.org 日本 3.5 dogs'"
    assert "|".join(tokenize(text)) == (
        "I|'d|'ve|do|n't|l’|homme|aujourd'hui|well|-|known|--|yes|,|www.a.org/b|.|a@b.org|日|本|"
        "3|.|5|dogs|'"
    )
    assert word_spans("Oh, l'eau!") == [(0, 2), (4, 6), (6, 9)]


@settings(derandomize=True)
@given(
    st.text() | st.text("nts'’ʼ -.l\u0301\x1c\xa0\u200b"), st.sampled_from(["", "fr", "tzh", "haw"])
)
def test_tokens_cover_all_that_shows(text, lang):
    def shown(text):
        return re.sub(rf"[\s{INVISIBLE}]", "", text)

    assert shown("".join(text[a:b] for a, b in token_spans(text, lang))) == shown(text)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        *[("fr", t) for t in ("Il court.", "Le chat dort.", "Paul mange", "Le zorglub florpait.")],
        *[("en", t) for t in ("He ran.", "a bank", "The wug glorped.", "Pain is no gain.", "12")],
        ("de", "Der Hund läuft schnell nach Hause."),
        ("ko", "그는 집에 갔다. 어머니는 밥을 했다."),
        ("es", "El perro corre por la calle."),
        ("ga", "Tá an madra ag rith abhaile anois."),
    ],
)
def test_language(lang, text):
    assert detect_language(text) == lang


def test_the_expected_language_wins_only_close_calls():
    assert detect_language("On part.", expected="fr") == "fr"
    assert detect_language("Le chat dort sur le lit.", expected="en") == "fr"
    assert detect_language("mwe tiye ma mwe vyan", expected="bpa") == "bpa"
