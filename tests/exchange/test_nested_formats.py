"""SFM, TEI and LIFT as other tools write them, and LIFT as FLEx must get it."""

import io
import tarfile
from dataclasses import replace
from functools import partial

import pytest
from exchange.support import content, define, entry_of
from lxml import etree

from lexiplug.dictionary import Entry, Example, Form, Reference, Sense
from lexiplug.errors import InputError
from lexiplug.exchange import export_file
from lexiplug.exchange.frame import Frame


def form(lang, text):
    return f'<form lang="{lang}"><text>{text}</text></form>'


def lift(*entries):
    return '<lift version="0.13">\n' + "\n".join(entries) + "\n</lift>\n"


def tei(body):
    return f"<TEI><teiHeader>Head</teiHeader><text><body>{body}</body></text></TEI>"


def names(report):
    return {name: count for (_, name), count in report.passed_over.items()}


@pytest.mark.parametrize(
    "text",
    [
        "\\lx ulu\n\\ps_Eng n\n\\g_Eng top\n\\d_Eng the head\n\\xv_Qaa Ulu na.\n",
        "\\lx ulu\n\\ps n\n\\g_Eng top\n\\d_Eng the head\n\\x_Qaa Ulu na.\n\\x_Eng A head.\n",
        "\\lx ulu\n\\ps n\n\\gv top\n\\dv the head\n\\xv Ulu na.\n",
        "\\lx ulu\n\\ps n\n\\ge top\n\\sn 1\n\\de the head\n\\xv Ulu na.\n",
        "\\lx ul\n\\lc ulu\n\\ps n\n\\ge top\n\\de |fi{the} fv:head\n\\xv |bUlu|r na.\n",
    ],
)
def test_sfm_of_any_dialect_reads_alike_and_comes_back(dictionary, load, export, text):
    assert not load("a.sfm", text).passed_over
    ulu = entry_of(dictionary, "ulu")
    assert content([ulu]) == [("ulu", "n", [("the head", ["Ulu na."])])]
    assert ulu.senses[0].gloss == "top"
    dictionary.save(replace(ulu, senses=(replace(ulu.senses[0], gloss="peak"),)))
    assert export(".sfm").read_text() == text.replace("top", "peak")


@pytest.mark.parametrize(
    ("lang", "read", "other"), [("fr", "tête", "\\de"), (None, "head", "\\dv")]
)
def test_sfm_reads_the_dictionarys_language_and_names_the_rest(dictionary, load, lang, read, other):
    text = "\\_sh v3.0\n\\name mine\n\\lx chef\n\\de head\n\\dv tête\n\\sd body\n\\sd top\n\\sc\n"
    assert names(load("a.sfm", text, lang=lang)) == {"\\name": 1, other: 1, "\\sd": 2}
    assert entry_of(dictionary, "chef").senses[0].definition == read


def test_french_definitions_do_not_go_under_an_english_marker(dictionary, export):
    dictionary.save_settings(replace(dictionary.settings, lang="fr"))
    dictionary.save(Entry("chef", senses=(Sense("celui qui dirige"),)))
    assert "\\dv celui qui dirige" in export(".sfm").read_text()


def test_sfm_goes_to_flex_with_its_languages_links_and_stems(dictionary, load, tmp_path):
    text = (
        "\\lx ul\n\\lc ulu\n\\ge top\n\\gn sommet\n\\de the head\n\\xv Ulu na.\n\\xe It is a head."
        "\n\\cf wae2\n\\sy tuk\n\\cf nowhere\n\\sd body\n\n"
        "\\lx wae\n\\hm 1\n\n\\lx wae\n\\hm 2\n\n\\lx tuk\n"
    )
    load("a.sfm", text, lang="akr")
    report = export_file(dictionary, tmp_path / "out.lift")
    tree = etree.parse(tmp_path / "out.lift")
    tagged = {(each.text, each.getparent().get("lang")) for each in tree.iter("text")}
    assert {("top", "en"), ("the head", "en"), ("It is a head.", "en"), ("sommet", "und")} < tagged
    assert tree.xpath("//entry[citation/form/text='ulu']/lexical-unit/form[@lang='akr']/text='ul'")
    assert [(each.get("type"), each.get("ref")) for each in tree.iter("relation")] == [
        ("Compare", tree.xpath("//entry[@order=2]/@id")[0]),
        ("Synonyms", tree.xpath("//entry[.//text='tuk']/@id")[0]),
    ]
    assert "cross-references to missing or ambiguous headwords" in report.skipped


def test_french_under_mdfs_usual_marker_is_still_french(load, export):
    load("a.sfm", "\\lx chef\n\\de celui qui dirige un groupe de personnes\n", lang="fr")
    assert etree.parse(export(".lift")).xpath("//definition/form/@lang") == ["fr"]


TEI = tei(
    "<entry><form><orth>cuiller</orth><orth>cuillère</orth></form>"
    "<sense><def><cit><quote>un ustensile</quote></cit><bibl>Manuel</bibl></def></sense>"
    "<re><form><orth>à la cuiller</orth></form><sense><def>peu à peu</def></sense></re>"
    "<figure>un dessin</figure></entry>"
    "<entryFree><orth>gué</orth> mot ancien <def>un passage</def></entryFree><p>Fin</p>"
)


@pytest.mark.parametrize(
    "body",
    [
        "<sense><def>a ford</def><cit><quote>Le gué.</quote></cit></sense>",
        "<sense><def>a ford</def><eg><q>Le gué.</q></eg></sense>",
        "<hom><def>a ford</def></hom><dicteg><q>Le gué.</q></dicteg>",
    ],
)
def test_older_tei_gives_its_definitions_and_examples(dictionary, load, export, body):
    text = tei(f"<entry><form><orth>gué</orth></form>{body}</entry>")
    assert not load("a.xml", text).passed_over
    assert content(dictionary.entries()) == [("gué", "", [("a ford", ["Le gué."])])]
    define(dictionary, "gué", 0, "a crossing")
    assert export(".xml").read_text() == text.replace("a ford", "a crossing")


def test_tei_reads_or_names_every_part(dictionary, load, export):
    assert names(load("a.xml", TEI)) == {
        "<bibl> in <def>": 1,
        "<figure> in <entry>": 1,
        "loose text in <entryFree>": 1,
        "<p>": 1,
    }
    assert content(dictionary.entries()) == [
        ("cuiller", "", [("un ustensile", [])]),
        ("gué", "", [("un passage", [])]),
        ("à la cuiller", "", [("peu à peu", [])]),
    ]
    for headword in ("cuiller", "gué", "à la cuiller"):
        define(dictionary, headword, 0, "X")
    cuiller = entry_of(dictionary, "cuiller")
    assert cuiller.variants == (Form("cuillère"),)
    dictionary.save(replace(cuiller, variants=(Form("cuillére"),)))
    expected = TEI.replace("cuillère", "cuillére")
    for old in ("un ustensile", "un passage", "peu à peu"):
        expected = expected.replace(old, "X")
    assert export(".xml").read_text() == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.lift",
            lift(
                f"<entry><lexical-unit>{form('fra', 'gué')}</lexical-unit><sense><definition>"
                f"{form('en', 'a ford')}{form('fra', 'un passage')}</definition></sense></entry>"
            ),
        ),
        (
            "a.xml",
            tei(
                '<entry xml:lang="fr"><form><orth>gué</orth></form><sense><def xml:lang="en">a ford'
                '</def><def xml:lang="fr-FR">un passage</def></sense></entry>'
            ),
        ),
    ],
)
def test_of_several_languages_the_dictionarys_is_read(dictionary, load, export, name, text):
    (other,) = names(load(name, text))
    assert 'lang="en"' in other
    assert entry_of(dictionary, "gué").senses[0].definition == "un passage"
    define(dictionary, "gué", 0, "un lieu")
    written = export(name[1:]).read_text()
    assert ("a ford" in written, "un passage" in written) == (True, False)


def test_lift_entries_are_found_by_every_spelling(dictionary, load, export):
    unit = f"<lexical-unit>{form('sr', 'kuć')}{form('sr-Cyrl', 'кућ')}</lexical-unit>"
    load("a.lift", lift(f"<entry>{unit}<citation>{form('sr', 'kuća')}</citation></entry>"))
    (entry,) = dictionary.lookup("кућ")
    assert [each.id for each in dictionary.lookup("kuć")] == [entry.id]
    dictionary.save(replace(entry, headword="kućica"))
    assert etree.parse(export(".lift")).xpath("//text/text()") == ["kuć", "кућ", "kućica"]


def test_a_subentry_is_a_complex_form_to_flex(dictionary, export):
    give = Entry("give")
    give_up = Entry("give up", parent_id=give.id, kind="phrasal verb")
    dictionary.save_all([give, give_up, Entry("yield", references=(Reference(give.id),))], "Add")
    component, link = etree.parse(export(".lift")).iter("relation")
    assert {trait.get("name"): trait.get("value") for trait in component} == {
        "is-primary": "true",
        "complex-form-type": "Phrasal Verb",
    }
    assert (component.get("type"), link.get("type")) == ("_component-lexeme", "Compare")


def test_deleted_and_merged_entries_leave_marks_for_flex(dictionary, load, export):
    words = ("ash", "bow", "cod")
    entries = (
        f'<entry id="{w}"><lexical-unit>{form("en", w)}</lexical-unit></entry>' for w in words
    )
    load("a.lift", lift(*entries))
    dictionary.merge_entries(entry_of(dictionary, "ash"), entry_of(dictionary, "bow"))
    dictionary.delete(entry_of(dictionary, "cod"))
    for _ in range(2):
        path = export(".lift")
        marked = {e.get("id"): "dateDeleted" in e.attrib for e in etree.parse(path).iter("entry")}
        assert marked == {"ash": False, "bow": True, "cod": True}
        assert path.read_text().count("<entry") == 3
        load("a.lift", path.read_text())


def test_an_export_names_what_it_leaves_behind(dictionary, load, tmp_path):
    load("a.sfm", "\\lx ulu\n\\de the head\n\\sd body\n")
    ulu = entry_of(dictionary, "ulu")
    sense = replace(ulu.senses[0], examples=(Example("Ulu na.", (0, 3)),))
    dictionary.save(replace(ulu, status="final", variants=(Form("olo", "old"),), senses=(sense,)))
    report = export_file(dictionary, tmp_path / "out.lift")
    assert {reason.partition(" that this")[0] for reason in report.skipped} == {
        "statuses",
        "tags of inflections and variants",
        "marks of the headword in examples",
    }
    assert "marker \\sd (1)" in report.warnings[0]


def test_records_from_the_first_readers_are_patched_as_those_read_them(
    dictionary, load, export, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr("lexiplug.exchange.tree_format.Frame", partial(Frame, edition=1))
        load("a.xml", TEI)
    (entry,) = dictionary.entries()
    assert (entry.senses[0].definition, entry.variants) == ("Manuel", ())
    dictionary.save(replace(entry, status="final"))
    assert export(".xml").read_text() == TEI

    load("a.xml", TEI, confirm=True)
    assert entry_of(dictionary, "cuiller").variants == (Form("cuillère"),)
    define(dictionary, "cuiller", 0, "X")
    assert export(".xml").read_text() == TEI.replace("un ustensile", "X")


def test_a_wordnet_is_read_from_its_archive(dictionary, load):
    wordnet = (
        b'<LexicalResource><Lexicon language="en"><LexicalEntry id="w"><Lemma writtenForm="ash"/>'
        b'<Sense synset="s"/></LexicalEntry><Synset id="s"><Definition language="de">Esche'
        b"</Definition><Definition>a tree</Definition></Synset></Lexicon></LexicalResource>"
    )

    def packed(*members):
        with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:xz") as archive:
            for name in members:
                (info := tarfile.TarInfo(name)).size = len(wordnet)
                archive.addfile(info, io.BytesIO(wordnet))
        return data.getvalue()

    load("a.tar.xz", packed("wn/LICENSE", "wn/a.xml"))
    assert content(dictionary.entries()) == [("ash", "", [("a tree", [])])]
    with pytest.raises(InputError, match=r"a\.xml, b\.xml\. Unpack it"):
        load("b.tar.xz", packed("a.xml", "b.xml"))


def test_a_termbase_is_refused_with_advice(load):
    with pytest.raises(InputError, match=r"this is TBX.*as a table"):
        load("a.xml", "<martif><text/></martif>")


def test_xml_in_another_encoding_than_it_says_can_be_named(dictionary, load):
    data = lift(f"<entry><citation>{form('fr', 'gué')}</citation></entry>").encode("cp1252")
    with pytest.raises(InputError, match="encoding is not UTF-8"):
        load("a.lift", data)
    assert "1252" in load("a.lift", data, encoding="windows-1252").encoding
    assert entry_of(dictionary, "gué")
