"""Text files with annotation between the words: numbered lines, word_TAG, and interlinear text."""

import re
from collections.abc import Iterator
from itertools import pairwise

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
_LINE_LABEL = re.compile(
    r"""\s*(?:
    (?:\d+[.):]?|[(\[]\d+[)\]])\s+                       # a list's number
    | [(\[]?\d\d?(?::\d\d){1,2}(?:[.,]\d+)?[)\]]?\s*(?:-\ )?  # a transcript's time, or a verse
    | \{\d+\}\{\d+\}                                     # a subtitle's frames
    )(?![\d:])(.*)""",
    re.VERBOSE,
)
_TAG = r"[A-Za-z][A-Za-z\d$:*+-]{0,11}|[^\w\s]{1,2}|-[LR]RB-"
_TAGGED = re.compile(rf"(\S+)[_/|]({_TAG})")
_TAGGED_WITH_LEMMA = re.compile(r"(\S+?)([_/|])([A-Z][A-Za-z\d$:*+-]{0,11}|[^\w\s]{1,2})\2(\S+)")
_MARKER = re.compile(r"\\(\S+) ?(.*)")
_TEXT_MARKERS = ("tx", "t", "txt", "text")
_RECORD_MARKERS = ("ref", "id", "rf")
_MOST = 0.9
_FIRST_YEAR = 1000
"""Lines that count on from here are likelier a chronicle than a list."""


def is_numbered(lines: list[str]) -> bool:
    """Whether these first lines mostly have a number, a tab and a sentence."""
    found = [match[1] for match in map(_NUMBERED.match, lines) if match]
    # Further columns, or a single word, would make it a table or a list of tokens.
    return sum(" " in text and "\t" not in text for text in found) > len(lines) / 2


def is_labelled(lines: list[str]) -> bool:
    """Whether nearly all of these first lines open with a time, or with a number that counts on."""
    found = [match for match in map(_LINE_LABEL.match, lines) if match and match[1]]
    labels = [match.string[: match.start(1)].strip(" .():[]") for match in found]
    # Sentences may open with figures of their own, but those do not go up one by one.
    numbers = [int(label[:9]) for label in labels if label.isdecimal()]
    counts_on = sum(later == earlier + 1 for earlier, later in pairwise(numbers))
    is_sequence = not numbers or (numbers[0] < _FIRST_YEAR and counts_on >= len(numbers) / 2)
    return len(found) > max(1, _MOST * len(lines)) and is_sequence


def is_tagged(lines: list[str]) -> bool:
    """Whether nearly every word of these first lines has a tag after it."""
    tokens = " ".join(lines).split()
    tagged = sum(
        bool(_TAGGED.fullmatch(token) or _TAGGED_WITH_LEMMA.fullmatch(token))
        for token in tokens
        if "://" not in token
    )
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


def read_labelled(job: ReadJob) -> Iterator[Sentence]:
    """The text of each line after its number or its time."""
    for line, raw in job.lines():
        match = _LINE_LABEL.match(raw)
        text = match[1].replace("|", " ") if match else raw  # a subtitle's line break
        yield from paragraph_sentences([(line, text)], job.lang, Document())


def read_tagged(job: ReadJob) -> Iterator[Sentence]:
    """Words with tags, as in "heron_NN", "heron/nn" or "ran|VBD|run". A line ends a sentence."""
    for line, raw in job.lines():
        words: list[TaggedWord] = []
        is_ended = False
        for token in raw.split():
            form, tag, lemma = _tagged_parts(token)
            is_glued = bool(words) and hugs(words[-1].form, form)
            if is_ended and not is_glued:
                yield joined(words, line, Document())
                words = []
            words.append(TaggedWord(form, lemma, part_of_speech(tag.upper()), is_glued))
            is_ended = is_terminal(form) or (is_ended and is_glued)
        yield joined(words, line, Document())


def _tagged_parts(token: str) -> tuple[str, str, str]:
    """A token's form, tag and lemma; the last two may be empty."""
    match = _TAGGED_WITH_LEMMA.fullmatch(token)
    # "AC/DC/NNP" has no lemma.
    if match and (not match[4].isupper() or match[4] == match[1]):
        return match[1], match[3], match[4]
    match = _TAGGED.fullmatch(token)
    return (match[1], match[2], "") if match else (token, "", "")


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
