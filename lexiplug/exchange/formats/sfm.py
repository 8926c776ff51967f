"""Toolbox standard format with MDF's markers. The file is flat; senses are found from the order."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, pairwise

from lexiplug.dictionary import Form, Reference, Translation
from lexiplug.errors import InputError
from lexiplug.language.tags import language_code

from ..credit import Credit
from ..frame import ROOM, Frame, earlier_frame
from ..languages import definitions_language
from ..layout import Layout
from ..slots import LEXEME, Each, Items, Number, Slot, Text, Variants
from ..syntax.lines import LineFormat, LineNode, lines_of, load_text, one_line
from ..tree import Node, Order
from ..types import Reading, Writing
from .sfm_markers import MARKERS, MEANINGS, VERNACULAR, choose_markers, language_of, stem_of

_MARKER = re.compile(r"\\(?<![^\r\n]\\)(\S+)")
_FILLED = re.compile(r"\\(?<![^\r\n]\\)(\S+)(?:[ \t]+|\s+(?!\\))(?=\S)")
_STYLES = "f[bceinrsv]|u[bci]|sc"
_FONT_CODE = re.compile(
    rf"\|(?:{_STYLES}|[biu])\{{([^{{}}]*)\}}|\|(?:{_STYLES}|[biu])([^|]+)\|r|\b(?:{_STYLES}):([^\s/]\S*)"
)
"""MDF's ways to change the font of some words: |fv{two words}, |itwo words|r and fv:two_words."""
_MEANINGS = ("dv", "dn", "dr", "gv", "gn", "gr")
_RELATIONS = ("synonym", "antonym")
_RELATION_NAMES = {kind + ending: kind for kind in _RELATIONS for ending in ("s", "y")}
_CLOSING = ("dt", "bw", "et", "eg", "es", "ec", "pd", "sg", "pl", "st")
"""What MDF puts after an entry's senses."""

# Markers cannot have spaces, so these names for the groups never clash with one.
_SENSE = "a sense"
_EXAMPLE = "an example"


class _Field(LineNode):
    """A field whose wording is read without font codes. They stay until the wording is edited."""

    __slots__ = ()

    def wording(self) -> str:
        if "|" not in self.text and ":" not in self.text:
            return self.text
        return _FONT_CODE.sub(
            lambda code: code[1] or code[2] or (code[3] or "").replace("_", " "), self.text
        )


class _Kind:
    """The kind of a cross-reference, which is told by its marker."""

    starts = frozenset([""])

    def __init__(self, markers: Mapping[str, str]) -> None:
        self.markers = markers

    def read(self, node: Node) -> str:
        return next((kind for kind, marker in self.markers.items() if marker == node.name), "see")

    def write(self, node: Node, value: str, order: Order) -> None:
        node.name = self.markers.get(value, self.markers["see"])


def _fields(frame: Frame, text: str) -> Iterator[LineNode]:
    """A field runs until the next marker. Text before the first is a field without a name."""
    starts = [0, *(found.start() for found in _MARKER.finditer(text) if found.start()), len(text)]
    field = _Field if frame.edition > 1 else LineNode
    for start, end in pairwise(starts):
        found = _MARKER.match(text, start)
        name, value = (found[1], text[found.end() : end]) if found else ("", "")
        yield field(name, value, text[start:end])


class _Grouper:
    """Puts a record's fields into subentries, senses and examples."""

    def __init__(self, frame: Frame) -> None:
        self.markers = frame.settings["markers"]
        fields = ("gloss", "definition", "translation", "example")
        self.meanings = {*_MEANINGS, *frame.settings.get("meanings", ())}
        self.meanings.update(self.markers[field] for field in fields)
        # Glosses above the first sense number are no sense by themselves.
        self.headings = set()
        if frame.edition > 1:
            self.headings = {each for each in self.meanings if stem_of(each) in MARKERS["gloss"]}
            self.headings |= {self.markers["gloss"], self.markers["translation"]}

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
                starts = has_pos and (not groups or bool(seen - {number}))
                has_pos = True
            elif name == number:
                is_first = field.value().rstrip(".)") == "1"
                said = (seen & self.meanings) - (self.headings if is_first else set())
                starts = number in seen or not groups or bool(said)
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
        sense = LineNode(_SENSE)
        example = None
        opener = self.markers["example"]
        translation = self.markers["example_translation"]
        for field in fields:
            if field.name in ("rf", opener):
                if not example or field.name == "rf" or example.named(opener):
                    example = LineNode(_EXAMPLE)
                    sense.children.append(example)
            elif not (field.name.startswith("x") or field.name == translation):
                example = None
            (example or sense).children.append(field)
        return sense


class Sfm(LineFormat):
    """A Toolbox or Shoebox lexicon, with MDF's markers, FLEx's or the user's own."""

    part = "marker"
    name = "sfm"
    title = "Toolbox SFM"
    extensions = (".sfm", ".mdf", ".dic", ".txt")
    mappable = tuple(MARKERS)

    def recognises(self, start: str) -> bool:
        return bool(re.match(r"\s*\\\w", start)) or start.count("\n\\lx ") > 1

    def split(self, job: Reading, frame: Frame) -> Iterator[str | Node]:
        text = load_text(job, frame)
        used = Counter(_MARKER.findall(text))
        filled = Counter(dict.fromkeys(used, 0))
        filled.update(_FILLED.findall(text))
        markers = frame.settings["markers"] = choose_markers(job, filled)
        if markers["headword"] not in used:
            seen = " ".join(f"\\{marker}" for marker, _ in used.most_common(12)) or "none"
            cause = f"no record starts with \\{markers['headword']} (its markers: {seen})"
            raise InputError(job.path, f"{cause}; map the right one, as headword=MARKER").see("map")
        for field in job.fields:
            if markers[field] not in used and field not in job.remembered:
                job.report.warnings.append(
                    f"there is no \\{markers[field]} to take the {field} from"
                )
        stems = {stem for field in MEANINGS for stem in MARKERS[field]}
        frame.settings["meanings"] = sorted(each for each in used if stem_of(each) in stems)
        meaning = markers["definition" if filled[markers["definition"]] else "gloss"]
        if filled[meaning] and meaning not in ("de", "ge"):
            frame.settings["analysis"] = language_of(meaning)
        earlier = earlier_frame(job)
        if earlier and (earlier.edition == 1 or earlier.settings.get("keeps_lexeme")):
            # Entries are found again by their headwords, so these stay as they were first read.
            frame.settings["keeps_lexeme"] = True
        return self._pieces(job, frame, text)

    def _pieces(self, job: Reading, frame: Frame, text: str) -> Iterator[str | Node]:
        markers = frame.settings["markers"]
        grouper = _Grouper(frame)
        record: list[LineNode] = []
        for field in chain(_fields(frame, text), [LineNode(markers["headword"])]):
            if field.name == markers["headword"] and record:
                entry = grouper.entry(record)
                yield entry
                yield entry.lines()[len(entry.source()) :]
                record = []
            if record or field.name == markers["headword"]:
                record.append(field)
            else:
                if field.value() and not field.name.startswith("_"):  # \_sh is Toolbox's own
                    job.pass_over(self.part, f"\\{field.name}")
                yield field.line

    def name_of(self, parent: Node, node: Node | None) -> str:
        while node and node.name in (_SENSE, _EXAMPLE):
            node = next(child for child in node.children if child.value() or child.children)
        return f"\\{(node or parent).name}"

    def separator(self, frame: Frame) -> str:
        return frame.newline * 2

    def layout(self, frame: Frame) -> Layout:
        m = frame.settings["markers"]
        kinds = {"see": m["reference"]} | {kind: m[kind] for kind in _RELATIONS if kind in m}
        shared = {
            "labels": Each(m["label"]),
            "notes": Each(m["note"]),
            "references": Each(*kinds.values(), make=Reference, text=".", kind=_Kind(kinds)),
        }
        headword = Text(".")
        places = [m["variant"], f"{_SENSE}/{m['variant']}"]
        citation = m.get("citation", "")
        if frame.settings.get("keeps_lexeme"):
            places.append(citation)
        listed = Each(*places, make=Form, text=".")
        variants: Slot = listed
        if citation and citation not in places:
            headword = Text(citation, ".", new=".")
            variants = Variants(listed, headword, {".": LEXEME}, citation=citation)

        def translations(marker: str) -> Each:
            lang = language_of(marker) if frame.edition > 1 else ""
            return Each(marker, make=partial(Translation, lang=lang), text=".")

        opening = (m["homograph"], citation, m["pronunciation"], m["variant"], m["pos"])
        aside = (m["label"], m["note"], *kinds.values())
        entry_order = (*opening, *aside, _SENSE, m["etymology"], m["subentry"], "dt")
        meaning = (m["sense"], m["gloss"], m["definition"], m["translation"])
        return Layout(
            entry_name=m["headword"],
            entry={
                "headword": headword,
                "homograph": Number(m["homograph"]),
                "pos": Text(m["pos"]),
                "pronunciations": Each(m["pronunciation"]),
                "variants": variants,
                "etymology": Text(m["etymology"], f"{_SENSE}/{m['etymology']}"),
                **shared,
            },
            senses=Items(_SENSE),
            subentry_name=m["subentry"],
            sense={
                "pos": Text(m["pos"], "@pos"),
                "gloss": Text(m["gloss"] + "+"),
                "definition": Text(m["definition"]),
                "translations": translations(m["translation"]),
                **shared,
            },
            examples=Items(_EXAMPLE),
            example={
                "text": Text(m["example"]),
                "source": Text("rf"),
                "translations": translations(m["example_translation"]),
            },
            relation_names=_RELATION_NAMES,
            numbers=[Text(m["sense"])],
            credit=Credit("so"),
            order={
                m["headword"]: entry_order,
                m["subentry"]: entry_order,
                _SENSE: (m["pos"], *meaning, _EXAMPLE, *aside, "so"),
                _EXAMPLE: ("rf", m["example"], m["example_translation"]),
            },
            single=(m["homograph"], m["definition"], m["pos"], "dt"),
        )

    def parse(self, frame: Frame, record: str, kind: str) -> Node:
        grouper = _Grouper(frame)
        fields = list(_fields(frame, record))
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
        theirs = frame.settings["markers"]
        ours = home.settings["markers"]
        names = {theirs[field]: ours[field] for field in theirs if field in ours}
        lines = (line.rstrip("\r\n") for line in lines_of(record))
        return home.newline.join(
            re.sub(r"(?<=^\\)\S+", lambda found: names.get(found[0], found[0]), line)
            for line in lines
        )

    def blank(self, job: Writing, frame: Frame) -> str:
        frame.settings["markers"] = {field: usual[0] for field, usual in MARKERS.items()}
        is_monolingual = definitions_language(job) == job.lang
        if is_monolingual and language_code(job.lang) not in ("", "en"):
            frame.settings["markers"] |= VERNACULAR
        return f"\\_sh v3.0  400  MDF 4.0\n\n{ROOM}\n"


FORMAT = Sfm()
