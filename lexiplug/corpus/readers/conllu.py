"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from itertools import chain

from lexiplug.errors import InputError
from lexiplug.files.text import open_text

from .base import (
    MAX_SENTENCE,
    Document,
    ReadJob,
    Sentence,
    Tag,
    TaggedWord,
    joined,
    part_of_speech,
)

_COMMENT = re.compile(r"#\s*(?:meta::|newdoc[ _])?(newdoc|id|text|title|author|date)\s*(?:=(.*)|$)")
_ID = re.compile(r"(\d+)(?:([-.])(\d+))?")


def read(job: ReadJob) -> Iterator[Sentence]:
    """Each sentence with its words' lemmas and tags, and its document's citation."""
    document, text, start = Document(), "", 0
    rows: list[list[str]] = []
    with open_text(job.path, encoding=job.encoding) as stream:
        for line, raw in enumerate(chain(stream, [""]), 1):
            raw = raw.strip()
            is_next = raw.startswith(("#", "1	", "1-"))  # where the empty line is missing
            if rows and (not raw or (is_next and not rows[-1][0].startswith(("1-", "0.")))):
                yield _sentence(rows, text, start, document)
                rows, text = [], ""
            if comment := _COMMENT.match(raw):
                key, value = comment[1], (comment[2] or "").strip()
                if "newdoc" in raw[:10] and key in ("newdoc", "id"):
                    document = Document(start=line)
                elif key == "text":
                    text = value
                elif key != "id":
                    document = document._replace(**{key: value})  # type: ignore[arg-type]
            elif raw and not raw.startswith("#"):
                cells = raw.split("\t")
                if len(cells) != 10 or not _ID.fullmatch(cells[0]):
                    cause = "a CoNLL-U word has a number and nine more columns, between tabs"
                    raise InputError(job.path, cause, line)
                start = start if rows else line
                rows.append(cells)
                if len(rows) > MAX_SENTENCE:
                    raise InputError(job.path, "no empty line ends this sentence", start)


def _sentence(rows: list[list[str]], text: str, line: int, document: Document) -> Sentence:
    words = list(_words(rows))
    tags, end = [], 0
    for word in words:
        if (start := text.find(word.form, end)) < 0:
            return joined(words, line, document)
        end = start + len(word.form)
        tags.append(Tag(start, end, word.lemma, word.pos))
    return Sentence(text, line, document, tags)


def _words(rows: list[list[str]]) -> Iterator[TaggedWord]:
    """The words as written: "do" and "n't", but "du" rather than its parts "de" and "le"."""
    rows = [row for row in rows if "." not in row[0]]  # empty nodes
    is_glued, place = False, 0
    while place < len(rows):
        token = rows[place]
        first, _, last = token[0].partition("-")
        count = max(0, int(last) - int(first) + 1) if last else 0
        parts = rows[place + 1 : place + 1 + count] or [token]
        if "".join(part[1] for part in parts) != token[1]:
            parts = [[token[0], token[1], *parts[0][2:]]]
        for _, form, lemma, upos, xpos, *_ in parts:
            pos = part_of_speech(upos) or part_of_speech(xpos)
            yield TaggedWord(form, "" if lemma == "_" else lemma, pos, is_glued)
            is_glued = True
        is_glued = "SpaceAfter=No" in token[9]
        place += 1 + count
