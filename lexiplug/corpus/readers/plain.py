"""Plain text: hard-wrapped books, a paragraph a line, or a sentence a line."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path

from lexiplug.files.text import open_text
from lexiplug.language.folding import fold
from lexiplug.language.frequencies import general_frequency
from lexiplug.language.lemmas import is_known
from lexiplug.language.sentences import LONGEST, abbreviation_test, is_ended, sentence_spans

from .base import Document, Sentence

_PIECE = 1 << 16
_SAMPLE_LINES = 600
_IN_USE = 2e-7

_ITEM = re.compile(r"[–—•*#-]+ ")
_BROKEN_WORD = re.compile(r"(?<!\w)([^\W\d]+)[-\u00ad]$")
# Project Gutenberg fences a book with these; its licence outside them is no part of the corpus.
_FENCE = re.compile(r"\*\*\* ?(START|END) OF (THE|THIS) PROJECT GUTENBERG", re.IGNORECASE)
_HEADING = re.compile(r"(Title|Author): +(.+)")


def read(path: Path, lang: str) -> Iterator[Sentence]:
    with open_text(path) as stream:
        pieces = _numbered(iter(partial(stream.readline, _PIECE), ""))
        sample = list(islice(_until(pieces, 20 * _PIECE), _SAMPLE_LINES))
        start = next((n for n, (_, text) in enumerate(sample) if _is_fence(text, "START")), -1)
        heading = {m[1]: m[2] for _, t in sample[: start + 1] if (m := _HEADING.match(t))}
        document = Document(heading.get("Title", "").strip(), heading.get("Author", "").strip())
        sample = sample[start + 1 :]
        paragraph = _Paragraph(lang, document, _wrap_width([text.strip() for _, text in sample]))
        is_licence = False
        for line, text in chain(sample, pieces):
            if text.startswith("***") and _FENCE.match(text):
                is_licence = _is_fence(text, "END")
            elif not is_licence:
                yield from paragraph.feed(line, text)
        yield from paragraph.finish()


def _is_fence(text: str, which: str) -> bool:
    return bool((match := _FENCE.match(text)) and match[1].upper() == which)


def _numbered(pieces: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Lines with their numbers. A very long one comes in several pieces, cut between words."""
    line, rest = 1, ""
    for piece in pieces:
        text, rest = rest + piece, ""
        if len(piece) == _PIECE and not piece.endswith("\n") and " " in piece:
            text, _, rest = text.rpartition(" ")
        yield line, text
        line += piece.endswith("\n")
    if rest:
        yield line, rest


def _until(pieces: Iterator[tuple[int, str]], characters: int) -> Iterator[tuple[int, str]]:
    for piece in pieces:
        yield piece
        if (characters := characters - len(piece[1])) < 0:
            return


def _wrap_width(lines: list[str]) -> int:
    """The width to which the lines were wrapped, or 0 if a line break ends a sentence."""
    pairs = [(above, below) for above, below in pairwise(lines) if above and below]
    if not pairs or sum(bool(is_ended(line)) for line in lines) < len(pairs) / 50:
        return 0
    width = sorted(len(above) for above, _ in pairs)[len(pairs) * 9 // 10]
    running_on = sum(
        (not is_ended(above) and (not below[0].isupper() or len(above) > max(50, width * 0.8)))
        for above, below in pairs
    )
    return width if running_on >= len(pairs) / 4 else 0


class _Paragraph:
    """Gathers lines, and gives up their sentences when the paragraph ends or grows long."""

    def __init__(self, lang: str, document: Document, width: int) -> None:
        self._lang, self._document, self._width = lang, document, width
        self._is_abbreviation = abbreviation_test(lang)
        self._text = self._last = ""
        self._offsets: list[int] = []
        self._lines: list[int] = []

    def feed(self, line: int, raw: str) -> Iterator[Sentence]:
        text = " ".join(raw.split())
        if self._text and line != self._lines[-1] and not (text and self._continues(text)):
            yield from self.finish()
        if not text:
            return
        if self._text:
            self._text = self._mended(text) if self._text[-1] in "-\u00ad" else self._text + " "
        self._offsets.append(len(self._text))
        self._lines.append(line)
        self._text += text
        self._last = text
        if len(self._text) > 4 * LONGEST:
            *done, unfinished = self._sentences()
            yield from done
            self._text, self._offsets, self._lines = unfinished.text, [0], [unfinished.line]
            self._offsets.append(len(self._text))
            self._lines.append(line)

    def finish(self) -> list[Sentence]:
        sentences = self._sentences()
        self._text, self._offsets, self._lines = "", [], []
        return sentences

    def _continues(self, text: str) -> bool:
        last = self._last
        if self._width and text[0].islower():
            return True
        if text[0] in "–—•*#-" and _ITEM.match(text) and (is_ended(last) or _ITEM.match(last)):
            return False
        is_heading = len(self._lines) == 1 and len(last) < self._width / 2 and last[-1] != ","
        if self._width and not is_heading:
            return True
        return last.endswith(".") and self._is_abbreviation(last.rpartition(" ")[2])

    def _mended(self, following: str) -> str:
        """The text so far, less a hyphen that only broke a word at the end of the line."""
        broken, rest = _BROKEN_WORD.search(self._last), re.match(r"\w+", following)
        if not broken or not rest:
            return self._text if self._text.endswith("--") else self._text + " "
        start, end, lang = fold(broken[1]), fold(rest[0]), self._lang
        if is_known(start, lang) and is_known(end, lang):  # "well-known", but "under-stand"
            is_one_word = general_frequency(start + end, lang) > _IN_USE
        else:
            is_one_word = is_known(start + end, lang)
        return self._text[:-1] if is_one_word else self._text

    def _sentences(self) -> list[Sentence]:
        text, document = self._text, self._document
        return [
            Sentence(sentence, self._lines[bisect_right(self._offsets, start) - 1], document)
            for start, end in sentence_spans(text, self._lang)
            if (sentence := text[start:end].strip())
        ]
