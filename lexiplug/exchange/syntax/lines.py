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


def load_text(job: Reading, frame: Frame) -> str:
    """The import's whole text. Its encoding and line ends are noted on the frame and reported."""
    text = read_text(job.path, encoding=job.encoding)
    frame.encoding = encoding_of(job.path, job.encoding)
    frame.newline = newline_of(text)
    job.note_encoding(frame.encoding)
    return text


def lines_of(text: str) -> list[str]:
    """The lines of `text`, each with its line end."""
    return _LINE.findall(text)


def one_line(value: str) -> str:
    """`value` with a space for each line break, of whatever kind."""
    return _BREAKS.sub(" ", value)


class LineNode(Node):
    """A node read from a `line`, which includes any blank lines and comments that follow it."""

    __slots__ = ("line", "original", "record")

    def __init__(self, name: str, text: str = "", line: str = "") -> None:
        super().__init__(name, None, text)
        self.line = line
        self.original = (name, text)
        self.record = ""

    def wording(self) -> str:
        return self.text

    def is_intact(self) -> bool:
        """Whether its own line still says what it did."""
        return (self.name, self.text) == self.original

    def lines(self) -> str:
        """Its text in the file, and that of the nodes under it."""
        below = (child.lines() for child in self.children if isinstance(child, LineNode))
        return self.line + "".join(below) if self.children else self.line

    def source(self) -> str:
        return self.record or self.lines().rstrip("\r\n")

    def remember(self) -> LineNode:
        """Fix each node's source, before a patch changes what is under it."""
        self.record = self.source()
        for child in self.children:
            if isinstance(child, LineNode):
                child.remember()
        return self


class LineFormat(TreeFormat):
    """A format with one field to a line."""

    def make_room(self, job: Writing, frame: Frame) -> str:
        return frame.gaps[0].rstrip("\r\n") + frame.newline + ROOM + frame.newline
