"""LIFT, the exchange format of FLEx, WeSay and The Combine."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from uuid import UUID

from lexiplug.dictionary import Entry, Form, Reference, Sense, Translation
from lexiplug.language.tags import language_code, same_language

from ..credit import Credit
from ..frame import ROOM, Frame, earlier_frame
from ..languages import definitions_language, tag_among, wanted_language
from ..layout import Layout
from ..slots import LEXEME, Each, Items, Language, Number, Slot, Text, Variants
from ..syntax.xml import XmlFile
from ..tree import Node, Order
from ..types import Reading, Writing
from ..xml_format import DECLARATION, XmlFormat

_GUID_END = re.compile(r"_?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$", re.IGNORECASE)
_LANG = rb"""\s+lang\s*=\s*["']([\w-]+)"""
_HEADWORD_LANG = re.compile(rb"<(?:lexical-unit|citation)\s*>\s*<form" + _LANG)
_DEFINITION_LANG = re.compile(rb"<definition\s*>\s*<form" + _LANG)
_FORM_LANG = re.compile(rb"<form" + _LANG)
_GLOSS_LANG = re.compile(rb"<gloss" + _LANG)
_DRAFTED_LANGUAGES = ("en", "fr")
_SENSE_ORDER = ("grammatical-info", "gloss", "definition", "example", "note", "subsense")

# FLEx adds a type to the project for each name that is not on its own lists.
_RELATION_NAMES = {
    **dict.fromkeys(("", "see", "see also", "related", "compare", "compare with"), "Compare"),
    **dict.fromkeys(("synonym", "synonyms", "synonymy"), "Synonyms"),
    **dict.fromkeys(("antonym", "antonyms", "antonymy"), "Antonym"),
}
_COMPLEX_FORM_TYPES = ("Compound", "Contraction", "Derivative", "Idiom", "Phrasal Verb", "Saying")
_COMPONENT = "_component-lexeme"


def _languages(pattern: re.Pattern[bytes], data: bytes) -> Counter[str]:
    """How often each language is the first that a field comes in; recordings have none."""
    found = Counter(pattern.findall(data))
    return Counter({lang.decode(): n for lang, n in found.items() if b"audio" not in lang})


def _commonest(languages: Counter[str]) -> str:
    return max(languages, key=languages.__getitem__, default="")


def _form(parent: str, lang: str) -> tuple[str, str]:
    """The text in `lang`, else in any language; a recording's file name is not text."""
    return f"{parent}/form[lang={lang}]/text", f"{parent}/form[lang!~audio]/text"


class _Guid(Text):
    """FLEx rebuilds an entry's id from its headword, so only the GUID that ends it is stable."""

    def read(self, node: Node) -> str:
        found = _GUID_END.search(value := super().read(node))
        return found[1] if found else value


_ENTRY_ID = _Guid("@guid", "@id")


class _ComponentOf(str):
    """The type of the relation from a subentry to its entry, with FLEx's name for its kind."""

    complex_form_type: str

    @classmethod
    def of_kind(cls, kind: str) -> _ComponentOf:
        relation = cls(_COMPONENT)
        relation.complex_form_type = kind.title() if kind.title() in _COMPLEX_FORM_TYPES else ""
        return relation


class _RelationType(Text):
    """Without a complex-form type, if only an empty one, FLEx takes a subentry for a variant."""

    def write(self, node: Node, value: str, order: Order) -> None:
        super().write(node, value, order)
        if isinstance(value, _ComponentOf):
            node.add(Node("trait", {"name": "is-primary", "value": "true"}), order)
            kind = value.complex_form_type
            node.add(Node("trait", {"name": "complex-form-type", "value": kind}), order)


class _Note(Each):
    """LIFT allows one note of each type."""

    def write(self, node: Node, value: tuple[str, ...], order: Order) -> None:
        super().write(node, ["; ".join(value)], order)


def _reference(target: str, kind: str = "see") -> Reference:
    found = _GUID_END.search(target)
    return Reference(found[1] if found else target, kind, _GUID_END.sub("", target))


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _attributes(item: Entry | Sense) -> dict[str, str]:
    guid = str(UUID(item.id))
    if isinstance(item, Sense):
        return {"id": guid}
    return {"dateCreated": _now(), "id": f"{item.headword}_{guid}", "guid": guid}


def _trait(name: str) -> Each:
    return Each(f"trait[name={name}]", text="@value")


class Lift(XmlFormat):
    """A lexicon in LIFT. Its `vernacular` language has the words, and `analysis` explains them."""

    name = "lift"
    title = "LIFT"
    extensions = (".lift",)
    also_reads = (".zip",)
    mappable = ("headword", "definition")
    roots = ("lift",)
    inline = ("span",)
    headers = ("header",)
    packed_as = ".lift"

    def inspect(self, job: Reading, file: XmlFile, frame: Frame) -> None:
        wanted = wanted_language(job)
        headwords = _languages(_HEADWORD_LANG, file.data)
        definitions = _languages(_DEFINITION_LANG, file.data)
        usual = _commonest(definitions) or _commonest(_languages(_GLOSS_LANG, file.data))
        chosen = dict(job.fields)
        earlier = earlier_frame(job)
        if earlier and "preferred" not in earlier.settings:  # it may have been read by a map
            for field, setting in (("headword", "vernacular"), ("definition", "analysis")):
                tag = earlier.settings[setting]
                if tag != usual and tag in _languages(_FORM_LANG, file.data):
                    chosen.setdefault(field, tag)
        job.lang = chosen.get("headword") or tag_among(headwords, wanted) or _commonest(headwords)
        frame.settings["vernacular"] = job.lang or "und"
        frame.settings["analysis"] = chosen.get("definition") or usual or job.lang or "und"
        if "definition" not in chosen:
            frame.settings["preferred"] = job.lang
            if wanted and not same_language(wanted, job.lang):
                frame.settings["preferred"] = tag_among(_languages(_FORM_LANG, file.data), wanted)

    def skips(self, job: Reading, frame: Frame, node: Node) -> bool:
        if "dateDeleted" not in node.attrs:
            return False
        job.report.skipped["entries marked as deleted"] += 1
        frame.settings.setdefault("deleted", {})[_ENTRY_ID.read(node)] = node.source()
        return True

    def layout(self, frame: Frame) -> Layout:
        vernacular = frame.settings["vernacular"]
        analysis = frame.settings["analysis"]
        lexeme = _form("lexical-unit", vernacular)
        citation = _form("citation", vernacular)
        headword = Text(citation[0], lexeme[0], citation[1], lexeme[1], new=lexeme[0])
        words = Text(*_form(".", vernacular))
        listed = Each("variant", make=Form, text=words)
        spellings: dict[str, str | Text] = {lexeme[0]: LEXEME}
        spellings |= dict.fromkeys((citation[1], lexeme[1]), Text("@lang"))
        variants: Slot = Variants(listed, headword, spellings, citation=citation[0])
        definition = _form("definition", analysis)
        preferred = _form("definition", frame.settings.get("preferred") or analysis)[0]
        notes = _Note("note[type=]", text=Text(*_form(".", analysis)))
        references = Each("relation", make=_reference, target="@ref", kind=_RelationType("@type"))
        # Starters draft in the language of the sentence, whatever the other definitions are in.
        is_drafted_in = language_code(vernacular) in _DRAFTED_LANGUAGES
        return Layout(
            entry={
                "headword": headword,
                "homograph": Number("@order"),
                "gender": Text("trait[name=gender]/@value"),
                "pronunciations": Each("pronunciation", text=words),
                "variants": variants if frame.edition > 1 else listed,
                "etymology": Text(
                    f"etymology[type~proto][source~]/gloss[lang~{analysis}]/text",
                    "etymology/form/text",
                ),
                "labels": _trait("usage-type"),
                "notes": notes,
                "references": references,
            },
            senses=Items("sense"),
            subsenses=Items("subsense"),
            sense={
                "pos": Text("grammatical-info/@value"),
                "gloss": Text(f"gloss[lang={analysis}]/text+"),
                "definition": Text(*dict.fromkeys((preferred, *definition)), new=definition[0]),
                "construction": Text(*_form("note[type=grammar]", analysis)),
                "translations": Each(
                    f"gloss[lang!={analysis}][lang!~audio]",
                    make=Translation,
                    text="text",
                    lang=Language("@lang"),
                ),
                "labels": _trait("usage-type"),
                "notes": notes,
                "references": references,
            },
            examples=Items("example"),
            example={
                "text": words,
                "source": Text("@source"),
                "translations": Each(
                    "translation/form[lang!~audio]",
                    make=Translation,
                    text="text",
                    lang=Language("@lang"),
                ),
            },
            entry_id=_ENTRY_ID,
            sense_id=_Guid("@id"),
            attributes=_attributes,
            link=Text("@id", "@guid"),
            relation_names=_RELATION_NAMES,
            numbers=[Text("@order")],
            drafted=Text(_form("definition", vernacular)[0]) if is_drafted_in else None,
            credit=Credit(f"note[type=source]/form[lang~{analysis}]/text"),
            order={"sense": _SENSE_ORDER, "subsense": _SENSE_ORDER},
            single=(
                "lexical-unit",
                "citation",
                "grammatical-info",
                "definition",
                "note",
                "field",
                "form",
                "text",
            ),
        )

    def prepare(self, job: Writing) -> Iterator[Entry]:
        for entry in job.entries:
            if entry.parent_id:  # FLEx's own way to tie a complex form to its main entry
                links = entry.references
                parent = Reference(entry.parent_id, _ComponentOf.of_kind(entry.kind))
                tied = [job.resolve(link) for link in links if link.kind == _COMPONENT]
                if not any(found and found[0].id == entry.parent_id for found in tied):
                    links += (parent,)
                kind = "" if entry.kind.title() in _COMPLEX_FORM_TYPES else entry.kind
                entry = replace(entry, references=links, parent_id="", kind=kind)
            yield entry

    def finish(self, frame: Frame, layout: Layout, node: Node) -> None:
        node.attrs["dateModified"] = _now()

    def save(self, job: Writing, frame: Frame, pieces: Iterable[str]) -> None:
        """FLEx keeps an entry that a file merely lacks, so each deleted one leaves a mark."""
        text = "".join(pieces)
        marks = frame.settings.get("deleted", {})
        present = set(map(self._guid, job.entries))
        for guid in present & marks.keys():  # it is here after all, and may not come twice
            text = text.replace(marks[guid], "")
        if job.deleted and "</lift" in text:
            present |= marks.keys()
            gone = {self._guid(entry): entry for entry in job.deleted}
            added = "".join(
                self.separator(frame) + self._deletion_mark(frame, entry)
                for guid, entry in gone.items()
                if guid and guid not in present
            )
            end = len(text[: text.rindex("</lift")].rstrip())
            text = text[:end] + added + text[end:]
        super().save(job, frame, [text])

    def _guid(self, entry: Entry) -> str:
        """The id by which FLEx knows the entry; empty if its record has none."""
        if entry.origin and self.record_of(entry):
            return entry.origin.id
        return str(UUID(entry.id))

    def _deletion_mark(self, frame: Frame, entry: Entry) -> str:
        record = self.record_of(entry)
        known = self.parse(frame, record, "entry").attrs if record else _attributes(entry)
        kept = {name: known[name] for name in ("dateCreated", "id", "guid") if name in known}
        return self.render(
            frame, Node("entry", kept | {"dateModified": _now(), "dateDeleted": _now()})
        )

    def blank(self, job: Writing, frame: Frame) -> str:
        frame.settings |= {"vernacular": job.lang, "analysis": definitions_language(job)}
        return f'{DECLARATION}<lift version="0.13" producer="lexiplug">\n{ROOM}\n</lift>\n'


FORMAT = Lift()
