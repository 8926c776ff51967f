"""Puts files into the corpus and takes them out, inside the caller's transaction."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from ..files.binary import open_binary
from . import pipelines
from .hits import SEGMENT_BITS
from .index.build import index
from .index.query import sources_where
from .phrases import words_of
from .readers.base import Sentence, Tag
from .readers.formats import CorpusFile
from .reports import Added, EarlierVersion
from .types import Progress, Source

_SENTENCES_OF = (
    "corpus_segment g JOIN corpus_sentence s"
    f" ON s.id >= g.id << {SEGMENT_BITS} AND s.id < (g.id + 1) << {SEGMENT_BITS}"
    " WHERE source_id = ?"
)


@dataclass(frozen=True, kw_only=True)
class AddOptions:
    """How files are to be added; `Corpus.add` says what each option means."""

    title: str = ""
    author: str = ""
    date: str = ""
    pipeline: str | None = None
    replace: bool = False
    on_progress: Progress | None = None


def digest_of(path: Path) -> str:
    """The same for a file's copies, renamed or compressed."""
    digest = hashlib.sha256()
    with open_binary(path) as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def add_file(connection: Connection, file: CorpusFile, digest: str, options: AddOptions) -> Added:
    """Index a file, and take out the earlier versions that it holds whole or is to replace."""
    copies = sources_where(connection, "digest = ?", digest)
    if copies and not options.replace:  # another editor has added it meanwhile
        return Added(file.path, copies[0], is_new=False)
    for copy in copies:  # to be read again, perhaps in another language or encoding
        remove_source(connection, copy.id)
    path = _storable(str(file.path.resolve()))
    namesakes = sources_where(connection, "path = ?", path)
    source_id: Any = connection.execute(
        "INSERT INTO corpus_source VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0, 0, ?)",
        (
            _storable(file.path.name),
            path,
            file.lang,
            file.format,
            options.title,
            options.author,
            options.date,
            digest,
        ),
    ).lastrowid
    index(connection, source_id, file.lang, _sentences(file, options), _counter(file, options))

    earlier = [EarlierVersion(copy, dropped=0, is_removed=True) for copy in copies]
    for old in namesakes:
        dropped = _count_dropped(connection, old.id, source_id)
        earlier.append(EarlierVersion(old, dropped, is_removed=options.replace or not dropped))
        if earlier[-1].is_removed:
            remove_source(connection, old.id)
    for version in reversed(earlier):
        if version.is_removed:
            _inherit_citation(connection, source_id, version.source)
    [source] = sources_where(connection, "id = ?", source_id)
    return Added(file.path, source, is_new=True, earlier=tuple(earlier))


def remove_source(connection: Connection, source_id: int) -> None:
    """Delete a text, its postings, and the terms that only it had."""
    # These tables have no foreign keys: checking one for each row would slow indexing.
    for statement in (
        f"DELETE FROM corpus_sentence WHERE id IN (SELECT s.id FROM {_SENTENCES_OF})",
        "DELETE FROM corpus_posting"
        " WHERE segment_id IN (SELECT id FROM corpus_segment WHERE source_id = ?)",
        "DELETE FROM corpus_source WHERE id = ?",
    ):
        connection.execute(statement, (source_id,))
    connection.execute(
        "DELETE FROM corpus_term"
        " WHERE NOT EXISTS (SELECT 1 FROM corpus_posting WHERE term_id = corpus_term.id)"
    )
    connection.execute(
        "DELETE FROM corpus_reading WHERE term_id NOT IN (SELECT id FROM corpus_term)"
    )


def _sentences(file: CorpusFile, options: AddOptions) -> Iterator[Sentence]:
    sentences = file.sentences()
    if options.pipeline:
        sentences = pipelines.tagged(sentences, options.pipeline)
    for sentence in sentences:
        # A usage says which lemma its word belongs to, however irregular the form.
        if sentence.span and len(words_of(sentence.headword, file.lang)) == 1:
            tag = Tag(*sentence.span, sentence.headword, "")
            sentence = replace(sentence, tags=[*sentence.tags, tag])
        yield sentence


def _counter(file: CorpusFile, options: AddOptions) -> Callable[[int], None] | None:
    on_progress = options.on_progress
    return (lambda tokens: on_progress(file.path, tokens)) if on_progress else None


def _count_dropped(connection: Connection, old_id: int, new_id: int) -> int:
    query = (
        f"SELECT count(*) FROM {_SENTENCES_OF} AND text NOT IN (SELECT text FROM {_SENTENCES_OF})"
    )
    return connection.execute(query, (old_id, new_id)).fetchone()[0]


def _inherit_citation(connection: Connection, source_id: int, old: Source) -> None:
    connection.execute(
        "UPDATE corpus_source SET title = iif(title = '', ?, title),"
        " author = iif(author = '', ?, author), date = iif(date = '', ?, date) WHERE id = ?",
        (old.title, old.author, old.date, source_id),
    )


def _storable(name: str) -> str:
    return name.encode(errors="replace").decode()  # a file's name need not be valid Unicode
