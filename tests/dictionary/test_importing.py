from uuid import UUID

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiplug.dictionary import Entry, Example, Origin, Sense, editing
from lexiplug.dictionary.importing.merge import Merge


def read(headword, name="", *definitions, format="lift", **fields):
    """An entry as a reader gives it. A definition "s1=text" has the outside id s1."""
    parts = (definition.rpartition("=") for definition in definitions)
    senses = tuple(Sense(text, origin=Origin(format, key)) for key, _, text in parts)
    return Entry(headword, senses=senses, origin=Origin(format, name, "<record/>"), **fields)


def take(d, *entries, name="a.lift", **options):
    with d.importing(name, name.rpartition(".")[2], **options) as run:
        run.file.header = f"header of {name}"
        for entry in entries:
            run.add(entry)
    return run.report


def definitions(d):
    return [[sense.definition for sense in e.all_senses()] for e in d.entries(order="file")]


def reword(d, word, index, text):
    (entry,) = d.lookup(word)
    return d.save(editing.update_sense(entry, entry.senses[index].id, definition=text))


def test_importing_again_changes_nothing(d):
    def file():
        parent = read("b", "e1", "s1=one", "", "")
        child = read("b up", "", "two", parent_id=parent.id)
        return parent, child, read("a", "", "three"), read("a", "", "four")

    assert take(d, *file()).added == 4
    before, revision = list(d.entries_with_baselines()), d.revision()
    assert [entry.headword for entry, _ in before] == ["b", "b up", "a", "a"]
    assert before[0][0].senses[0].provenance.source == "a.lift"
    assert take(d, *file()).unchanged == 4
    assert (list(d.entries_with_baselines()), d.revision()) == (before, revision)


def test_an_update_keeps_ids_and_takes_the_new_order(d):
    take(d, read("b", "e1", "s1=one", "s2=two"), read("a", "e2"))
    (old,) = d.lookup("b")
    report = take(d, read("a", "e2"), read("bee", "e1", "s2=TWO", "s3=new", "s1=one"))
    assert report.changes == [("updated", "bee")]
    assert definitions(d) == [[], ["TWO", "new", "one"]]
    assert [sense.id for sense in d.get(old.id).senses[::-2]] == [s.id for s in old.senses]


def test_entries_with_guids_are_edited_by_a_file_of_any_name(d):
    guid = str(UUID(int=1))
    take(d, read("b", guid, "s1=one"))
    take(d, read("bee", guid, "s1=ONE"), name="renamed.lift")
    assert (d.headwords(), definitions(d)) == ({"bee"}, [["ONE"]])
    assert [source.header for source in d.sources()] == ["header of renamed.lift"]
    take(d, read("b", guid, "s1=one"))  # the old file again has nothing new to say
    assert (d.headwords(), definitions(d)) == ({"bee"}, [["ONE"]])


def test_both_sides_changes_are_kept(d):
    take(d, read("w", "e", "s1=one", "s2=two"))
    entry = reword(d, "w", 0, "mine")
    entry = editing.add_example(entry, entry.senses[1].id, Example("my example"))
    d.save(editing.add_sense(entry, Sense("my sense")))
    assert d.baseline(entry.id).senses[0].definition == "one"
    report = take(d, read("w", "e", "s1=one", "s2=theirs", "s3=their sense", pos="noun"))
    assert (report.conflicts, definitions(d)) == (
        [],
        [["mine", "theirs", "my sense", "their sense"]],
    )
    entry = d.get(entry.id)
    assert (entry.pos, entry.senses[1].examples) == ("noun", (Example("my example"),))


@pytest.mark.parametrize("key", ["s1=", ""])
def test_a_clash_keeps_the_local_edit_until_told_otherwise(d, key):
    take(d, read("w", "", f"{key}one"))
    reword(d, "w", 0, "mine")
    for _ in range(2):
        (conflict,) = take(d, read("w", "", f"{key}theirs")).conflicts
        assert (conflict.ours, conflict.theirs, definitions(d)) == ("mine", "theirs", [["mine"]])
    take(d, read("w", "", f"{key}theirs"), prefer_file=True)
    assert definitions(d) == [["theirs"]]
    assert take(d, read("w", "", f"{key}theirs")).conflicts == []


def test_a_sense_dropped_by_the_file_stays_if_it_was_edited(d):
    take(d, read("w", "e", "s1=one", "s2=two", "s3=three"))
    reword(d, "w", 0, "mine")
    assert len(take(d, read("w", "e", "s3=three")).conflicts) == 1
    assert definitions(d) == [["mine", "three"]]


def test_what_was_deleted_or_merged_here_does_not_come_back(d):
    def file():
        return read("w", "e1", "s1=one", "s2=two"), read("gone", "e2", "s3=three")

    take(d, *file())
    (entry,) = d.lookup("w")
    d.save(editing.merge_senses(entry, *(sense.id for sense in entry.senses)))
    d.delete(*d.lookup("gone"))
    report = take(d, *file())
    assert (report.deleted_here, report.conflicts, definitions(d)) == (1, [], [["one; two"]])
    assert len(take(d, read("gone", "e2", "s3=changed")).conflicts) == 1
    take(d, read("gone", "e2", "s3=changed"), prefer_file=True)
    assert d.lookup("gone")[0].senses[0].definition == "changed"


def test_work_made_here_is_recognised_when_it_comes_back(d):
    made = d.save(Entry("w", senses=(Sense("one"),)))
    report = take(d, read("w", str(UUID(made.id)), f"s_{made.senses[0].id}=one", "s2=two"))
    assert (report.conflicts, definitions(d)) == ([], [["one", "two"]])
    assert d.get(made.id).senses[0].provenance.kind == "typed"


def test_another_format_only_adds(d):
    take(d, read("w", "e", "s1=one", "s2=two", etymology="old"))
    for _ in range(2):
        take(d, read("w", "", "two", "three", format="csv"), name="b.csv")
        (entry,) = d.entries()
        assert (definitions(d), entry.etymology) == ([["one", "two", "three"]], "old")
        assert (entry.origin.id, entry.senses[1].origin.id) == ("e", "s2")


def test_unrelated_files_may_use_the_same_ids(d):
    take(d, read("cat", "e1", "one"))
    take(d, read("dog", "e1", "two"), name="b.lift")
    assert definitions(d) == [["one"], ["two"]]


def test_repeated_ids_are_kept_with_a_warning(d):
    for _ in range(2):
        report = take(d, read("a", "e", "s-1=one"), read("b", "e", "s-1=two"))
        assert (len(report.warnings), definitions(d)) == (2, [["one"], ["two"]])


def test_a_dry_run_or_a_failure_leaves_nothing_and_undo_takes_all(d):
    entries = [read(f"w{n}", f"e{n}", "text") for n in range(1200)]
    assert take(d, *entries, dry_run=True).added == 1200
    with pytest.raises(KeyboardInterrupt), d.importing("a.lift", "lift") as run:
        for entry in entries:
            run.add(entry)
        raise KeyboardInterrupt
    assert (d.count(), d.sources(), d.history()) == (0, [], [])
    take(d, *entries)
    d.undo()
    assert (d.count(), d.sources(), d.search_definitions("text")) == (0, [], [])


BASE = Entry("w", senses=tuple(Sense(text) for text in "abcd"))
STEPS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 9)), max_size=6)


def edited(steps, who):
    entry = BASE
    for step, (kind, index) in enumerate(steps):
        senses = list(entry.all_senses())
        sense = senses[index % len(senses)]
        if kind == 0:
            entry = editing.add_sense(entry, Sense(f"{who}{step}"), after_id=sense.id)
        elif kind == 1:
            entry = editing.update_sense(entry, sense.id, definition=f"{who}{step}")
        elif kind == 2:
            entry = editing.move_sense(entry, sense.id, -1)
        elif kind == 3 and len(senses) > 1:
            entry = editing.remove_sense(entry, sense.id)
        elif sense in entry.senses[1:]:
            entry = editing.demote_sense(entry, sense.id)
    return entry


@given(STEPS, STEPS)
def test_merging_loses_no_local_wording_and_no_wording_of_the_file_in_silence(mine, files):
    ours, theirs = edited(mine, "ours"), edited(files, "theirs")
    merge = Merge()
    assert merge.entry(BASE, ours, BASE) == ours
    assert merge.entry(BASE, BASE, theirs) == theirs
    merged = [sense.definition for sense in merge.entry(BASE, ours, theirs).all_senses()]
    assert len(merged) == len(set(merged))
    reported = [conflict.theirs for conflict in merge.conflicts]
    for side, kept in ((ours, merged), (theirs, merged + reported)):
        assert {s.definition for s in side.all_senses()} - set("abcd") <= set(kept)


def test_an_empty_sense_is_known_by_its_id(d):
    take(d, read("w", "e", "s1="))
    (entry,) = d.entries()
    d.save(editing.add_example(entry, entry.senses[0].id, Example("mine")))
    take(d, read("w", "e", "s1=filled", "s2="))
    assert [len(sense.examples) for sense in d.get(entry.id).senses] == [1, 0]


def test_a_reader_that_keeps_our_ids_overwrites_nothing(d):
    entry = d.save(Entry("mine", senses=(Sense("typed"),)))
    report = take(d, Entry("mine", id=entry.id), Entry("other", id=entry.id))
    assert (report.added, definitions(d)) == (1, [["typed"], []])


def test_entries_that_left_the_file_are_kept_and_counted(d):
    take(d, read("a", "e1"), read("b", "e2"))
    assert take(d, read("a", "e1")).warnings[0].endswith("were kept: 1.")
    assert d.count() == 2


@pytest.mark.parametrize("file", [("one", "two"), ("one",)], ids=["original", "export"])
def test_wording_that_moved_between_senses_is_no_conflict(d, file):
    take(d, read("w", "", "one", "two"))
    entry = reword(d, "w", 1, "one")
    d.save(editing.remove_sense(entry, entry.senses[0].id))
    assert (take(d, read("w", "", *file)).conflicts, definitions(d)) == ([], [["one"]])
