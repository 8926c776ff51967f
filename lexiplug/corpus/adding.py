"""Puts files into the corpus and takes them out, inside the caller's transaction."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from ..files.binary import open_binary
from . import pipelines
from .index.build import index
from .index.hits import SEGMENT_BITS
from .phrases import words_of
from .readers.base import Sentence, Tag
from .readers.formats import CorpusFile
from .types import Progress

_SENTENCES_OF = (
    "corpus_segment g JOIN corpus_sentence s"
    f" ON s.id >= g.id << {SEGMENT_BITS} AND s.id < (g.id + 1) << {SEGMENT_BITS}"
    " WHERE source_id = ?"
)


def digest_of(path: Path) -> str:
    """The same for a file's copies, renamed or compressed."""
    digest = hashlib.sha256()
    with open_binary(path) as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def add_file(
    connection: Connection,
    file: CorpusFile,
    digest: str,
    about: tuple[str, str, str],
    pipeline: str | None,
    on_progress: Progress,
) -> int:
    """Index the file under its title, author and date, and return its source's id."""
    name, path = (_storable(text) for text in (file.path.name, str(file.path.resolve())))
    source_id: Any = connection.execute(
        "INSERT INTO corpus_source VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0, 0, ?)",
        (name, path, file.lang, file.format, *about, digest),
    ).lastrowid
    sentences: Iterator[Sentence] = file.sentences()
    if pipeline:
        sentences = pipelines.tagged(sentences, pipeline)
    if file.format == "table":
        sentences = map(_with_headword_as_lemma, sentences)
    index(connection, source_id, file.lang, sentences, lambda n: on_progress(file.path, n))
    return source_id


def remove_earlier_versions(connection: Connection, source_id: int) -> bool:
    """Take out what came from the same path, if most of its sentences are in the new source.

    An edited file would otherwise count twice, while a name reused for new text loses nothing.
    """
    earlier = connection.execute(
        "SELECT old.id, old.sentences FROM corpus_source old JOIN corpus_source new USING (path)"
        " WHERE new.id = ? AND old.id != new.id",
        (source_id,),
    ).fetchall()
    removed = False
    for old, sentences in earlier:
        [kept] = connection.execute(
            f"SELECT count(*) FROM {_SENTENCES_OF} AND text IN (SELECT text FROM {_SENTENCES_OF})",
            (old, source_id),
        ).fetchone()
        if kept >= sentences / 2:
            remove_source(connection, old)
            removed = True
    return removed


def remove_source(connection: Connection, source_id: int) -> None:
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


def _with_headword_as_lemma(sentence: Sentence) -> Sentence:
    """A usage says which lemma its word belongs to, however irregular the form."""
    if sentence.span and len(words_of(sentence.headword, "")) == 1:
        return replace(sentence, tags=[*sentence.tags, Tag(*sentence.span, sentence.headword, "")])
    return sentence


def _storable(name: str) -> str:
    return name.encode(errors="replace").decode()  # a file's name need not be valid Unicode
