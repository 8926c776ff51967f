"""Text files with annotation between the words: numbered lines, word_TAG, and interlinear text."""

import re
from collections.abc import Iterator

from lexiplug.language.folding import clean
from lexiplug.language.sentences import is_terminal

from .base import (
    Document,
    NumberedLine,
    ReadJob,
    Sentence,
    TaggedWord,
    hugs,
    joined,
    part_of_speech,
)
from .plain import paragraph_sentences

_NUMBERED = re.compile(r"\s*\d+\t(?:[a-z]{3}\t)?(.*)")  # Tatoeba has a language after the number
_TAGGED = re.compile(r"(\S+)[_/]([A-Za-z][\w$:*+-]{0,11}|[^\w\s]{1,2}|-[LR]RB-)")
_MARKER = re.compile(r"\\(\S+) ?(.*)")
_TEXT_MARKERS = ("tx", "t", "txt", "text")
_RECORD_MARKERS = ("ref", "id", "rf")
_MOST = 0.9


def is_numbered(lines: list[str]) -> bool:
    """Whether these first lines mostly have a number, a tab and a sentence."""
    found = [match[1] for match in map(_NUMBERED.match, lines) if match]
    # Further columns, or a single word, would make it a table or a list of tokens.
    return sum(" " in text and "\t" not in text for text in found) > len(lines) / 2


def is_tagged(lines: list[str]) -> bool:
    """Whether nearly every word of these first lines has a tag after it."""
    tokens = " ".join(lines).split()
    tagged = sum(bool(_TAGGED.fullmatch(token)) and "://" not in token for token in tokens)
    return len(tokens) > 2 and tagged > _MOST * len(tokens)


def is_interlinear(lines: list[str]) -> bool:
    """Whether these first lines are fields with backslash markers, as Toolbox writes them."""
    marked = sum(bool(re.match(r"\\\w+( |$)", line)) for line in lines)
    return marked > len(lines) / 3 and lines[0].startswith("\\")


def read_numbered(job: ReadJob) -> Iterator[Sentence]:
    """A sentence a line after its number, as in the Leipzig corpora."""
    for line, raw in job.lines():
        match = _NUMBERED.match(raw)
        yield Sentence(clean(match[1] if match else raw), line, Document())


def read_tagged(job: ReadJob) -> Iterator[Sentence]:
    """Words with tags, as in "The_DT heron_NN" or "The/at heron/nn". A line ends a sentence."""
    for line, raw in job.lines():
        words: list[TaggedWord] = []
        is_ended = False
        for token in raw.split():
            match = _TAGGED.fullmatch(token)
            form, tag = match.groups() if match else (token, "")
            is_glued = bool(words) and hugs(words[-1].form, form)
            if is_ended and not is_glued:
                yield joined(words, line, Document())
                words = []
            words.append(TaggedWord(form, "", part_of_speech(tag.upper()), is_glued))
            is_ended = is_terminal(form) or (is_ended and is_glued)
        yield joined(words, line, Document())


def read_interlinear(job: ReadJob) -> Iterator[Sentence]:
    """The text line of each record. Toolbox wraps a long one into several, with their glosses."""
    record: list[NumberedLine] = []
    unread: dict[str, None] = {}
    marker = ""
    for line, raw in job.lines():
        field = _MARKER.match(raw.lstrip())
        marker, text = field.groups() if field else (marker, raw)
        if marker in _TEXT_MARKERS:
            record.append((line, text))
        elif field and marker in _RECORD_MARKERS:
            yield from paragraph_sentences(record, job.lang, Document())
            record = []
        elif field and not marker.startswith("_"):
            unread[f"\\{marker}"] = None
    yield from paragraph_sentences(record, job.lang, Document())
    if unread:
        job.note(f"only the text lines were read, not {', '.join(unread)}.")
