"""The vertical format of Sketch Engine and CWB: a token a line, between structure tags."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from lexiplug.files.text import open_text
from lexiplug.language.pos import OTHER

from .base import (
    Document,
    ReadJob,
    Sentence,
    TaggedWord,
    hugs,
    joined,
    part_of_speech,
)

_STRUCTURE = re.compile(r"<(/?)([?!]?[\w:-]+)([^\t]*)>")

_ATTRIBUTE = re.compile(r"""([\w-]+)=(?:"([^"]*)"|'([^']*)')""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d+);")
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")
_DOCUMENTS = ("doc", "text", "article")
_BLOCKS = (*_DOCUMENTS, "s", "p", "head", "u", "div", "sentence")
_STOPS = (".", "!", "?", "…", "。")
_LONGEST = 1_000
"""Tokens after which a sentence is cut, if nothing has ended it."""


@dataclass(frozen=True)
class _Layout:
    """Which columns hold what. The format leaves that to a separate file, so it is inferred."""

    lemma: int | None
    is_lempos: bool
    tag: int | None
    has_glue: bool
    has_sentences: bool

    def word(self, cells: list[str], is_glued: bool) -> TaggedWord:
        lemma, tag = (cells[n] if n and n < len(cells) else "" for n in (self.lemma, self.tag))
        if self.is_lempos:
            lemma = _LEMPOS.sub("", lemma)
        if lemma in ("-", "_") or lemma.startswith(("<", "@", "[")) or "|" in lemma:
            lemma = ""  # a tagger's way of saying that it does not know
        return TaggedWord(_unescaped(cells[0]), _unescaped(lemma), part_of_speech(tag), is_glued)


def is_vertical(lines: list[str]) -> bool:
    """Whether these first lines, which open with a tag, hold a token each between their tags."""
    tokens = [line.split("\t")[0] for line in lines if not _STRUCTURE.fullmatch(line)]
    return sum(" " not in token for token in tokens) > 0.9 * len(tokens)


def has_columns(lines: list[str]) -> bool:
    """Whether these first lines have a token each and then its tag or lemma, as taggers write."""
    return sum(bool(re.fullmatch(r"\S+(\t\S+)+", line)) for line in lines) > max(
        2, 0.9 * len(lines)
    )


def read(job: ReadJob) -> Iterator[Sentence]:
    """Each sentence with any lemmas and tags, and the citation in its document's attributes."""
    document, start, is_glued = Document(), 0, False
    words: list[TaggedWord] = []
    with open_text(job.path, encoding=job.encoding) as stream:
        sample = list(islice(stream, 3_000))
        layout = _layout([line.strip() for line in sample])
        for line, raw in enumerate(chain(sample, stream, ["</doc>"]), 1):
            raw = raw.strip()
            structure = _STRUCTURE.fullmatch(raw) if raw.startswith("<") else None
            name = structure[2].lower() if structure else ""
            word = None
            if raw and not structure:
                cells = [cell.strip() for cell in raw.split("\t")]
                if not layout.has_glue and words:
                    is_glued = hugs(words[-1].form, cells[0])
                word = layout.word(cells, is_glued)
            if layout.has_sentences:
                is_over = False
            else:
                is_over = not raw or bool(word and _starts_sentence(words, word))
            if words and (is_over or name in _BLOCKS or len(words) >= _LONGEST):
                yield joined(words, start, document)
                words = []
            if word:
                start = start if words else line
                words.append(word)
            elif structure and name in _DOCUMENTS and not structure[1]:
                document = _document(structure[3], line)
            is_glued = name == "g" or (is_glued and not word)


def _starts_sentence(words: list[TaggedWord], word: TaggedWord) -> bool:
    if word.is_glued or not words or word.form[0].islower():
        return False
    is_closing = words[-1].is_glued and words[-1].form in "\"”’')»" and len(words) > 1
    return words[-2 if is_closing else -1].form in _STOPS


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _document(attributes: str, line: int) -> Document:
    found = {key.lower(): _unescaped(a or b) for key, a, b in _ATTRIBUTE.findall(attributes)}
    date = next(filter(None, map(found.get, ("date", "pubdate", "year"))), "")
    return Document(found.get("title", ""), found.get("author", ""), date, start=line)


def _layout(lines: list[str]) -> _Layout:
    structures = {match[2].lower() for match in map(_STRUCTURE.fullmatch, lines) if match}
    rows = [[cell.strip() for cell in line.split("\t")] for line in lines if line[:1].isalpha()]

    def share(column: int, test: Callable[[str, str], object]) -> float:
        found = sum(bool(test(row[0], row[column])) for row in rows if column < len(row))
        return found / len(rows)

    def is_tag(_: str, cell: str) -> bool:
        return bool(re.fullmatch(r"[A-Z][A-Z$0-9][\w$:.+-]*|[A-Z]", cell))

    def is_lemma(word: str, cell: str) -> bool:
        return cell[:1].lower() == word[:1].lower() and (cell == word or not is_tag(word, cell))

    def is_open_class(word: str, cell: str) -> bool:
        return is_tag(word, cell) and part_of_speech(cell) != OTHER

    columns = range(1, max(map(len, rows), default=0))
    # A column that only repeats the word in lower case would hide the lemmas that we can look up.
    lemmas = [
        column
        for column in columns
        if share(column, is_lemma) > 0.5 and share(column, lambda w, c: c.lower() != w.lower())
    ]
    tags = [n for n in columns if share(n, is_tag) > 0.6 and share(n, is_open_class) > 0.2]
    return _Layout(
        lemma=lemmas[0] if lemmas else None,
        is_lempos=bool(lemmas) and share(lemmas[0], lambda _, cell: _LEMPOS.search(cell)) > 0.8,
        tag=max(tags, key=lambda column: share(column, is_open_class), default=None),
        has_glue="g" in structures,
        has_sentences=bool(structures & {"s", "sentence"}),
    )
