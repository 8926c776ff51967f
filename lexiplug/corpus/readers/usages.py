"""Ready usages: JSONL, CSV, TSV or XLSX with a `headword` and a `context`."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexiplug.files.binary import extension
from lexiplug.files.records import parse_span, read_records
from lexiplug.files.spreadsheet import from_csv_cell

from ...errors import InputError, LexiplugError
from ...usage import Usage
from ..locate import usage_of
from . import concordance
from .base import Document, Sentence


def _is_header(names: Collection[str]) -> bool:
    return "context" in names or concordance.is_header(names)


def read(path: Path, lang: str) -> Iterator[Sentence]:
    """A row without a headword is just a sentence. The span, if absent, is found later."""
    is_csv = extension(path) in (".csv", ".tsv")
    for line, record in read_records(path, _is_header):
        if is_csv:
            record = {name: from_csv_cell(cell) for name, cell in record.items()}
        if "context" not in record and concordance.is_header(record):
            yield concordance.from_record(path, line, record)
        else:
            yield _sentence(path, line, record)


def usage_from_record(path: Path, line: int, record: dict[str, Any], lang: str) -> Usage:
    """The usage of one row. Its own `lang`, if any, wins."""
    sentence = _sentence(path, line, record)
    return as_usage(path, sentence, sentence.lang or lang)


def as_usage(path: Path, sentence: Sentence, lang: str) -> Usage:
    try:
        usage = usage_of(sentence.headword, sentence.text, lang, sentence.span)
    except LexiplugError as error:
        raise InputError(path, str(error), sentence.line) from error
    work = sentence.document
    source = work.reference or f"{path.name}:{sentence.line}"
    return replace(usage, source=source, author=work.author, title=work.title, date=work.date)


def _sentence(path: Path, line: int, record: dict[str, Any]) -> Sentence:
    def text(name: str) -> str:
        value = record.get(name)
        if isinstance(value, list | dict) and name in ("headword", "context"):
            raise InputError(path, f"the {name} must be text", line)
        # JSON can spell half of a character, which no file or database can then hold.
        return "" if value is None else str(value).encode(errors="replace").decode()

    context, headword = text("context"), text("headword").strip()
    if not context.strip():
        raise InputError(path, "this row has no context", line)
    if "headword" in record and not headword:
        raise InputError(path, "this row has no headword", line)
    try:
        span = parse_span(record.get("span"))
    except ValueError as error:
        raise InputError(path, str(error), line) from error
    about = (text(name).strip() for name in ("title", "author", "date", "source"))
    document = Document(*about, start=line)  # type: ignore[misc,arg-type]
    lang = text("lang").strip().lower().replace("_", "-").partition("-")[0]
    return Sentence(context if span else context.strip(), line, document, (), headword, span, lang)
