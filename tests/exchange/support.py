"""Ways to compare dictionaries and files."""

import difflib
import functools
import json
import re
from pathlib import Path

import openpyxl
from lxml import etree

from lexiplug.dictionary import editing

SAMPLES = Path(__file__).parent / "samples"


def text_of(path):
    if path.suffix != ".xlsx":
        return path.read_bytes().decode()
    rows = (row for sheet in openpyxl.load_workbook(path) for row in sheet.values)
    return "\n".join("|".join("" if cell is None else str(cell) for cell in row) for row in rows)


def content(entries):
    """What every format can hold."""
    return sorted(
        (
            entry.headword,
            entry.pos,
            [(s.definition, [each.text for each in s.examples]) for s in entry.all_senses()],
        )
        for entry in entries
    )


def differences(before, after):
    """The words and signs that were removed, and those that were added, dates aside."""
    texts = [re.sub(r"""dateModified=(["']).*?\1""", "", text_of(path)) for path in (before, after)]
    lines = [text.splitlines(keepends=True) for text in texts]
    while all(lines) and lines[0][-1] == lines[1][-1]:
        del lines[0][-1], lines[1][-1]
    same = next((n for n, pair in enumerate(zip(*lines, strict=False)) if len(set(pair)) > 1), 0)
    old, new = (re.findall(r"\w+|\S", "".join(side[same:])) for side in lines)
    removed, added = [], []
    for kind, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            removed += old[i:j]
            added += new[k:m]
    return removed, added


def entry_of(dictionary, headword):
    (entry,) = dictionary.lookup(headword, exact=True)
    return entry


def define(dictionary, headword, number, text):
    entry = entry_of(dictionary, headword)
    return dictionary.save(editing.update_sense(entry, entry.senses[number].id, definition=text))


@functools.cache
def _validator(schema):
    if schema.suffix == ".rng":
        return etree.RelaxNG(etree.parse(schema))
    if schema.suffix == ".xsd":
        import xmlschema

        return xmlschema.XMLSchema11(schema)
    import jsonschema

    return jsonschema.Draft202012Validator(json.loads(schema.read_text()))


def validate(path, format_name, shared):
    """Raise unless the file passes its format's official schema."""
    dmlex = (
        "dmlex"
        if re.search("[a-z]Translation|translationLang", text_of(path))
        else "dmlex_no-crosslingual"
    )
    name = {
        "lift": "lift-0.13.rng",
        "tei": "TEILex0.rng",
        "freedict": "freedict-P5.rng",
        "dmlex-xml": f"{dmlex}.xsd",
        "dmlex-json": f"{dmlex}.schema.json",
    }[format_name]
    validator = _validator(shared / "formats" / "schemas" / name)
    if name.endswith(".rng"):
        validator.assertValid(etree.parse(path))
    else:
        validator.validate(json.loads(path.read_text()) if name.endswith(".json") else str(path))
