"""What the line-based formats, NVH and SFM, share."""

import re

from lexiplug.files.text import encoding_of, read_text

from ..frame import ROOM, Frame, newline_of
from ..tree import Node
from ..tree_format import TreeFormat
from ..types import Reading, Writing

# Not str.splitlines, which also breaks at characters that a value may hold.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_BREAKS = re.compile(r"\s*[\r\n\v\f\x1c-\x1e\x85\u2028\u2029]\s*")


def lines_of(text: str) -> list[str]:
    return _LINE.findall(text)


def one_line(value: str) -> str:
    return _BREAKS.sub(" ", value)


class LineNode(Node):
    """`line` is its own text in the file, with any blank lines and comments that follow."""

    __slots__ = ("line", "original", "record")

    def __init__(self, name: str, text: str = "", line: str = "") -> None:
        super().__init__(name, None, text)
        self.line, self.original, self.record = line, (name, text), ""

    def wording(self) -> str:
        return self.text

    def is_intact(self) -> bool:
        return (self.name, self.text) == self.original

    def lines(self) -> str:
        below = (child.lines() for child in self.children if isinstance(child, LineNode))
        return self.line + "".join(below) if self.children else self.line

    def source(self) -> str:
        return self.record or self.lines().rstrip("\r\n")

    def remember(self) -> "LineNode":
        """Fix each node's source, before a patch changes what is under it."""
        self.record = self.source()
        for child in self.children:
            if isinstance(child, LineNode):
                child.remember()
        return self


class LineFormat(TreeFormat):
    def load(self, job: Reading, frame: Frame) -> str:
        text = read_text(job.path)
        frame.encoding, frame.newline = encoding_of(job.path), newline_of(text)
        return text

    def make_room(self, job: Writing, frame: Frame) -> str:
        return frame.gaps[0].rstrip("\r\n") + frame.newline + ROOM + frame.newline
