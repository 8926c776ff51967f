import unicodedata

import pytest

from lexiplug.corpus.locate import find_spans, headwords_at, usage_of
from lexiplug.errors import LexiplugError


@pytest.mark.parametrize(
    ("lang", "headword", "sentence", "found"),
    [
        ("en", "run", "She ran, and RUNS still.", ["ran", "RUNS"]),
        ("en", "go", "He went long ago.", ["went"]),
        ("en", "glorp", "They were glorping and had glorped.", ["glorping", "glorped"]),
        ("en", "aunt", "Her aunt’s hat.", ["aunt"]),
        ("en", "give up", "She gave the whole idea up.", ["gave the whole idea up"]),
        ("en", "give up", "She gave a speech and went up.", []),
        ("en", "put on", "He put it on the bed and put his coat on.", ["put his coat on"]),
        ("en", "make up one's mind", "She made up her mind.", ["made up her mind"]),
        ("en", "take something for granted", "He took her for granted.", ["took her for granted"]),
        ("en", "ice cream", "Two ice creams, no ice.", ["ice creams"]),
        ("en", "well-known", "A well-known face.", ["well-known"]),
        ("fr", "aller", "J’y vais.", ["vais"]),
        ("fr", "homme", "L'homme et l’homme.", ["homme", "homme"]),
        ("fr", "aujourd'hui", "Pas aujourd’hui.", ["aujourd’hui"]),
        ("fr", "cœur", "Des coeurs.", ["coeurs"]),
        ("fr", "zorgluber", "Ils zorglubaient.", ["zorglubaient"]),
        ("fr", "se souvenir", "Il ne s’en est pas souvenu.", ["s’en est pas souvenu"]),
        ("fr", "souvenir (se)", "Je me souviens.", ["me souviens"]),
        ("fr", "se souvenir", "Souviens-toi !", ["Souviens-toi"]),
        ("fr", "se laver", "Il me lave et nous lavons.", []),
        ("fr", "se dire", "Que dis-tu ?", []),
        ("fr", "s'en aller", "Elle s'en est allée.", ["s'en est allée"]),
        ("fr", "avoir besoin de", "Il n'a pas besoin du pain.", ["a pas besoin du"]),
        ("fr", "happé", "Elles sont happées.", ["happées"]),
        ("fr", "perdu", "Les clés sont perdues, il perd tout.", ["perdues"]),
        ("fr", "assis", "Elle reste assise.", ["assise"]),
        ("fr", "écrit", "Les épreuves écrites.", ["écrites"]),
        ("fr", "se taire", "Il s’est tu, et tu parles.", ["s’est tu"]),
        ("fr", "taire", "Tu parles.", []),
        ("fr", "État", "Le rôle de l’Etat.", ["Etat"]),
        ("fr", "écouter", "Ecoutez le maitre.", ["Ecoutez"]),
        ("fr", "être", "Etait-ce lui ?", ["Etait"]),
        ("fr", "maître", "Les maitres.", ["maitres"]),
        ("fr", "connaitre", "Il connaît la suite.", ["connaît"]),
        ("fr", "mûr", "Un mur.", []),
        ("fr", "gagner sa vie", "Je gagne bien ma vie.", ["gagne bien ma vie"]),
        ("fr", "il y a", "Il y avait du pain, il n'y en a plus.", ["Il y avait", "il n'y en a"]),
        ("fr", "il y a", "Y a-t-il du pain ?", ["Y a-t-il"]),
        ("fr", "il s'agit de", "Il ne s'agissait pas du pain.", ["Il ne s'agissait pas du"]),
        ("fra", "aller", "J’y vais.", ["vais"]),
        ("en-GB", "run", "She ran.", ["ran"]),
        ("en", "office", "Two of\ufb01\u00adces\u2060.", ["of\ufb01\u00adces"]),
        ("de", "Schule", "Wir besuchen die Schulen dort.", ["Schulen"]),
        ("tr", "ışık", "IŞIK yandı.", ["IŞIK"]),
        ("tr", "İzmir", "İzmir'de kaldık.", ["İzmir"]),
        ("ar", "الشعب", "خرج الشَّعْبُ.", ["الشَّعْبُ"]),
        ("tzh", "ja", "Ay te jaʼ, ay te ja'.", []),
        ("tzh", "ja'", "Ay te jaʼ, ay te ja’.", ["jaʼ", "ja’"]),
        ("tzh", "ja", "Ay te ‘ja’.", ["ja"]),
        ("tzh", "an", "Lek te t’an.", []),
        ("haw", "ʻōlelo", "Ka ‘ōlelo.", ["‘ōlelo"]),
        ("it", "acqua", "Un po' dell'acqua.", ["acqua"]),
        ("qaa", "mata~", "Mata-ku ni moa.", ["Mata-"]),
        ("qaa", "=ku", "Ku mataku ni moa.", ["mataku"]),
        ("zh", "词典", "这是一本词典。", ["词典"]),
        ("en", "", "Nothing.", []),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_find_spans(lang, headword, sentence, found, form):
    sentence = unicodedata.normalize(form, sentence)
    spans = find_spans(headword, sentence, lang)
    assert [unicodedata.normalize("NFC", sentence[a:b]) for a, b in spans] == found


@pytest.mark.parametrize(
    ("lang", "sentence", "first", "second"),
    [
        ("en", "With a saw I saw it.", "saw", "see"),
        ("fr", "La porte qu'il porte.", "porte", "porter"),
        ("de", "Auf solche Fragen hin fragen wir.", "Frage", "fragen"),
    ],
)
def test_context_settles_an_ambiguous_form(lang, sentence, first, second):
    early, late = sorted(find_spans(first, sentence, lang))
    assert usage_of(first, sentence, lang).span == early
    assert usage_of(second, sentence, lang).span == late
    assert headwords_at(sentence, early, lang)[0] == first
    assert headwords_at(sentence, late, lang)[0] == second


@pytest.mark.parametrize(
    ("lang", "marked", "headword"),
    [
        ("en", "She [gave it up] at last.", "give up"),
        ("en", "Two [ice creams], please.", "ice cream"),
        ("en", "[Mice] came.", "mouse"),
        ("en", "We met [Darcy].", "Darcy"),
        ("en", "It rained [in spite of] us.", "in spite of"),
        ("fr", "Il [s'est écrié] : non.", "s'écrier"),
        ("fr", "Des [pommes de terre].", "pomme de terre"),
        ("fr", "Ses [yeux].", "œil"),
    ],
)
def test_headword_of_a_selection(lang, marked, headword):
    span = marked.index("["), marked.index("]") - 1
    assert headwords_at(marked.replace("[", "").replace("]", ""), span, lang)[0] == headword


@pytest.mark.parametrize(("span", "cause"), [(None, "No form"), ((3, 99), "marks no word")])
def test_a_usage_needs_its_word(span, cause):
    with pytest.raises(LexiplugError, match=cause):
        usage_of("walk", "She ran.", "en", span)


def test_a_span_that_cuts_a_word_is_mended_or_refused():
    sentence = "Then she ran and ran."
    assert usage_of("run", sentence, "en", (16, 19)).span == (17, 20)
    assert usage_of("run", sentence, "en", (9, 11)).span == (9, 12)
    with pytest.raises(LexiplugError, match="marks “en s”, but “run” is at 9-12"):
        usage_of("run", sentence, "en", (2, 6))


@pytest.mark.parametrize("headword", ["Straße", "Strasse", "STRASSE"])
def test_a_sharp_s_is_found_in_capitals_and_in_swiss_spelling(headword):
    assert find_spans(headword, "Straßen, STRASSEN, Strasse", "de") == [(0, 7), (9, 17), (19, 26)]
