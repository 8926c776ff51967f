import pytest

from lexiplug.language.closed_classes import closed_class


@pytest.mark.parametrize(
    ("lang", "marked", "expected"),
    [
        ("en", "It was small, [but] it was ours.", "conjunction"),
        ("en", "I have not slept [since] Monday.", "preposition"),
        ("en", "We stayed in, [since] it was raining.", "conjunction"),
        ("en", "Nobody has seen him [since].", None),
        ("en", "[Oh], I forgot.", "interjection"),
        ("en", "[Well], I forgot.", "interjection"),
        ("en", "She sings [well].", None),
        ("en", "The plan, [by and large], worked.", "phrase"),
        ("en", "They went [in spite of] the rain.", "preposition"),
        ("en", "She learnt it [little by little].", "phrase"),
        ("en", "We made a [down payment].", None),
        ("en", "He [gave up].", None),
        ("en", "Boots are a [must].", None),
        ("en", "Stay for a [while].", None),
        ("en", "They [like] the rain.", None),
        ("en", "[This] house is old.", "determiner"),
        ("en-GB", "[This] is old.", "pronoun"),
        ("fr", "[Or], il pleuvait.", "conjunction"),
        ("fr", "Il pleuvait, [or] nous étions à pied.", "conjunction"),
        ("fr", "Il aime l’[or].", None),
        ("fr", "Une montre en [or].", None),
        ("fr", "Je reste, [car] il pleut.", "conjunction"),
        ("fr", "Nous avons pris un [car].", None),
        ("fr", "Il est parti, [hélas] !", "interjection"),
        ("fr", "[Tout à coup], la porte s'ouvrit.", "phrase"),
        ("fr", "Je reste [parce que] tu pars.", "conjunction"),
        ("fr", "Il [l’]a vu.", "pronoun"),
        ("fr", "Le [son] est clair.", None),
        ("fr", "Des [pommes de terre].", None),
        ("de", "Klein, [aber] fein.", None),
    ],
)
def test_a_usage_is_told_from_its_look_alikes(lang, marked, expected):
    start, end = marked.index("["), marked.index("]") - 1
    sentence = marked.replace("[", "").replace("]", "")
    assert closed_class(sentence[start:end], sentence, (start, end), lang) == expected
