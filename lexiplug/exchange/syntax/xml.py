"""XML as a tree that is written back byte for byte, but for what was changed.

Expat gives the offsets that this takes, and has no means of loading a DTD or an entity.
"""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn
from xml.parsers import expat
from xml.sax.saxutils import escape

from lexiplug.errors import InputError
from lexiplug.files.binary import open_binary
from lexiplug.files.text import codec_named

from ..tree import MAX_DEPTH, TOO_DEEP, Node, trailing_space

IsInline = Callable[[str, str], bool]
"""Takes the names of an element's parent and of the element."""

_CHUNK = 1 << 18
_TAG = re.compile(rb"""<[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>""")
_ATTRIBUTE = re.compile(r"""(\s+([^\s=]+)\s*=\s*)(?:"[^"]*"|'[^']*')""")
_DECLARED = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_BOMS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def quoted(value: str) -> str:
    """`value` as an attribute's, with its quotation marks."""
    return '"' + escape(value, {'"': "&quot;", "\n": "&#10;", "\t": "&#9;", "\r": "&#13;"}) + '"'


class _Spelt(str):
    """Text that remembers its spelling in the file: references, CDATA, comments, line ends."""

    spelling: str


class XmlNode(Node):
    """An element that knows where it stands in `data`, the bytes that it was parsed from."""

    __slots__ = ("close", "data", "original", "start", "tag")
    data: bytes
    tag: str
    start: int
    close: int
    """Where the end tag starts; for an empty-element tag, where that ends."""
    original: dict[str, str]

    def content_start(self) -> int:
        """Where the start tag ends."""
        found = _TAG.match(self.data, self.start)
        return found.end() if found else self.start

    def end(self) -> int:
        """Where the whole element ends."""
        if self.data[self.close - 2 : self.close] == b"/>" and self.content_start() == self.close:
            return self.close
        return self.data.index(b">", self.close) + 1

    def source(self) -> str:
        return self.data[self.start : self.end()].decode()


@dataclass(slots=True)
class _Outside:
    """An open element that is outside any record."""

    name: str
    has_content: bool
    holds_wanted: bool = False
    children: list[str] = field(default_factory=list)
    """The names of those that have content and hold no record."""


def _is_undecodable(data: bytes, place: int) -> bool:
    return data[place : place + 4].decode(errors="replace").startswith("\ufffd")


class XmlFile:
    """An XML file's bytes as UTF-8, and a parser for them that explains its refusals."""

    def __init__(
        self, path: Path, data: bytes | None = None, *, encoding: str | None = None
    ) -> None:
        if data is None:
            with open_binary(path) as stream:
                data = stream.read()
        self.path = path
        declared = _DECLARED.match(data)
        self.encoding = _BOMS.get(data[:2]) or (declared[1].decode() if declared else "utf-8")
        if encoding and data[:2] not in _BOMS:
            self.encoding = codec_named(encoding).removesuffix("-sig")
        try:
            is_utf8 = codecs.lookup(self.encoding).name == "utf-8"
            self.data = data if is_utf8 else data.decode(self.encoding).encode()
        except (LookupError, UnicodeError) as error:
            whose = "was named" if encoding else "it declares"
            cause = f"it is not in the encoding that {whose}, {self.encoding}"
            raise InputError(path, cause, 1).see("encoding") from error
        self.entities: dict[str, str] = {}
        self.namespaces: dict[str, str] = {}
        self.outside: Counter[str] = Counter()
        """By name, the outermost elements with content that hold none of those asked for."""
        self.parser = parser = expat.ParserCreate("utf-8")
        parser.buffer_text = parser.specified_attributes = True
        parser.EntityDeclHandler = self._declare
        parser.SkippedEntityHandler = self._skip
        parser.ExternalEntityRefHandler = lambda context, base, address, public_id: self.refuse(
            f"it uses the external entity {address!r}, and these are never loaded"
        )

    def refuse(self, cause: str) -> NoReturn:
        """Raise `InputError` for the line that the parser has reached."""
        raise InputError(self.path, cause, self.parser.CurrentLineNumber)

    def _skip(self, name: str, is_parameter: bool) -> None:
        if not is_parameter:
            self.refuse(f"the entity &{name}; is not defined here, and DTDs are never loaded")

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: Any) -> None:
        if value is not None and not is_parameter:
            if "<" in value or re.search("&(?!#|amp;|lt;|gt;|quot;|apos;)", value):
                self.refuse(f"the entity &{name}; holds markup or other entities; expand it first")
            self.entities[name] = value

    def feed(self) -> Iterator[None]:
        """Run the parser's handlers, pausing after each piece of the file."""
        try:
            for start in range(0, len(self.data), _CHUNK):
                self.parser.Parse(self.data[start : start + _CHUNK], False)
                yield
            self.parser.Parse(b"", True)
            yield
        except expat.ExpatError as error:
            cause = f"broken XML at column {error.offset + 1}: {expat.ErrorString(error.code)}"
            if error.code == expat.errors.codes[expat.errors.XML_ERROR_NO_ELEMENTS]:
                cause = "broken XML: the file ends before its last element is closed"
            if _is_undecodable(self.data, self.parser.ErrorByteIndex):
                cause = f"broken XML at column {error.offset + 1}: its encoding is not UTF-8"
                raise InputError(self.path, cause, error.lineno).see("encoding") from error
            raise InputError(self.path, cause, error.lineno) from error

    def nodes(self, wanted: Collection[str] | None, is_inline: IsInline) -> Iterator[XmlNode]:
        """The outermost elements with one of these local names; with None, the root."""
        parser, data = self.parser, self.data
        stack: list[XmlNode] = []
        done: list[XmlNode] = []
        runs: list[str] = []
        around = [_Outside("", has_content=False)]

        def start(tag: str, attrs: dict[str, str]) -> None:
            name = tag.rpartition(":")[2] if ":" in tag else tag
            if stack or wanted is None or name in wanted:
                node = XmlNode(name, attrs)
                node.data, node.tag, node.start = data, tag, parser.CurrentByteIndex
                if stack:
                    node.lead, node.inline = "".join(runs), is_inline(stack[-1].name, name)
                    stack[-1].children.append(node)
                    if len(stack) > MAX_DEPTH:
                        self.refuse(TOO_DEEP)
                else:
                    around[-1].holds_wanted = True
                stack.append(node)
            else:
                self.namespaces |= {k: v for k, v in attrs.items() if k.startswith("xmlns:")}
                around.append(_Outside(name, has_content=bool(attrs)))
            runs.clear()

        def end(tag: str) -> None:
            if stack:
                node = stack.pop()
                node.text, node.close = "".join(runs), parser.CurrentByteIndex
                if not stack:
                    done.append(node)
            else:
                closed = around.pop()
                closed.has_content |= bool("".join(runs).strip())
                if closed.holds_wanted or len(around) == 1:
                    around[-1].holds_wanted = True
                    self.outside.update(closed.children)
                elif closed.has_content or closed.children:
                    around[-1].children.append(closed.name)
            runs.clear()

        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = runs.append
        for _ in self.feed():
            yield from done
            done.clear()

    def split(
        self, names: Collection[str], is_inline: IsInline = lambda *_: False
    ) -> Iterator[str | XmlNode]:
        """The elements with these names, and the text around them."""
        done = 0
        for node in self.nodes(names, is_inline):
            yield self.data[done : node.start].decode()
            done = node.end()
            yield node
        yield self.data[done:].decode()


def parse(record: str, is_inline: IsInline, entities: dict[str, str]) -> XmlNode:
    """A record's tree, ready to be changed and rendered."""
    declared = "".join(f"<!ENTITY {name} {quoted(value)}>" for name, value in entities.items())
    text = f"<!DOCTYPE record [{declared}]>{record}" if entities else record
    (node,) = XmlFile(Path("a stored record"), text.encode()).nodes(None, is_inline)
    _remember(node)
    return node


def _spelt(text: str, spelling: bytes) -> str:
    spelt = _Spelt(text)
    spelt.spelling = spelling.decode()
    return spelt


def _remember(node: XmlNode) -> None:
    node.original, done = dict(node.attrs), node.content_start()
    for child in node.children:
        assert isinstance(child, XmlNode)
        child.lead = _spelt(child.lead or "", node.data[done : child.start])
        done = child.end()
        _remember(child)
    node.text = _spelt(node.text, node.data[done : node.close])


class Renderer:
    """Writes a tree as XML, with new elements laid out and prefixed like the file's own.

    `indent` is the line break and spaces before an entry, and `step` the spaces of each level.
    """

    def __init__(self, indent: str, step: str, prefix: str) -> None:
        self.indent = indent
        self.step = step
        self.prefix = prefix

    def render(self, node: Node, indent: str | None = None) -> str:
        """The element's text. What was parsed and has not changed keeps its spelling."""
        if node.verbatim:
            return node.verbatim
        indent = self.indent if indent is None else indent
        opening, closing = self._tags(node)
        content = self._content(node, indent)
        if opening.endswith("/>"):
            if not content:
                return opening
            opening = opening[:-2].rstrip() + ">"
        return opening + content + closing

    def _tags(self, node: Node) -> tuple[str, str]:
        if not isinstance(node, XmlNode):
            tag = self.prefix + node.name
            attributes = "".join(f" {key}={quoted(value)}" for key, value in node.attrs.items())
            return f"<{tag}{attributes}/>", f"</{tag}>"
        tag = "".join(node.tag.rpartition(":")[:2]) + node.name
        rest = node.data[node.start : node.content_start()].decode()[len(node.tag) + 1 :]
        if node.attrs != node.original:
            rest = _with_attributes(rest, node)
        if tag != node.tag or rest.endswith("/>"):
            return f"<{tag}{rest}", f"</{tag}>"
        return f"<{tag}{rest}", node.data[node.close : node.end()].decode()

    def _content(self, node: Node, indent: str) -> str:
        blocks = [child for child in node.children if not child.inline]
        shown = [child.lead for child in blocks if child.lead is not None]
        is_laid_out = bool(indent) and (len(node.children) > 1 or not _is_wrapper(node))
        inner = indent + self.step if is_laid_out else ""
        if shown:
            inner = _last_line(getattr(shown[0], "spelling", shown[0]))
        parts, text = list[str](), _escaped(node.text)
        for child in node.children:
            if child.lead is not None:
                lead = _escaped(child.lead)
            elif not shown and child is blocks[0]:
                # The first block of a node that had none comes after the node's own words.
                lead, text = text.rstrip() + inner, indent if inner else ""
            else:
                lead = inner
            parts += lead, self.render(child, _last_line(lead))
        return "".join(parts) + text


def _is_wrapper(node: Node) -> bool:
    """Whether a node only wraps one line of text, as `<form><text>` does."""
    return bool(node.children) and not any(not c.inline for c in node.children[0].children)


def _last_line(text: str) -> str:
    """The line break and indentation that end `text`."""
    found = re.search(r"\r?\n[ \t]*\Z", trailing_space(text))
    return found[0] if found else ""


def _escaped(text: str) -> str:
    return text.spelling if isinstance(text, _Spelt) else escape(text)


def _with_attributes(rest: str, node: XmlNode) -> str:
    def update(found: re.Match[str]) -> str:
        value = node.attrs.get(found[2])
        if value == node.original.get(found[2]):
            return found[0]
        return "" if value is None else found[1] + quoted(value)

    added = "".join(f" {k}={quoted(v)}" for k, v in node.attrs.items() if k not in node.original)
    rest = _ATTRIBUTE.sub(update, rest)
    end = len(rest.removesuffix(">").removesuffix("/").rstrip())
    return rest[:end] + added + rest[end:]
