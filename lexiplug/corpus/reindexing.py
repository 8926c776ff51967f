"""Builds the index again from the stored sentences, after a change to tokens, folding or lemmas.

A migration calls this; the original files are not needed. Texts keep their numbers and citations,
and tagged ones their lemmas and tags.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from sqlite3 import Connection

import numpy as np

from ..language.folding import fold
from ..language.pos import plain_pos
from ..language.sentences import sentence_spans
from ..language.tags import language_code
from ..language.tokens import token_spans
from .hits import SEGMENT_BITS, SEGMENT_SIZE, STORED
from .index.build import index
from .readers.base import Document, Sentence, Tag

_OldTerm = tuple[str, str, str]
"""A form as it was folded, and the lemma and part of speech that its file gave it."""

_SET_ASIDE = ("term", "segment", "sentence", "document")


def reindex(connection: Connection) -> None:
    """Index every text again, under the bare code of its language, in the caller's transaction."""
    for table in _SET_ASIDE:
        connection.execute(f"CREATE TEMP TABLE old_{table} AS SELECT * FROM corpus_{table}")
        connection.execute(f"CREATE UNIQUE INDEX temp.old_{table}_id ON old_{table} (id)")
    connection.execute("CREATE INDEX temp.old_segment_source ON old_segment (source_id, id)")
    for table in (*_SET_ASIDE, "reading", "posting"):
        connection.execute(f"DELETE FROM corpus_{table}")
    query = "SELECT id, form, given_lemma, given_pos FROM old_term WHERE ?"
    is_tagged = "SELECT EXISTS (SELECT 1 FROM old_term WHERE given_lemma || given_pos != '')"
    rows = connection.execute(query, connection.execute(is_tagged).fetchone())
    terms = {term: (form, lemma, plain_pos(pos)) for term, form, lemma, pos in rows}

    sources = connection.execute(
        "SELECT id, lang, format FROM corpus_source ORDER BY id"
    ).fetchall()
    for source_id, tag, kind in sources:
        lang = language_code(tag) or tag
        connection.execute("UPDATE corpus_source SET lang = ? WHERE id = ?", (lang, source_id))
        sentences = _stored_sentences(connection, source_id, lang, terms)
        if kind == "text":
            sentences = (part for each in sentences for part in _split_again(each, lang))
        index(connection, source_id, lang, sentences)
    for table in _SET_ASIDE:
        connection.execute(f"DROP TABLE temp.old_{table}")


def _stored_sentences(
    connection: Connection, source_id: int, lang: str, terms: dict[int, _OldTerm]
) -> Iterator[Sentence]:
    segments = "SELECT id, terms FROM old_segment WHERE source_id = ? ORDER BY id"
    for segment, blob in connection.execute(segments, (source_id,)):
        stored = np.frombuffer(blob, STORED).tolist()
        first = segment << SEGMENT_BITS
        rows = connection.execute(
            "SELECT s.id, line, text, title, author, date, reference, d.id"
            " FROM old_sentence s JOIN old_document d ON d.id = document_id"
            " WHERE s.id >= ? AND s.id < ? ORDER BY s.id",
            (first, first + SEGMENT_SIZE),
        ).fetchall()
        for position, line, text, *document in rows:
            start = position - first
            old = [terms[term] for term in stored[start : stored.index(0, start)]] if terms else []
            yield Sentence(text, line, Document(*document), _tags(text, lang, old))


def _tags(text: str, lang: str, old: list[_OldTerm]) -> list[Tag]:
    """The old tokens' lemmas and tags, on those of today's tokens that are the same."""
    if not any(lemma or pos for _, lemma, pos in old):
        return []
    spans = token_spans(text, lang)
    forms = [fold(text[start:end], lang) for start, end in spans]
    old_forms = [fold(form, lang) for form, _, _ in old]
    if len(forms) == len(old_forms):
        runs = [(0, 0, len(forms))]
    else:
        runs = [
            (a, b, size)
            for a, b, size in SequenceMatcher(None, forms, old_forms).get_matching_blocks()
        ]
    return [
        Tag(*spans[new + step], *old[then + step][1:])
        for new, then, size in runs
        for step in range(size)
    ]


def _split_again(sentence: Sentence, lang: str) -> Iterator[Sentence]:
    """Ends outside ASCII may have been missed. A tagged sentence keeps its offsets, whole."""
    text = sentence.text
    if sentence.tags or text.isascii():
        yield sentence
        return
    for start, end in sentence_spans(text, lang):
        yield Sentence(text[start:end].strip(), sentence.line, sentence.document)
