"""NVH, Lexonomy's name-value hierarchy."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lexiplug.errors import InputError

from ..frame import ROOM, Frame
from ..layout import Layout
from ..syntax.lines import LineFormat, LineNode, lines_of, load_text, one_line
from ..tree import MAX_DEPTH, TOO_DEEP, Node
from ..types import Reading, Writing
from . import lexonomy

_NODE = re.compile(r"([ \t]*)([^\s:#][^:\r\n]*):(.*)", re.DOTALL)
_NAMES = re.compile(r"^[ \t]*([^\s:#][^:\r\n]*):", re.MULTILINE)
_HEADERS = ("lexicographicResource", "langCode", "title")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _pieces(path: Path, lines: Sequence[str], wanted: str | None) -> Iterator[str | LineNode]:
    """The nodes called `wanted` (with None, the outermost), and the text around them."""
    stack: list[tuple[int, LineNode]] = []
    for number, line in enumerate([*lines, "end:"], 1):
        if not (found := _NODE.match(line)):
            if line.strip() and not line.lstrip().startswith("#"):
                raise InputError(path, "an NVH line must be “name: value”", number)
            if stack:
                stack[-1][1].line += line
            else:
                yield line
            continue
        depth, node = len(found[1]), LineNode(found[2], found[3].strip(" \t\r\n"), line)
        while stack and stack[-1][0] >= depth:
            closed = stack.pop()[1]
            if not stack:
                yield closed
                yield closed.lines()[len(closed.source()) :]
        if len(stack) > MAX_DEPTH:
            raise InputError(path, TOO_DEEP, number)
        if stack:
            stack[-1][1].children.append(node)
        if stack or wanted in (None, node.name):
            stack.append((depth, node))
        elif number <= len(lines):
            yield line


class Nvh(LineFormat):
    """Lexonomy's own text format: a name and a value to a line, nested by indentation."""

    part = "node"
    name = "nvh"
    title = "Lexonomy NVH"
    extensions = (".nvh",)
    mappable = tuple(lexonomy.NAMES)

    def recognises(self, start: str) -> bool:
        return bool(re.match(r"\s*(?:entry|lexicographicResource):", start))

    def split(self, job: Reading, frame: Frame) -> Iterator[str | Node]:
        text = load_text(job, frame)
        lines = lines_of(text)
        used = dict.fromkeys(_NAMES.findall(text.replace("\r", "\n")))
        frame.settings |= lexonomy.settings_for(job, used)
        names = frame.settings["names"]
        if names["entry"] not in used and "lexicographicResource" not in used:
            names["entry"] = next(iter(used), "entry")
        heads = (line for line in lines if line.lstrip().startswith(names["entry"] + ":"))
        first = next(heads, "")
        if "headword" not in job.fields and first.partition(":")[2].strip():
            names["headword"] = "."
        steps = (_indent(line) for line in lines if _NODE.match(line))
        frame.settings |= {"indent": _indent(first), "step": next(filter(None, steps), "  ")}
        found = dict(
            re.findall(r"^\s*(langCode|title): *([^\r\n]*)", text.split(first or ROOM)[0], re.M)
        )
        job.lang = found.get("langCode", "")
        job.title = found.get("title", "")
        return self._noting_others(job, _pieces(job.path, lines, names["entry"]))

    def _noting_others(self, job: Reading, pieces: Iterable[str | Node]) -> Iterator[str | Node]:
        for piece in pieces:
            for found in map(_NODE.match, lines_of(piece)) if isinstance(piece, str) else ():
                if found and found[3].strip() and found[2] not in _HEADERS:
                    job.pass_over(self.part, found[2])
            yield piece

    def layout(self, frame: Frame) -> Layout:
        return lexonomy.layout(frame.settings.get("names", {}))

    def parse(self, frame: Frame, record: str, kind: str) -> Node:
        pieces = _pieces(Path("a stored record"), lines_of(record), None)
        return next(piece for piece in pieces if isinstance(piece, LineNode)).remember()

    def render(self, frame: Frame, node: Node) -> str:
        lines = self._lines(frame, node, frame.settings.get("indent", ""))
        return "".join(lines).rstrip("\r\n")

    def _lines(self, frame: Frame, node: Node, indent: str) -> Iterator[str]:
        own, *comments = lines_of(node.line) if isinstance(node, LineNode) else [""]
        if isinstance(node, LineNode) and node.is_intact():
            own = own.lstrip(" \t").rstrip("\r\n")
        else:
            own = f"{node.name}: {one_line(node.text)}".rstrip()
        yield indent + own + frame.newline
        yield from (line.rstrip("\r\n") + frame.newline for line in comments)
        for child in node.children:
            yield from self._lines(frame, child, indent + frame.settings.get("step", "  "))

    def adopt(self, frame: Frame, record: str, home: Frame) -> str:
        return self.render(home, self.parse(frame, record, "entry"))

    def blank(self, job: Writing, frame: Frame) -> str:
        return f"{ROOM}\n"


FORMAT = Nvh()
