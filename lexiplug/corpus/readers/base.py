"""What every reader is given, and what it yields."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lexiplug.errors import InputError
from lexiplug.files.text import open_text
from lexiplug.language.pos import ADJECTIVE, ADVERB, NAME, NOUN, OTHER, VERB
from lexiplug.language.tokens import Span

MAX_SENTENCE = 100_000
"""In characters."""

# Universal Dependencies, Penn, CLAWS, TreeTagger and STTS tags, by how they begin.
_TAGS = [
    (re.compile(pattern), pos)
    for pattern, pos in (
        (r"PROPN|NNP|NP|NE$|NAM", NAME),
        (r"NOUN|NOM|NN|N[CD]|N$", NOUN),
        (r"V|AUX|MD", VERB),
        (r"ADJ|J|AJ", ADJECTIVE),
        (r"ADV|R[BRGLT]|AV0", ADVERB),
    )
]
_CLOSING = re.compile(r"[.,;:!?…)\]}”»%]+$|n['’]t$|['’](s|d|m|re|ve|ll)$")
_OPENING = re.compile(r"[(\[{“«¿¡]$|.*\w['’]$")


NumberedLine = tuple[int, str]


@dataclass(frozen=True)
class ReadJob:
    """A file to be read, and where its reader reports what it leaves out."""

    path: Path
    lang: str
    """Empty while a sample is read to detect it."""
    encoding: str | None
    pass_over: Callable[[InputError], None]
    """Told of each row that cannot be used."""
    note: Callable[[str], None]

    def lines(self) -> Iterator[NumberedLine]:
        """The file's lines, numbered from 1."""
        with open_text(self.path, encoding=self.encoding) as stream:
            yield from enumerate(stream, 1)


class Tag(NamedTuple):
    """A word's characters, with the lemma and part of speech that the file gives it, if any."""

    start: int
    end: int
    lemma: str
    pos: str


class Document(NamedTuple):
    """Whence a run of sentences comes. `reference` stands in for the file's name and line."""

    title: str = ""
    author: str = ""
    date: str = ""
    reference: str = ""
    start: int = 0
    """The line on which it begins, which tells two untitled documents apart."""


@dataclass(slots=True)
class Sentence:
    """A sentence as a file has it, with the line on which it starts."""

    text: str
    line: int
    document: Document
    tags: Sequence[Tag] = ()
    headword: str = ""
    """Only in a file of usages or a concordance, like those below."""
    span: Span | None = None
    lang: str = ""
    sheet: str = ""
    """In a workbook, the name of any sheet after the first."""


class TaggedWord(NamedTuple):
    """A token of a file that lists them one by one."""

    form: str
    lemma: str = ""
    pos: str = ""
    is_glued: bool = False
    """No space comes before it."""


@lru_cache(maxsize=4096)
def part_of_speech(tag: str) -> str:
    """An open class, `NAME` or `OTHER` for a tagger's tag; empty for no tag."""
    if tag in ("", "_", "-"):
        return ""
    return next((pos for pattern, pos in _TAGS if pattern.match(tag)), OTHER)


def hugs(before: str, form: str) -> bool:
    """Whether print has no space between two tokens; for files that do not record their spacing."""
    return bool(_CLOSING.match(form) or (_OPENING.match(before) and before[-2:-1] != "s"))


def joined(words: Sequence[TaggedWord], line: int, document: Document) -> Sentence:
    """The sentence that these tokens make."""
    parts, tags, length = [], [], 0
    for word in words:
        space = "" if word.is_glued or not length else " "
        parts.append(space + word.form)
        length += len(parts[-1])
        tags.append(Tag(length - len(word.form), length, word.lemma, word.pos))
    return Sentence("".join(parts), line, document, tags)
