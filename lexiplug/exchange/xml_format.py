"""What the XML formats share. An outside format needs only a root, a layout and a blank file."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from xml.sax.saxutils import escape

from ..errors import InputError
from ..files.archives import only_member
from .frame import ROOM, Frame, newline_of
from .syntax import xml
from .syntax.xml import IsInline, Renderer, XmlFile, XmlNode, quoted
from .tree import Node
from .tree_format import TreeFormat
from .types import Reading, Writing

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

_PROLOG = re.compile(
    r"(?:[\ufeff\s]|<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+", re.DOTALL
)
_ROOT = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)([^>]*)")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SAMPLE_BYTES = 1 << 16
_KINDS = ("type", "name", "lang", "xml:lang")
"""Attributes that tell elements of one name apart."""


def root_of(start: str) -> tuple[str, dict[str, str]]:
    """The local name and the attributes of the root, from the start of a file."""
    prolog = _PROLOG.match(start)
    found = _ROOT.match(start, prolog.end() if prolog else 0)
    if not found:
        return "", {}
    pairs = re.findall(r"""([\w:.-]+)\s*=\s*(["'])(.*?)\2""", found[2], re.DOTALL)
    return found[1], {name: unescape(value) for name, _, value in pairs}


def open_xml(job: Reading, title: str, packed_as: str = "") -> XmlFile:
    """The import's file; or, if that is an archive, the one file in it that ends in `packed_as`."""
    path, data = (packed_as and only_member(job.path, packed_as, title)) or (job.path, None)
    file = XmlFile(path, data, encoding=job.encoding)
    job.note_encoding(file.encoding)
    return file


def start_of(file: XmlFile) -> str:
    """The first part of the file's text, which has its root and its header."""
    return file.data[:_SAMPLE_BYTES].decode(errors="ignore")


def xml_safe(text: str, job: Writing) -> str:
    """`text` without the control characters that XML forbids; the report counts them."""
    text, count = _NOT_IN_XML.subn("\ufffd", text)
    if count:
        job.report.warnings.append(f"control characters written as \ufffd: {count:,}")
    return text


class XmlFormat(TreeFormat):
    """A format in XML. Set `roots`, and override `layout` and `blank`."""

    roots: tuple[str, ...] = ()
    """The local names that the root may have; any, if there are none."""
    inline: tuple[str, ...] = ()
    """Elements whose text is part of their parent's wording."""
    headers: tuple[str, ...] = ()
    """Elements outside the entries that only describe the file, and so are not reported."""
    packed_as = ""
    """The extension by which to find the file in a zip or tar archive, if it may come in one."""

    def is_inline(self, parent: str, name: str) -> bool:
        """Whether the text of the element `name` is part of the wording of its `parent`."""
        return name in self.inline

    def inline_rule(self, frame: Frame) -> IsInline:
        """`is_inline` for the file with this frame."""
        return self.is_inline

    def name_of(self, parent: Node, node: Node | None) -> str:
        if node is None:
            return f"loose text in <{parent.name}>"
        kinds = "".join(f' {key}="{node.attrs[key]}"' for key in _KINDS if key in node.attrs)
        return f"<{node.name}{kinds}> in <{parent.name}>"

    def inspect(self, job: Reading, file: XmlFile, frame: Frame) -> None:
        """Note the file's language and title on the job, and what `layout` needs on the frame."""

    def skips(self, job: Reading, frame: Frame, node: Node) -> bool:
        """Whether an entry stays in the file without being imported."""
        return False

    def recognises(self, start: str) -> bool:
        return root_of(start)[0] in self.roots

    def split(self, job: Reading, frame: Frame) -> Iterator[str | Node]:
        file = open_xml(job, self.title, self.packed_as)
        root = root_of(start_of(file))[0]
        if root and self.roots and root not in self.roots:
            raise InputError(job.path, f"this is not {self.title}: its root is <{root}>")
        frame.encoding = file.encoding
        frame.newline = newline_of(start_of(file))
        self.inspect(job, file, frame)
        layout = self.layout(frame)
        frame.settings["bare"] = root == layout.entry_name
        return self._pieces(job, file, frame, {layout.entry_name, *layout.other_entry_names})

    def _pieces(
        self, job: Reading, file: XmlFile, frame: Frame, names: set[str]
    ) -> Iterator[str | Node]:
        for piece in file.split(names, self.inline_rule(frame)):
            if isinstance(piece, XmlNode):
                if not frame.slots:
                    frame.settings |= _style(frame.gaps[-1], piece)
                if self.skips(job, frame, piece):
                    piece = piece.source()
            yield piece
        frame.settings |= {"entities": file.entities, "namespaces": file.namespaces}
        for name, count in file.outside.items():
            if name not in self.headers:
                job.pass_over(self.part, f"<{name}>", count)

    def parse(self, frame: Frame, record: str, kind: str) -> Node:
        return xml.parse(record, self.inline_rule(frame), frame.settings.get("entities", {}))

    def render(self, frame: Frame, node: Node) -> str:
        style = frame.settings
        return Renderer(
            self.separator(frame), style.get("step", "  "), style.get("prefix", "")
        ).render(node)

    def separator(self, frame: Frame) -> str:
        return frame.newline + frame.settings.get("indent", "")

    def is_bare(self, frame: Frame) -> bool:
        return frame.settings["bare"]

    def make_room(self, job: Writing, frame: Frame) -> str:
        text = re.sub(r"<([\w:.-]+)([^<>]*)/>(\s*)\Z", r"<\1\2></\1>\3", frame.gaps[0])
        place = self.room_at(text)
        return text[:place] + ROOM + frame.newline + text[place:]

    def room_at(self, text: str) -> int:
        """Where entries go in the text of a file that has none."""
        return text.rindex("</")

    def adopt(self, frame: Frame, record: str, home: Frame) -> str:
        for name, value in frame.settings["entities"].items():
            record = record.replace(f"&{name};", escape(value, {'"': "&quot;", "'": "&apos;"}))
        opening = record.partition(">")[0]
        missing = "".join(
            f" {name}={quoted(value)}"
            for name, value in frame.settings["namespaces"].items()
            if home.settings["namespaces"].get(name) != value and name not in opening
        )
        return re.sub(r"(?=[\s/>])", lambda _: missing, record, count=1)

    def save(self, job: Writing, frame: Frame, pieces: Iterable[str]) -> None:
        job.out.write(xml_safe("".join(pieces), job).encode(frame.encoding, "xmlcharrefreplace"))


def _style(before: str, first: XmlNode) -> dict[str, str]:
    """How the first entry is indented and prefixed, for new ones to follow."""
    indent = before[len(before.rstrip(" \t")) :]
    inner = (first.children[0].lead or "").rpartition("\n")[2] if first.children else ""
    step = "" if inner.strip() else inner.removeprefix(indent)
    return {"indent": indent, "step": step, "prefix": first.tag.removesuffix(first.name)}
