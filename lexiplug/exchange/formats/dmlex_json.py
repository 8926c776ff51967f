"""OASIS DMLex 1.0 in JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from lexiplug.dictionary import Form, Translation
from lexiplug.errors import InputError

from ..credit import Credit
from ..frame import ROOM, Frame
from ..layout import Layout
from ..slots import Each, Items, Language, Number, Text
from ..syntax.json import JsonNode, Scanner, check_characters, dumps, refuse_list, to_json
from ..syntax.lines import load_text
from ..tree import TOO_DEEP, Node, Order, Span, relocate
from ..types import Reading, Writing
from .dmlex import Dmlex, Relation, made_id, redirected

_MARKERS = ("headwordMarkers", "collocateMarkers", "placeholderMarkers")
_ARRAYS = {
    "partsOfSpeech",
    "labels",
    "pronunciations",
    "transcriptions",
    "inflectedForms",
    "senses",
    "etymologies",
    "definitions",
    "examples",
    "headwordTranslations",
    "exampleTranslations",
    *_MARKERS,
}
_OFFSETS = ("startIndex", "endIndex")
_OFFSET_SLOTS = [Number(key) for key in _OFFSETS]


def _offsets(marker: Node) -> Span:
    start, end = (slot.read(marker) for slot in _OFFSET_SLOTS)
    return start, end


def _set_offsets(marker: Node, span: Span) -> None:
    for key, offset in zip(_OFFSETS, span, strict=True):
        (marker.named(key) or [marker.add(Node(key), {})])[0].text = str(offset)


class _Marked(Text):
    """A text whose markers are offsets beside it, which must follow its edits."""

    def write(self, node: Node, value: str, order: Order) -> None:
        for *_, owner, holder in self.paths[0].chains(node)[:1]:
            for marker in [child for child in owner.children if child.name in _MARKERS]:
                if span := relocate(holder.text, value, _offsets(marker)):
                    _set_offsets(marker, span)
                else:
                    owner.remove(marker)
        super().write(node, value, order)


class _Span:
    starts = frozenset(["headwordMarkers"])

    def read(self, node: Node) -> Span | None:
        length = sum(len(text.text) for text in node.named("text"))
        spans = map(_offsets, node.named("headwordMarkers"))
        return next(((start, end) for start, end in spans if start < end <= length), None)

    def write(self, node: Node, value: Span | None, order: Order) -> None:
        for marker in node.named("headwordMarkers"):
            node.remove(marker)
        if value:
            _set_offsets(node.add(Node("headwordMarkers"), order), value)


def _with_member(frame: Frame, text: str, key: str, change: Callable[[Any], Any]) -> str:
    """The document with one top-level value changed or added, and its other text as it was."""
    scanner, start, end, old = Scanner(text), 0, 0, None
    for name in scanner.members():
        if name == "entries":
            for _ in scanner.items("[", "]"):
                scanner.value()
        elif name == key:
            old, start, end = scanner.value()
        else:
            scanner.value()
    step = frame.settings.get("step", "  ")
    new = json.dumps(change(old), ensure_ascii=False, indent=step)
    new = new.replace("\n", frame.newline + step)
    if not end:
        start = end = len(text[: text.rindex("}")].rstrip())
        new = f",{frame.newline}{step}{dumps(key)}: {new}"
    return text[:start] + new + text[end:]


class DmlexJson(Dmlex):
    """A DMLex resource, or a single entry, in JSON."""

    part = "key"
    name = "dmlex-json"
    title = "DMLex JSON"
    extensions = (".json",)

    def split(self, job: Reading, frame: Frame) -> Iterator[str | Node]:
        text = load_text(job, frame)
        check_characters(job.path, text)
        refuse_list(job.path, text)
        indented = re.search(r"\n([ \t]+)\S", text)
        frame.settings["step"] = indented[1] if indented else "  "
        scanner = Scanner(text)
        try:
            yield from self._pieces(job, frame, scanner)
        except (ValueError, RecursionError) as error:
            at = getattr(error, "pos", scanner.at)
            cause = TOO_DEEP if isinstance(error, RecursionError) else getattr(error, "msg", error)
            line = text.count("\n", 0, at) + 1
            raise InputError(job.path, f"not valid DMLex JSON: {cause}", line) from error

    def _pieces(self, job: Reading, frame: Frame, scanner: Scanner) -> Iterator[str | Node]:
        text, done, others = scanner.text, 0, {}
        for key in scanner.members():
            if key != "entries":
                others[key] = scanner.value()[0]
                continue
            for _ in scanner.items("[", "]"):
                value, start, end = scanner.value()
                if not isinstance(value, dict):
                    raise ValueError("each entry must be an object")
                if not done:
                    frame.settings["indent"] = re.split(r"\S", text[:start].rpartition("\n")[2])[0]
                yield text[done:start]
                yield _entry(value, text[start:end])
                done = end
        frame.settings["bare"] = "headword" in others
        if frame.settings["bare"]:
            done = len(text.rstrip())
            yield _entry(others, text[:done])
        elif not done and "langCode" not in others:
            raise ValueError("it has no entries, headword or langCode")
        else:
            job.lang = str(others.pop("langCode", None) or "")
            job.title = str(others.pop("title", None) or "")
            for key, value in others.items():
                job.pass_over(self.part, key, len(value) if isinstance(value, list) else 1)
        yield text[done:]

    def layout(self, frame: Frame) -> Layout:
        labels, text = Each("labels"), _Marked("text")
        translation: dict[str, Any] = {"text": text, "lang": Language("langCode"), "labels": labels}
        return Layout(
            entry={
                "headword": _Marked("headword"),
                "homograph": Number("homographNumber"),
                "pos": Text("partsOfSpeech"),
                "labels": labels,
                "pronunciations": Each("pronunciations", text="transcriptions/text"),
                "inflections": Each("inflectedForms", make=Form, text=text, tag="tag"),
                "etymology": Text("etymologies/description"),
            },
            senses=Items("senses"),
            sense={
                "gloss": Text("indicator"),
                "labels": labels,
                "definition": _Marked("definitions/text"),
                "translations": Each("headwordTranslations", make=Translation, **translation),
            },
            examples=Items("examples"),
            example={
                "text": text,
                "span": _Span(),
                "source": Text("sourceElaboration"),
                "translations": Each("exampleTranslations", make=Translation, **translation),
            },
            entry_id=Text("id"),
            sense_id=Text("id"),
            attributes=lambda item: {"id": made_id(item)},
            credit=Credit("definitions/definitionType"),
            single=("headword", "homographNumber", "indicator", "definitions", "text"),
        )

    def parse(self, frame: Frame, record: str, kind: str) -> Node:
        return _entry(json.loads(record), record, kind)

    def render(self, frame: Frame, node: Node) -> str:
        value = to_json(node, _ARRAYS, _OFFSETS)
        if isinstance(node, JsonNode) and value == node.original:
            return node.source()
        text = json.dumps(value, ensure_ascii=False, indent=frame.settings["step"])
        return text.replace("\n", frame.newline + frame.settings.get("indent", ""))

    def separator(self, frame: Frame) -> str:
        return "," + frame.newline + frame.settings.get("indent", "    ")

    def is_bare(self, frame: Frame) -> bool:
        return frame.settings["bare"]

    def blank(self, job: Writing, frame: Frame) -> str:
        frame.settings |= {"step": "  ", "indent": "    ", "bare": False}
        resource = {"title": job.title, "langCode": job.lang}
        return self._with_room(json.dumps(resource, ensure_ascii=False, indent=2) + "\n", frame)

    def make_room(self, job: Writing, frame: Frame) -> str:
        resource = json.loads(frame.gaps[0])
        resource.pop("entries", None)
        return self._with_room(json.dumps(resource, ensure_ascii=False, indent=2) + "\n", frame)

    def _with_room(self, text: str, frame: Frame) -> str:
        return _with_member(frame, text, "entries", lambda _: [ROOM]).replace('"\\u0000"', ROOM)

    def relink(
        self, frame: Frame, text: str, moved: Mapping[str, str], added: Sequence[Relation]
    ) -> str:
        def change(relations: list[dict[str, Any]] | None) -> list[dict[str, Any]]:
            kept, present = [], set()
            for relation in relations or ():
                members = relation.get("members", [])
                old = [(member.get("ref", ""), member.get("role", "")) for member in members]
                new = redirected(old, moved)
                present.add(Relation(relation.get("type", ""), tuple(filter(None, new))))
                left = [was | {"ref": now[0]} for was, now in zip(members, new, strict=True) if now]
                if new == old or len(left) > 1:
                    kept.append(relation if new == old else relation | {"members": left})
            return kept + [
                {"type": kind, "members": [{"ref": ref, "role": role} for ref, role in members]}
                for kind, members in added
                if (kind, members) not in present
            ]

        return _with_member(frame, text, "relations", change)

    def declare_languages(self, frame: Frame, text: str, languages: Sequence[str]) -> str:
        return _with_member(frame, text, "translationLanguages", lambda _: languages)

    def save(self, job: Writing, frame: Frame, pieces: Iterable[str]) -> None:
        super().save(job, frame, [self.completed(job, frame, pieces)])


def _entry(value: Any, record: str, kind: str = "entry") -> Node:
    node = JsonNode({"sense": "senses", "example": "examples"}.get(kind, kind), value)
    node.record = record
    return node


FORMAT = DmlexJson()
