"""LIFT, the exchange format of FLEx, WeSay and The Combine."""

import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from uuid import UUID

from lexiplug.dictionary import Entry, Form, Reference, Sense, Translation
from lexiplug.errors import InputError

from ..frame import ROOM, Frame
from ..layout import Layout
from ..slots import Each, Items, Language, Number, Text
from ..syntax.xml import XmlFile
from ..tree import Node, Order
from ..types import Reading, Writing
from ..xml_format import DECLARATION, XmlFormat

MAX_ZIPPED_BYTES = 1 << 30

_GUID_END = re.compile(r"_?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$", re.IGNORECASE)
_LANG = rb"""\s+lang\s*=\s*["']([\w-]+)"""
_HEADWORD_LANG = re.compile(rb"<(?:lexical-unit|citation)\s*>\s*<form" + _LANG)
_DEFINITION_LANG = re.compile(rb"<definition\s*>\s*<form" + _LANG)
_GLOSS_LANG = re.compile(rb"<gloss" + _LANG)
_DRAFTED_LANGUAGES = ("en", "fr")
_SENSE_ORDER = ("grammatical-info", "gloss", "definition", "example", "note", "subsense")


def _commonest(pattern: re.Pattern[bytes], data: bytes) -> str:
    counts = Counter(pattern.findall(data)).most_common()
    return next((lang.decode() for lang, _ in counts if b"audio" not in lang), "")


def _form(parent: str, lang: str) -> tuple[str, str]:
    """The text in `lang`, else in any language; a recording's file name is not text."""
    return f"{parent}/form[lang={lang}]/text", f"{parent}/form[lang!~audio]/text"


class _Guid(Text):
    """FLEx rebuilds an entry's id from its headword, so only the GUID that ends it is stable."""

    def read(self, node: Node) -> str:
        found = _GUID_END.search(value := super().read(node))
        return found[1] if found else value


_ENTRY_ID = _Guid("@guid", "@id")


class _Headword(Text):
    """The citation form, else the lexeme form. A new entry has only the latter."""

    def write(self, node: Node, value: str, order: Order) -> None:
        if self.read(node):
            super().write(node, value, order)
        else:
            self.paths[1].reach(node, order).set_value(value)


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
    name = "lift"
    title = "LIFT"
    extensions = (".lift",)
    also_reads = (".zip",)
    mappable = ("headword", "definition")
    roots = ("lift",)
    inline = ("span",)

    def open(self, job: Reading) -> XmlFile:
        if not zipfile.is_zipfile(job.path):
            return XmlFile(job.path)
        try:
            with zipfile.ZipFile(job.path) as archive:
                members = [
                    member
                    for member in archive.infolist()
                    if member.filename.lower().endswith(".lift")
                    and not member.filename.startswith("__MACOSX/")
                ]
                if len(members) != 1:
                    names = ", ".join(member.filename for member in members) or "none"
                    cause = f"a zip must hold exactly one LIFT file, and this one has: {names}"
                    raise InputError(job.path, cause)
                if members[0].file_size > MAX_ZIPPED_BYTES:
                    raise InputError(job.path, "its LIFT file is over 1 GB; unzip it first")
                return XmlFile(job.path / members[0].filename, archive.read(members[0]))
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise InputError(job.path, f"the zip cannot be read ({error})") from error

    def inspect(self, job: Reading, file: XmlFile, frame: Frame) -> None:
        job.lang = job.fields.get("headword") or _commonest(_HEADWORD_LANG, file.data)
        frame.settings["vernacular"] = job.lang or "und"
        frame.settings["analysis"] = (
            job.fields.get("definition")
            or _commonest(_DEFINITION_LANG, file.data)
            or _commonest(_GLOSS_LANG, file.data)
            or frame.settings["vernacular"]
        )

    def skips(self, job: Reading, frame: Frame, node: Node) -> bool:
        if "dateDeleted" not in node.attrs:
            return False
        job.report.skipped["entries marked as deleted"] += 1
        frame.settings.setdefault("deleted", {})[_ENTRY_ID.read(node)] = node.source()
        return True

    def layout(self, frame: Frame) -> Layout:
        vernacular, analysis = frame.settings["vernacular"], frame.settings["analysis"]
        lexeme, citation = _form("lexical-unit", vernacular), _form("citation", vernacular)
        words, prose = Text(*_form(".", vernacular)), Text(*_form(".", analysis))
        notes = _Note("note[type=]", text=prose)
        references = Each("relation[type~see]", make=_reference, target="@ref", kind="@type")
        # Starters draft in the language of the sentence, whatever the other definitions are in.
        is_drafted_in = vernacular.partition("-")[0] in _DRAFTED_LANGUAGES
        return Layout(
            entry={
                "headword": _Headword(citation[0], lexeme[0], citation[1], lexeme[1]),
                "homograph": Number("@order"),
                "gender": Text("trait[name=gender]/@value"),
                "pronunciations": Each("pronunciation", text=words),
                "variants": Each("variant", make=Form, text=words),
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
                "definition": Text(*_form("definition", analysis)),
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
            numbers=[Text("@order")],
            drafted=Text(_form("definition", vernacular)[0]) if is_drafted_in else None,
            order={"sense": _SENSE_ORDER, "subsense": _SENSE_ORDER},
            single=(
                *("lexical-unit", "citation", "grammatical-info", "definition"),
                *("note", "field", "form", "text"),
            ),
        )

    def prepare(self, job: Writing) -> Iterator[Entry]:
        for entry in job.entries:
            if entry.parent_id:  # FLEx's own way to tie a complex form to its main entry
                link = Reference(entry.parent_id, "_component-lexeme")
                entry = replace(entry, references=(*entry.references, link), parent_id="")
            yield entry

    def finish(self, frame: Frame, layout: Layout, node: Node) -> None:
        node.attrs["dateModified"] = _now()

    def save(self, job: Writing, frame: Frame, pieces: Iterable[str]) -> None:
        """An entry that is still here replaces its deletion mark, or its GUID would come twice."""
        text, marks = "".join(pieces), frame.settings.get("deleted", {})
        for entry in job.entries:
            if entry.origin and entry.origin.id and entry.origin.id in marks:
                text = text.replace(marks[entry.origin.id], "")
        super().save(job, frame, [text])

    def blank(self, job: Writing, frame: Frame) -> str:
        frame.settings |= {"vernacular": job.lang, "analysis": job.lang}
        return f'{DECLARATION}<lift version="0.13" producer="lexiplug">\n{ROOM}\n</lift>\n'


FORMAT = Lift()
