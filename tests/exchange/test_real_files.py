"""Real dictionaries against counts that were made without lexiplug."""

import csv
from dataclasses import replace
from pathlib import Path

import pytest
from exchange.support import content, differences, validate

from lexiplug.dictionary import editing
from lexiplug.exchange import import_file, installed_formats

COUNTS = Path(__file__).resolve().parents[3] / "shared/formats/COUNTS.tsv"
ROWS = (
    csv.DictReader(COUNTS.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    if COUNTS.exists()
    else []
)
EXPECTED = {row["file"]: row for row in ROWS if row["entries"]}
MEASURES = ("entries", "senses", "definitions", "examples")

# docs/formats.md gives the reason for each.
DIFFERENT = {
    "tei-lex0/etym.xml": {"definitions": 0},
    "tei-lex0/lex0-spec-examples.xml": {"senses": 84, "definitions": 57},
    "lexonomy-nvh/glossary.nvh": {"senses": 3},
    "sfm/bamadaba-togow.txt": {"senses": 636},
    "sfm/daakaka.sfm": {"senses": 2229},
    "sfm/rotokas.dic": {"senses": 889},
    "wn-lmf/gwa-example.xml": {"senses": 3},
    "wn-lmf/mini-lmf-1.0.xml": {"definitions": 15, "examples": 6},
    "glossary/daakaka-cldf-entries.csv": {"entries": 2167, "senses": 0},
}


@pytest.mark.parametrize("name", EXPECTED)
def test_counts_and_round_trip(dictionary, export, shared, name):
    original, row = shared / "formats" / name, EXPECTED[name]
    import_file(dictionary, original)
    expected = {measure: int(row[measure]) for measure in MEASURES} | DIFFERENT.get(name, {})
    stats = dictionary.stats()
    assert {measure: getattr(stats, measure) for measure in MEASURES} == expected
    if expected["definitions"]:
        entries = dictionary.lookup(row["sample_headword"], exact=True)
        senses = [sense for entry in entries for sense in entry.all_senses()]
        assert row["first_definition"] in [sense.definition for sense in senses]
    if not installed_formats()[dictionary.sources()[0].format].can_write:
        return

    # A new status sends an entry through the patcher, which must find nothing to change.
    entries = list(dictionary.entries(order="file"))
    dictionary.save_all([replace(entry, status="final") for entry in entries[:100]], "Review")
    assert export(original.suffix).read_bytes() == original.read_bytes()

    undefined = ((e, s) for e in entries for s in e.all_senses() if not s.definition)
    if found := next(undefined, None):
        entry = dictionary.get(found[0].id)
        dictionary.save(editing.update_sense(entry, found[1].id, definition="zzadded"))
        removed, added = differences(original, export(original.suffix))
        assert (removed, added.count("zzadded")) == ([], 1)


@pytest.mark.parametrize("format_name", ["lift", "tei", "dmlex-xml", "dmlex-json"])
@pytest.mark.parametrize("name", ["lexonomy-xml/classic-sbd.xml", "wiktextract/fr-en.jsonl"])
def test_conversions_pass_the_schemas(dictionary, export, reread, shared, name, format_name):
    import_file(dictionary, shared / "formats" / name)
    path = export(".json" if "json" in format_name else ".xml", format=format_name)
    validate(path, format_name, shared)
    assert [each[:2] for each in content(reread(path))] == [
        each[:2] for each in content(dictionary.entries())
    ]


def test_an_edited_freedict_file_still_passes_its_schema(dictionary, export, shared):
    import_file(dictionary, shared / "formats/freedict/san-deu.tei")
    entry = next(dictionary.entries(order="file"))
    sense = replace(entry.senses[0], origin=None, definition="neu", gloss="g", id="1" * 32)
    dictionary.save(replace(entry, senses=(*entry.senses, sense), pronunciations=("ti",)))
    validate(export(".tei"), "freedict", shared)
