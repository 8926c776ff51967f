import pytest

from lexiplug.language.folding import clean, fold, search_key
from lexiplug.language.pos import plain_pos, pos_name
from lexiplug.language.tags import UnknownLanguage, language_code, language_name, standard_tag


@pytest.mark.parametrize(
    ("code", "tags"),
    [
        (
            "fr",
            ["fr", "FR", " fra", "fre", "fr_CA", "fr_FR.UTF-8", "French", "français", "Francais"],
        ),
        ("en", ["en-GB", "eng", "EN-us", "anglais", "English (UK)", "en-Zxxx-x-audio"]),
        ("de", ["ger", "deu", "Deutsch", "allemand"]),
        ("zh", ["cmn", "zh-Hant-TW"]),
        ("seh", ["seh-fonipa-x-etic", "Sena"]),
        ("vernacular", ["Vernacular"]),
        ("", ["", None, "und", "zxx"]),
    ],
)
def test_every_way_to_write_a_language_gives_its_code(code, tags):
    assert {language_code(tag) for tag in tags} == {code}


def test_a_typed_tag_keeps_its_region_or_is_refused():
    assert [standard_tag(tag) for tag in ("fra_ca", "EN-gb", "")] == ["fr-CA", "en-GB", ""]
    assert language_name("fra") == "French"
    for text in ("zz", "not a language", "12"):
        with pytest.raises(UnknownLanguage, match=text):
            standard_tag(text)


@pytest.mark.parametrize(
    ("lang", "one", "other"),
    [
        ("en", "oﬃce", "Office"),
        ("en", "dic\u00adtion\u200bary\u2060", "dictionary"),
        ("fr", "CŒUR", "coeur"),
        ("fr", "e\u0301te\u0301", "été"),
        ("tzh", "jaʼ", "ja’"),
        ("haw", "ʻōlelo", "'ōlelo"),
        ("tr", "IŞIK", "ışık"),
        ("tr", "İstanbul", "istanbul"),
        ("ar", "الشَّعْبُ", "الشـعب"),
        ("he", "שָׁלוֹם", "שלום"),
        ("ru", "доро\u0301га", "дорога"),
    ],
)
def test_spellings_of_one_word_fold_alike(lang, one, other):
    assert fold(one, lang) == fold(other, lang) == fold(fold(one, lang), lang)
    assert search_key(one) == search_key(other)


@pytest.mark.parametrize(
    ("lang", "one", "other"),
    [("fr", "côte", "cote"), ("tr", "KIR", "kir"), ("de", "Maße", "Masse"), ("", "tʰa", "tha")],
)
def test_different_words_share_only_a_search_key(lang, one, other):
    assert fold(one, lang) != fold(other, lang)
    assert search_key(one) == search_key(other)


def test_cleaning_keeps_case_marks_and_apostrophes():
    assert clean(" L’ofﬁce\u200b  de\u00a0Cœur שָׁלוֹם ") == "L’office de Cœur שָׁלוֹם"


def test_parts_of_speech_are_read_and_named():
    labels = ["Adjectif", "n.f.", "loc. adv.", "prép.", "v. pron.", "idiom", "ideophone"]
    expected = ["adj", "noun", "adv", "preposition", "verb", "phrase", "ideophone"]
    assert [plain_pos(label) for label in labels] == expected
    assert [pos_name("adj"), pos_name("phrase", "fr")] == ["adjective", "locution"]
