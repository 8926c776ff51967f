import unicodedata
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexiplug.dictionary import (
    EditError,
    Entry,
    Example,
    Form,
    Origin,
    Reference,
    Sense,
    Settings,
    editing,
)


def add(d, *words):
    return d.save_all([Entry(word) for word in words], "Add")


def listed(d, query="", **options):
    return [row.headword for row in d.search(query, **options)]


def outline(entry):
    return [f"{number} {sense.definition}" for number, sense in entry.numbered_senses()]


@settings(
    max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.text(min_size=1).filter(str.strip), st.text(min_size=1).filter(str.strip))
def test_any_text_is_stored_exactly_and_found(d, word, text):
    entry = d.save(Entry(word, senses=(Sense(text, examples=(Example(text, (0, 1)),)),)))
    assert d.get(entry.id) == entry
    assert (entry.headword, entry.senses[0].definition) == (word, text)
    assert d.lookup(word) == [entry]
    assert word in listed(d, word)
    d.search_definitions(text)
    d.delete(entry)


def test_order_follows_the_language_and_its_undo(d):
    add(d, "zon", "Berlin", "öl", "cat", "apple", "-ness", "ox", "B10", "B2")
    english = ["apple", "B2", "B10", "Berlin", "cat", "-ness", "öl", "ox", "zon"]
    assert listed(d) == english
    d.save_settings(Settings(lang="sv"))
    assert listed(d)[-3:] == ["ox", "zon", "öl"]
    assert listed(d, "o") == ["ox", "öl"]
    d.undo()
    assert listed(d) == english


def test_a_language_that_is_no_tag_still_sorts(d):
    d.save_settings(Settings(lang="the English language"))
    add(d, "b", "A")
    assert listed(d) == ["A", "b"]


def test_pages_positions_and_status_hold_in_a_long_list(d):
    words = [f"{stem}{n:04}" for stem in ("apple", "Berlin", "cat") for n in range(834)]
    entries = [Entry(word, status="final" if word[0] == "B" else "new") for word in words]
    d.save_all(reversed(entries), "Add")
    assert listed(d, offset=800, limit=1000) == words[800:1800]
    assert listed(d, "ber", offset=830) == words[1664:1668]
    assert (d.count(), d.count(status="final"), d.count("c", status="final")) == (2502, 834, 0)
    assert d.position(entries[2000].id) == 2000


def test_search_ignores_case_accents_and_composition(d):
    add(d, "Côte", "côtelette", unicodedata.normalize("NFD", "côté"), "cœur", "aujourd’hui", "50%")
    assert len(listed(d, "COTE")) == d.count("côte") == 3
    assert listed(d, "coeu") == ["cœur"]
    assert listed(d, "aujourd'h") == ["aujourd’hui"]
    assert listed(d, "%") == []
    assert len(d.lookup("côté")) == 1
    assert len(d.lookup("cote")) == 2
    assert d.lookup("cote", exact=True) == []


def test_inflections_are_searched_and_whole_words_come_first(d):
    add(d, "ranch")
    d.save(Entry("run", inflections=(Form("ran"), Form("rang"))))
    assert listed(d, "ran") == ["run", "ranch"]


def test_full_text_search_follows_edits(d):
    senses = (Sense("a place for money"), Sense("x", subsenses=(Sense("côté of a river 河岸"),)))
    entry = d.save(Entry("bank", senses=senses))

    def found(query):
        return [sense.id for _, sense in d.search_definitions(query)]

    assert found("COTE riv") == found("岸") == [senses[1].subsenses[0].id]
    assert found("money river") == found('" OR NEAR(') == found("") == []
    entry = d.save(editing.update_sense(entry, senses[0].id, definition="a lender"))
    assert (found("money"), found("lender")) == ([], [senses[0].id])
    d.delete(entry)
    assert found("lender") == []


def test_senses_can_be_rearranged():
    a, b, c = Sense("a"), Sense("b"), Sense("c")
    entry = editing.move_sense(Entry("w", senses=(a, b, c)), c.id, -1)
    entry = editing.demote_sense(editing.demote_sense(entry, c.id), b.id)
    assert outline(entry) == ["1 a", "1.1 c", "1.2 b"]
    assert editing.move_sense(entry, c.id, -1) == entry
    assert outline(editing.promote_sense(entry, c.id)) == ["1 a", "1.1 b", "2 c"]
    assert outline(editing.remove_sense(entry, a.id)) == ["1 c", "2 b"]
    assert outline(editing.merge_senses(entry, c.id, a.id)) == ["1 c; a", "2 b"]
    assert outline(editing.merge_senses(entry, a.id, c.id)) == ["1 a; c", "1.1 b"]


def test_references_and_origins_survive_renumbering_merging_and_splitting(d):
    first = Sense("first", examples=(Example("one"),), origin=Origin("lift", "s1", "<a/>"))
    second = Sense("second", examples=(Example("two"),), origin=Origin("lift", "s2", "<b/>"))
    entry = d.save(Entry("bank", senses=(first, second, Sense("third"))))

    def leads_to():
        found = [d.resolve(Reference(target)) for target in (second.id, "s2")]
        assert found[0] == found[1]
        return found[0] and (found[0][0].homograph, found[0][1])

    entry = d.save(editing.move_sense(entry, second.id, 1))
    assert leads_to() == (0, "3")
    entry = d.save(editing.merge_senses(entry, first.id, second.id))
    assert leads_to() == (0, "1")
    entry = d.save(editing.split_sense(entry, first.id, definition="new", examples=[1]))
    kept, new, _ = entry.senses
    assert (kept.origin, kept.merged[0].origin, new.origin) == (first.origin, second.origin, None)
    assert (kept.examples, new.examples) == (first.examples, second.examples)
    old, split = d.split_entry(entry, [first.id])
    assert (old.homograph, leads_to()) == (1, (2, "1"))
    merged = d.merge_entries(old, split)
    assert (leads_to(), d.count()) == ((1, "3"), 1)
    assert d.resolve(Reference(split.id)) == (merged, "")
    d.delete(merged)
    assert leads_to() is None


def test_subentries_outlive_their_parent(d):
    kick, boot = add(d, "kick", "boot")
    idiom = d.save(Entry("kick the bucket", parent_id=kick.id, kind="idiom"))
    with pytest.raises(EditError, match="subentry of itself"):
        d.save(replace(kick, parent_id=idiom.id))
    boot = d.merge_entries(boot, kick)
    assert [each.id for each in d.subentries(boot.id)] == [idiom.id]
    assert d.lookup("kick") == [boot]
    d.delete(boot)
    assert d.get(idiom.id).parent_id == ""


def test_provenance_and_labels_are_recorded(d, other):
    entry = d.save(Entry("w", senses=(Sense("typed", labels=("rare",)), Sense())))
    entry = other.save(editing.update_sense(entry, entry.senses[0].id, definition="retyped"))
    typed, empty = (sense.provenance for sense in entry.senses)
    assert (typed.kind, typed.author, typed.editor, empty) == ("typed", "ann", "bob", None)
    assert d.settings.labels == ("rare",)


@pytest.mark.parametrize(
    "entry",
    [
        Entry(" "),
        Entry("w", status="done"),
        Entry("w", homograph=-1),
        Entry("\ud800"),
        Entry("w", senses=(Sense("a"),) * 2),
        Entry("w", senses=(Sense("a", examples=(Example("e", (1, 2, 3)),)),)),
    ],
)
def test_an_unsound_entry_is_refused(d, entry):
    with pytest.raises(EditError):
        d.save_all([Entry("sound"), entry], "Add")
    assert (d.count(), d.history()) == (0, [])
