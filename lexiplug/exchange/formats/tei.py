"""TEI Lex-0, and the plainer TEI of FreeDict. Edits follow the dialect of the file."""

import re
from collections import Counter
from html import unescape
from xml.sax.saxutils import escape

from lexiplug.dictionary import Entry, Form, Reference, Sense, Translation

from ..credit import Credit
from ..frame import ROOM, Frame
from ..languages import definitions_language, tag_among, wanted_language
from ..layout import Layout, Slots
from ..slots import Each, Items, Marker, Number, Text, Variants
from ..syntax.xml import IsInline, XmlFile, quoted
from ..tree import Node, Order, collapse
from ..types import Reading, Writing
from ..xml_format import DECLARATION, XmlFormat, start_of

_BLOCKS = frozenset(["entry", "sense", "cit", "gramGrp", "gram", "pos", "gen", "usg", "note"])
_GROUPS = frozenset(["entry", "hom", "sense", "cit", "form", "gramGrp"])
_FURTHER_GROUPS = frozenset(["entryFree", "re", "trans"])
_LANG = rb"""\b[^>]*xml:lang\s*=\s*["']([\w-]+)"""
_RELATIONS = ("synonymy", "antonymy", "hyponymy", "hypernymy", "meronymy")
_RELATION_NAMES = {
    **dict.fromkeys(("synonym", "synonyms"), "synonymy"),
    **dict.fromkeys(("antonym", "antonyms"), "antonymy"),
}
_ORDER: dict[str, tuple[str, ...]] = {
    "entry": ("form", "gramGrp", "usg", "etym", "def", "cit", "sense", "xr", "note", "entry"),
    "sense": ("num", "gramGrp", "usg", "gloss", "def", "cit", "xr", "note", "sense"),
    "form": ("orth", "pron", "gramGrp"),
    "cit": ("quote", "form", "usg", "cit", "bibl"),
}
_ORDER |= dict.fromkeys(("entryFree", "re"), _ORDER["entry"])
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


def _is_inline_in_first_edition(parent: str, name: str) -> bool:
    return name not in _BLOCKS and parent not in _GROUPS


def _all_words(node: Node) -> str:
    node.read = "text"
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
    """A dictionary in TEI. A new file is Lex-0; an imported one is patched in its own dialect."""

    name = "tei"
    title = "TEI Lex-0"
    extensions = (".xml", ".tei")
    roots = ("TEI", "teiCorpus", "TEI.2")
    headers = ("teiHeader",)

    def is_inline(self, parent: str, name: str) -> bool:
        if parent in _FURTHER_GROUPS or name == "re" or (parent, name) == ("def", "bibl"):
            return False
        return name not in _BLOCKS and parent not in _GROUPS

    def inline_rule(self, frame: Frame) -> IsInline:
        return self.is_inline if frame.edition > 1 else _is_inline_in_first_edition

    def inspect(self, job: Reading, file: XmlFile, frame: Frame) -> None:
        wanted = wanted_language(job)
        start = start_of(file)
        first = re.search(rb"<(?:\w+:)?entry(?:Free)?\b[^>]*>", file.data)
        opening = first[0].decode(errors="replace") if first else ""
        lang = re.search(r"""xml:lang\s*=\s*["']([\w-]+)""", opening)
        title = re.search(r"<title\b[^>]*>([^<]+)", start)
        job.lang = lang[1] if lang else ""
        job.title = collapse(unescape(title[1])) if title else ""
        frame.settings |= {"lex0": not first or "xml:id" in opening, "lang": job.lang or "und"}
        tags = Counter(tag.decode() for tag in re.findall(rb"<(?:\w+:)?def" + _LANG, file.data))
        frame.settings["preferred"] = tag_among(tags, wanted or job.lang)

    def layout(self, frame: Frame) -> Layout:
        is_lex0 = frame.settings["lex0"]
        is_current = frame.edition > 1

        def attributes(item: Entry | Sense) -> dict[str, str]:
            if isinstance(item, Sense):
                return {"xml:id": f"s-{item.id}"}
            return {"xml:id": f"e-{item.id}", "xml:lang": frame.settings["lang"]}

        def translations(kinds: list[str], text: Text, *others: str) -> Each:
            return Each(
                *(f"cit[type={kind}]" for kind in (kinds if is_lex0 else kinds[::-1])),
                *others,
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

        lemmas = ["form[type=lemma]", "form[type=]"]
        equivalents = ["form/orth", "quote"]
        if not is_lex0:
            lemmas.reverse()
            equivalents.reverse()
        spellings = [f"{form}/orth" for form in lemmas]
        headwords = [*spellings, "form[type!=inflected]/orth", "form/form/orth", "form/orth"]
        definitions = ["def[xml:lang=]+", "def", "cit[type=trans]/def"]
        older_translations = []
        examples = ["cit[type=example]"]
        if is_current:
            headwords += ["orth", "form"]
            spellings.append("orth")
            definitions += ["def/cit[type!=example]/quote", "hom/def", "dictScrap/def"]
            examples += ["cit[type=]", "cit[type=eg]", "dicteg", "eg"]
            equivalents.append("tr+")
            older_translations.append("trans")
        new_definition = definitions[0]
        if preferred := frame.settings.get("preferred"):
            definitions.insert(0, f"def[xml:lang={preferred}]+")
        if analysis := frame.settings.get("analysis"):
            new_definition = f"def[xml:lang={analysis}]"
        headword = Text(*headwords)
        variants = Each(
            "form[type=variant]",
            "form/form[type=variant]",
            make=Form,
            text="orth",
            tag="usg[type~hint]",
        )
        further = dict.fromkeys(spellings, Text("@type"))
        pos = _grammar(("pos",), "pos", is_lex0)
        shared: Slots = {
            "pos": pos,
            "labels": Each("usg[type~hint]"),
            "notes": Each("note[type!=credit]"),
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
                "headword": headword,
                "homograph": Number("@n"),
                "gender": _grammar(("gender", "gen"), "gen", is_lex0),
                "pronunciations": Each(*(f"{form}/pron" for form in lemmas)),
                "inflections": Each("form[type=inflected]", make=Form, text="orth", tag="lbl"),
                "variants": Variants(variants, headword, further) if is_current else variants,
                "etymology": _Prose("etym"),
                **shared,
            },
            senses=Items("sense", "hom/sense"),
            subsenses=Items("sense"),
            subentry_name="entry",
            other_entry_names=["entryFree"] if is_current else [],
            other_subentry_names=["re", "entryFree"] if is_current else [],
            sense={
                "definition": Text(*definitions, new=new_definition),
                "gloss": Text("gloss" if is_lex0 else "note[type=gloss]"),
                "construction": Text("gramGrp/gram[type=construction]"),
                "translations": translations(
                    ["translationEquivalent", "translation", "trans"],
                    Text(*equivalents),
                    *older_translations,
                ),
                **shared,
            },
            examples=Items(*examples),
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
            relation_names=_RELATION_NAMES,
            drafted=Text("def") if analysis else None,
            numbers=[Text("@n"), Text("num")],
            credit=Credit("note[type=credit]"),
            order=_ORDER,
            single=("def", "gramGrp", "etym"),
        )

    def blank(self, job: Writing, frame: Frame) -> str:
        frame.settings |= {"lex0": True, "lang": job.lang, "indent": " " * 6}
        if (analysis := definitions_language(job)) != job.lang:
            frame.settings["analysis"] = analysis
        entries = ROOM if job.entries else f"{ROOM}<p/>"  # a body may not be empty
        return DECLARATION + _BLANK.format(
            title=escape(job.title), lang=quoted(job.lang), entries=entries
        )

    def room_at(self, text: str) -> int:
        return text.rindex("</body" if "</body" in text else "</")


FORMAT = Tei()
