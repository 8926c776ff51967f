"""Toolbox standard format with MDF's markers. The file is flat; senses are found from the order."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise

from lexiplug.dictionary import Form, Reference, Translation
from lexiplug.errors import InputError

from ..frame import ROOM, Frame
from ..layout import Layout
from ..slots import Each, Items, Number, Text
from ..syntax.lines import LineFormat, LineNode, lines_of, one_line
from ..tree import Node
from ..types import Reading, Writing

MARKERS = {
    "headword": ("lx", "lex", "w"),
    "subentry": ("se",),
    "homograph": ("hm", "hn"),
    "pronunciation": ("ph",),
    "variant": ("va",),
    "pos": ("ps",),
    "sense": ("sn",),
    "gloss": ("ge", "gf", "gl", "gn"),
    "definition": ("de", "df", "def"),
    "translation": ("gn", "gr"),
    "example": ("xv", "ex"),
    "example_translation": ("xe", "xf", "xn"),
    "label": ("ue",),
    "note": ("nt",),
    "reference": ("cf",),
    "etymology": ("et",),
}
"""For each field, MDF's marker and then others in use. The first that the file has is taken."""

_MARKER = re.compile(r"\\(?<![^\r\n]\\)(\S+)")
_MEANINGS = ("dv", "dn", "dr", "gv", "gn", "gr")
_CLOSING = ("dt", "bw", "et", "eg", "es", "ec", "pd", "sg", "pl", "st")
"""What MDF puts after an entry's senses."""

# Markers cannot have spaces, so these names for the groups never clash with one.
_SENSE, _EXAMPLE = "a sense", "an example"


def _fields(text: str) -> Iterator[LineNode]:
    """A field runs until the next marker. Text before the first is a field without a name."""
    starts = [0, *(found.start() for found in _MARKER.finditer(text) if found.start()), len(text)]
    for start, end in pairwise(starts):
        found = _MARKER.match(text, start)
        name, value = (found[1], text[found.end() : end]) if found else ("", "")
        yield LineNode(name, value, text[start:end])


class _Grouper:
    def __init__(self, markers: Mapping[str, str]) -> None:
        self.markers = markers
        meanings = ("gloss", "definition", "translation", "example")
        self.meanings = {*_MEANINGS, *(markers[field] for field in meanings)}

    def entry(self, fields: Sequence[LineNode]) -> LineNode:
        head, *rest = fields
        end = len(rest)
        while end and rest[end - 1].name == "dt":  # the date stamp is the whole record's
            end -= 1
        starts = [n for n, field in enumerate(rest) if field.name == self.markers["subentry"]]
        self._senses(head, rest[: starts[0]] if starts else rest[:end])
        for start, stop in zip(starts, [*starts[1:], end], strict=False):
            self._senses(rest[start], rest[start + 1 : stop])
            head.children.append(rest[start])
        head.children += rest[end:]
        return head

    def _senses(self, entry: LineNode, fields: Sequence[LineNode]) -> None:
        pos, number, definition = (self.markers[name] for name in ("pos", "sense", "definition"))
        end = len(fields)
        while end and fields[end - 1].name in _CLOSING:
            end -= 1
        groups: list[list[LineNode]] = []
        seen: set[str] = set()
        has_pos = False
        for field in fields[:end]:
            name = field.name
            if name == pos:
                starts, has_pos = has_pos and (not groups or bool(seen - {number})), True
            elif name == number:
                starts = number in seen or not groups or bool(seen & self.meanings)
            elif name == definition and definition in seen:
                starts = bool(field.value())
            else:
                starts = name in self.meanings and not groups
            if starts:
                groups.append([])
                seen = set()
            (groups[-1] if groups else entry.children).append(field)
            seen.add(name)
        in_force = ""
        for group in groups:
            sense = self.sense(group)
            in_force = next((each.value() for each in sense.named(pos)), in_force)
            if in_force and not sense.named(pos):
                sense.attrs["pos"] = in_force
            entry.children.append(sense)
        entry.children += fields[end:]

    def sense(self, fields: Sequence[LineNode]) -> LineNode:
        sense, example = LineNode(_SENSE), None
        opener, translation = self.markers["example"], self.markers["example_translation"]
        for field in fields:
            if field.name in ("rf", opener):
                if not example or field.name == "rf" or example.named(opener):
                    sense.children.append(example := LineNode(_EXAMPLE))
            elif not (field.name.startswith("x") or field.name == translation):
                example = None
            (example or sense).children.append(field)
        return sense


class Sfm(LineFormat):
    name = "sfm"
    title = "Toolbox SFM"
    extensions = (".sfm", ".mdf", ".dic", ".txt")
    mappable = tuple(MARKERS)

    def recognises(self, start: str) -> bool:
        return bool(re.match(r"\s*\\\w", start)) or start.count("\n\\lx ") > 1

    def split(self, job: Reading, frame: Frame) -> Iterator[str | Node]:
        text = self.load(job, frame)
        used = Counter(_MARKER.findall(text))
        markers = {field: marker.lstrip("\\") for field, marker in job.fields.items()}
        for field, usual in MARKERS.items():
            free = [marker for marker in usual if marker not in markers.values()] or [field]
            markers.setdefault(field, next((each for each in free if each in used), free[0]))
        if markers["headword"] not in used:
            seen = " ".join(f"\\{marker}" for marker, _ in used.most_common(12)) or "none"
            cause = f"no record starts with \\{markers['headword']} (its markers: {seen})"
            raise InputError(job.path, f"{cause}; name the right one with --map headword=MARKER")
        frame.settings["markers"] = markers
        return self._pieces(text, markers)

    def _pieces(self, text: str, markers: Mapping[str, str]) -> Iterator[str | Node]:
        grouper, record = _Grouper(markers), list[LineNode]()
        for field in chain(_fields(text), [LineNode(markers["headword"])]):
            if field.name == markers["headword"] and record:
                entry = grouper.entry(record)
                yield entry
                yield entry.lines()[len(entry.source()) :]
                record = []
            if record or field.name == markers["headword"]:
                record.append(field)
            else:
                yield field.line

    def separator(self, frame: Frame) -> str:
        return frame.newline * 2

    def layout(self, frame: Frame) -> Layout:
        m = frame.settings["markers"]
        shared = {
            "labels": Each(m["label"]),
            "notes": Each(m["note"]),
            "references": Each(m["reference"], make=Reference, text="."),
        }
        opening = (m["homograph"], m["pronunciation"], m["variant"], m["pos"])
        aside = (m["label"], m["note"], m["reference"])
        entry_order = (*opening, *aside, _SENSE, m["etymology"], m["subentry"], "dt")
        meaning = (m["sense"], m["gloss"], m["definition"], m["translation"])
        return Layout(
            entry_name=m["headword"],
            entry={
                "headword": Text("."),
                "homograph": Number(m["homograph"]),
                "pos": Text(m["pos"]),
                "pronunciations": Each(m["pronunciation"]),
                "variants": Each(m["variant"], f"{_SENSE}/{m['variant']}", make=Form, text="."),
                "etymology": Text(m["etymology"], f"{_SENSE}/{m['etymology']}"),
                **shared,
            },
            senses=Items(_SENSE),
            subentry_name=m["subentry"],
            sense={
                "pos": Text(m["pos"], "@pos"),
                "gloss": Text(m["gloss"] + "+"),
                "definition": Text(m["definition"]),
                "translations": Each(m["translation"], make=Translation, text="."),
                **shared,
            },
            examples=Items(_EXAMPLE),
            example={
                "text": Text(m["example"]),
                "source": Text("rf"),
                "translations": Each(m["example_translation"], make=Translation, text="."),
            },
            numbers=[Text(m["sense"])],
            order={
                m["headword"]: entry_order,
                m["subentry"]: entry_order,
                _SENSE: (m["pos"], *meaning, _EXAMPLE, *aside),
                _EXAMPLE: ("rf", m["example"], m["example_translation"]),
            },
            single=(m["homograph"], m["definition"], m["pos"], "dt"),
        )

    def parse(self, frame: Frame, record: str, kind: str) -> Node:
        grouper, fields = _Grouper(frame.settings["markers"]), list(_fields(record))
        node = grouper.entry(fields) if kind == "entry" else grouper.sense(fields)
        node.remember()
        return node.children[0] if kind == "example" else node

    def finish(self, frame: Frame, layout: Layout, node: Node) -> None:
        """In a flat file, only a number or a part of speech keeps a sense from the one before."""
        senses = node.named(_SENSE)
        pos_marker, number_marker = (frame.settings["markers"][key] for key in ("pos", "sense"))
        in_force = entry_pos = layout.entry["pos"].read(node)
        for sense in senses:
            pos = layout.sense["pos"].read(sense) or entry_pos or in_force
            if pos != in_force and not sense.named(pos_marker):
                sense.add(Node(pos_marker, text=pos), layout.order)
            in_force = pos
        reread = self.parse(frame, self.render(frame, node), "entry").named(_SENSE)
        is_intact = [self.render(frame, each) for each in senses] == [
            self.render(frame, each) for each in reread
        ]
        if not is_intact or (len(senses) > 1 and not all(each.source() for each in senses)):
            for number, sense in enumerate(senses, 1):
                if not sense.named(number_marker):
                    place = int(bool(sense.children) and sense.children[0].name == pos_marker)
                    sense.insert(place, Node(number_marker, text=str(number)))

    def render(self, frame: Frame, node: Node) -> str:
        return "".join(self._lines(frame.newline, node)).rstrip("\r\n")

    def _lines(self, newline: str, node: Node) -> Iterator[str]:
        if node.verbatim:
            old = node.lines() if isinstance(node, LineNode) else ""
            yield node.verbatim + (old[len(old.rstrip("\r\n")) :] or newline)
            return
        if node.name in (_SENSE, _EXAMPLE):
            pass
        elif isinstance(node, LineNode) and node.is_intact():
            yield node.line if node.line.endswith(("\r", "\n")) else node.line + newline
        else:
            yield f"\\{node.name} {one_line(node.text.strip())}".rstrip() + newline
        for child in node.children:
            yield from self._lines(newline, child)

    def adopt(self, frame: Frame, record: str, home: Frame) -> str:
        theirs, ours = frame.settings["markers"], home.settings["markers"]
        names = {theirs[field]: ours[field] for field in theirs}
        lines = (line.rstrip("\r\n") for line in lines_of(record))
        return home.newline.join(
            re.sub(r"(?<=^\\)\S+", lambda found: names.get(found[0], found[0]), line)
            for line in lines
        )

    def blank(self, job: Writing, frame: Frame) -> str:
        frame.settings["markers"] = {field: usual[0] for field, usual in MARKERS.items()}
        return f"\\_sh v3.0  400  MDF 4.0\n\n{ROOM}\n"


FORMAT = Sfm()
