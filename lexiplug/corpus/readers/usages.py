"""Tables of usages or of sentences: JSONL, CSV, TSV or XLSX."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexiplug.errors import InputError, LexiplugError
from lexiplug.files.records import parse_span
from lexiplug.language.folding import clean
from lexiplug.language.tags import language_code
from lexiplug.usage import Usage

from ..locate import find_spans, usage_of
from . import concordance
from .base import MAX_SENTENCE, Document, ReadJob, Sentence
from .plain import paragraph_sentences
from .rows import NamedRow, read_rows

HEADWORD_COLUMNS = (
    "headword", "vedette", "mot-vedette", "mot_vedette", "lemma", "lemme", "word", "mot", "term",
    "terme", "entry", "entrée",
)  # fmt: skip
"""What people call a column of headwords, the surest name first."""

_RUNNING_TEXT = ("full_text", "text", "texte", "content", "body", "tweet")
_SENTENCE = (
    "context", "contexte", "sentence", "phrase", "example", "exemple", "example_sentence",
    "quotation", "quote",
)  # fmt: skip
# Each field with the columns that may hold it, the likeliest first.
_COLUMNS = {
    "context": (*_SENTENCE, *_RUNNING_TEXT),
    "headword": HEADWORD_COLUMNS,
    "span": ("span",),
    "lang": ("lang", "language", "langue"),
    "title": ("title", "titre", "work", "œuvre", "oeuvre"),
    "author": ("author", "auteur"),
    "date": ("date", "year", "année"),
    "source": ("source",),
}


def read(job: ReadJob) -> Iterator[Sentence]:
    """A row without a headword is just text. A row that cannot be used is passed over."""
    unread: dict[str, None] = {}
    above = ""
    for row in read_rows(job, _is_header):
        if "context" not in row.values and concordance.is_header(row.values):
            yield concordance.from_record(job.path, row.line, row.values)
            continue
        columns = _columns_of(row.values)
        unread |= {name: None for name in row.values if name and name not in columns.values()}
        try:
            sentence = _sentence(job.path, row.line, _continued(row, above, job.lang))
        except InputError as error:
            job.pass_over(_in_sheet(error, row.sheet))
            continue
        above = sentence.headword
        if row.sheet:
            cited = sentence.document.reference or f"{job.path.name}, {row.sheet}:{row.line}"
            document = sentence.document._replace(reference=cited)
            sentence = replace(sentence, document=document, sheet=row.sheet)
        if columns["context"] in _RUNNING_TEXT and not (sentence.headword or sentence.span):
            yield from _split(sentence, job.lang)
        else:  # a span counts the characters as they are
            yield sentence if sentence.span else replace(sentence, text=clean(sentence.text))
    if unread:
        job.note(f"columns not read: {', '.join(unread)}.")


def usage_from_record(path: Path, line: int, record: dict[str, Any], lang: str) -> Usage:
    """The usage of one row. Its own `lang`, if any, wins."""
    sentence = _sentence(path, line, record)
    return as_usage(path, sentence, sentence.lang or lang)


def as_usage(path: Path, sentence: Sentence, lang: str) -> Usage:
    """A row's sentence with its headword located and its citation. Raises `InputError`."""
    try:
        usage = usage_of(sentence.headword, sentence.text, lang, sentence.span)
    except LexiplugError as error:
        raise _in_sheet(InputError(path, str(error), sentence.line), sentence.sheet) from error
    work = sentence.document
    source = work.reference or f"{path.name}:{sentence.line}"
    return replace(usage, source=source, author=work.author, title=work.title, date=work.date)


def _in_sheet(error: InputError, sheet: str) -> InputError:
    return InputError(f"{error.file}, sheet {sheet}", error.cause, error.line) if sheet else error


def _continued(row: NamedRow, above: str, lang: str) -> dict[str, Any]:
    """A blank headword is the one `above`, as people fill in a table, if the sentence has it."""
    columns = _columns_of(row.values)
    if above and "headword" in columns and row.values[columns["headword"]] == "":
        context = str(row.values.get(columns.get("context", ""), ""))
        if len(context) <= MAX_SENTENCE and find_spans(above, context, lang):
            return row.values | {columns["headword"]: above}
    return row.values


def _is_header(names: Collection[str]) -> bool:
    return "context" in _columns_of(names) or concordance.is_header(names)


def _columns_of(names: Collection[str]) -> dict[str, str]:
    """For each field that a table has, its column."""
    return {
        field: column
        for field, columns in _COLUMNS.items()
        for column in reversed(columns)
        if column in names
    }


def _split(row: Sentence, lang: str) -> Iterator[Sentence]:
    for paragraph in row.text.splitlines():
        for sentence in paragraph_sentences([(row.line, paragraph)], lang, row.document):
            yield replace(sentence, lang=row.lang)


def _sentence(path: Path, line: int, record: dict[str, Any]) -> Sentence:
    values = {field: record[column] for field, column in _columns_of(record).items()}

    def text(field: str) -> str:
        value = values.get(field)
        if isinstance(value, list | dict) and field in ("headword", "context"):
            raise InputError(path, f"the {field} must be text", line)
        if isinstance(value, list):  # several authors
            value = ", ".join(map(str, value))
        # JSON can spell half of a character, which no file or database can then hold.
        return "" if value is None else str(value).encode(errors="replace").decode()

    context = text("context")
    headword = text("headword").strip()
    if not context.strip():
        raise InputError(path, "this row has no context, sentence or text", line)
    if "headword" in values and not headword:
        raise InputError(path, "this row has no headword", line)
    try:
        span = parse_span(values.get("span"))
    except ValueError as error:
        raise InputError(path, str(error), line) from error
    document = Document(
        title=text("title").strip(),
        author=text("author").strip(),
        date=text("date").strip().removesuffix(" 00:00:00"),  # as a spreadsheet stores a day
        reference=text("source").strip(),
        start=line,
    )
    return Sentence(
        context if span else context.strip(),
        line,
        document,
        headword=headword,
        span=span,
        lang=language_code(text("lang")),
    )
