"""Dictionaries made in lexiplug, written to formats that they did not come from."""

import random
from dataclasses import replace

import pytest
from exchange.support import content, entry_of, text_of, validate
from lxml import html

from lexiplug.dictionary import Entry, Example, Form, Reference, Sense, StoredDraft, Translation
from lexiplug.exchange import export_file, import_file
from lexiplug.exchange.tree import collapse

EXTENSIONS = {
    "lift": ".lift",
    "tei": ".xml",
    "dmlex-xml": ".xml",
    "dmlex-json": ".json",
    "nvh": ".nvh",
    "lexonomy-xml": ".xml",
    "sfm": ".sfm",
    "csv": ".csv",
    "tsv": ".tsv",
    "xlsx": ".xlsx",
    "jsonl": ".jsonl",
}
WITH_SCHEMAS = ["lift", "tei", "dmlex-xml", "dmlex-json"]
LINE = Example("We sat on the bank.", (14, 18), "novel.txt:3", "A. Writer", "Rivers", "1901")


@pytest.fixture
def written(export):
    return lambda name, **options: export(EXTENSIONS[name], format=name, **options)


@pytest.fixture
def full(dictionary):
    dictionary.save_settings(replace(dictionary.settings, lang="en", title="A <b> & co"))
    shore = Entry("shore", "noun", (Sense("land by the sea"),))
    river = Sense(
        "the side of a river",
        gloss="riverside",
        construction="on the ~",
        labels=("geography",),
        notes=("one", "two"),
        examples=(replace(LINE, translations=(Translation("Nous étions assis.", "fr"),)),),
        translations=(Translation("rive", "fr", ("f",)), Translation("berge")),
        references=(Reference(shore.senses[0].id, "compare with"),),
        subsenses=(Sense("a slope"),),
    )
    bank = Entry(
        "bank",
        "noun",
        (river, Sense("a lender", examples=(Example("The bank shut."),))),
        homograph=2,
        gender="n",
        pronunciations=("baŋk",),
        inflections=(Form("banks", "plural"),),
        variants=(Form("banke", "old"),),
        etymology="From Old Norse.",
        labels=("common",),
        notes=("check",),
        references=(Reference(shore.id),),
    )
    idiom = Entry("break the bank", "verb", (Sense("to cost too much"),), parent_id=bank.id)
    dictionary.save_all([shore, bank, idiom, Entry("bare")], "Add")


@pytest.mark.parametrize("name", WITH_SCHEMAS)
def test_passes_the_official_schema(dictionary, written, shared, name, request):
    validate(written(name), name, shared)
    dictionary.save(Entry("alone", "adj", (Sense("apart", examples=(LINE, replace(LINE))),)))
    validate(written(name), name, shared)
    request.getfixturevalue("full")
    validate(written(name), name, shared)


@pytest.mark.parametrize("name", EXTENSIONS)
def test_reads_back_alike_and_is_recognised_at_home(dictionary, full, written, reread, name):
    path, before = written(name), content(dictionary.entries())
    assert content(reread(path)) == before
    assert import_file(dictionary, path).added == 0
    assert content(dictionary.entries()) == before
    assert content(reread(written(name))) == before


@pytest.mark.parametrize("name", ["tei", "dmlex-xml", "dmlex-json", "lexonomy-xml", "csv", "jsonl"])
def test_the_headword_stays_marked_in_its_example(full, written, reread, name):
    bank = next(entry for entry in reread(written(name)) if entry.headword == "bank")
    assert bank.senses[0].examples[0].span == (14, 18)


def test_tei_carries_every_field(dictionary, full, written, reread):
    def fields(entry):
        sense = entry.senses[0]
        links = [(each.kind, each.text) for each in sense.references]
        example = replace(sense.examples[0], origin=None)
        sense = replace(sense, id="", origin=None, provenance=None, subsenses=())
        sense = replace(sense, references=(), examples=(example,))
        return replace(entry, id="", origin=None, references=(), senses=(sense,)), links

    entries = {entry.headword: entry for entry in reread(written("tei"))}
    assert fields(entries["bank"])[0] == fields(entry_of(dictionary, "bank"))[0]
    assert fields(entries["bank"])[1] == [("compare with", "shore")]
    assert entries["break the bank"].parent_id == entries["bank"].id


def test_what_a_format_cannot_hold_is_counted(dictionary, full, tmp_path):
    report = export_file(dictionary, tmp_path / "out.json")
    assert report.skipped["notes that this format has no place for"] == 2
    assert report.skipped["variants that this format has no place for"] == 1


@pytest.mark.parametrize("name", EXTENSIONS)
def test_drafts_are_left_out_unless_asked_for(dictionary, new_dictionary, written, name):
    dictionary.save(Entry("shore", senses=(Sense("land by the sea"),)))
    dictionary.save_drafts([StoredDraft("bank", "a guess", LINE, "model")])
    assert "a guess" not in text_of(written(name))
    path = written(name, drafts=True)
    assert "[unreviewed draft] a guess" in text_of(path)

    colleague = new_dictionary()
    import_file(colleague, path)
    sense = entry_of(colleague, "bank").senses[0]
    assert (sense.definition, sense.provenance.outcome) == ("a guess", "unreviewed")
    report = export_file(colleague, path, format=name, overwrite=True)
    assert "a guess" not in text_of(path)
    assert report.skipped["unreviewed drafts"] == 1


@pytest.mark.parametrize("name", EXTENSIONS)
def test_any_text_reads_back_unchanged(dictionary, written, reread, name):
    rng, signs = random.Random(name), "\"'`\\/<>&;,|:#=+-@[]{}%_ \u00a0\u200f\u0301aé字😀"
    texts = {collapse("".join(rng.choices(signs, k=6)).strip() + "x") for _ in range(60)}
    texts |= {
        "=1+1",
        "'=1",
        "-ko",
        "@a",
        "#N/A",
        "_x0041_",
        '"a',
        "0012",
        "a: b",
        "\\lx a",
        "&#38;",
    }
    entries = [Entry(t, senses=(Sense(t, examples=(Example(t),)),)) for t in sorted(texts)]
    dictionary.save_all(entries, "Add")
    assert content(reread(written(name))) == content(entries)


def test_control_characters_leave_xml_well_formed(dictionary, tmp_path, reread):
    dictionary.save(Entry("bell", senses=(Sense("a\x07b"),)))
    report = export_file(dictionary, tmp_path / "out.lift")
    assert reread(tmp_path / "out.lift")[0].senses[0].definition == "a\ufffdb"
    assert "control characters" in report.warnings[0]


def test_the_proof_shows_text_as_text_and_links_references(dictionary, full, export):
    dictionary.save(Entry("<script>", senses=(Sense('<img src="x">', labels=("{0}",)),)))
    dictionary.save_drafts([StoredDraft("coast", "a guess", LINE, "model")])
    page = html.parse(export(".html", drafts=True))
    assert page.xpath("//script | //img") == []
    assert page.xpath("//h1/text()") == ["A <b> & co"]
    assert page.xpath("//main/article/h2/text()")[:3] == ["<script>", "bank", "bare"]
    assert page.xpath("//article/article/h2/text()") == ["break the bank"]
    assert page.xpath("//mark//text()") == ["[unreviewed draft] a guess"]
    assert set(page.xpath("//a/@href")) == {"#" + page.xpath("//article[h2='shore']/@id")[0]}
