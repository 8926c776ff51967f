"""Broken files give file, line and cause, and change nothing."""

import random

import pytest
from exchange.support import SAMPLES, content

from lexiplug.errors import InputError
from lexiplug.exchange import import_file

ENTRY = '<entry><lexical-unit><form lang="en"><text>{}</text></form></lexical-unit></entry>'

BROKEN = [
    ("a.lift", f"<lift>\n{ENTRY.format('a')}\n<entry></lift>", 3, "mismatched tag"),
    ("a.lift", f"<lift>\n{ENTRY.format('a')}\n", 3, "ends before"),
    ("a.lift", b"<lift>\n\xff</lift>", 2, "broken XML"),
    ("a.lift", "<lift>\n<entry>" + "<a>" * 500, 2, "levels deep"),
    ("a.xml", "<mine>\n<entry>R & D</entry></mine>", 2, "broken XML"),
    ("a.xml", "<other>\n<a></other>", 2, "mismatched tag"),
    ("a.xml", '<?xml version="1.0" encoding="nope"?><lift/>', 1, "encoding"),
    ("a.xml", "<LexicalResource>\n<Lexicon>\n</LexicalResource>", 3, "mismatched tag"),
    ("a.json", '{"langCode": "en", "entries": [\n{"headword": "a"},\n{oops}]}', 3, "not valid"),
    ("a.json", '{"entries": [\n"a"]}', 2, "must be an object"),
    ("a.json", '{"name": "package"}', 1, "no entries"),
    ("a.json", '{"headword":\n"\\ud800"}', 2, "half of a character"),
    ("a.json", '[{"word": "a"}]', 1, "one JSON list"),
    ("a.nvh", "entry: a\n  sense:\n  just words\n", 3, "name: value"),
    ("a.jsonl", '{"headword": "a", "definition": "b"}\n{"headword": \n', 2, "not valid JSON"),
    ("a.jsonl", '{"headword": "a", "definition": "b"}\n[1]\n', 2, "one JSON object"),
    ("a.jsonl", '{"headword": "a", "definition": {"short": "b"}}\n', 1, "object stands"),
    ("a.jsonl", '{"word": "a", "lang_code": "en", "senses": [1]}\n', 1, "Wiktextract"),
    ("a.csv", 'headword,definition\na,b\nc,"d\n', 3, "not closed"),
    ("a.csv", "headword,definition\na,b\nc,d\ne,f,g\n", 4, "more cells"),
    ("a.csv", "headword,definition,context,span\na,b,a c,first\n", 2, "span"),
    ("a.csv", "headword,homograph,definition\na,II,b\n", 2, "whole number"),
    ("a.csv", "alpha,beta\na,b\n", 1, "headword=C"),
    ("a.csv", "headword,context\na,a b\n", None, "corpus add"),
    ("a.csv", "id,text\n1,An ash fell.\n", 1, "corpus add"),
    ("a.csv", "ash,tree\nentry,way in\nelm,tree\n", 1, "headword=1"),
    ("a.csv", "word,a unit of speech,A word.\nash,a tree,An ash.\n", 1, "headword=1"),
    ("a.sfm", "\\mot a\n\\sens b\n", None, "headword=M"),
    ("a.xlsx", b"PK\3\4 not a workbook", None, "XLSX"),
    ("a.lift", "<TEI/>", None, "root is <TEI>"),
    ("a.lift", "", None, "empty"),
    ("a.bin", b"\0\1\2", None, "choose from"),
    ("a.txt", "Just a story.\n", 1, "no .headword. column"),
]


@pytest.mark.parametrize(("name", "text", "line", "cause"), BROKEN)
def test_a_broken_file_is_explained_and_changes_nothing(dictionary, load, name, text, line, cause):
    revision = dictionary.revision()
    with pytest.raises(InputError, match=cause) as caught:
        load(name, text, format="lift" if text == "<TEI/>" else None)
    assert (caught.value.file.name, caught.value.line) == (name, line)
    assert (dictionary.revision(), dictionary.stats().entries) == (revision, 0)


def test_a_fault_after_many_entries_undoes_them_all(dictionary, load):
    import_file(dictionary, SAMPLES / "words.lift")
    before = content(dictionary.entries())
    with pytest.raises(InputError):
        load("long.lift", "<lift>" + "".join(map(ENTRY.format, range(4000))) + "<entry>")
    assert content(dictionary.entries()) == before


def test_cancelling_changes_nothing(dictionary):
    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_file(dictionary, SAMPLES / "words.lift", on_progress=cancel)
    assert dictionary.stats().entries == 0


@pytest.mark.parametrize(
    "root", ["lift", "TEI", "lexicographicResource", "LexicalResource", "mine"]
)
@pytest.mark.parametrize(
    "doctype",
    ['[<!ENTITY e SYSTEM "{file}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % d SYSTEM "{dtd}">%d;]'],
)
def test_external_entities_are_never_loaded(load, write, root, doctype):
    file, dtd = write("outside.txt", "outside"), write("outside.dtd", '<!ENTITY e "outside">')
    doctype = doctype.format(file=file.as_uri(), dtd=dtd.as_uri())
    with pytest.raises(InputError, match="never loaded"):
        load("a.xml", f"<!DOCTYPE {root} {doctype}><{root}>{ENTRY.format('&e;')}</{root}>")


def test_entities_may_not_multiply(load):
    doctype = '<!DOCTYPE lift [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>'
    with pytest.raises(InputError, match="other entities"):
        load("a.lift", f"{doctype}<lift>{ENTRY.format('&b;')}</lift>")


def test_a_damaged_file_is_refused_or_comes_back_whole(dictionary, sample, export):
    rng, data = random.Random(sample.name), sample.read_bytes()
    for _ in range(5):
        start = rng.randrange(len(data))
        damaged = data[:start] + data[start + rng.choice([1, 5, 40]) :]
        sample.write_bytes(damaged)
        try:
            import_file(dictionary, sample)
        except InputError:
            continue
        assert export(sample.suffix).read_bytes() == damaged
        dictionary.undo()
