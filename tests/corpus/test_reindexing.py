"""`first-release-corpus.db.gz` holds five texts as schema 0003 indexed them. Never remake it."""

import gzip
from pathlib import Path

import pytest

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary


@pytest.fixture
def upgraded(write):
    packed = Path(__file__).with_name("first-release-corpus.db.gz").read_bytes()
    with Dictionary.open(write("old.db", gzip.decompress(packed))) as dictionary:
        yield Corpus(dictionary)


def test_texts_keep_their_numbers_and_get_bare_languages(upgraded):
    assert [(s.id, s.lang, s.sentences) for s in upgraded.sources()] == [
        (1, "en", 2),
        (2, "fr", 1),
        (3, "hy", 2),
        (4, "tzh", 1),
        (5, "en", 1),
    ]
    [line] = upgraded.search("run", lang="en-GB").lines
    assert (line.keyword, line.source, line.author) == ("ran", "gb.txt:1", "Hale")
    assert upgraded.context(line.sentence_id) == ([], ["Nobody came."])


def test_words_are_found_by_todays_rules(upgraded):
    found = {"office": ["of\ufb01ce"], "État": ["Etat"], "perdu": ["perdues"], "ja'": ["jaʼ"]}
    for word, forms in (found | {"ja": [], "an": []}).items():
        assert [line.keyword for line in upgraded.search(word).lines] == forms


def test_a_tagged_text_keeps_its_tags(upgraded):
    assert upgraded.search("see").total == 0
    assert upgraded.search("saw", pos="verb").total == 1
    [line] = upgraded.search("lean", pos="adjective").lines
    assert (line.keyword, line.title) == ("lean", "Logs")
