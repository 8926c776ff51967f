"""No import or export destroys anything unasked, and an export is a baseline."""

import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import openpyxl
import pytest
from exchange.support import define, entry_of, text_of, validate

from lexiplug.dictionary import (
    Dictionary,
    Entry,
    Example,
    Provenance,
    Reference,
    Sense,
    StoredDraft,
    Translation,
    editing,
)
from lexiplug.errors import InputError
from lexiplug.exchange import RemovalRefused, export_file, import_file, parse_field_map

TREES = (
    "Term,Definition,Example\n"
    "ash,a tree with black buds,The ash is late.\n"
    "ash,the wood of that tree,An oar of ash.\n"
    "elm,a tall tree,\n"
    "yew,an evergreen,\n"
)
FORMATS = ("lift", "tei", "dmlex-xml", "dmlex-json", "nvh", "lexonomy-xml", "sfm")
FORMATS += ("csv", "tsv", "xlsx", "jsonl")


def meanings(dictionary, word):
    return [sense.definition for sense in entry_of(dictionary, word).all_senses()]


def edit(path, old, new):
    if path.suffix != ".xlsx":
        assert old.encode() in path.read_bytes()
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
        return
    workbook = openpyxl.load_workbook(path)
    for cell in (cell for row in workbook.active for cell in row):
        if isinstance(cell.value, str):
            cell.value = cell.value.replace(old, new)
    workbook.save(path)


# Importing


@pytest.mark.parametrize(
    ("name", "text", "fields"),
    [
        ("a.csv", "Term,Scope\nash,a tree\n", {"definition": "Scope"}),
        ("a.sfm", "\\lx ash\n\\scope a tree\n", {"definition": "scope"}),
    ],
)
def test_the_map_is_remembered_and_tried_on_other_files(dictionary, load, name, text, fields):
    load(name, text, fields=fields)
    assert load(name, text.replace("a tree", "a tall tree")).updated == 1
    assert meanings(dictionary, "ash") == ["a tall tree"]
    report = load("b" + name, text.replace("ash", "elm"))
    assert meanings(dictionary, "elm") == ["a tree"]
    assert any(f"the map of {name}" in line for line in report.lines())


def test_a_map_that_does_not_fit_another_file_is_not_used(dictionary, load):
    load("a.sfm", "\\lx ash\n\\scope a tree\n", fields={"definition": "scope"})
    load("b.sfm", "\\lx elm\n\\de a tall tree\n")
    assert meanings(dictionary, "elm") == ["a tall tree"]


def test_a_dropped_column_leaves_its_field_alone(dictionary, load):
    load("a.csv", "Term,POS,Definition,Example,Notes\nash,noun,a tree,An ash fell.,common\n")
    report = load("a.csv", "Term,Definition\nash,a tall tree\n")
    entry = entry_of(dictionary, "ash")
    (sense,) = entry.senses
    assert (entry.pos, sense.definition, sense.notes) == ("noun", "a tall tree", ("common",))
    assert [example.text for example in sense.examples] == ["An ash fell."]
    assert "sense examples" in report.warnings[0]
    load("a.csv", "Term,POS,Definition,Example,Notes\nash,noun,a tall tree,An ash fell.,rare\n")
    assert entry_of(dictionary, "ash").senses[0].notes == ("rare",)


@pytest.mark.parametrize(
    ("name", "text", "later"),
    [
        ("a.csv", "Term,Definition\nash,a tree\n", "Term,Xyz\nash,a tree\n"),
        ("a.csv", "Term,Definition,Description\nash,a tree,todo\n", "Term,Description\nash,todo\n"),
        (
            "a.sfm",
            "\\lx ash\n\\de a tree\n\\xv It fell.\n",
            "\\lx ash\n\\zz a tree\n\\xv It fell.\n",
        ),
    ],
)
def test_definitions_that_cannot_be_read_are_not_deleted(dictionary, load, name, text, later):
    load(name, text)
    load(name, later, confirm=True)
    assert meanings(dictionary, "ash") == ["a tree"]
    load(name, text)
    assert meanings(dictionary, "ash") == ["a tree"]


def test_another_file_adds_and_replaces_only_when_told(dictionary, load):
    load("trees.csv", TREES)
    more = "Term,Definition\nash,what a fire leaves\n"
    everything = ["a tree with black buds", "the wood of that tree", "what a fire leaves"]
    for name, text in (("more.csv", more), ("trees.csv", TREES), ("more.csv", more)):
        load(name, text, confirm=True)
        assert meanings(dictionary, "ash") == everything
    with pytest.raises(RemovalRefused, match="2 senses and 2 examples"):
        load("more.csv", more, replace=True)
    load("more.csv", more, replace=True, confirm=True)
    assert meanings(dictionary, "ash") == ["what a fire leaves"]


def test_a_moved_file_is_still_the_same_file(dictionary, load, tmp_path):
    load("trees.csv", TREES)
    (tmp_path / "new").mkdir()
    moved = (tmp_path / "trees.csv").rename(tmp_path / "new" / "trees.csv")
    edit(moved, "an evergreen", "a churchyard tree")
    import_file(dictionary, moved)
    assert meanings(dictionary, "yew") == ["a churchyard tree"]


def test_a_removal_is_counted_first_needs_yes_and_can_be_undone(cli, dictionary, load, write):
    load("trees.csv", TREES)
    path = write("trees.csv", TREES.replace("ash,the wood of that tree,An oar of ash.\n", ""))
    db = ("--db", dictionary.path)
    assert cli("import", path, *db, "--dry-run").stdout.startswith(
        "Would remove 1 sense and 1 example\n  ash: the sense “the wood of that tree”"
    )
    refused = cli("import", path, *db)
    assert (refused.exit_code, len(meanings(dictionary, "ash"))) == (1, 2)
    assert "--yes" in refused.stderr
    for _ in range(2):  # an undone import's edits are news again
        assert cli("import", path, *db, "--yes").stdout.startswith("Removed 1 sense")
        assert len(meanings(dictionary, "ash")) == 1
        assert "Import trees.csv" in cli("undo", *db).stdout
        assert len(meanings(dictionary, "ash")) == 2
    cli("redo", *db)
    assert len(meanings(dictionary, "ash")) == 1


def test_consent_covers_only_what_was_shown(dictionary, load, write):
    load("trees.csv", TREES)
    shorter = TREES.replace("ash,the wood of that tree,An oar of ash.\n", "")
    asked = []

    def confirm(report):
        asked.append(report.removed)
        write("trees.csv", shorter.replace("a tall tree", ""))
        return len(asked) == 1

    with pytest.raises(RemovalRefused):
        load("trees.csv", shorter, confirm=confirm)
    assert asked == ["1 sense and 1 example", "2 senses and 1 example"]
    assert dictionary.stats().definitions == 4


def test_a_sense_swapped_for_another_elsewhere_is_a_removal(load):
    load("a.csv", "Term,Definition\nash,a tree\nash,its wood\n")
    with pytest.raises(RemovalRefused, match="1 sense"):
        load("a.csv", "Term,Definition\nash,its wood\nash,what a fire leaves\n")


@pytest.mark.parametrize("rows", ["1,alder,a wet tree\n2,ash,a tree\n", "1,alder,a wet tree\n"])
def test_edits_stay_with_their_word_when_rows_are_renumbered(dictionary, load, rows):
    load("a.csv", "entry_id,Term,Definition\n1,ash,a tree\n")
    define(dictionary, "ash", 0, "my wording")
    assert load("a.csv", "entry_id,Term,Definition\n" + rows).conflicts == []
    assert meanings(dictionary, "ash") == ["my wording"]
    assert meanings(dictionary, "alder") == ["a wet tree"]


def test_a_respelt_headword_or_a_new_part_of_speech_is_an_edit(dictionary, load):
    load("a.csv", "Term,POS,Definition\nwilow,,a bending tree\nash,adj,a tree\n")
    load("a.csv", "Term,POS,Definition\nwillow,,a bending tree\nash,noun,a tree\n")
    assert [(e.headword, e.pos) for e in dictionary.entries()] == [("ash", "noun"), ("willow", "")]


def test_a_dry_run_reads_a_read_only_dictionary(cli, dictionary, load, write):
    load("trees.csv", TREES)
    dictionary.close()
    dictionary.path.chmod(0o444)
    path = write("more.csv", "Term,Definition\noak,a tree\n")
    assert "Would add oak" in cli("import", path, "--db", dictionary.path, "--dry-run").stdout


def test_a_named_encoding_is_used_and_remembered(cli, dictionary, write):
    db = ("--db", dictionary.path)
    path = write("a.csv", "Term,Definition\nłąka,pole\n".encode("cp1250"))
    assert "cp1250" in cli("import", path, *db, "--encoding", "cp1250").stdout
    cli("import", write("a.csv", "Term,Definition\nłąka,pole traw\n".encode("cp1250")), *db)
    assert (dictionary.headwords(), meanings(dictionary, "łąka")) == ({"łąka"}, ["pole traw"])


def test_a_failed_command_spares_a_new_file_that_another_has_open(tmp_path):
    path = tmp_path / "new.db"
    with Dictionary.open(path, create=True) as good:
        with Dictionary.open(path, create=True) as failed:
            failed.remove_if_unused()
        good.save(Entry("ash"))
    with Dictionary.open(path) as reopened:
        reopened.remove_if_unused()
        assert reopened.headwords() == {"ash"}


def test_a_field_map_ignores_the_case_of_our_names():
    assert parse_field_map(["Headword = Term"]) == {"headword": "Term"}


# Exports as baselines


@pytest.fixture
def typed(dictionary):
    """Entries made here, with more in them than most formats carry."""
    elm = dictionary.save(Entry("elm", "noun", (Sense("a tall tree"),)))
    line = Example("The ash is in laef.", (4, 7), "a.txt:3", "A. Writer", "Woods", "1901")
    first = Sense(
        "a tree with blak buds",
        examples=(line,),
        translations=(Translation("frêne", "fr"),),
        references=(Reference(elm.id),),
        subsenses=(Sense("its wood"),),
    )
    return dictionary.save(Entry("ash", "noun", (first,), etymology="Old English", status="final"))


@pytest.mark.parametrize("format", FORMATS)
def test_outside_edits_are_taken_and_nothing_else_changes(dictionary, typed, tmp_path, format):
    sent = tmp_path / f"sent.{format}"
    assert export_file(dictionary, sent, format=format).warnings == []
    define(dictionary, "elm", 0, "a tree of hedges")
    back = sent.rename(tmp_path / f"back.{format}")
    edit(back, "blak", "black")
    edit(back, "laef", "leaf")
    for updated in (1, 0):
        report = import_file(dictionary, back, format=format)
        assert (report.conflicts, report.added, report.updated) == ([], 0, updated)
    entry = entry_of(dictionary, "ash")
    (sense,), (old,) = entry.senses, typed.senses
    assert meanings(dictionary, "ash") == ["a tree with black buds", "its wood"]
    assert (sense.references, sense.translations) == (old.references, old.translations)
    assert (entry.etymology, entry.status) == ("Old English", "final")
    assert [replace(each, origin=None) for each in sense.examples] == [
        replace(old.examples[0], text="The ash is in leaf.")
    ]
    assert meanings(dictionary, "elm") == ["a tree of hedges"]


@pytest.mark.parametrize("extension", [".lift", ".sfm", ".csv"])
def test_only_a_change_on_both_sides_since_the_export_conflicts(
    dictionary, load, export, extension
):
    load("trees.csv", TREES)
    define(dictionary, "yew", 0, "before the export")
    sent = export(extension)
    define(dictionary, "elm", 0, "after the export")
    edit(sent, "before the export", "their yew")
    edit(sent, "a tall tree", "their elm")
    for _ in range(2):
        (conflict,) = import_file(dictionary, sent).conflicts
        assert conflict.startswith("elm, definition: “after the export” here, “their elm”")
        assert meanings(dictionary, "elm") == ["after the export"]
    assert meanings(dictionary, "yew") == ["their yew"]
    load("trees.csv", TREES)
    assert meanings(dictionary, "yew") == ["their yew"]


def test_two_colleagues_return_one_export(dictionary, load, export, tmp_path):
    load("trees.csv", TREES)
    sent = export(".csv")
    ann, bob = (shutil.copy(sent, tmp_path / name) for name in ("ann.csv", "bob.csv"))
    edit(ann, "a tall tree", "a very tall tree")
    edit(bob, "an evergreen", "a dark evergreen")
    for returned in (ann, bob, ann):
        assert import_file(dictionary, returned).conflicts == []
    assert meanings(dictionary, "elm") == ["a very tall tree"]
    assert meanings(dictionary, "yew") == ["a dark evergreen"]


def test_an_old_copy_put_over_an_export_does_not_take_edits_back(dictionary, load, tmp_path):
    load("trees.csv", TREES)
    define(dictionary, "yew", 0, "my wording")
    export_file(dictionary, tmp_path / "trees.csv", overwrite=True)
    report = load("trees.csv", TREES.replace("a tall tree", "their elm"))
    assert (meanings(dictionary, "yew"), meanings(dictionary, "elm")) == (
        ["my wording"],
        ["their elm"],
    )
    assert "older than the export" in report.warnings[0]


def test_a_draft_approved_outside_keeps_its_credit(dictionary, load, export):
    load("trees.csv", TREES)
    line = Example("An elm stood there.")
    dictionary.save_drafts(
        [StoredDraft("elm", "its timber", line, "m", guided_by="Woodbook", licence="CC0")]
    )
    sent = export(".lift", drafts=True)
    assert "[unreviewed draft] [guided by Woodbook (CC0)] its timber" in sent.read_text()
    edit(sent, "[unreviewed draft] [guided by Woodbook (CC0)] ", "")
    import_file(dictionary, sent)
    sense = entry_of(dictionary, "elm").senses[1]
    assert (sense.definition, sense.provenance.outcome) == ("its timber", "accepted")
    assert sense.provenance.credit == "guided by Woodbook (CC0)"


# Exporting


def test_an_export_refuses_changes_that_were_not_imported(cli, dictionary, load, export):
    load("trees.csv", TREES)
    shared = export(".csv")
    again = ("export", shared, "--db", dictionary.path, "--yes")
    assert cli(*again).exit_code == 0
    shared.write_bytes(shared.read_bytes() + b"oak,a tree with acorns,\n")
    refused = cli(*again)
    assert (refused.exit_code, "Import it first" in refused.stderr) == (1, True)
    import_file(dictionary, shared)
    dictionary.undo()
    assert cli(*again).exit_code == 1
    import_file(dictionary, shared)
    assert cli(*again).exit_code == 0
    assert "acorns" in shared.read_text()


def test_an_unknown_file_is_replaced_only_if_it_has_nothing_new(dictionary, load, write):
    load("trees.csv", TREES)
    define(dictionary, "yew", 0, "a first try")
    define(dictionary, "yew", 0, "a second try")
    export_file(dictionary, write("old.csv", "Term,Definition\nyew,a first try\n"), overwrite=True)
    with pytest.raises(InputError, match="never imported, such as “oak”"):
        export_file(dictionary, write("b.csv", "Term,Definition\noak,a tree\n"), overwrite=True)


def test_another_format_does_not_replace_a_file_with_unread_fields(dictionary, load, tmp_path):
    load("a.csv", "Term,Definition,Desk\nash,a tree,Kim\n")
    with pytest.raises(InputError, match="did not read"):
        export_file(dictionary, tmp_path / "a.csv", format="tsv", overwrite=True)
    assert "Kim" in (tmp_path / "a.csv").read_text()


def test_a_second_workbook_with_unread_sheets_is_not_replaced(dictionary, tmp_path):
    for word in ("ash", "elm"):
        book = openpyxl.Workbook()
        book.active.append(["Term", "Definition"])
        book.active.append([word, "a tree"])
        book.create_sheet("About").append([f"Notes on {word}"])
        book.save(tmp_path / f"{word}.xlsx")
        import_file(dictionary, tmp_path / f"{word}.xlsx")
    with pytest.raises(InputError, match="sheets that the import did not read"):
        export_file(dictionary, tmp_path / "ash.xlsx", overwrite=True)
    export_file(dictionary, tmp_path / "elm.xlsx", overwrite=True)
    assert "Notes on elm" in text_of(tmp_path / "elm.xlsx")


def test_a_returned_export_under_a_new_name_says_what_it_was_taken_for(load, export):
    load("trees.csv", TREES)
    sent = export(".csv")
    report = load("back.csv", sent.read_text().replace("a tall tree", "a very tall tree"))
    assert report.notes == [f"Read as an edited copy of {sent.name}"]


def test_a_returned_export_is_traced_to_the_one_in_its_own_format(dictionary, load, export):
    load("trees.csv", "Term,Definition\nash,a tall tree\nelm,a shade tree\nyew,an evergreen\n")
    before = entry_of(dictionary, "ash").senses[0]
    sent = export(".csv")
    export(".tsv")
    report = load("back.csv", sent.read_text().replace("a tall tree", "grey dust"))
    assert report.notes == [f"Read as an edited copy of {sent.name}"]
    [after] = entry_of(dictionary, "ash").senses
    assert (after.id, after.definition) == (before.id, "grey dust")


def test_an_export_never_replaces_another_database(dictionary, tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE precious (x)")
    with pytest.raises(InputError, match="another dictionary"):
        export_file(dictionary, tmp_path / "other.db", format="sfm", overwrite=True)


def test_an_export_is_as_private_as_the_dictionary_and_no_step_of_undo(dictionary, load, export):
    load("trees.csv", TREES)
    dictionary.path.chmod(0o600)
    assert export(".lift").stat().st_mode & 0o777 == 0o600
    assert dictionary.undo().label == "Import trees.csv"


def test_a_dictionary_whose_name_is_not_utf8_exports_a_proof(tmp_path):
    with Dictionary.open(tmp_path / os.fsdecode(b"caf\xe9.db"), create=True) as dictionary:
        export_file(dictionary, tmp_path / "proof.html")
        assert dictionary.backup().exists()
    assert "<title>caf" in (tmp_path / "proof.html").read_text()


def test_other_tools_hear_only_of_the_deleted_entries_that_they_have(dictionary, typed, export):
    export(".lift")
    unsent = dictionary.save(Entry("oak"))
    dictionary.delete(unsent)
    dictionary.merge_entries(typed, entry_of(dictionary, "elm"))
    assert [entry.headword for entry in dictionary.deleted_entries("lift")] == ["elm"]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_names_the_reference_behind_a_definition(
    dictionary, new_dictionary, tmp_path, format
):
    draft = StoredDraft(
        "ash", "a tree", Example("An ash."), "m", guided_by="Old Words", licence="CC BY 4.0"
    )
    dictionary.accept_draft(draft)
    dictionary.take_definition(Entry("elm"), "a tall tree", source="Tree Book")
    path = tmp_path / f"out.{format}"
    assert not any(
        "credit" in each for each in export_file(dictionary, path, format=format).skipped
    )

    other = new_dictionary()
    assert not import_file(other, path, format=format).passed_over
    credits = [entry.senses[0].provenance.credit for entry in other.entries()]
    assert credits == ["guided by Old Words (CC BY 4.0)", "taken from Tree Book"]

    elm = entry_of(other, "elm")
    typed = replace(elm.senses[0], definition="my own", provenance=Provenance("typed"))
    other.save(replace(elm, senses=(typed,)))
    export_file(other, path, format=format, overwrite=True)
    text = text_of(path)
    assert ("Old Words" in text, "my own" in text, "Tree Book" in text) == (True, True, False)


def test_a_credit_follows_the_source_that_a_sense_has(dictionary, load, export):
    report = load("a.sfm", "\\lx elm\n\\de tree\n\\so Notebook 4\n")
    assert report.passed_over == {("marker", "\\so"): 1}
    elm = entry_of(dictionary, "elm")
    dictionary.take_definition(elm, "a tall tree", source="Tree Book", sense_id=elm.senses[0].id)
    assert "\\so Notebook 4; Definition taken from Tree Book\n" in export(".sfm").read_text()


@pytest.mark.parametrize("format", ["lift", "tei", "dmlex-xml", "dmlex-json"])
def test_a_credit_passes_the_formats_schema(dictionary, tmp_path, shared, format):
    dictionary.save_settings(replace(dictionary.settings, lang="en"))
    dictionary.take_definition(Entry("elm"), "a tall tree", source="Tree Book", licence="CC0")
    path = tmp_path / ("out.json" if "json" in format else "out.xml")
    export_file(dictionary, path, format=format)
    validate(path, format, shared)


def test_a_looked_up_definition_is_credited_in_the_report(dictionary, tmp_path):
    entry, _ = dictionary.take_definition(Entry("ash"), "a tree", source="Woodbook", licence="CC0")
    dictionary.save(editing.add_sense(entry, Sense("its wood")))
    lines = export_file(dictionary, tmp_path / "out.sfm").lines()
    assert "Definitions taken from Woodbook (CC0): 1" in lines
