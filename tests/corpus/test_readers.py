import gzip
import json
import lzma
import textwrap

import openpyxl
import pytest

from lexiplug.corpus.readers.formats import open_corpus
from lexiplug.corpus.selection import choose_usages
from lexiplug.errors import InputError

SENTENCES = [
    "Mr. Hale walked to the old mill by the river, and Dr. Finch went with him.",
    "“Is it far?” asked the doctor, who had never liked walking in the rain.",
    "It was not far, and they were there before the church clock struck ten.",
]
CONLLU = """# newdoc id = a
# meta::title = Notes
# text = We didn't saw it.
1\tWe\twe\tPRON\t_\t_\t0\t_\t_\t_
2-3\tdidn't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdid\tdo\tAUX\t_\t_\t0\t_\t_\t_
3\tn't\tnot\tPART\t_\t_\t0\t_\t_\t_
4\tsaw\tsaw\tVERB\t_\t_\t0\t_\t_\t_
4.1\tgone\tgo\tVERB\t_\t_\t_\t_\t_\t_
5\tit\tit\tPRON\t_\t_\t0\t_\t_\tSpaceAfter=No
6\t.\t.\tPUNCT\t_\t_\t0\t_\t_\t_

1\tShe\tshe\tPRON\t_\t_\t0\t_\t_\t_
2\twent\tgo\tVERB\t_\t_\t0\t_\t_\t_
3\tlong\tlong\tADV\t_\t_\t0\t_\t_\t_
4\tago\tago\tADV\t_\t_\t0\t_\t_\tSpaceAfter=No
5\t.\t.\tPUNCT\t_\t_\t0\t_\t_\t_"""


def texts(path, lang=None):
    return [sentence.text for sentence in open_corpus(path, lang).sentences()]


@pytest.mark.parametrize(
    "layout",
    [
        " ".join(SENTENCES),
        "\n".join(SENTENCES),
        "\r\n\r\n".join(SENTENCES),
        *(textwrap.fill(" ".join(SENTENCES), width) for width in (30, 48, 72)),
        textwrap.fill(" ".join(SENTENCES), 40).replace("\n", "\r"),
    ],
)
def test_line_breaks_do_not_change_the_sentences(write, layout):
    assert texts(write("book.txt", layout)) == SENTENCES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_encodings_and_compression(write, encoding, pack):
    french = ["M. Noël a été déçu.", "« Où est l’œuf ? » dit-il."]
    file = open_corpus(write("livre.txt", pack(" ".join(french).encode(encoding))))
    assert (file.lang, [sentence.text for sentence in file.sentences()]) == ("fr", french)


def test_a_book_loses_its_licence_and_broken_words(write):
    book = (
        "Title: Mills\nAuthor: A. Hale\n\n*** START OF THE PROJECT GUTENBERG EBOOK MILLS ***\n\n"
        "Chapter 1\nThe mill was a very fine exam-\nple of the work of a well-\n"
        "known builder of the town.\n\n*** END OF THE PROJECT GUTENBERG EBOOK MILLS ***\nDonate.\n"
    )
    heading, sentence = open_corpus(write("book.txt", book)).sentences()
    assert heading.text == "Chapter 1"
    assert sentence.text == (
        "The mill was a very fine example of the work of a well-known builder of the town."
    )
    assert (sentence.line, sentence.document[:2]) == (7, ("Mills", "A. Hale"))


def test_words_broken_by_any_hyphen_or_page_are_mended(write):
    scanned = (
        "It was a damp and gloomy morning, and the car\u00ad\npenter had put the of\ufb01ce "
        "key beside the tele¬\nphone and an unan‐\nswered note about the glar-\nbing of a self-\n"
        "made man, which he had been meaning to\n\n\f37\n\nread since Monday.\n\n12\n\nThe end.\n"
    )
    assert texts(write("scan.txt", scanned), "en") == [
        "It was a damp and gloomy morning, and the carpenter had put the office key beside the "
        "telephone and an unanswered note about the glarbing of a self-made man, which he had "
        "been meaning to read since Monday.",
        "12",
        "The end.",
    ]


SUBRIP = (
    "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>The heron stood</i>\r\n\r\n"
    "2\r\n00:00:02,100 --> 00:00:03,000\r\n[wind] by the mill.\r\n- It flew away.\r\n"
)
PAGE = (
    "<!-- saved --><html><head><title>Birds</title><script>var a = '<p>';</script></head>\n"
    "<body><nav><a>Home</a></nav><p>The <b>her</b>on stood\nby the&nbsp;mill.<li>It flew away."
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("film.srt", SUBRIP),
        ("film.txt", SUBRIP.replace("\r\n\r\n", "\n")),
        (
            "film.vtt",
            "WEBVTT\n\nNOTE a remark\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
            "<v Ann>The heron stood by the mill. It flew away.\n",
        ),
        ("page.html", PAGE),
        ("page.txt", PAGE),
        ("wiki.txt", '<doc id="1">\nThe heron stood by the mill.\nIt flew away.\n</doc>\n'),
        (
            "notes.md",
            "--- \ntitle: Birds \n--- \n> The *heron* stood\n> by [the mill](http://a.b).\n\n"
            "```\nx = 1\n```\n- It `flew` away.![photo](a.png)\n",
        ),
        ("sentences.csv", "7\teng\tThe heron stood by the mill.\n9\teng\tIt flew away.\n"),
        ("list.txt", "1. The heron stood by the mill.\n2. It flew away.\n"),
        ("talk.txt", "[00:00:01] The heron stood by the mill.\n[00:00:04] It flew away.\n"),
        ("film.sub", "{10}{50}The heron stood|by the mill.\n{60}{90}It flew away.\n"),
        ("film.sbv", "0:00:01.000,0:00:03.000\nThe heron stood by the mill. It flew away.\n"),
        ("notes.txt", "# The heron stood by the mill.\n\nIt *flew* [away](map.html).\n"),
        (
            "lemmas.txt",
            "The|DT|the heron|NN|heron stood|VBD|stand by|IN|by the|DT|the mill|NN|mill .|.|.\n"
            "It_PRP_it flew_VBD_fly away_RB_away ._._.",
        ),
        ("list.jsonl", '[{"text": "The heron stood by the mill."},\n "It flew away."]'),
        ("leipzig.txt", "1\tThe heron stood by the mill.\n2\tIt flew away.\n"),
        (
            "tagged.txt",
            "The_DT heron_NN stood_VBD by_IN the_DT mill_NN ._. It_PRP flew_VBD away_RB ._.",
        ),
        (
            "brown.txt",
            "The/at heron/nn stood/vbd by/in the/at mill/nn ./.\nIt/pps flew/vbd away/rb ./.",
        ),
        (
            "toolbox.txt",
            "\\_sh v3.0 400 Text\n\\ref 1\n\\tx The  heron stood\n\\ge DEF bird stand\n\n"
            "\\tx by the mill.\n\\ge by DEF mill\n\\ft Le héron\nétait là.\n"
            "\\ref 2\n\\tx It flew away.\n",
        ),
        ("posts.jsonl", '{"id": 1, "text": "The heron stood by the mill. It flew away."}'),
        ("lines.csv", "id;Sentence\n1;The heron stood by the mill.\n2;It flew away.\n"),
    ],
    ids=lambda value: value[:12],
)
def test_markup_gives_the_text_alone(write, name, content):
    assert texts(write(name, content)) == ["The heron stood by the mill.", "It flew away."]


def test_a_page_cites_its_title_and_lines(write):
    first, second = open_corpus(write("page.html", PAGE)).sentences()
    assert (first.document.title, first.line, second.line) == ("Birds", 2, 3)


def test_a_bad_row_is_named_and_the_rest_keep_their_citations(write):
    rows = "Mot,Exemple,Auteur,Titre,Année,Note\n"
    rows += "run,She walked.\n,He sat.\nrun,I ran.,Hale,Mills,1990\n"
    chosen = choose_usages([write("u.csv", rows)])
    [usage] = chosen.usages
    assert (usage.form, usage.author, usage.title, usage.date) == ("ran", "Hale", "Mills", "1990")
    assert [row.line for row in chosen.bad_rows] == [2, 3]
    assert chosen.notes == ["u.csv: columns not read: note."]


@pytest.mark.parametrize(
    "lines",
    [["12 men came.", "40 women left."], ["1914 was a bad year.", "1915 was no better."]],
)
def test_figures_that_belong_to_their_sentences_stay(write, lines):
    assert texts(write("a.txt", "\n".join(lines))) == lines


@pytest.mark.parametrize(
    ("name", "content", "bad_lines"),
    [
        ("u.csv", "Term,Sentence\nrun,I ran.\nsit,Well, I sat.\nsee,I saw.\n", [3]),
        (
            "u.jsonl",
            '{"word": "run", "context": "I ran."}\n{"word": \n[1]\n'
            '{"word": "see", "context": "I saw."}',
            [2, 3],
        ),
    ],
)
def test_a_malformed_row_costs_only_itself(write, name, content, bad_lines):
    chosen = choose_usages([write(name, content)])
    assert [usage.form for usage in chosen.usages] == ["ran", "saw"]
    assert [row.line for row in chosen.bad_rows] == bad_lines


def test_a_blank_headword_continues_and_a_repeated_column_is_named(write):
    rows = "word,example,example\nrun,I ran.,We run.\n,He runs.\n,He sat.\n"
    chosen = choose_usages([write("u.csv", rows)])
    assert [(each.headword, each.form) for each in chosen.usages] == [
        ("run", "ran"),
        ("run", "runs"),
    ]
    assert [row.line for row in chosen.bad_rows] == [4]
    assert chosen.notes == ["u.csv: columns not read: example (column 3)."]


def test_every_sheet_is_read_or_named(workbook):
    header = ["headword", "context"]
    path = workbook(
        R=[header, ["run", "I ran."], ["row", "I sat."]],
        S=[header, ["sit", "I sat."], ["see", "I ran."]],
        Notes=[["Ask Ann"]],
        Empty=[],
    )
    chosen = choose_usages([path])
    assert [usage.source for usage in chosen.usages] == ["book.xlsx:2", "book.xlsx, S:2"]
    first, second = map(str, chosen.bad_rows)
    assert "book.xlsx, line 3" in first and "book.xlsx, sheet S, line 3" in second
    assert chosen.notes[0].endswith(": Notes.")


def test_unpunctuated_lines_stay_apart(write):
    lines = ["so tired today", "anyone seen my keys", "best pizza ever"]
    assert texts(write("posts.txt", "\n".join(lines))) == lines


def test_one_endless_line_loses_no_word(write):
    assert texts(write("long.txt", " ".join(SENTENCES * 700))) == SENTENCES * 700
    unbroken = texts(write("run-on.txt", "many words " * 15_000))
    assert max(map(len, unbroken)) <= 2_000
    assert " ".join(unbroken).split() == ["many", "words"] * 15_000


@pytest.mark.parametrize("name", ["tree.conllu", "tree.txt"])
def test_conllu_lemmas_decide(write, corpus, name):
    corpus.add([write(name, CONLLU)])
    [line] = corpus.search("go").lines
    assert (line.context, line.keyword, line.title) == ("She went long ago.", "went", "Notes")
    assert corpus.search("see").total == 0
    assert corpus.search("saw", pos="verb").total == 1
    assert corpus.search("do").lines[0].keyword == "did"


@pytest.mark.parametrize(
    "columns", ["{0}\t{1}\t{2}", "{0}\t{2}\t{1}", "{0}\t{2}\t{1}-x", "{0}\t{2}", "{0}"]
)
@pytest.mark.parametrize("glue", ["<g/>\n", ""])
def test_vertical_columns_in_any_order(write, corpus, columns, glue):
    words = "Mice mouse NNS|ran run VVD|home home NN|. . SENT|Cats cat NNS|slept sleep VVD|. . SENT"
    rows = [(glue if w[0] == "." else "") + columns.format(*w.split()) for w in words.split("|")]
    text = '<doc author="A &amp; B" year="1990">\n' + "\n".join(rows) + "\n</doc>\n"
    corpus.add([write("corpus.txt", text)], lang="en")
    [line] = corpus.search("run", pos="verb").lines
    assert (line.context, line.author, line.date) == ("Mice ran home.", "A & B", "1990")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "hits.csv",
            '\ufeff"corpus","x"\n"query","y"\n"Reference","Left","KWIC","Right"\n'
            '"doc#1","done. </s><s> The dog","ran",", fast. </s><s> Next"\n',
        ),
        (
            "hits.xml",
            '<export><concordance><line refs="doc#1"><left>done. &lt;/s&gt;&lt;s&gt; The dog</left>'
            "<kwic> ran</kwic><right> , fast.</right></line></concordance></export>",
        ),
    ],
)
def test_concordance_exports(write, name, content):
    [usage] = choose_usages([write(name, content)]).usages
    assert (usage.headword, usage.context, usage.form) == ("run", "The dog ran, fast.", "ran")
    assert usage.source == "doc#1"


def test_xml_entities_are_not_loaded(write):
    secret = write("secret.txt", "hidden")
    export = (
        f'<!DOCTYPE export [<!ENTITY e SYSTEM "{secret.as_uri()}">]><export><line>'
        "<left>&e; the dog</left><kwic>ran</kwic></line></export>"
    )
    [text] = texts(write("hits.xml", export), "en")
    assert "hidden" not in text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("u.csv", 'headword,context\nrun,"Well, she ran."\n'),
        ("u.csv", "My list;\n;\n Context ;HEADWORD\n;\nWell, she ran.;run\n"),
        ("u.csv", 'headword, context, span\nrun, "Well, she ran.", 10-13\n'),
        ("u.tsv", "headword\tcontext\tspan\nrun\tWell, she ran.\t[10, 13]\n"),
        ("u.txt", "headword\tcontext\nrun\tWell, she ran.\n"),
        ("u.jsonl", '\n{"Headword": "run", "context": "Well, she ran.", "span": null}\n'),
    ],
)
def test_usage_tables_as_people_save_them(write, name, content):
    [usage] = choose_usages([write(name, content)]).usages
    assert (usage.headword, usage.context, usage.span) == ("run", "Well, she ran.", (10, 13))


def test_a_tab_separated_cell_may_open_with_a_quotation_mark(write):
    assert texts(write("u.tsv", 'headword\tcontext\nrun\t"Run," he said.\n')) == ['"Run," he said.']


def test_workbook_with_a_cover_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (["Usages"], [], [None, "Headword", "Context"], [None, "run", "=She ran."]):
        sheet.append(row)
    book.save(tmp_path / "u.xlsx")
    assert [usage.form for usage in choose_usages([tmp_path / "u.xlsx"]).usages] == ["ran"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", " \n\n", "no text"),
        ("a.txt", bytes(range(256)) * 4, "not a text file"),
        ("a.txt.gz", gzip.compress(b"Some words. " * 500)[:-12], "damaged"),
        ("a.docx", b"PK\3\4 and more", "plain text"),
        ("a.txt", "%PDF-1.4 and more", "plain text"),
        ("a.txt", "\\documentclass{book}\nSome \\emph{words}.", "plain text"),
        ("a.txt", "The [[heron]] is a [[bird]].", "plain text"),
        ("a.txt", '{"text": "Some words."}', "plain text"),
        ("a.xml", "<TEI><text><p>Some words here.</p></text></TEI>", "plain text"),
        ("a.txt", "\\lx heron\n\\de a bird\n", "backslash markers"),
        ("a.conllu", "# text = a\n1\ta\n", "line 2: a CoNLL-U word"),
        ("a.xml", "<export>\n<line>", "line 2: not well-formed"),
        ("a.xlsx", "headword,context", "XLSX"),
        ("a.csv", "term,meaning\na,b\n", "headword and context"),
        ("a.csv", "headword,context\nrun,Well, she ran.\n", "line 2: .* more cells"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(range(256)), "save it as plain .xlsx"),
        ("a.csv", 'headword,context\nrun,"She ran.\nrun,He ran.\n', "line 2: a quoted cell"),
        ("a.csv", "headword,context\nrun,She walked.\n", "line 2: No form of “run”"),
        ("a.csv", "headword,context,span\nrun,She ran.,here\n", "line 2: the span"),
        ("a.csv", "headword,context,span\nrun,She ran.,4-70\n", "line 2: The span"),
        ("a.jsonl", "\n{", "line 2: not valid JSON"),
        ("a.json", '[{"text": "She ran."},\n{', "line 2: not valid JSON"),
        ("a.jsonl", json.dumps({"headword": "a", "context": "a " * 60_000}), "at most 100,000"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_files_are_explained(write, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        choose_usages([write(name, content)])


@pytest.mark.parametrize(
    ("name", "lang", "count"),
    [
        ("conllu/en_pud.conllu", "en", 1000),
        ("conllu/ga_cadhan.conllu", "ga", 193),
        ("vertical/emagyar.vert", "hu", 6),  # and one that is empty
        ("ske-concordance/ai-act-edited.csv", "en", 976),
        ("ske-concordance/detenten.csv", "de", 1749),
        ("ske-concordance/detenten.xml", "de", 1749),
        ("ske-concordance/sanskrit-2018.xml", None, 309),
        ("ske-concordance/sanskrit-old-layout.xml", None, 9),
    ],
)
def test_real_files(shared, name, lang, count):
    file = open_corpus(shared / "formats" / name, None if lang else "sa")
    assert (file.lang, len(list(file.sentences()))) == (lang or "sa", count)
