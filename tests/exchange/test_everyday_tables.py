"""Tables as people make them read like clean ones, and come back as they were."""

import io
import json
import re
import zipfile
from dataclasses import replace
from datetime import datetime

import openpyxl
import pytest
from exchange.support import content, define, entry_of
from openpyxl.chart import BarChart

from lexiplug.dictionary import Entry, Example, Provenance, Sense, editing
from lexiplug.errors import InputError
from lexiplug.exchange import export_file

CLEAN = [
    ("ash", "noun", [("a tall tree", ["An ash fell.", "Ash burns."]), ("grey dust", [])]),
    ("bow", "verb", [("to bend", [])]),
]
CONTINUED = (
    "Term,POS,Definition,Example\nash,noun,a tall tree,An ash fell.\n,,,Ash burns.\n"
    ",,grey dust,\nbow,verb,to bend,\n"
)
WIDE = (
    "Term,POS,Definition 1,Example,Example,Definition 2,Example,Example\n"
    "ash,noun,a tall tree,An ash fell.,Ash burns.,grey dust,,\nbow,verb,to bend,,,,,\n"
)
ROWS = "ash;noun;a tall tree;An ash fell.\nash;noun;a tall tree;Ash burns.\nash;noun;grey dust;\n"
BOW = "bow;verb;to bend;\n"


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for area in merged:
        book.worksheets[0].merge_cells(area)
    book.save(data := io.BytesIO())
    return data.getvalue()


def cells(path):
    book = openpyxl.load_workbook(path, data_only=True)
    return {sheet.title: [list(row) for row in sheet.values] for sheet in book}


@pytest.mark.parametrize(
    "text",
    [
        CONTINUED,
        WIDE,
        f"Entre\u0301e;Catégorie grammaticale;Définition(s);Exemples\n{ROWS}{BOW}",
        f"Head-word *;Part of speech:;Definition (English);Example sentence\n{ROWS}{BOW}",
        f"Term;POS;Definition;Example\nA;;;\n{ROWS}– B –;;;\n{BOW}Total;;3;2\n",
        f"Expression;Nature;Définition du terme;Exemple d’emploi\n{ROWS}{BOW}",
        f"Term;POS;Definition;Example\nA;A;;\n{ROWS}{BOW}Total: 2 terms;;;\n",
        f"Term;POS;Definition;Example\n{ROWS}{BOW}Number of terms;;2;\n",
        f"Term;POS;Definition;Example\n{ROWS.replace('ash;noun;g', 'a\xadsh\u200b;noun;g')}{BOW}",
        WIDE.replace("Definition", "Sense"),
        f"Term;POS;Definition;Example\n{ROWS.replace('noun;g', 'Noun.;g')}{BOW}",
        f"```csv\nTerm;POS;Definition;Example\n---;---;---;---\n{ROWS}{BOW}```\n",
    ],
)
def test_reads_like_a_clean_table_and_comes_back_unchanged(dictionary, load, export, text):
    assert not load("a.csv", text).passed_over
    assert content(dictionary.entries()) == CLEAN
    assert export(".csv").read_text() == text
    define(dictionary, "ash", 1, "what fire leaves")
    assert export(".csv").read_text() == text.replace("grey dust", "what fire leaves")


@pytest.mark.parametrize("text", [CONTINUED, WIDE])
@pytest.mark.parametrize(
    "edit",
    [
        lambda ash: replace(ash, senses=ash.senses[1:]),
        lambda ash: replace(ash, senses=ash.senses[::-1]),
        lambda ash: replace(ash, headword="ashes", pos="adj"),
        lambda ash: editing.add_example(ash, ash.senses[1].id, Example("Hot ash.")),
        lambda ash: editing.update_sense(ash, ash.senses[1].id, labels=("rare",)),
    ],
)
def test_any_edit_of_such_rows_reads_back(dictionary, load, export, reread, text, edit):
    load("a.csv", text)
    ash = dictionary.save(edit(entry_of(dictionary, "ash")))
    again = reread(export(".csv"))
    assert content(again) == content(dictionary.entries())
    assert [sense.labels for sense in again[0].senses] == [sense.labels for sense in ash.senses]


def test_lists_in_json_are_senses_and_their_examples(dictionary, load, export):
    row = {"word": "ash", "definitions": ["a tree", "dust"], "examples": ["One.", "Two."], "n": 1}
    report = load("a.jsonl", json.dumps(row))
    assert content(dictionary.entries()) == [
        ("ash", "", [("a tree", ["One."]), ("dust", ["Two."])])
    ]
    assert report.passed_over == {("key", "n"): 1}
    define(dictionary, "ash", 1, "soot")
    assert json.loads(export(".jsonl").read_text()) == row | {"definitions": ["a tree", "soot"]}


NESTED = {
    "senses": """{"word":"ash","pos":"noun","senses":[{"definition":"a tall tree","examples":\
["An ash fell.","Ash burns."],"n":1},{"definition":"grey dust","examples":[]}]}""",
    "objects": """{"word":"ash","pos":"noun","definitions":[{"text":"a tall tree","n":1},\
{"text":"grey dust"}],"examples":["An ash fell.","Ash burns."]}""",
    "two levels": """{"word":"ash","meanings":[{"partOfSpeech":"noun","definitions":[{"definition":\
"a tall tree","examples":[{"text":"An ash fell.","n":1},{"text":"Ash burns."}]},\
{"definition":"grey dust"}]}]}""",
}


@pytest.mark.parametrize("shape", NESTED)
def test_objects_in_json_are_senses_and_stay_nested(dictionary, load, export, reread, shape):
    text = NESTED[shape] + "\n" + NESTED[shape].replace("ash", "elm") + "\n"
    assert load("a.jsonl", text).passed_over.keys() == {("key", "n")}
    assert content(dictionary.lookup("ash")) == CLEAN[:1]
    assert export(".jsonl").read_text() == text

    ash = define(dictionary, "ash", 1, "soot")
    edited, other = export(".jsonl").read_text().splitlines()
    assert json.loads(edited) == json.loads(NESTED[shape].replace("grey dust", "soot"))
    assert other == text.splitlines()[1]

    dictionary.save(replace(ash, senses=(Sense("a letter"), ash.senses[0])))
    assert content(reread(export(".jsonl"))) == content(dictionary.entries())


def test_of_languages_in_a_json_object_the_dictionarys_is_read(dictionary, load):
    report = load("a.jsonl", '{"mot": "gué", "sens": {"en": "ford", "fr": "passage"}}', lang="fr")
    assert content(dictionary.entries()) == [("gué", "", [("passage", [])])]
    assert report.passed_over == {("key", "sens en"): 1}


@pytest.mark.parametrize(
    "later",
    [
        "Term,Example\nash,An ash fell.\nbow,\n",
        "Term,Definition\nash,a tall tree\nash,grey dust\n",
        "Term,Scope\nash,a tall tree\n",
        "Word,Meaning,Sentence\nbow,to bend,\n",
    ],
)
def test_an_export_after_the_columns_changed_has_everything_once(
    dictionary, load, export, reread, later
):
    rows = "ash,a tall tree,An ash fell.\nash,grey dust,Hot ash.\nbow,to bend,\nelm,a tree,\n"
    load("a.csv", f"Term,Definition,Example\n{rows}")
    before = content(dictionary.entries())
    load("a.csv", later)
    assert content(dictionary.entries()) == before
    exported = export(".csv")
    assert content(reread(exported)) == before
    assert len(exported.read_text().splitlines()) == 5


def test_a_sense_from_another_table_goes_under_this_ones_columns(dictionary, load, tmp_path):
    load("a.csv", "Term,Definition\nash,a tree\n")
    load("b.csv", "Word,Meaning,Example,Desk\nash,dust,Hot ash.,Kim\n")
    report = export_file(dictionary, tmp_path / "out.csv")
    expected = "Term,Definition,context\nash,a tree,\nash,dust,Hot ash.\n"
    assert (tmp_path / "out.csv").read_text() == expected
    assert report.skipped == {"cells under “Desk”, which this file lacks": 1}


def test_a_table_without_a_header_may_have_parts_of_speech(dictionary, load):
    load("a.csv", "word,noun,a unit of speech\nterm,v.,to name\n")
    assert content(dictionary.entries()) == [
        ("term", "v.", [("to name", [])]),
        ("word", "noun", [("a unit of speech", [])]),
    ]


def test_json_nested_without_end_is_refused(load):
    with pytest.raises(InputError, match="levels deep"):
        load("a.jsonl", '{"headword": "a", "definition": ' + "[" * 600 + "]" * 600 + "}")


@pytest.mark.parametrize(
    ("name", "text", "fields"),
    [
        ("a.csv", "ash,a tall tree\nword,a unit of speech\n", {}),
        ("a.txt", "ash\ta tall tree\nword\ta unit of speech\n", {}),
        (
            "a.csv",
            "1,a tall tree,ash\n2,a unit of speech,word\n",
            {"headword": "3", "definition": "2"},
        ),
    ],
)
def test_a_table_without_a_header_loses_no_row(dictionary, load, export, name, text, fields):
    assert "no header" in load(name, text, fields=fields).warnings[0]
    assert content(dictionary.entries()) == [
        ("ash", "", [("a tall tree", [])]),
        ("word", "", [("a unit of speech", [])]),
    ]
    assert export(name[1:], format=dictionary.sources()[0].format).read_text() == text


def test_a_table_without_a_header_gets_one_with_its_first_new_column(dictionary, load, export):
    load("a.csv", "ash,a tall tree\n")
    dictionary.save(replace(entry_of(dictionary, "ash"), pos="noun"))
    assert export(".csv").read_text() == "headword,definition,pos\nash,a tall tree,noun\n"


def test_words_that_look_like_headings_and_totals_stay_words(dictionary, load):
    load("a.csv", "Term,Definition\nA,\nable,\nTotal,the whole amount\n")
    assert [entry.headword for entry in dictionary.entries()] == ["A", "able", "Total"]


@pytest.mark.parametrize("total", ["Total: 1 term,", "Number of terms:,1", "Total,1"])
def test_a_total_is_still_no_entry_with_rows_added_below_it(dictionary, load, total):
    load("a.csv", f"Term,Definition\nash,a tree\n{total}\nbow,to bend\ncount: noun,a lord\n")
    assert [entry.headword for entry in dictionary.entries()] == ["ash", "bow", "count: noun"]


def test_of_columns_in_several_languages_the_dictionarys_is_read(dictionary, load):
    report = load("a.csv", "Term,Definition (en),Definition (fr)\nchat,a cat,un félin\n", lang="fr")
    assert entry_of(dictionary, "chat").senses[0].definition == "un félin"
    assert report.passed_over == {("column", "Definition (en)"): 1}


def test_a_column_that_was_passed_over_does_not_replace_one_that_has_gone(dictionary, load):
    load("a.csv", "Term,Definition,Description\nash,a tree,todo\n")
    for _ in range(2):
        load("a.csv", "Term,Description\nash,todo\n")
        assert entry_of(dictionary, "ash").senses[0].definition == "a tree"


def test_no_formula_goes_out_live(load, export):
    load("a.csv", "=A1\nTerm,Definition,=1+1\n-ko,-2+3,-2\n")
    assert export(".csv").read_text() == "'=A1\nTerm,Definition,'=1+1\n-ko,'-2+3,-2\n"


def test_credit_to_a_reference_survives_a_table(dictionary, export, reread):
    guided = Provenance("drafted", guided_by="Lexicon", licence="CC BY")
    taken = Provenance("looked-up", source="Lexicon", licence="CC BY")
    senses = Sense("a tree", provenance=guided), Sense("dust", provenance=taken)
    dictionary.save(Entry("ash", senses=senses))
    (ash,) = reread(export(".csv"))
    assert [sense.provenance.credit for sense in ash.senses] == [guided.credit, taken.credit]


def test_details_that_an_imported_table_has_no_column_for_are_counted(dictionary, load, tmp_path):
    load("a.csv", "term,definition\nash,a tree\n")
    ash = entry_of(dictionary, "ash")
    dictionary.save(editing.add_example(ash, ash.senses[0].id, Example("An ash.", author="Ann")))
    report = export_file(dictionary, tmp_path / "out.csv")
    assert report.skipped == {"authors of examples that this format has no place for": 1}


def test_every_sheet_of_terms_is_read_and_edited_in_its_place(dictionary, load, export):
    data = workbook(
        About=[["Read me"], ["Twice"]],
        A=[["Term", "Definition"], ["ash", "a tree"]],
        B=[["Letter B"], ["Meaning", "Word", "By"], ["to bend", "bow", "Ann"]],
    )
    report = load("a.xlsx", data)
    assert report.passed_over == {("sheet", "About"): 2, ("column", "By"): 1}
    define(dictionary, "bow", 0, "a knot")
    dictionary.save(Entry("bay", senses=(Sense("an inlet"),)))
    assert cells(export(".xlsx")) == {
        "About": [["Read me"], ["Twice"]],
        "A": [["Term", "Definition"], ["ash", "a tree"]],
        "B": [
            ["Letter B", None, None],
            ["Meaning", "Word", "By"],
            ["a knot", "bow", "Ann"],
            ["an inlet", "bay", None],
        ],
    }


def test_merged_cells_hold_for_each_of_their_rows(dictionary, load, export, reread):
    rows = [["Term", "Definition"], ["ash", "a tree"], [None, "dust"], ["bay", "inlet"], ["cove"]]
    load("a.xlsx", workbook(["A2:A3", "B4:B5"], Terms=rows))
    assert entry_of(dictionary, "cove").senses[0].definition == "inlet"
    ash = entry_of(dictionary, "ash")
    dictionary.save(replace(ash, senses=ash.senses[1:]))
    define(dictionary, "bay", 0, "a wide inlet")
    assert content(reread(export(".xlsx"))) == [
        ("ash", "", [("dust", [])]),
        ("bay", "", [("a wide inlet", [])]),
        ("cove", "", [("inlet", [])]),
    ]


def test_cells_are_read_as_they_were_typed_or_are_named(dictionary, load):
    words = [True, "=-ness", "=ko", 7.0, datetime(2001, 9, 11), "#REF!", "=TRIM(C9)"]
    report = load("a.xlsx", workbook(S=[["Term", "Definition"], *([word, "x"] for word in words)]))
    headwords = [entry.headword for entry in dictionary.entries(order="file")]
    assert headwords == ["TRUE", "-ness", "=ko", "7", "2001-09-11"]
    assert "lines 7, 8: a cell has an error" in report.warnings[0]
    assert "line 6: the spreadsheet has made a date" in report.warnings[1]


def test_a_workbook_with_drawings_is_not_replaced(dictionary, load, tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook(A=[["Term", "Meaning"], ["ash", "a tree"]])))
    book.active.add_chart(BarChart())
    book.save(data := io.BytesIO())
    load("a.xlsx", data.getvalue())
    define(dictionary, "ash", 0, "dust")
    with pytest.raises(InputError, match=r"charts.*another name"):
        export_file(dictionary, tmp_path / "a.xlsx", overwrite=True)
    assert (tmp_path / "a.xlsx").read_bytes() == data.getvalue()
    assert "charts" in export_file(dictionary, tmp_path / "b.xlsx").warnings[0]
    assert cells(tmp_path / "b.xlsx")["A"][1] == ["ash", "dust"]


def test_a_formula_keeps_its_result_through_an_export(dictionary, load, export, reread):
    rows = [["Term", "Definition", "Raw"], ["ash", "=TRIM(C2)", " R&D "], ["bow", "to bend"]]
    computed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(S=rows))) as old,
        zipfile.ZipFile(computed, "w") as new,
    ):
        for name in old.namelist():
            result = rb' t="str"><f>TRIM(C2)</f><v>R&amp;D</v>'
            new.writestr(name, re.sub(rb"><f>.*?</f><v(/>|></v>)", result, old.read(name)))
    load("a.xlsx", computed.getvalue())
    define(dictionary, "bow", 0, "a knot")
    path = export(".xlsx")
    assert content(reread(path)) == [("ash", "", [("R&D", [])]), ("bow", "", [("a knot", [])])]
    assert openpyxl.load_workbook(path).active["B2"].value == "=TRIM(C2)"


@pytest.mark.parametrize("name", ["a.xls", "a.xlsx"])
def test_an_old_workbook_is_told_to_be_saved_again(load, name):
    with pytest.raises(InputError, match=r"old Excel workbook.*\.xlsx"):
        load(name, b"\xd0\xcf\x11\xe0" + bytes(600))
