"""Recognises a corpus file's format and language. A new reader is listed here."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from lexiplug.errors import InputError
from lexiplug.files.binary import extension, open_binary
from lexiplug.files.text import encoding_of, legacy_name, open_text
from lexiplug.language.detection import language_of_text
from lexiplug.language.tags import language_code

from . import annotated, concordance, conllu, documents, plain, subtitles, usages, vertical
from .base import MAX_SENTENCE, ReadJob, Sentence

_READERS: dict[str, Callable[[ReadJob], Iterator[Sentence]]] = {
    "text": plain.read,
    "conllu": conllu.read,
    "vertical": vertical.read,
    "concordance": concordance.read_xml,
    "table": usages.read,
    "subtitles": subtitles.read,
    "html": documents.read_html,
    "markdown": documents.read_markdown,
    "numbered": annotated.read_numbered,
    "labelled": annotated.read_labelled,
    "tagged": annotated.read_tagged,
    "interlinear": annotated.read_interlinear,
}
_BY_EXTENSION = {
    **dict.fromkeys([".conllu", ".conll"], "conllu"),
    **dict.fromkeys([".vert", ".vrt", ".vertical"], "vertical"),
    **dict.fromkeys([".csv", ".tsv", ".xlsx", ".xls", ".jsonl", ".ndjson", ".json"], "table"),
    **dict.fromkeys([".srt", ".vtt", ".sbv"], "subtitles"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
}
EXTENSIONS = frozenset({*_BY_EXTENSION, ".txt", ".text", ".xml"} - {".json"})
"""Those of the files that are read from a folder."""

_CANNOT_READ = "lexiplug cannot read this kind of document; save it as plain text, without markup"
# Indexed as prose, these would fill the corpus with their markup.
_UNREAD_EXTENSIONS = (".xml", ".tex", ".rtf", ".rst", ".ass", ".ssa", ".cha", ".textgrid", ".eml")
_WORKBOOK_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_UNREAD_SIGNATURES = (*_WORKBOOK_SIGNATURES, b"%PDF", b"{\\rt")
_UNREAD_START = re.compile(
    r"<\?xml|<TEI|\[Script Info\]|@UTF8|@Begin|File type = \"ooTextFile|[\[{]\s*[{\"]\w*\"?\w*\":"
)
_UNREAD_MARKUP = re.compile(r"\\documentclass|\\begin\{\w+\}|\[\[[^]\n]+\]\].*(\{\{|'''|\[\[)")
_NOTHING_FOUND = {
    "table": "no usages found; it needs the columns headword and context, a column of text, "
    "or Left, KWIC and Right",
    "concordance": "no concordance lines found; it must be an export from Sketch Engine",
    "interlinear": "no text found among its backslash markers; it needs \\tx or \\t lines",
}


@dataclass
class CorpusFile:
    """A file whose format and language are settled, and what there is to say about reading it."""

    path: Path
    format: str
    lang: str
    encoding: str | None = None
    """The one that the user named, if any."""
    notes: dict[str, None] = field(default_factory=dict)
    """Sentences for the user, each once and in order: an old encoding, a doubt, unread columns."""
    bad_rows: dict[tuple[str, int], InputError] = field(default_factory=dict)
    """Those that have been passed over so far, by file or sheet and by line."""

    def sentences(self) -> Iterator[Sentence]:
        """Read the file from its start. Raises `InputError` if it is damaged or has no text."""
        job = ReadJob(self.path, self.lang, self.encoding, self.pass_over, self.note)
        count = 0
        for sentence in _READERS[self.format](job):
            if len(sentence.text) > MAX_SENTENCE:
                cause = f"a sentence may have at most {MAX_SENTENCE:,} characters"
                raise InputError(self.path, cause, sentence.line)
            if sentence.text:
                count += 1
                yield sentence
        if not count:
            nothing = InputError(self.path, _NOTHING_FOUND.get(self.format, "the file has no text"))
            raise next(iter(self.bad_rows.values()), nothing)

    def pass_over(self, row: InputError) -> None:
        """Record a row that cannot be used."""
        self.bad_rows[str(row.file), row.line or 0] = row

    def note(self, text: str) -> None:
        """Record something about the file that its user should know."""
        self.notes[f"{self.path.name}: {text}"] = None


def open_corpus(
    path: Path, lang: str | None = None, expected_lang: str = "", encoding: str | None = None
) -> CorpusFile:
    """Recognise a file. Unless `lang` is given, `expected_lang` wins if it is not disproved."""
    name = _BY_EXTENSION.get(extension(path)) or _format_by_content(path, encoding)
    is_workbook = _signature(path) in _WORKBOOK_SIGNATURES
    if name == "table" and not is_workbook and _is_numbered_table(path, encoding):
        name = "numbered"
    file = CorpusFile(path, name, language_code(lang), encoding)
    declares_encoding = name == "concordance" or is_workbook
    legacy = None if declares_encoding else legacy_name(encoding_of(path, encoding))
    if legacy:
        file.note(f"read as {legacy}.")
    if not file.lang:
        file.lang = _detected_language(file, language_code(expected_lang))
        file.bad_rows.clear()  # with its language known, a row may turn out to be usable
    return file


def _detected_language(file: CorpusFile, expected: str) -> str:
    if file.format == "text":
        with open_text(file.path, encoding=file.encoding) as stream:
            start = stream.read(200_000)
        # From further in, past a title page or licence that may be in another language.
        text = start[len(start) // 2 if len(start) > 4_000 else 0 :]
    else:
        sample = list(islice(file.sentences(), 200))
        if stated := Counter(sentence.lang for sentence in sample if sentence.lang):
            return stated.most_common(1)[0][0]
        text = " ".join(sentence.text for sentence in sample)
    lang, doubt = language_of_text(text, expected)
    if doubt:
        file.note(doubt)
    return lang


def _signature(path: Path) -> bytes:
    with open_binary(path) as stream:
        return stream.read(4)


def _is_numbered_table(path: Path, encoding: str | None) -> bool:
    """Tatoeba and others give the extension of a table to numbered sentences with no header."""
    with open_text(path, encoding=encoding) as stream:
        start = stream.read(20_000).lstrip()
    return bool(re.match(r"\d+\t", start)) and annotated.is_numbered(start.splitlines())


def _format_by_content(path: Path, encoding: str | None) -> str:
    if _signature(path) in _UNREAD_SIGNATURES:
        raise InputError(path, _CANNOT_READ)
    with open_text(path, encoding=encoding) as stream:
        start = stream.read(20_000).lstrip()
    lines = [line.strip() for line in start.splitlines() if line.strip()]
    if re.search(r"(?m)^1(\t[^\t\n]+){9}$", start):
        return "conllu"
    if re.match(r"(?i)\"?(headword|context)\"? *[\t,;] *\"?(headword|context|span)\b", start):
        return "table"
    if plain.is_gutenberg(lines) and not start.startswith("<"):
        return "text"
    if start.startswith("<"):
        if re.search(r"<(export|concordance)[ >]", start):
            return "concordance"
        if documents.is_html(start):
            return "html"
        if vertical.is_vertical(lines):
            return "vertical"
    if (
        extension(path) in _UNREAD_EXTENSIONS
        or _UNREAD_START.match(start)
        or _UNREAD_MARKUP.search(start)
    ):
        raise InputError(path, _CANNOT_READ)
    recognised = {
        "subtitles": subtitles.is_subtitles(start),
        "html": documents.has_tags(start),
        "markdown": documents.is_markdown(start),
        "interlinear": annotated.is_interlinear(lines),
        "numbered": annotated.is_numbered(lines),
        "tagged": annotated.is_tagged(lines),
        "vertical": vertical.has_columns(lines),
        "labelled": annotated.is_labelled(lines),
    }
    return next((name for name, is_so in recognised.items() if is_so), "text")
