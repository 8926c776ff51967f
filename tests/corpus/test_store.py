import gzip
import random

import pytest

from lexiplug.corpus.index import build
from lexiplug.corpus.locate import find_spans
from lexiplug.corpus.types import ORDERS
from lexiplug.dictionary import Entry, Sense
from lexiplug.errors import InputError, LexiplugError

TEXT = """saw it.
He cut the plank with a saw.
From the bridge the children saw a heron standing in the shallow water.
We see zebras [1] at www.zoo.org/see @ 9:30 | 10:30.
The heron gave the fish up.
They gave up. A heron sees fish.
"""


@pytest.fixture
def filled(corpus, write):
    corpus.add([write("birds.txt", TEXT)], author="Hale", title="Birds", date="1990")
    return corpus


def keywords(page):
    return [line.keyword for line in page.lines]


def test_lemma_form_and_phrase(filled):
    assert keywords(filled.search("See")) == ["saw", "saw", "saw", "see", "sees"]
    assert keywords(filled.search("see", exact=True)) == ["see"]
    assert keywords(filled.search("sees")) == ["sees"]
    assert keywords(filled.search("give up")) == ["gave the fish up", "gave up"]
    assert filled.search("up . a").total == 0  # not across sentences
    assert filled.search("'; DROP TABLE --%").total == filled.search(" ").total == 0


def test_good_examples_come_first(filled):
    best, *rest = filled.search("see", order="good").lines
    assert (best.source, best.author, best.title) == ("birds.txt:3", "Hale", "Birds")
    assert rest[-1].context == "He cut the plank with a saw."
    assert filled.search("saw", order="good").lines[0].context == "He cut the plank with a saw."


def test_filters(filled, write):
    assert [line.left for line in filled.search("saw", pos="noun").lines] == [
        "He cut the plank with a "
    ]
    assert keywords(filled.search("see", containing="herons")) == []
    assert keywords(filled.search("see", containing="heron")) == ["saw", "sees"]
    [added] = filled.add(
        [write("fr.txt", "Le héron ne dit pas « see » mais il voit la porte.")]
    ).added
    assert filled.search("see", source_id=added.source.id).total == 1
    assert (filled.search("see", lang="fr").total, filled.search("see").total) == (1, 6)
    with pytest.raises(LexiplugError, match="noun, verb"):
        filled.search("see", pos="gerund")


def test_context_sorts_by_the_language(corpus, write):
    corpus.add(
        [write("a.txt", "Un vin zélé.\nLe vin étrange.\nCe vin doux.\nÉté vin fin.")], lang="fr"
    )
    right = corpus.search("vin", order="right").lines
    assert [line.right for line in right] == [" doux.", " étrange.", " fin.", " zélé."]
    left = corpus.search("vin", order="left").lines
    assert [line.left for line in left] == ["Ce ", "Été ", "Le ", "Un "]


def test_the_index_agrees_with_one_sentence_across_segments(corpus, write, monkeypatch):
    monkeypatch.setattr(build, "SEGMENT_SIZE", 100)
    monkeypatch.setattr(build, "_REMEMBERED", 5)
    rng, words = random.Random(1), ["gave", "gives", "it", "up", "the", "saw", "sees", ",", "café"]
    sentences = [f"We {' '.join(rng.choices(words, k=rng.randint(1, 12)))}!" for _ in range(150)]
    corpus.add([write("a.txt", "\n".join(sentences))], lang="en")
    for word in ("see", "give up", "the café"):
        expected = [(s, span) for s in sentences for span in sorted(find_spans(word, s, "en"))]
        assert len(expected) > 5
        for order in ORDERS:
            whole = corpus.search(word, order=order, limit=10_000).lines
            found = [(line.context, line.span) for line in whole]
            assert found == expected if order == "text" else sorted(found) == sorted(expected)
            assert corpus.search(word, order=order, offset=3, limit=4).lines == whole[3:7]
    sample = corpus.search("see", sample=7, order="left")
    assert sample.total == 7
    assert sample == corpus.search("see", sample=7, order="left")
    assert sample != corpus.search("see", sample=7, order="left", seed=1)


def test_wider_context_stays_in_its_file(filled, write):
    filled.add([write("more.txt", "Another text begins here.")])
    line = filled.search("sees").lines[0]
    assert filled.context(line.sentence_id) == (
        ["The heron gave the fish up.", "They gave up."],
        [],
    )


def test_counts(filled):
    counts = filled.frequency("see")
    assert (counts.hits, counts.forms[0], counts.sources) == (4, ("saw", 2), [("birds.txt", 4)])
    assert counts.doubtful == 1
    assert counts.per_million == pytest.approx(4e6 / filled.sources()[0].tokens)
    best = filled.collocates("fish")[0]
    assert (best.word, best.count, best.score) == ("heron", 2, 13.68)  # 14 + log2(2 * 2 / (2 + 3))
    words = [
        (w.word, w.count) for w in filled.worklist(has_entry=lambda word: word in ("see", "give"))
    ]
    assert words[:2] == [("heron", 3), ("fish", 2)]
    assert "the" not in dict(words)


def test_an_empty_corpus_answers_everything(corpus):
    assert corpus.search("a", order="left", containing="b", source_id=1, sample=2).total == 0
    assert corpus.frequency("a").hits == 0
    assert corpus.collocates("a") == corpus.worklist() == []


def test_a_copy_adds_nothing(filled, write, dictionary):
    before = dictionary.stats()
    [again] = filled.add([write("copy.txt.gz", gzip.compress(TEXT.encode()))]).added
    assert (again.is_new, again.source.name, dictionary.stats()) == (False, "birds.txt", before)


def test_removal_leaves_examples_and_nothing_else(filled, dictionary):
    line = filled.search("heron").lines[0]
    entry = dictionary.save(Entry("heron", senses=(Sense("a bird", examples=(line.example(),)),)))
    filled.remove(filled.find_source("birds.txt").id)
    [example] = dictionary.get(entry.id).senses[0].examples
    assert (example.text, example.author, example.date) == (line.context, "Hale", "1990")
    assert filled.context(line.sentence_id) == ([], [])
    with dictionary.reading() as connection:
        for table in ("source", "document", "segment", "sentence", "term", "reading", "posting"):
            assert not connection.exec_driver_sql(f"SELECT count(*) FROM corpus_{table}").scalar()


def test_a_broken_or_cancelled_file_leaves_nothing(corpus, write, dictionary):
    rows = "headword,context\n" + "run,She ran.\n" * 300
    with pytest.raises(InputError, match="line 302"):
        corpus.add([write("a.csv", rows + 'run,"She')])

    def cancel(path, tokens):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        corpus.add([write("a.txt", TEXT)], on_progress=cancel)
    assert (corpus.sources(), corpus.search("run").total, dictionary.stats().sentences) == (
        [],
        0,
        0,
    )


def test_a_usage_teaches_its_lemma(corpus, write):
    corpus.add([write("u.csv", "headword,context,span\nglimp,They glamp it.,5-10\n")], lang="en")
    assert keywords(corpus.search("glimp")) == ["glamp"]


def test_a_trained_pipeline_settles_lemmas(corpus, write, tmp_path):
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"ORTH": "saw"}]], {"LEMMA": "saw", "POS": "VERB"})
    nlp.to_disk(tmp_path / "tagger")
    path = write("a.txt", "They saw logs.")
    with pytest.raises(LexiplugError, match="spacy download"):
        corpus.add([path], pipeline="absent")
    corpus.add([path], pipeline=str(tmp_path / "tagger"))
    assert (corpus.search("see").total, corpus.search("log").total) == (0, 1)
