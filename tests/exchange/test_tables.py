import csv
import io
import json

import openpyxl
import pytest
from exchange.support import content, define, entry_of

from lexiplug.dictionary import Entry, Example, Sense, editing

CLEAN = [("café", "", [("a place, small", [])]), ("thé", "", [("a drink", [])])]


@pytest.mark.parametrize(
    "data",
    [
        'headword,definition\ncafé,"a place, small"\nthé,a drink',
        "\ufeffMy terms;\r\n\r\n TERM ; Meaning\r\ncafé;a place, small\r\n;\r\nthé;a drink\r\n",
        "Terms of art\nword\tdefinition\ncafé\ta place, small\nthé\ta drink\n".encode("utf-16"),
        "fr;en\rcafé;a place, small\rthé;a drink\r".encode("cp1252"),
        'term,definition,size\ncafé,"a place, small",\nthé,a drink,5" cup\n',
        ',term,definition,\n0,café,"a place, small",\n1,thé,a drink,\n',
    ],
)
def test_a_table_as_people_save_it_reads_alike_and_comes_back(dictionary, load, export, data):
    load("a.csv", data)
    assert content(dictionary.entries()) == CLEAN
    assert export(".csv").read_bytes() == (data.encode() if isinstance(data, str) else data)


def test_a_column_map_is_remembered_for_export(dictionary, load, export):
    fields = {"headword": "label", "definition": "Scope note"}
    load("a.csv", "Label,Scope Note,definition\nbank,a lender,ignored\n", fields=fields)
    define(dictionary, "bank", 0, "a slope")
    assert export(".csv").read_text() == "Label,Scope Note,definition\nbank,a slope,ignored\n"


def test_rows_of_one_sense_become_its_examples(dictionary, load):
    rows = [
        {"headword": "run", "pos": "verb", "definition": "go", "context": "I ran.", "span": [2, 5]},
        {"headword": "run", "pos": "noun", "definition": "a trip", "context": "A run."},
        {"headword": "run", "pos": "verb", "definition": "go", "context": "Run!", "span": [0, 9]},
        {"headword": "", "definition": "whose?"},
    ]
    report = load("a.jsonl", "\n".join(map(json.dumps, rows)))
    verb = next(entry for entry in dictionary.entries() if entry.pos == "verb")
    (sense,) = verb.senses
    assert [(each.text, each.span) for each in sense.examples] == [
        ("I ran.", (2, 5)),
        ("Run!", None),
    ]
    assert report.skipped == {"rows without a headword": 1, "spans outside their sentence": 1}


def test_a_column_is_added_only_when_an_edit_needs_it(dictionary, load, export):
    load("a.csv", "term,definition\na,one\nb,two\n")
    entry = entry_of(dictionary, "a")
    dictionary.save(editing.add_sense(entry, Sense("three", examples=(Example("An a.", (3, 4)),))))
    assert export(".csv").read_text() == "term,definition,context\na,one,\na,three,An a.\nb,two,\n"


def test_two_tables_are_exported_as_one(dictionary, load, export):
    load("a.csv", "word;meaning;by\nb;two;Bo\n")
    load("b.csv", "term,definition,page\na,one,7\n")
    assert export(".csv").read_text() == "term,definition,page,by\na,one,7,\nb,two,,Bo\n"


def test_an_imported_formula_is_exported_as_text_and_an_affix_as_it_was(load, export, reread):
    load("a.csv", "term,definition\n-ko,=1+1\n")
    path = export(".csv")
    assert list(csv.reader(path.read_text().splitlines()))[1] == ["-ko", "'=1+1"]
    assert content(reread(path)) == [("-ko", "", [("=1+1", [])])]


def test_a_character_that_the_old_encoding_lacks_is_not_lost(dictionary, load, export, reread):
    load("a.csv", "term;definition\ncafé;un lieu\n".encode("cp1252"))
    define(dictionary, "café", 0, "咖啡")
    assert content(reread(export(".csv"))) == [("café", "", [("咖啡", [])])]


def test_a_workbook_keeps_its_other_sheets_styles_and_formulas(dictionary, load, export):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Terms")
    for row in (
        ["Glossary"],
        ["term", "definition", "size"],
        ["a", "one", "=LEN(B3)"],
        ["b", "x", 7],
    ):
        sheet.append(row)
    sheet["B3"].font = openpyxl.styles.Font(bold=True)
    workbook.save(data := io.BytesIO())
    load("a.xlsx", data.getvalue())
    define(dictionary, "a", 0, "=1+1")
    dictionary.save(Entry("c", senses=(Sense("new"),)))
    result = openpyxl.load_workbook(export(".xlsx"))
    assert result.worksheets[0]["A1"].value == "Read me first"
    sheet = result["Terms"]
    assert list(sheet.values)[2:] == [("a", "=1+1", "=LEN(B3)"), ("b", "x", 7), ("c", "new", None)]
    assert (sheet["B3"].data_type, sheet["B3"].font.bold, sheet["C3"].data_type) == ("s", True, "f")


def test_senses_take_their_headwords_from_the_table_of_entries(dictionary, load, write, export):
    write("entries.csv", "ID,Headword,Part_Of_Speech\na_1,a,dem\n")
    load("senses.csv", "ID,Description,Entry_ID\nS1,this,a_1\nS2,that,a_1\n")
    assert content(dictionary.entries()) == [("a", "dem", [("this", []), ("that", [])])]
    dictionary.save(editing.add_sense(entry_of(dictionary, "a"), Sense("yon")))
    header, *_, added = export(".csv").read_text().splitlines()
    assert (header, added.partition(",")[2]) == ("ID,Description,Entry_ID", "yon,a_1")
    dictionary.save(Entry("b", senses=(Sense("new"),)))
    rows = csv.DictReader(export(".csv").read_text().splitlines())
    assert [row["headword"] for row in rows] == ["a", "a", "a", "b"]


def test_a_row_copied_with_its_id_is_an_entry_of_its_own(dictionary, load):
    load("a.csv", "headword,definition,entry_id\na,one,e1\nb,two,e1\n")
    assert content(dictionary.entries()) == [("a", "", [("one", [])]), ("b", "", [("two", [])])]


def test_spellings_of_one_number_part_of_speech_or_accent_agree(dictionary, load):
    rows = "thé,Noun,2.0,un été,A.\nthe\u0301,noun,2,un e\u0301te\u0301,B.\n"
    load("a.csv", "headword,pos,homograph,definition,context\n" + rows)
    assert content(dictionary.entries()) == [("thé", "Noun", [("un été", ["A.", "B."])])]
    assert entry_of(dictionary, "thé").homograph == 2
