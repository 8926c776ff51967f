"""What the corpus hands to the other parts of lexiplug."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..usage import Usage

if TYPE_CHECKING:
    from ..dictionary import Example

ORDERS = ("text", "good", "left", "right", "random")
RANKINGS = ("frequency", "keyness")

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
        """The sentence before the hit."""
        return self.context[: self.span[0]]

    @property
    def keyword(self) -> str:
        """The hit as the sentence spells it."""
        return self.context[self.span[0] : self.span[1]]

    @property
    def right(self) -> str:
        """The sentence after the hit."""
        return self.context[self.span[1] :]

    def usage(self, headword: str) -> Usage:
        """The line as a usage of `headword`, with its citation."""
        citation = {"author": self.author, "title": self.title, "date": self.date}
        return Usage(headword, self.context, self.span, self.lang, self.source, **citation)

    def example(self) -> Example:
        """The line as a dictionary's example, with its citation."""
        from ..dictionary import Example

        return Example(self.context, self.span, self.source, self.author, self.title, self.date)


@dataclass(frozen=True, slots=True)
class Page:
    """Some lines of a concordance, and how many it has in all."""

    lines: list[Line]
    total: int


@dataclass(frozen=True, slots=True)
class Frequency:
    """How often a word occurs: in all, in each form and in each file."""

    hits: int
    per_million: float
    forms: list[tuple[str, int]]
    sources: list[tuple[str, int]]
    doubtful: int = 0
    """Further lines of the concordance, whose form more likely belongs to another lemma."""


@dataclass(frozen=True, slots=True)
class Collocate:
    """A word that occurs near another, and how often."""

    word: str
    count: int
    score: float
    """logDice: at most 14, and comparable between corpora."""


@dataclass(frozen=True, slots=True)
class WordCount:
    """A word of the worklist, as a dictionary would print it, and its hits."""

    word: str
    count: int
