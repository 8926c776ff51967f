"""TEI Lex-0, and the plainer TEI of FreeDict. Edits follow the dialect of the file."""

import re
from html import unescape
from xml.sax.saxutils import escape

from lexiplug.dictionary import Entry, Form, Reference, Sense, Translation

from ..frame import ROOM, Frame
from ..layout import Layout, Slots
from ..slots import Each, Items, Marker, Number, Text
from ..syntax.xml import XmlFile, quoted
from ..tree import Node, Order, collapse
from ..types import Reading, Writing
from ..xml_format import DECLARATION, XmlFormat, start_of

_BLOCKS = frozenset(["entry", "sense", "cit", "gramGrp", "gram", "pos", "gen", "usg", "note"])
_GROUPS = frozenset(["entry", "hom", "sense", "cit", "form", "gramGrp"])
_RELATIONS = ("synonymy", "antonymy", "hyponymy", "hypernymy", "meronymy")
_ORDER = {
    "entry": ("form", "gramGrp", "usg", "etym", "def", "cit", "sense", "xr", "note", "entry"),
    "sense": ("num", "gramGrp", "usg", "gloss", "def", "cit", "xr", "note", "sense"),
    "form": ("orth", "pron", "gramGrp"),
    "cit": ("quote", "form", "usg", "cit", "bibl"),
}
_BLANK = """<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>{title}</title></titleStmt>
      <publicationStmt>
        <publisher/>
        <availability status="unknown"><p/></availability>
      </publicationStmt>
    </fileDesc>
    <profileDesc>
      <langUsage><language role="objectLanguage" ident={lang}/></langUsage>
    </profileDesc>
  </teiHeader>
  <text>
    <body>
      {entries}
    </body>
  </text>
</TEI>
"""


def _all_words(node: Node) -> str:
    return "".join((child.lead or "") + _all_words(child) for child in node.children) + node.text


class _Prose(Text):
    """Running text with citations and forms in it, all of which a new wording replaces."""

    def read(self, node: Node) -> str:
        return next((collapse(_all_words(each)) for each in self.paths[0].nodes(node)), "")

    def write(self, node: Node, value: str, order: Order) -> None:
        holder = self.paths[0].reach(node, order)
        for child in holder.children:
            child.inline = True
        holder.set_value(value)
        if not value:
            node.remove(holder)


class _Target(Text):
    def read(self, node: Node) -> str:
        return super().read(node).removeprefix("#")

    def write(self, node: Node, value: str, order: Order) -> None:
        if value:
            super().write(node, f"#{value}", order)


class _Relation(Text):
    """Lex-0 has a closed list of types; any other kind is a subtype of "related"."""

    def read(self, node: Node) -> str:
        return super().read(node).replace("_", " ")

    def write(self, node: Node, value: str, order: Order) -> None:
        node.attrs["type"] = value if value in _RELATIONS else "related"
        node.attrs.pop("subtype", None)
        if value not in (*_RELATIONS, "related", ""):
            node.attrs["subtype"] = re.sub(r"\W", "_", value)


def _grammar(lex0: tuple[str, ...], classic: str, is_lex0: bool) -> Text:
    names = [*(f"gram[type={kind}]" for kind in lex0), classic]
    names = names if is_lex0 else names[::-1]
    homes = ("gramGrp/", "form[type!=inflected][type!=variant]/gramGrp/", "")
    return Text(*(home + name for home in homes for name in names))


class Tei(XmlFormat):
    name = "tei"
    title = "TEI Lex-0"
    extensions = (".xml", ".tei")
    roots = ("TEI", "teiCorpus", "TEI.2")

    def is_inline(self, parent: str, name: str) -> bool:
        return name not in _BLOCKS and parent not in _GROUPS

    def inspect(self, job: Reading, file: XmlFile, frame: Frame) -> None:
        first = re.search(rb"<(?:\w+:)?entry\b[^>]*>", file.data)
        opening = first[0].decode() if first else ""
        lang = re.search(r"""xml:lang\s*=\s*["']([\w-]+)""", opening)
        title = re.search(r"<title\b[^>]*>([^<]+)", start_of(file))
        job.lang, job.title = lang[1] if lang else "", collapse(unescape(title[1])) if title else ""
        frame.settings |= {"lex0": not first or "xml:id" in opening, "lang": job.lang or "und"}

    def layout(self, frame: Frame) -> Layout:
        is_lex0 = frame.settings["lex0"]

        def attributes(item: Entry | Sense) -> dict[str, str]:
            if isinstance(item, Sense):
                return {"xml:id": f"s-{item.id}"}
            return {"xml:id": f"e-{item.id}", "xml:lang": frame.settings["lang"]}

        def translations(kinds: list[str], text: Text) -> Each:
            return Each(
                *(f"cit[type={kind}]" for kind in (kinds if is_lex0 else kinds[::-1])),
                make=Translation,
                text=text,
                lang="@xml:lang",
                labels=Each(
                    "usg[type~hint]",
                    "gramGrp/gram",
                    "gramGrp/gen",
                    "gen",
                    "pos",
                    "quote/usg",
                    "quote/gen",
                ),
            )

        lemmas = ("form[type=lemma]", "form[type=]")[:: 1 if is_lex0 else -1]
        equivalent = Text(*("form/orth", "quote")[:: 1 if is_lex0 else -1])
        pos = _grammar(("pos",), "pos", is_lex0)
        shared: Slots = {
            "pos": pos,
            "labels": Each("usg[type~hint]"),
            "notes": Each("note"),
            "references": Each(
                "xr[type~related]",
                make=Reference,
                text=Text("ref[type~entry]", "."),
                target=_Target("ref/@target"),
                kind=_Relation("@subtype", "@type"),
            ),
        }
        quote = Text("quote", "q")
        return Layout(
            entry={
                "headword": Text(
                    *(f"{form}/orth" for form in lemmas),
                    *("form[type!=inflected]/orth", "form/form/orth", "form/orth"),
                ),
                "homograph": Number("@n"),
                "gender": _grammar(("gender", "gen"), "gen", is_lex0),
                "pronunciations": Each(*(f"{form}/pron" for form in lemmas)),
                "inflections": Each("form[type=inflected]", make=Form, text="orth", tag="lbl"),
                "variants": Each(
                    *("form[type=variant]", "form/form[type=variant]"),
                    make=Form,
                    text="orth",
                    tag="usg[type~hint]",
                ),
                "etymology": _Prose("etym"),
                **shared,
            },
            senses=Items("sense", "hom/sense"),
            subsenses=Items("sense"),
            subentry_name="entry",
            sense={
                "definition": Text("def[xml:lang=]+", "def", "cit[type=trans]/def"),
                "gloss": Text("gloss" if is_lex0 else "note[type=gloss]"),
                "construction": Text("gramGrp/gram[type=construction]"),
                "translations": translations(
                    ["translationEquivalent", "translation", "trans"], equivalent
                ),
                **shared,
            },
            examples=Items("cit[type=example]"),
            example={
                "text": quote,
                "span": Marker(quote, "ref[type=oRef]" if is_lex0 else "hi", "oRef", "hi"),
                "author": Text("bibl/author"),
                "title": Text("bibl/title"),
                "date": Text("bibl/date"),
                "source": Text("bibl/idno"),
                "translations": translations(["translation", "trans"], quote),
            },
            entry_id=Text("@xml:id"),
            sense_id=Text("@xml:id"),
            attributes=attributes if is_lex0 else lambda item: {},
            link=Text("@xml:id"),
            numbers=[Text("@n"), Text("num")],
            order=_ORDER,
            single=("def", "gramGrp", "etym"),
        )

    def blank(self, job: Writing, frame: Frame) -> str:
        frame.settings |= {"lex0": True, "lang": job.lang, "indent": " " * 6}
        entries = ROOM if job.entries else f"{ROOM}<p/>"  # a body may not be empty
        return DECLARATION + _BLANK.format(
            title=escape(job.title), lang=quoted(job.lang), entries=entries
        )

    def room_at(self, text: str) -> int:
        return text.rindex("</body" if "</body" in text else "</")


FORMAT = Tei()
