"""What every reader yields."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lexiplug.language.pos import ADJECTIVE, ADVERB, NAME, NOUN, OTHER, VERB

from ..types import Span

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
    text: str
    line: int
    document: Document
    tags: Sequence[Tag] = ()
    headword: str = ""
    """Only in a file of usages or a concordance, like the two below."""
    span: Span | None = None
    lang: str = ""


class Word(NamedTuple):
    form: str
    lemma: str = ""
    pos: str = ""
    is_glued: bool = False
    """No space comes before it."""


@lru_cache(maxsize=4096)
def part_of_speech(tag: str) -> str:
    if tag in ("", "_", "-"):
        return ""
    return next((pos for pattern, pos in _TAGS if pattern.match(tag)), OTHER)


def hugs(before: str, form: str) -> bool:
    """Whether print has no space between two tokens; for files that do not record their spacing."""
    return bool(_CLOSING.match(form) or (_OPENING.match(before) and before[-2:-1] != "s"))


def joined(words: Sequence[Word], line: int, document: Document) -> Sentence:
    """The sentence that these tokens make."""
    parts, tags, length = [], [], 0
    for word in words:
        space = "" if word.is_glued or not length else " "
        parts.append(space + word.form)
        length += len(parts[-1])
        tags.append(Tag(length - len(word.form), length, word.lemma, word.pos))
    return Sentence("".join(parts), line, document, tags)
