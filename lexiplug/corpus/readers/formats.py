"""Recognises a corpus file's format and language, and finds the corpus files in a folder."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from lexiplug.files.binary import extension
from lexiplug.files.text import open_text
from lexiplug.language.detection import detect_language

from ...errors import InputError
from . import concordance, conllu, plain, usages, vertical
from .base import MAX_SENTENCE, Sentence

_READERS: dict[str, Callable[[Path, str], Iterator[Sentence]]] = {
    "text": plain.read,
    "conllu": conllu.read,
    "vertical": vertical.read,
    "concordance": concordance.read_xml,
    "table": usages.read,
}
_BY_EXTENSION = {
    **dict.fromkeys([".conllu", ".conll"], "conllu"),
    **dict.fromkeys([".vert", ".vrt", ".vertical"], "vertical"),
    **dict.fromkeys([".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".json"], "table"),
}
_IN_FOLDERS = {*_BY_EXTENSION, ".txt", ".text", ".md", ".xml"} - {".json"}
_NOTHING_FOUND = {
    "table": "no usages found; it needs the columns headword and context, or Left, KWIC and Right",
    "concordance": "no concordance lines found; it must be an export from Sketch Engine",
}


@dataclass(frozen=True)
class CorpusFile:
    path: Path
    format: str
    lang: str

    def sentences(self) -> Iterator[Sentence]:
        return _checked(self.path, self.format, self.lang)


def open_corpus(path: Path, lang: str | None = None, expected_lang: str = "") -> CorpusFile:
    """Without `lang`, the language is detected."""
    name = _BY_EXTENSION.get(extension(path)) or _format_by_content(path)
    if not lang and name == "text":
        with open_text(path) as stream:
            start = stream.read(200_000)
        # From further in, past a title page or licence that may be in another language.
        lang = detect_language(start[len(start) // 2 if len(start) > 4_000 else 0 :], expected_lang)
    elif not lang:
        sample = list(islice(_checked(path, name, ""), 200))
        lang = sample[0].lang or detect_language(" ".join(s.text for s in sample), expected_lang)
    return CorpusFile(path, name, lang)


def corpus_files(paths: Iterable[Path]) -> Iterator[Path]:
    """The paths, with each folder replaced by the corpus files under it, in order of name."""
    for path in map(Path, paths):
        if not path.is_dir():
            yield path
            continue
        found = sorted(
            file
            for file in path.rglob("*")
            if not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            and file.is_file()
            and file.stat().st_size
        )
        # Some corpora name their files by number alone; beside others, such a file is a licence.
        named = [file for file in found if extension(file) in _IN_FOLDERS]
        found = named or [file for file in found if not extension(file).strip(".0123456789")]
        if not found:
            raise InputError(path, "the folder holds no corpus file, such as .txt or .conllu")
        yield from found


def _checked(path: Path, name: str, lang: str) -> Iterator[Sentence]:
    count = 0
    for sentence in _READERS[name](path, lang):
        if len(sentence.text) > MAX_SENTENCE:
            cause = f"a sentence may have at most {MAX_SENTENCE:,} characters"
            raise InputError(path, cause, sentence.line)
        if sentence.text:
            count += 1
            yield sentence
    if not count:
        raise InputError(path, _NOTHING_FOUND.get(name, "the file has no text"))


def _format_by_content(path: Path) -> str:
    with open_text(path) as stream:
        start = stream.read(20_000).lstrip()
    lines = [line.strip() for line in start.splitlines() if line.strip()]
    if re.search(r"(?m)^1(\t[^\t\n]+){9}$", start):
        return "conllu"
    if re.match(r"(?i)\"?(headword|context)\"? *[\t,;] *\"?(headword|context|span)\b", start):
        return "table"
    if start.startswith("<"):
        if re.search(r"<(export|concordance)[ >]", start):
            return "concordance"
        tokens = [line.split("\t")[0] for line in lines if not vertical.STRUCTURE.fullmatch(line)]
        if sum(" " not in token for token in tokens) > 0.9 * len(tokens):
            return "vertical"
    if extension(path) == ".xml" or re.match(r"(?i)<\?xml|<!doctype|<html|%PDF|\{\\rtf", start):
        raise InputError(path, "lexiplug cannot read this kind of document; save it as plain text")
    return "text"
