"""OASIS DMLex 1.0 in XML."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lexiplug.dictionary import Form, Translation

from ..credit import Credit
from ..frame import ROOM, Frame
from ..layout import Layout
from ..slots import Each, Items, Language, Marker, Number, Text
from ..syntax.xml import XmlFile, quoted
from ..tree import Node
from ..types import Reading, Writing
from ..xml_format import DECLARATION, XmlFormat, root_of, start_of, xml_safe
from .dmlex import Dmlex, Relation, made_id, redirected

NAMESPACE = "http://docs.oasis-open.org/lexidma/ns/dmlex-1.0"

_ORDER = {
    "entry": [
        "headword",
        "partOfSpeech",
        "label",
        "pronunciation",
        "inflectedForm",
        "sense",
        "etymology",
    ],
    "sense": [
        "indicator",
        "label",
        "definition",
        "example",
        "headwordExplanation",
        "headwordTranslation",
    ],
    "example": ["text", "label", "exampleTranslation"],
    "headwordTranslation": ["text", "partOfSpeech", "label"],
    "etymology": ("description", "etymon"),
}


def _inserted(text: str, addition: str, before: str) -> str:
    """Put lines before the first element after the entries that `before` names, or at the end."""
    last_entry = max(text.rfind("</entry>"), text.rfind(":entry>"), 0)
    following = re.compile(rf"<(?:\w+:)?(?:{before})\b").search(text, last_entry)
    head = text[: following.start() if following else text.rindex("</")].rstrip()
    return head + addition + text[len(head) :]


class DmlexXml(Dmlex, XmlFormat):
    """A DMLex resource, or a single entry, in XML."""

    name = "dmlex-xml"
    title = "DMLex XML"
    extensions = (".dmlex", ".xml")
    inline = ("headwordMarker", "collocateMarker", "placeholderMarker")

    def recognises(self, start: str) -> bool:
        root = root_of(start)[0]
        return root == "lexicographicResource" or (bool(root) and NAMESPACE in start)

    def inspect(self, job: Reading, file: XmlFile, frame: Frame) -> None:
        attributes = root_of(start_of(file))[1]
        job.lang = attributes.get("langCode", "")
        job.title = attributes.get("title", "")

    def layout(self, frame: Frame) -> Layout:
        labels, text = Each("label", text="@tag"), Text("text")
        translation: dict[str, Any] = {
            "text": text,
            "lang": Language("@langCode"),
            "labels": labels,
        }
        return Layout(
            entry={
                "headword": Text("headword"),
                "homograph": Number("@homographNumber"),
                "pos": Text("partOfSpeech/@tag"),
                "labels": labels,
                "pronunciations": Each("pronunciation", text="transcription/text"),
                "inflections": Each("inflectedForm", make=Form, text=text, tag="@tag"),
                "etymology": Text("etymology/description"),
            },
            senses=Items("sense"),
            sense={
                "gloss": Text("indicator"),
                "labels": labels,
                "definition": Text("definition/text"),
                "translations": Each("headwordTranslation", make=Translation, **translation),
            },
            examples=Items("example"),
            example={
                "text": text,
                "span": Marker(text, "headwordMarker"),
                "source": Text("@sourceElaboration"),
                "translations": Each("exampleTranslation", make=Translation, **translation),
            },
            entry_id=Text("@id"),
            sense_id=Text("@id"),
            attributes=lambda item: {"id": made_id(item)},
            credit=Credit("definition/@definitionType"),
            order=_ORDER,
            single=("headword", "indicator", "definition", "text"),
        )

    def blank(self, job: Writing, frame: Frame) -> str:
        frame.settings |= {"indent": "  ", "bare": False}
        attributes = f'xmlns="{NAMESPACE}" title={quoted(job.title)} langCode={quoted(job.lang)}'
        root = "lexicographicResource"
        return f"{DECLARATION}<{root} {attributes}>\n  {ROOM}\n</{root}>\n"

    def room_at(self, text: str) -> int:
        opening = re.search(r"lexicographicResource[^>]*>\s*", text)
        return opening.end() if opening else super().room_at(text)

    def _line(self, frame: Frame, node: Node) -> str:
        return frame.newline + frame.settings.get("indent", "") + self.render(frame, node)

    def relink(
        self, frame: Frame, text: str, moved: Mapping[str, str], added: Sequence[Relation]
    ) -> str:
        pieces, present = [""], set()
        for piece in XmlFile(Path(), text.encode()).split(["relation"]):
            if isinstance(piece, str):
                pieces.append(piece)
                continue
            relation = self.parse(frame, piece.source(), "relation")
            nodes = relation.named("member")
            old = [(node.attrs.get("ref", ""), node.attrs.get("role", "")) for node in nodes]
            new = redirected(old, moved)
            for node, member in zip(nodes, new, strict=True):
                if member:
                    node.attrs["ref"] = member[0]
                else:
                    relation.remove(node)
            present.add(Relation(relation.attrs.get("type", ""), tuple(filter(None, new))))
            if new == old or len(relation.named("member")) > 1:
                pieces.append(self.render(frame, relation))
            else:
                pieces[-1] = pieces[-1].rstrip()
        lines = []
        for kind, members in (each for each in added if each not in present):
            node = Node("relation", {"type": kind})
            node.children = [Node("member", {"ref": ref, "role": role}) for ref, role in members]
            lines.append(self._line(frame, node))
        return _inserted("".join(pieces), "".join(lines), "relationType|etymonLanguage|etymonType")

    def declare_languages(self, frame: Frame, text: str, languages: Sequence[str]) -> str:
        nodes = (Node("translationLanguage", {"langCode": lang}) for lang in languages)
        lines = "".join(self._line(frame, node) for node in nodes)
        return _inserted(text, lines, r"\w+Tag|relation\w*|etymon\w+")

    def save(self, job: Writing, frame: Frame, pieces: Iterable[str]) -> None:
        super().save(job, frame, [self.completed(job, frame, [xml_safe("".join(pieces), job)])])


FORMAT = DmlexXml()
