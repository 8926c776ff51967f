"""Plain text: hard-wrapped books, a paragraph a line, or a sentence a line."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, pairwise

from lexiplug.files.text import open_text
from lexiplug.language.folding import clean, fold
from lexiplug.language.frequencies import general_frequency
from lexiplug.language.languages import DESCRIBED
from lexiplug.language.lemmas import is_known
from lexiplug.language.sentences import LONGEST, abbreviation_test, is_ended, sentence_spans

from .base import Document, NumberedLine, ReadJob, Sentence

_PIECE = 1 << 16
_SAMPLE_LINES = 600
_PAGE_GAP = 20
"""The most lines that are empty or hold a number between the text of two pages."""
_IN_USE = 2e-7

_ITEM = re.compile(r"[–—•*#-]+ ")
_SOFT_HYPHENS = "\u00ad¬"  # scanning programs write the second
_HYPHENS = f"-‐{_SOFT_HYPHENS}"
_BROKEN_WORD = re.compile(rf"(?<!\w)([^\W\d]+)[{_HYPHENS}]$")
_PAGE_NUMBER = re.compile(r"[-–\[ ]*\d{1,4}[-–\] ]*")
# Project Gutenberg fences a book with these; its licence outside them is no part of the corpus.
_FENCE = re.compile(r"\*\*\* ?(START|END) OF (THE|THIS) PROJECT GUTENBERG", re.IGNORECASE)
_HEADING = re.compile(r"(Title|Author): +(.+)")


def is_gutenberg(lines: list[str]) -> bool:
    """Whether these first lines are a Project Gutenberg book's, whose brackets are not markup."""
    return any(_is_fence(line, "START") for line in lines)


def read(job: ReadJob) -> Iterator[Sentence]:
    """The sentences, with wrapped lines joined and a Project Gutenberg licence left out."""
    with open_text(job.path, encoding=job.encoding) as stream:
        pieces = _numbered(iter(partial(stream.readline, _PIECE), ""))
        sample = list(islice(_until(pieces, 20 * _PIECE), _SAMPLE_LINES))
        start = next((n for n, (_, text) in enumerate(sample) if _is_fence(text, "START")), -1)
        heading = {m[1]: m[2] for _, t in sample[: start + 1] if (m := _HEADING.match(t))}
        document = Document(heading.get("Title", "").strip(), heading.get("Author", "").strip())
        sample = sample[start + 1 :]
        paragraph = _Paragraph(
            job.lang, document, _wrap_width([text.strip() for _, text in sample])
        )
        is_licence = False
        for line, text in _across_pages(chain(sample, pieces)):
            if text.startswith("***") and _FENCE.match(text):
                is_licence = _is_fence(text, "END")
            elif not is_licence:
                yield from paragraph.feed(line, text)
        yield from paragraph.finish()


def paragraph_sentences(
    lines: Iterable[NumberedLine], lang: str, document: Document
) -> Iterator[Sentence]:
    """The sentences of lines that are known to be one paragraph, however they are broken."""
    paragraph = _Paragraph(lang, document, width=1)
    for line, text in lines:
        yield from paragraph.extend(line, text)
    yield from paragraph.finish()


def _across_pages(lines: Iterable[NumberedLine]) -> Iterator[NumberedLine]:
    """The lines without page numbers, and without the gap where a sentence goes over the page."""
    gap: list[NumberedLine] = []
    last = ""
    for line, raw in lines:
        text = raw.strip()
        if len(gap) < _PAGE_GAP and (not text or _PAGE_NUMBER.fullmatch(text)):
            gap.append((line, raw))
            continue
        if gap:
            has_form_feed = "\f" in raw or any("\f" in each for _, each in gap)
            is_numbered = len(gap) > 2 and any(each.strip() for _, each in gap)
            is_cut = has_form_feed or is_numbered or _BROKEN_WORD.search(last)
            if not (is_cut and text[:1].islower() and not is_ended(last)):
                yield from ((n, "" if has_form_feed else each) for n, each in gap)
            gap = []
        yield line, raw
        last = text
    yield from gap


def _is_fence(text: str, which: str) -> bool:
    return bool((match := _FENCE.match(text)) and match[1].upper() == which)


def _numbered(pieces: Iterator[str]) -> Iterator[NumberedLine]:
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


def _until(pieces: Iterator[NumberedLine], characters: int) -> Iterator[NumberedLine]:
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
        self._lang = lang
        self._document = document
        self._width = width
        self._text = self._last = ""
        self._offsets: list[int] = []
        self._lines: list[int] = []

    def feed(self, line: int, raw: str) -> Iterator[Sentence]:
        """Take a line that may begin another paragraph."""
        text = clean(raw) if self._text else ""
        if self._text and line != self._lines[-1] and not (text and self._continues(text)):
            yield from self.finish()
        yield from self.extend(line, raw)

    def extend(self, line: int, raw: str) -> Iterator[Sentence]:
        """Take a line of this paragraph."""
        text = clean(raw)
        if not text:
            return
        if self._text:
            self._text = self._mended(text) if self._last[-1] in _HYPHENS else self._text + " "
        self._offsets.append(len(self._text))
        self._lines.append(line)
        self._text += text
        self._last = text + "\u00ad" if raw.rstrip().endswith("\u00ad") else text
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
        if text[0].islower() and (self._width or _BROKEN_WORD.search(last)):
            return True
        if text[0] in "–—•*#-" and _ITEM.match(text) and (is_ended(last) or _ITEM.match(last)):
            return False
        is_heading = len(self._lines) == 1 and len(last) < self._width / 2 and last[-1] != ","
        if self._width and not is_heading:
            return True
        return last.endswith(".") and abbreviation_test(self._lang)(last.rpartition(" ")[2])

    def _mended(self, following: str) -> str:
        """The text so far, less a hyphen that only broke a word at the end of the line."""
        broken = _BROKEN_WORD.search(self._last)
        rest = re.match(r"\w+", following)
        if not broken or not rest:
            return self._text if self._text.endswith("--") else self._text + " "
        if self._last[-1] in _SOFT_HYPHENS:
            return self._text.removesuffix("¬")
        lang = self._lang
        start, end = fold(broken[1], lang), fold(rest[0], lang)
        if is_known(start, lang) and is_known(end, lang):  # "well-known", but "under-stand"
            is_one_word = general_frequency(start + end, lang) > _IN_USE
        else:  # a compound starts with a word or a prefix, both of which a full list has
            has_no_word = not is_known(start, lang) and rest[0].islower() and lang in DESCRIBED
            is_one_word = is_known(start + end, lang) or has_no_word
        return self._text[:-1] if is_one_word else self._text

    def _sentences(self) -> list[Sentence]:
        text, document = self._text, self._document
        return [
            Sentence(sentence, self._lines[bisect_right(self._offsets, start) - 1], document)
            for start, end in sentence_spans(text, self._lang)
            if (sentence := text[start:end].strip())
        ]
