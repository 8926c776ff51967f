"""The one contract, checked on the same two entries in every format that can be written back."""

import random
import re
from dataclasses import replace

import pytest
from exchange.support import content, define, differences, entry_of, text_of

from lexiplug.dictionary import Entry, Example, Sense, StoredDraft, editing
from lexiplug.exchange import import_file

HOSTILE = """=1+1 <b>&amp;</b> ]]> "a", 'b'; \\de x: é\u00a0字 😀"""


@pytest.fixture(autouse=True)
def imported(dictionary, sample):
    return import_file(dictionary, sample)


@pytest.fixture
def exported(export, sample, dictionary, reread):
    """Export to the sample's format, and check that the file says what the dictionary does."""

    def run():
        path = export(sample.suffix)
        assert content(reread(path)) == content(dictionary.entries())
        return path

    return run


def kept(path):
    return set(re.findall(r"KEEP-\w+", text_of(path)))


def test_import_reads_the_same_entries(dictionary, imported):
    river = ("the side of a river", ["We sat on the bank.", "The bank was steep."])
    assert content(dictionary.entries()) == [
        ("bank", "noun", [river, ("", ["The bank shut at four."])]),
        ("shore", "noun", [("land by the sea", [])]),
    ]
    counts = imported.entries, imported.senses, imported.definitions, imported.examples
    assert counts == (2, 3, 2, 3)


def test_without_edits_the_bytes_come_back(dictionary, sample, export):
    assert export(sample.suffix).read_bytes() == sample.read_bytes()
    dictionary.save_all([replace(each, status="final") for each in dictionary.entries()], "Review")
    assert export(sample.suffix).read_bytes() == sample.read_bytes()


def test_an_accepted_draft_is_all_that_changes(dictionary, sample, exported):
    bank = entry_of(dictionary, "bank")
    line = bank.senses[1].examples[0]
    dictionary.accept_draft(StoredDraft("bank", "lender", line, "m", sense_id=bank.senses[1].id))
    removed, added = differences(sample, exported())
    assert removed == []
    syntax = {"definition", "definitions", "def", "form", "lang", "en", "text"}
    assert [word for word in added if word.isalnum() and word not in syntax] == ["lender"]


def test_rewording_keeps_markup_round_the_words_that_stay(dictionary, sample, exported):
    define(dictionary, "bank", 0, "the edge of a river")
    removed, added = differences(sample, exported())
    assert (set(removed), set(added)) == ({"side"}, {"edge"})


def swap_senses(dictionary, bank, shore):
    dictionary.save(editing.move_sense(bank, bank.senses[1].id, -1))


def merge_senses(dictionary, bank, shore):
    dictionary.save(editing.merge_senses(bank, bank.senses[0].id, bank.senses[1].id))


def split_sense(dictionary, bank, shore):
    dictionary.save(
        editing.split_sense(bank, bank.senses[0].id, definition="a slope", examples=[0])
    )


def demote_sense(dictionary, bank, shore):
    dictionary.save(editing.demote_sense(bank, bank.senses[1].id))


def merge_entries(dictionary, bank, shore):
    dictionary.merge_entries(bank, shore)


def split_entry(dictionary, bank, shore):
    _, second = dictionary.split_entry(bank, [bank.senses[1].id])
    dictionary.save(replace(second, headword="banque"))


def rename(dictionary, bank, shore):
    dictionary.save(replace(bank, headword=HOSTILE, pos="verb"))


def add(dictionary, bank, shore):
    sense = Sense(HOSTILE, examples=(Example(HOSTILE, (0, 4)), Example("Another one.")))
    dictionary.save(replace(shore, senses=(sense, *shore.senses)))
    dictionary.save(Entry("coast", "noun", (replace(sense, id=Sense().id),)))


EDITS = (
    swap_senses,
    merge_senses,
    split_sense,
    demote_sense,
    merge_entries,
    split_entry,
    rename,
    add,
)


@pytest.mark.parametrize("edit", EDITS)
def test_unmodelled_fields_outlive_an_edit(dictionary, sample, exported, edit):
    edit(dictionary, entry_of(dictionary, "bank"), entry_of(dictionary, "shore"))
    path = exported()
    assert kept(path) == kept(sample)
    before = content(dictionary.entries())
    report = import_file(dictionary, path)
    assert (report.added, report.conflicts, content(dictionary.entries())) == (0, [], before)


def test_deleting_takes_only_what_was_deleted(dictionary, sample, exported, export):
    bank = entry_of(dictionary, "bank")
    dictionary.save(editing.remove_sense(bank, bank.senses[1].id))
    dictionary.delete(entry_of(dictionary, "shore"))
    assert kept(exported()) == kept(sample) - {"KEEP-second", "KEEP-other"}
    dictionary.delete(entry_of(dictionary, "bank"))
    marks = r"<entry [^>]*dateDeleted[^>]*/>"  # by which LIFT tells FLEx what to delete
    assert "bank" not in re.sub(marks, "", text_of(export(sample.suffix)))


def random_edit(entry, rng):
    sense, other = (rng.choice(entry.senses) for _ in range(2))
    text = f"wording {rng.random()}"
    edits = [
        lambda: editing.add_sense(entry, Sense(text), after_id=sense.id),
        lambda: editing.update_sense(entry, sense.id, definition=text),
        lambda: editing.add_example(entry, sense.id, Example(text)),
        lambda: replace(entry, senses=tuple(rng.sample(entry.senses, len(entry.senses)))),
    ]
    if sense.examples:
        edits += [
            lambda: editing.remove_example(entry, sense.id, 0),
            lambda: editing.split_sense(entry, sense.id, definition=text, examples=[0]),
        ]
    if sense is not other:
        edits += [
            lambda: editing.merge_senses(entry, sense.id, other.id),
            lambda: editing.remove_sense(entry, sense.id),
        ]
    return rng.choice(edits)()


def test_any_run_of_edits_is_exported_faithfully(dictionary, exported, sample):
    rng = random.Random(sample.name)
    for _ in range(2):
        for entry in list(dictionary.entries()):
            for _ in range(4):
                entry = random_edit(entry, rng)
            dictionary.save(entry)
        before = content(dictionary.entries())
        assert import_file(dictionary, exported()).conflicts == []
        assert content(dictionary.entries()) == before


def test_importing_again_duplicates_nothing_and_keeps_edits(dictionary, sample, exported):
    define(dictionary, "bank", 1, "a lender")
    before = content(dictionary.entries())
    report = import_file(dictionary, sample)
    assert (report.added, report.updated, report.unchanged) == (0, 0, 2)
    assert content(dictionary.entries()) == before
    assert kept(exported()) == kept(sample)
