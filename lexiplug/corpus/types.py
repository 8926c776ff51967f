"""What the corpus hands to the other parts of lexiplug."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..usage import Usage

if TYPE_CHECKING:
    from ..dictionary import Example

ORDERS = ("text", "good", "left", "right", "random")

Span = tuple[int, int]
Progress = Callable[[Path, int], None]
"""Told the file being read and its tokens so far. Raising from it cancels that file."""


@dataclass(frozen=True, slots=True)
class Source:
    """One file of the corpus."""

    id: int
    name: str
    path: str
    lang: str
    format: str
    title: str
    author: str
    date: str
    sentences: int
    tokens: int


@dataclass(frozen=True, slots=True)
class Added:
    source: Source
    is_new: bool
    replaced: bool = False
    """An earlier version of the same file was taken out."""


@dataclass(frozen=True, slots=True)
class Line:
    """One hit in its sentence."""

    sentence_id: int
    context: str
    span: Span
    lang: str
    source: str
    author: str = ""
    title: str = ""
    date: str = ""

    @property
    def left(self) -> str:
        return self.context[: self.span[0]]

    @property
    def keyword(self) -> str:
        return self.context[self.span[0] : self.span[1]]

    @property
    def right(self) -> str:
        return self.context[self.span[1] :]

    def usage(self, headword: str) -> Usage:
        """The line as a usage of `headword`, with its citation."""
        citation = {"author": self.author, "title": self.title, "date": self.date}
        return Usage(headword, self.context, self.span, self.lang, self.source, **citation)

    def example(self) -> "Example":
        from ..dictionary import Example

        return Example(self.context, self.span, self.source, self.author, self.title, self.date)


@dataclass(frozen=True, slots=True)
class Page:
    lines: list[Line]
    total: int


@dataclass(frozen=True, slots=True)
class Frequency:
    hits: int
    per_million: float
    forms: list[tuple[str, int]]
    sources: list[tuple[str, int]]
    doubtful: int = 0
    """Further lines of the concordance, whose form more likely belongs to another lemma."""


@dataclass(frozen=True, slots=True)
class Collocate:
    word: str
    count: int
    score: float
    """logDice: at most 14, and comparable between corpora."""


@dataclass(frozen=True, slots=True)
class WordCount:
    word: str
    count: int
