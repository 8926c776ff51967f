"""The calls that Lexonomy's server makes to Sketch Engine, spelt as it spells them."""

import pytest

from lexiplug import Corpus, Entry, Example, Sense
from lexiplug.dictionary import Reference


@pytest.fixture
def call(library):
    def call(path, **query):
        account = {"corpname": "house", "username": "x", "api_key": library.token, "format": "json"}
        answer = library.http.get(f"/bonito/run.cgi/{path}", params=account | query)
        assert answer.status_code == 200
        return answer.json()

    return call


def definitions(call, typed, **more):
    words = "".join(f'[lc="{word}"|lemma_lc="{word}"]' for word in typed.split())
    queries = [f"aword,{words}", 'p 0 0>0 1 [ws(".*","definitions",".*")]']
    return call("view", q=queries, viewmode="sen", **more)


def examples(call, cql):
    return call("view", q=[f"q{cql}", "e500"], viewmode="sen")


def shown(answer, between=" "):
    sides = ("Left", "Kwic", "Right")
    return [
        between.join("".join(part["str"] for part in line[side]) for side in sides).strip()
        for line in answer["Lines"]
    ]


def test_definitions_are_drafts_from_several_lines_with_the_firsts_first(call):
    texts = shown(definitions(call, "run"))
    assert sorted(texts[:3]) == ["draft 1 of ran", "draft 1 of run", "draft 1 of runs"]
    assert len(texts) == 9
    assert shown(definitions(call, "old mill"))[0] == "draft 1 of old mill"


def test_a_word_without_corpus_lines_is_drafted_from_its_examples_or_a_typed_sentence(call, house):
    assert "no sentence with “walk”" in definitions(call, "walk")["error"]
    assert shown(definitions(call, "walk: They walked home."))[0] == "draft 1 of walked"
    house.save(Entry("walk", senses=(Sense(examples=(Example("He walks fast."),)),)))
    assert shown(definitions(call, "walk"))[0] == "draft 1 of walks"


def test_an_example_is_saved_exactly_as_the_corpus_has_it(call):
    assert sorted(shown(examples(call, '[lemma="run"]'))) == [
        "She ran the shop for many years.",
        "The river runs past the old mill.",
        "They watched him run.",
    ]
    assert shown(examples(call, '[word="run"]')) == ["They watched him run."]
    assert len(shown(examples(call, '[word="old"][word="mill"]'))) == 2
    assert shown(examples(call, r'[lemma="e\.g\."]')) == []


def test_the_classic_editor_is_sent_no_markup(call):
    assert shown(call("first", iquery="miller"), "") == [
        "Long ago the miller sold ‹b›flour‹/b› at the old mill."
    ]
    assert len(call("first", queryselector="cqlrow", cql='[lemma="run"]')["Lines"]) == 3


def test_errors_are_where_lexonomy_shows_them(call):
    for cql in ['[tag="N"]', '[lemma="r.*"]', '[lemma="run"] within <s/>', ""]:
        assert "reads only" in examples(call, cql)["error"]
    assert "house" in definitions(call, "run", corpname="preloaded/bnc2")["error"]


def test_the_corpus_list_takes_basic_authentication_and_a_double_slash(library):
    answer = library.http.get(f"{library.url}//ca/api/corpora", auth=("x", library.token))
    [corpus] = answer.json()["data"]
    assert (corpus["corpname"], corpus["language_name"]) == ("house", "en")
    assert corpus["sizes"]["tokencount"] > 30


def test_the_thesaurus_gives_the_dictionarys_synonyms_and_then_the_corpuss(call, house, tmp_path):
    frames = ["The {} flooded.", "A muddy {} appeared.", "We crossed the {}.", "The {} froze."]
    lines = [frame.format(word) for frame in frames for word in ("river", "creek")]
    (tmp_path / "water.txt").write_text("\n\n".join([*lines, "The engine froze."]))
    Corpus(house).add([tmp_path / "water.txt"], lang="en")
    links = (Reference(kind="synonym", text="stream"), Reference(kind="antonym", text="desert"))
    house.save(Entry("river", senses=(Sense("a large flow of water", references=links),)))
    house.save(Entry("waterway", senses=(Sense("a large flow of water"),)))
    assert [(each["word"], each["source"]) for each in call("thes", lemma="river")["Words"]] == [
        ("stream", "dictionary"),
        ("waterway", "dictionary"),
        ("creek", "corpus"),
    ]
    assert call("thes", lemma="absent") == {"Words": []}
    assert call("wsketch", lemma="mill", structured=0)["Items"][0]["word"] == "old"
