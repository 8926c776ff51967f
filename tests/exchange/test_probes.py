"""Faults that users of other dictionary tools have reported."""

import io
import json
import re
import zipfile

import pytest
from exchange.support import SAMPLES, define, differences, entry_of
from lxml import etree

from lexiplug.dictionary import Entry, Sense, StoredDraft, Translation
from lexiplug.errors import InputError
from lexiplug.exchange import import_file

WORDS = (SAMPLES / "words.lift").read_text()


def lift(*entries):
    return f'<lift version="0.13">{"".join(entries)}</lift>'


def form(text):
    return f'<form lang="en"><text>{text}</text></form>'


def zipped(**files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(f"{name}.lift", text)
    return data.getvalue()


def test_every_flex_field_survives_and_only_the_edited_entry_is_dated(dictionary, export, shared):
    original = shared / "formats/lift/AllFLExFields.lift"
    import_file(dictionary, original)
    define(dictionary, "คาม ๒", 0, "added")
    path = export(".lift")
    definition = f"<definition>{form('added')}</definition>"
    removed, added = differences(original, path)
    assert (removed, sorted(added)) == ([], sorted(re.findall(r"\w+|\S", definition)))
    old, new = (etree.parse(each).xpath("//entry/@dateModified") for each in (original, path))
    assert new[0] == old[0]
    assert new[1] > old[1]


def test_an_edited_sense_keeps_its_id(dictionary, load, export):
    load("words.lift", WORDS)
    define(dictionary, "bank", 0, "a slope")
    found = etree.parse(export(".lift")).xpath("//sense[definition/form/text='a slope']/@id")
    assert found == ["s-1"]


def test_accepting_a_draft_keeps_both_examples(dictionary, load, export):
    load("words.lift", WORDS)
    sense = entry_of(dictionary, "bank").senses[0]
    dictionary.accept_draft(
        StoredDraft("bank", "a slope", sense.examples[0], "m"), sense_id=sense.id
    )
    (element,) = etree.parse(export(".lift")).xpath("//sense[definition/form/text='a slope']")
    assert element.xpath("example/form/text/text()") == [each.text for each in sense.examples]
    assert len(sense.examples) == 2


@pytest.mark.parametrize("second_name", ["words.lift", "copy.lift"])
def test_importing_twice_exports_each_guid_once(load, export, second_name):
    load("words.lift", WORDS)
    load(second_name, WORDS)
    assert export(".lift").read_text() == WORDS


def test_a_sense_id_in_two_entries_keeps_both_and_warns(dictionary, load, export):
    text = WORDS.replace('"s-3"', '"s-1"')
    report = load("words.lift", text)
    assert dictionary.stats().senses == 3
    assert any("s-1" in warning for warning in report.warnings)
    define(dictionary, "shore", 0, "a beach")
    tree = etree.parse(export(".lift"))
    assert tree.xpath("//sense[@id='s-1']/definition/form[@lang='en']/text/text()[1]") == [
        "the side of a ",
        "a beach",
    ]


def test_a_zip_with_two_lift_files_is_refused_by_name(load):
    with pytest.raises(InputError, match=r"exactly one LIFT file.*a\.lift, b\.lift"):
        load("project.zip", zipped(a=WORDS, b=WORDS))


def test_a_zip_with_one_lift_file_is_imported(load):
    assert load("project.zip", zipped(a=WORDS)).entries == 2


def test_an_entry_with_only_a_citation_form_is_sorted_under_it(dictionary, load):
    parts = ("lexical-unit", "cat"), ("citation", "bat"), ("lexical-unit", "ant")
    load("a.lift", lift(*(f"<entry><{tag}>{form(word)}</{tag}></entry>" for tag, word in parts)))
    assert [heading.headword for heading in dictionary.search()] == ["ant", "bat", "cat"]


def test_order_and_statuses_hold_above_two_thousand_entries(dictionary, load, export):
    rows = [{"headword": f"zz{n}", "definition": "filler"} for n in range(2497)]
    statuses = {"cat": "final", "Berlin": "reviewed", "apple": "drafted"}
    rows += [{"headword": word, "definition": "x", "status": s} for word, s in statuses.items()]
    load("big.jsonl", "\n".join(map(json.dumps, rows)))
    expected = list(statuses.items())[::-1]
    assert [(each.headword, each.status) for each in dictionary.search(limit=3)] == expected
    lines = export(".csv").read_text().splitlines()[1:4]
    assert [(line.split(",")[0], line.split(",")[4]) for line in lines] == expected


def test_lexonomy_ids_survive(dictionary, export, shared):
    import_file(dictionary, shared / "formats/lexonomy-xml/classic-smd.xml")
    define(dictionary, "ask", 0, "To put a question.")
    ids = etree.parse(export(".xml")).xpath(
        "//@x:entryID", namespaces={"x": "http://www.lexonomy.eu/"}
    )
    assert ids == ["1", "2", "3"]


@pytest.mark.parametrize(
    "inside",
    [
        '<quote>Salz</quote><gramGrp><gen>neut</gen></gramGrp><usg type="dom">cookery</usg>',
        '<quote>Salz <gen>neut</gen> <usg type="dom">cookery</usg></quote>',
    ],
)
def test_grammar_and_usage_in_a_translation_are_labels(dictionary, load, export, inside):
    entry = f'<form><orth>salt</orth></form><sense><cit type="trans">{inside}</cit></sense>'
    load("a.tei", f"<TEI><text><body><entry>{entry}</entry></body></text></TEI>")
    (translation,) = entry_of(dictionary, "salt").senses[0].translations
    assert translation == Translation("Salz", labels=("cookery", "neut"))
    define(dictionary, "salt", 0, "a seasoning")
    assert inside in export(".tei").read_text()


def test_wordnet_senses_come_in_the_order_of_their_word(dictionary, load):
    load(
        "wn.xml",
        """<LexicalResource><Lexicon id="x" language="en">
        <LexicalEntry id="w"><Lemma writtenForm="run" partOfSpeech="v"/>
        <Sense id="w1" synset="B"/><Sense id="w2" synset="A"/></LexicalEntry>
        <Synset id="A"><Definition>A</Definition></Synset>
        <Synset id="B"><Definition>B</Definition></Synset></Lexicon></LexicalResource>""",
    )
    assert [sense.definition for sense in entry_of(dictionary, "run").senses] == ["B", "A"]


@pytest.mark.parametrize("format_name", ["tei", "dmlex-xml", "lift"])
def test_new_ids_are_legal_and_distinct(dictionary, export, format_name):
    words = ["protege", "protégé", "a b", "a_b", "3D"]
    dictionary.save_all([Entry(word, senses=(Sense("x"),)) for word in words], "Add")
    tree = etree.parse(export(".xml", format=format_name))  # refuses a bad or repeated xml:id
    assert len(set(tree.xpath("//@id | //@xml:id"))) == 10
