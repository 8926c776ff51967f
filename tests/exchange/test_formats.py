"""What is particular to one format."""

import json
from dataclasses import replace

import pytest
from exchange.support import SAMPLES, content, define, entry_of, validate
from lxml import etree

from lexiplug import Corpus, Dictionary
from lexiplug.dictionary import Entry, Example, Sense, StoredDraft, editing
from lexiplug.errors import InputError
from lexiplug.exchange import export_file, import_file

LIFT = """<lift version="0.13"><entry><lexical-unit><form lang="{}"><text>loka</text></form>
</lexical-unit><sense><definition><form lang="es-Zxxx-x-audio"><text>a.wav</text></form>
<form lang="es"><text>plátano</text></form><form lang="pt"><text>banana</text></form></definition>
</sense><sense><gloss lang="es"><text>g</text></gloss></sense></entry></lift>"""

NESTED = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><div><entry xml:id="aid">
<form type="lemma"><orth>aid</orth></form>
<entry xml:id="aid.n"><sense xml:id="1"><def>help</def>
<entry xml:id="1"><form><orth>in aid of</orth></form><sense><def>for</def></sense></entry>
</sense></entry></entry></div><div><entry><form><orth>b</orth></form></entry></div></body></text></TEI>"""


def test_lift_edits_the_chosen_language_and_ignores_recordings(dictionary, load, export):
    load("a.lift", LIFT.format("myl"), fields={"definition": "pt"})
    assert entry_of(dictionary, "loka").senses[0].definition == "banana"
    define(dictionary, "loka", 0, "fruta")
    texts = etree.parse(export(".lift")).xpath("//definition/form/text/text()")
    assert texts == ["a.wav", "plátano", "fruta"]


@pytest.mark.parametrize(("vernacular", "expected"), [("fr", "fr"), ("myl", "es")])
def test_lift_tags_a_draft_with_its_language(dictionary, load, export, vernacular, expected):
    load("a.lift", LIFT.format(vernacular))
    sense = entry_of(dictionary, "loka").senses[1]
    dictionary.accept_draft(StoredDraft("loka", "ébauche", Example("loka"), "m", sense_id=sense.id))
    assert etree.parse(export(".lift")).xpath("//form[text='ébauche']/@lang") == [expected]


def test_a_small_update_leaves_the_main_file_in_shape(load, export):
    text = (SAMPLES / "words.lift").read_text()
    extra = '<entry id="x"><citation><form lang="en"><text>x</text></form></citation></entry>\n'
    text = text.replace("</lift>", extra + extra.replace('"x"', '"y"') + "</lift>")
    bank = text[text.index("<entry") : text.index("</entry>")]
    load("all.lift", text)
    load("part.lift", f"<lift>{bank.replace('steep', 'green')}</entry></lift>")
    assert export(".lift").read_text() == text.replace("steep", "green")


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1", "utf-8-sig"])
def test_xml_keeps_its_encoding_line_ends_and_entities(dictionary, load, export, reread, encoding):
    head = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\n'
    head += '<!DOCTYPE lift [<!ENTITY fruit "banana">]>\n'
    text = (head + LIFT.format("myl").replace("banana", "&fruit;")).replace("\n", "\r\n")
    load("a.lift", text.encode(encoding))
    define(dictionary, "loka", 1, "字")
    path = export(".lift")
    assert content(reread(path)) == [("loka", "", [("plátano", []), ("字", [])])]
    written = path.read_bytes().decode(encoding)
    assert "&fruit;" in written
    assert written.count("\n") == written.count("\r\n")


def test_tei_subentries_are_patched_where_they_are(dictionary, load, export):
    load("a.xml", NESTED)
    assert [entry.headword for entry in dictionary.entries(order="file")] == [
        *("aid", "aid", "in aid of", "b")
    ]
    define(dictionary, "in aid of", 0, "to help")
    assert export(".xml").read_text() == NESTED.replace(">for<", ">to help<")
    dictionary.delete(entry_of(dictionary, "in aid of"))
    assert "in aid of" not in export(".xml").read_text()


def test_tei_subentries_outlive_their_parent(dictionary, load, export, reread):
    load("a.xml", NESTED)
    dictionary.delete(next(dictionary.entries(order="file")))
    assert content(reread(export(".xml"))) == content(dictionary.entries())


@pytest.mark.parametrize("name", ["words-dmlex.xml", "words-dmlex.json"])
def test_dmlex_relations_follow_merges_and_deletions(dictionary, export, name):
    import_file(dictionary, SAMPLES / name)
    bank, suffix = entry_of(dictionary, "bank"), (SAMPLES / name).suffix
    dictionary.save(editing.merge_senses(bank, bank.senses[1].id, bank.senses[0].id))
    text = export(suffix).read_text()
    assert (text.count('"s-1"'), text.count('"s-2"')) == (0, 2)
    dictionary.delete(entry_of(dictionary, "shore"))
    assert "synonyms" not in export(suffix).read_text()


@pytest.mark.parametrize("name", ["06.xml", "06.json", "10.xml", "21.xml", "21.json", "16.xml"])
def test_a_dmlex_file_of_any_shape_takes_a_new_entry(dictionary, export, reread, shared, name):
    original = shared / "formats/dmlex" / name
    import_file(dictionary, original)
    dictionary.save(Entry("new", senses=(Sense("fresh", subsenses=(Sense("newer"),)),)))
    path = export(original.suffix)
    validate(path, f"dmlex-{original.suffix[1:]}", shared)
    assert content(reread(path)) == content(dictionary.entries())
    assert ("n-masc" in path.read_text()) == ("n-masc" in original.read_text())


def test_sfm_finds_senses_parts_of_speech_and_subentries(dictionary, load, export):
    text = (
        "\\lx run\n\\ps v\n\\sn 1\n\\de go\n\\rf T1\n\\xv I ran.\n\\xe Je courus.\n"
        "\\sn 2\n\\de flow\n"
        "\\ps n\n\\sn 1\n\\de a trip\n\\sn 2\n\\ge hole\n\\ge ladder\n\n"
        "\\se run up\n\\ps v\n\\de sew\n\\dt 01/Jan/2020\n"
    )
    load("a.sfm", text)
    run = entry_of(dictionary, "run")
    assert [(s.pos or run.pos, s.definition or s.gloss) for s in run.senses] == [
        *(("v", "go"), ("v", "flow"), ("n", "a trip"), ("n", "hole; ladder"))
    ]
    example = run.senses[0].examples[0]
    assert (example.source, example.translations[0].text) == ("T1", "Je courus.")
    assert entry_of(dictionary, "run up").parent_id == run.id
    define(dictionary, "run up", 0, "make")
    assert export(".sfm").read_text() == text.replace("sew", "make")


def test_sfm_senses_keep_their_part_of_speech_when_moved(dictionary, load, export, reread):
    load("a.sfm", "\\lx run\n\\ps v\n\\de go\n\\ps n\n\\sn 1\n\\de a trip\n\\sn 2\n\\de a hole\n")
    run = entry_of(dictionary, "run")
    dictionary.save(replace(run, senses=run.senses[::-1]))
    (entry,) = reread(export(".sfm"))
    found = [(sense.pos or entry.pos, sense.definition) for sense in entry.senses]
    assert found == [("n", "a hole"), ("n", "a trip"), ("v", "go")]


def test_sfm_takes_a_marker_map(dictionary, load, export):
    load("a.db", "\\mot a\n\\sens b\n", fields={"headword": "mot", "definition": "\\sens"})
    define(dictionary, "a", 0, "two\nlines")
    assert export(".sfm").read_text() == "\\mot a\n\\sens two lines\n"


def test_nvh_without_senses_stays_so(dictionary, load, export):
    load("a.nvh", "entry: a\n  definition: one\nentry: b\n  domain: x\n")
    define(dictionary, "a", 0, "line\u2028break")
    dictionary.save(editing.add_sense(entry_of(dictionary, "b"), Sense("two")))
    expected = "entry: a\n  definition: line break\nentry: b\n  domain: x\n  definition: two\n"
    assert export(".nvh").read_text() == expected


def test_nvh_examples_beside_a_sense_stay_there(dictionary, load, export):
    load("a.nvh", "entry: a\n\tsense:\n\t\turl: x\n\texample: One a.\n")
    assert content(dictionary.entries()) == [("a", "", [("", ["One a."])])]
    define(dictionary, "a", 0, "one")
    entry = entry_of(dictionary, "a")
    dictionary.save(editing.add_example(entry, entry.senses[0].id, Example("Two.")))
    expected = "entry: a\n\tsense:\n\t\turl: x\n\t\tdefinition: one\n"
    expected += "\texample: One a.\n\texample: Two.\n"
    assert export(".nvh").read_text() == expected


def test_wiktextract_gives_the_last_gloss_spans_and_one_language(dictionary, load):
    example = {"text": "Ma chambre.", "bold_text_offsets": [[3, 10]], "ref": "Zola"}
    senses = [{"glosses": ["a chamber:", "a room."], "examples": [example], "tags": ["dated"]}]
    words = [
        {"word": "chambre", "lang_code": "fr", "pos": "noun", "senses": senses},
        {"word": "room", "lang_code": "en", "pos": "noun", "senses": []},
        {"title": "Chambre", "redirect": "chambre"},
    ]
    report = load("a.jsonl", "\n".join(map(json.dumps, words)), lang="fr")
    (sense,) = entry_of(dictionary, "chambre").senses
    assert (sense.definition, sense.gloss, sense.labels) == ("a room.", "a chamber:", ("dated",))
    assert sense.examples == (Example("Ma chambre.", (3, 10), "Zola"),)
    assert (report.entries, report.skipped.total()) == (1, 2)


def test_an_entry_deleted_only_in_the_file_is_exported_once_with_a_warning(
    dictionary, load, tmp_path
):
    text = (SAMPLES / "words.lift").read_text()
    load("a.lift", text)
    load("a.lift", text.replace('id="shore', 'dateDeleted="2021-01-01" id="shore'))
    report = export_file(dictionary, tmp_path / "out.lift")
    (shore,) = etree.parse(tmp_path / "out.lift").xpath("//entry[starts-with(@id, 'shore')]")
    assert shore.get("dateDeleted") is None
    assert "“shore” was not in the file" in report.warnings[0]


LIFT_PAIR = (
    '<lift version="0.13"><entry id="E1"><lexical-unit><form lang="en"><text>ash</text></form>'
    '</lexical-unit><sense id="S1"><definition><form lang="en"><text>a tree</text></form>'
    "</definition></sense></entry></lift>"
)


@pytest.mark.parametrize("level", ["sense", "entry"])
def test_an_imported_item_merged_into_a_new_one_keeps_its_id(dictionary, load, export, level):
    load("a.lift", LIFT_PAIR)
    ash = entry_of(dictionary, "ash")
    if level == "sense":
        both = editing.add_sense(ash, new := Sense("tall"))
        dictionary.save(editing.merge_senses(both, new.id, ash.senses[0].id))
    else:
        dictionary.merge_entries(dictionary.save(Entry("ash", senses=(Sense("tall"),))), ash)
    text = export(".lift").read_text()
    assert (text.count("<entry "), text.count('id="E1"'), text.count('id="S1"')) == (1, 1, 1)
    assert "tall" in text and "a tree" in text
    assert not load("a.lift", LIFT_PAIR).conflicts
    assert dictionary.stats().senses == (1 if level == "sense" else 2)


def test_a_second_file_does_not_name_the_dictionary(dictionary, load):
    load("a.lift", LIFT_PAIR)
    import_file(dictionary, SAMPLES / "words-dmlex.xml")
    assert dictionary.settings.title == ""


def test_a_read_only_file_is_not_replaced(dictionary, tmp_path, monkeypatch):
    (master := tmp_path / "master.lift").write_text(LIFT_PAIR)
    monkeypatch.setattr("os.access", lambda path, mode: False)  # root may write to any file
    with pytest.raises(InputError, match="read-only"):
        export_file(dictionary, master, overwrite=True)
    assert master.read_text() == LIFT_PAIR


@pytest.mark.parametrize(
    ("corpus", "tag"),
    [
        ("Le chat dort sur le toit de la maison depuis ce matin.", "fr"),
        ("The cat has been asleep on the roof of the house since this morning.", "und"),
    ],
)
def test_an_unset_language_is_the_one_that_corpus_and_definitions_share(tmp_path, corpus, tag):
    (tmp_path / "text.txt").write_text(corpus)
    with Dictionary.open(tmp_path / "house.db", create=True) as dictionary:
        dictionary.save(Entry("chat", "noun", (Sense("Petit animal qui chasse les souris."),)))
        Corpus(dictionary).add([tmp_path / "text.txt"])
        export_file(dictionary, tmp_path / "house.lift")
    assert set(etree.parse(tmp_path / "house.lift").xpath("//form/@lang")) == {tag}
