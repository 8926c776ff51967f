"""The shipped selectors, through the Python API."""

import shutil
import stat
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from words import MONEY, MONEY_LINES, OTHERS, RIVER, RIVER_LINES, write_words

import lexiplug
from lexiplug.corpus.locate import usage_of
from lexiplug.dictionary import Dictionary, Entry, Example, Provenance, Sense, editing, references
from lexiplug.drafting.plan import PlannedUsage
from lexiplug.selector.config import STARTERS, Scoring, read_selector
from lexiplug.selector.selector import Selector
from lexiplug.senses import cache, proposals, scoring
from lexiplug.senses import finder as finder_module

pytestmark = pytest.mark.slow

BANKS = [usage_of("bank", line, "en") for line in MONEY_LINES + RIVER_LINES]


@pytest.fixture
def db(tmp_path):
    return write_words(tmp_path / "house.db")


def change(db, word, edit):
    with Dictionary.open(db) as dictionary:
        (entry,) = dictionary.lookup(word)
        dictionary.save(edit(entry))


def test_lines_find_their_senses_and_a_missing_sense_ranks_first(db):
    with lexiplug.open_senses(db) as finder:
        fits = finder.match(BANKS)
        assert [fit.match.definition for fit in fits] == [MONEY] * 4 + [RIVER] * 3
        assert not any(fit.new_sense for fit in fits)
        change(db, "bank", lambda entry: replace(entry, senses=entry.senses[:1]))
        fits = finder.match(BANKS)
        assert min(fit.novelty for fit in fits[4:]) > max(fit.novelty for fit in fits[:4])
        assert any(fit.new_sense for fit in fits[4:])
        (unknown,) = finder.match([usage_of("otter", "An otter swam by.", "en")])
        assert (unknown.match, unknown.new_sense) == (None, True)


def test_attached_lines_teach_a_sense_whose_definition_says_little(tmp_path):
    db = write_words(tmp_path / "house.db", bank=("the first kind", "the second kind"))

    def attach(entry):
        for sense, usage in zip(entry.senses, (BANKS[4], BANKS[0]), strict=True):
            entry = editing.add_example(entry, sense.id, Example.from_usage(usage))
        return entry

    change(db, "bank", attach)
    with lexiplug.open_senses(db) as finder:
        fits = finder.match(BANKS)
    assert [fit.match.sense for fit in fits] == list("2222111")
    assert fits[0].match.score == fits[4].match.score == 1


def test_grouping_and_french(tmp_path):
    with Dictionary.open(tmp_path / "fr.db", create=True, lang="fr") as dictionary:
        senses = (
            Sense("Juriste qui défend un accusé en justice."),
            Sense("Fruit vert à gros noyau."),
        )
        dictionary.save(Entry("avocat", "nom", senses))
    lines = ["Son avocat a plaidé devant le tribunal.", "Elle mange un avocat bien mûr en salade."]
    with lexiplug.open_senses(tmp_path / "fr.db") as finder:
        fits = finder.match([usage_of("avocat", line, "fr") for line in lines])
        assert [fit.match.sense for fit in fits] == ["1", "2"]
        assert list(map(sorted, finder.group(BANKS))) == [[0, 1, 2, 3], [4, 5, 6]]
        assert len(finder.group(BANKS[:4])) == 1
        with pytest.raises(lexiplug.LexiplugError, match="At most 2,000"):
            finder.group(BANKS * 300)


def test_look_ups_name_their_source_and_follow_edits(tmp_path):
    db = write_words(tmp_path / "house.db", bank=(), others={"kettle": OTHERS["kettle"]})
    reference = write_words(tmp_path / "old.db", bank=(), title="Old Words")
    with Dictionary.open(db) as dictionary:
        references.attach(dictionary, reference)
    with lexiplug.Project(db, reference="none") as project:
        assert {each.source for each in project.lookup("the edge of a lake")} == {"House"}
    with lexiplug.open_senses(db) as finder:
        best = finder.nearest(BANKS[4])[0]
        assert (best.headword, best.source, best.entry_id) == ("shore", "Old Words", "")
        assert [(e.headword, e.source) for e in finder.find("a pot for heating water", 1)] == [
            ("kettle", "House")
        ]
        change(db, "kettle", lambda entry: replace(entry, senses=(Sense("a large drum"),)))
        assert finder.find("a percussion instrument")[0].definition == "a large drum"
        draft = Sense("a large drum", provenance=Provenance("drafted", outcome="unreviewed"))
        change(db, "kettle", lambda entry: replace(entry, senses=(draft,)))
        assert "a large drum" not in [each.definition for each in finder.find("a drum")]


def test_vectors_are_private_and_a_second_run_loads_no_encoder(db, tmp_path, monkeypatch):
    monkeypatch.setattr("lexiplug.senses.cache.user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(finder_module, "QUICK_BACKLOG", 3)
    with lexiplug.open_senses(db) as finder:
        first = finder.match(BANKS)
        assert (finder.nearest(BANKS[0], quickly=True), finder.unread("en")) == ([], 4)
        assert finder.nearest(BANKS[0]) == finder.nearest(BANKS[0], quickly=True) != []
    assert stat.S_IMODE((tmp_path / "cache/vectors").stat().st_mode) == 0o700
    monkeypatch.setattr(Selector, "shared", None)
    with lexiplug.open_senses(db) as finder:
        assert finder.match(BANKS) == first
        for file in (tmp_path / "cache/vectors").glob("*/*.db"):
            file.write_text("damaged" * 100)
        with pytest.raises(lexiplug.LexiplugError, match="only a cache: delete it"):
            finder.match(BANKS)


def test_vectors_go_with_their_dictionary(cli, db, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / "cache")
    with lexiplug.open_senses(db) as finder, lexiplug.open_senses() as alone:
        finder.match(BANKS)
        alone.group(BANKS)
    cli("models")
    assert len(list((tmp_path / "cache/vectors").iterdir())) == 1
    db.unlink()
    cli("models")
    assert list((tmp_path / "cache/vectors").iterdir()) == []


def test_the_backlog_follows_edits_and_other_readers_without_rehashing(db, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(finder_module, "QUICK_BACKLOG", 0)
    size = read_selector(STARTERS / "en").size
    monkeypatch.setattr(
        Selector, "shared", lambda *_: Mock(definitions=lambda _: np.ones((1, size)))
    )
    hashed, key = [], cache.key_of
    monkeypatch.setattr(cache, "key_of", lambda text: hashed.append(text) or key(text))
    with lexiplug.open_senses(db) as finder, lexiplug.open_senses(db) as other:
        assert [finder.unread("en"), finder.unread("en"), len(hashed)] == [6, 6, 6]
        change(db, "kettle", lambda entry: replace(entry, senses=(Sense("a drum"), Sense("a pot"))))
        assert (finder.unread("en"), len(hashed)) == (7, 9)
        for left, text in ((6, "a drum"), (6, "a cat"), (5, "a pot")):
            other.vectors("en").definitions([text])
            assert finder.unread("en") == left
        shutil.rmtree(tmp_path / "cache")
        assert finder.unread("en") == 7


def test_synonyms_follow_the_sentence(db):
    with lexiplug.open_senses(db) as finder:
        money, river = ([each.word for each in finder.synonyms(BANKS[at], 5)] for at in (0, 4))
    assert "lender" in money and "shore" in river
    assert "shore" not in money and not {"bank", "banking"} & {*money, *river}


@given(st.integers(0, 40), st.integers(0, 1000))
def test_groups_hold_each_line_once_and_evidence_comes_from_the_group(count, seed):
    lines = np.random.default_rng(seed).normal(size=(count, 2, 3))
    groups = scoring.groups(lines / np.linalg.norm(lines, axis=2, keepdims=True), Scoring())
    assert sorted(at for group in groups for at in group) == list(range(count))
    assert list(map(len, groups)) == sorted(map(len, groups), reverse=True)
    items = [PlannedUsage(BANKS[at % len(BANKS)]) for at in range(count)]
    for group in groups:
        read = proposals.evidence(group, items)
        assert set(read) <= set(group)
        assert len(read) == min(5, len({items[at] for at in group}))


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_a_shipped_selector_is_small_credited_and_matches_its_recipe(lang):
    from lexiplug.trainer.recipe import find_recipe, read_any_recipe

    from lexiplug.selector.config import read_selector

    folder, recipe = STARTERS / lang, read_any_recipe(find_recipe(f"selector-{lang}"))
    assert sum(file.stat().st_size for file in folder.iterdir()) < 6_000_000
    assert (read_selector(folder), recipe.reserved_buckets) == (recipe.selector, 10)
    card = (folder / "README.md").read_text("utf-8")
    assert recipe.train and all(source.credit in card for source in recipe.train)


def test_every_new_sense_is_listed_before_one_repeats_and_no_line_is_lost(tmp_path):
    db = write_words(tmp_path / "house.db", bank=("a row of keys on an organ",))
    items = [PlannedUsage(usage) for usage in BANKS]
    with lexiplug.open_senses(db) as finder:
        new = proposals.only_new(proposals.by_usage(items, finder), 2, finder)
        assert sorted(each.read[0].usage.context in RIVER_LINES for each in new) == [False, True]
        plane = PlannedUsage(
            usage_of("bank", "The pilot banked the plane sharply to the left.", "en")
        )
        *_, last = groups = proposals.by_sense([*items, *items, plane], finder, match=False)
    assert [len(each.lines) for each in groups] == [8, 6]
    assert last.strays == (plane,)


def test_definitions_that_are_left_out_are_counted(db, monkeypatch):
    monkeypatch.setattr(finder_module, "QUICK_BACKLOG", 0)
    notices = []
    with lexiplug.Project(db, on_notice=notices.append) as project:
        project.synonyms(BANKS[0])
    assert len(notices) == 1 and "definitions are left out" in notices[0]
