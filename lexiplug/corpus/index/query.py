"""Reads the stored index: hits, their neighbours and their sentences."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from functools import cache, partial
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from lexiplug.language.tokens import token_spans

from .. import phrases
from ..hits import (
    NOTHING,
    SEGMENT_BITS,
    SEGMENT_SIZE,
    STORED,
    Hits,
    Ints,
    judge_postings,
    merged,
    place_in_segments,
)
from ..types import Line, Source


def sources_where(connection: Connection, condition: str, *values: object) -> list[Source]:
    """The texts that meet an SQL condition on `corpus_source`, in the order of their numbers."""
    columns = ", ".join(field.name for field in fields(Source))
    query = f"SELECT {columns} FROM corpus_source WHERE {condition} ORDER BY id"
    return [Source(*row) for row in connection.execute(query, values)]


class Index:
    """One snapshot of the corpus, in one language or all."""

    def __init__(self, connection: Connection, lang: str | None = None) -> None:
        self.execute = connection.execute
        self.lang = lang

    def find(self, headword: str, *, exact: bool = False) -> Hits:
        """With `exact`, only the very forms given."""
        found = [
            phrases.find(headword, lang, cache(partial(self._lookup, lang=lang, exact=exact)))
            for lang in ([self.lang] if self.lang else self.languages())
        ]
        return Hits.union([hits for hits in found if len(hits)])

    def languages(self) -> list[str]:
        """Those of the corpus, the largest first."""
        rows = self.execute("SELECT lang FROM corpus_source GROUP BY 1 ORDER BY sum(tokens) DESC")
        return [lang for (lang,) in rows]

    def size(self) -> int:
        """In tokens."""
        query = "SELECT total(tokens) FROM corpus_source WHERE lang = coalesce(?, lang)"
        return int(self.execute(query, (self.lang,)).fetchone()[0])

    def _lookup(self, words: tuple[str, ...], lang: str, exact: bool) -> Hits:
        terms = self.execute(
            "SELECT term_id, likelihood, pos FROM corpus_reading r"
            " JOIN corpus_term t ON t.id = term_id"
            f" WHERE word IN ({','.join('?' * len(words))}) AND r.lang = ?"
            " AND (form = word OR NOT ?) ORDER BY likelihood",
            (*words, lang, exact),
        )
        verdicts = {term: verdict for term, *verdict in terms}  # of several, the likeliest
        return merged([self._postings(term, *verdicts[term]) for term in verdicts])

    def _postings(self, term: int, likelihood: bytes, pos: bytes) -> Ints:
        rows = self.execute(
            "SELECT segment_id, postings FROM corpus_posting WHERE term_id = ? ORDER BY 1", (term,)
        ).fetchall()
        if not rows:
            return NOTHING
        segments, blobs = zip(*rows, strict=True)
        counts = [len(blob) // STORED.itemsize for blob in blobs]
        judged = judge_postings(np.frombuffer(b"".join(blobs), STORED), likelihood, pos)
        return place_in_segments(judged, segments, counts)

    def terms_beside(self, positions: Ints, offsets: Sequence[int]) -> Ints:
        """For each sorted position, a row of the terms at `offsets`: 0 once its sentence ends.

        The offsets must run outwards from the position.
        """
        terms = np.zeros((len(positions), len(offsets)), np.int64)
        segments = positions >> SEGMENT_BITS
        for segment in np.unique(segments).tolist():
            stored = self._segment(segment)
            rows = slice(*np.searchsorted(segments, [segment, segment + 1]))
            # A segment ends on a boundary, so wrapping round meets one in either direction.
            places = (positions[rows, None] & SEGMENT_SIZE - 1) + offsets
            terms[rows] = stored.take(places, mode="wrap")
        return terms * np.logical_and.accumulate(terms != 0, axis=1)

    def _segment(self, segment: int) -> NDArray[np.uint32]:
        query = "SELECT terms FROM corpus_segment WHERE id = ?"
        return np.frombuffer(self.execute(query, (segment,)).fetchone()[0], STORED)

    def describe(self, terms: Ints, columns: str) -> list[tuple]:
        """The id and `columns` of each distinct term."""
        return self.execute(
            f"SELECT id, {columns} FROM corpus_term WHERE id IN (SELECT value FROM json_each(?))",
            (json.dumps(np.flatnonzero(np.bincount(terms.ravel())).tolist()),),
        ).fetchall()

    def sentence_ids(self, positions: Ints) -> Ints:
        """The sentence of each sorted position."""
        starts = [NOTHING]
        for segment in np.unique(positions >> SEGMENT_BITS).tolist():
            stored = self._segment(segment)
            starts.append((segment << SEGMENT_BITS) + np.flatnonzero(np.roll(stored, 1) == 0))
        ids = np.concatenate(starts)
        return ids[np.searchsorted(ids, positions, side="right") - 1]

    def source_ids(self, positions: Ints) -> Ints:
        """The text of each position."""
        owners = np.array(self.execute("SELECT id, source_id FROM corpus_segment").fetchall())
        if not len(positions):
            return NOTHING
        owners = owners[np.argsort(owners[:, 0])]
        return owners[np.searchsorted(owners[:, 0], positions >> SEGMENT_BITS), 1]

    def lines(self, hits: Hits) -> list[Line]:
        """Each hit in its sentence, with its citation."""
        return list(map(self._line, hits.first.tolist(), hits.last.tolist(), strict=False))

    def _line(self, first: int, last: int) -> Line:
        start, text, line, name, reference, lang, *about = self.execute(
            "SELECT s.id, text, line, name, reference, lang,"
            " iif(d.author = '', f.author, d.author),"
            " iif(d.title = '', f.title, d.title), iif(d.date = '', f.date, d.date)"
            " FROM (SELECT * FROM corpus_sentence WHERE id <= ? ORDER BY id DESC LIMIT 1) s"
            " JOIN corpus_document d ON d.id = document_id"
            " JOIN corpus_source f ON f.id = source_id",
            (first,),
        ).fetchone()
        spans = token_spans(text, lang)
        span = (spans[first - start][0], spans[last - start][1])
        return Line(start, text, span, lang, reference or f"{name}:{line}", *about)

    def term_counts(self) -> dict[int, int]:
        """How often each term occurs."""
        counts: dict[int, int] = defaultdict(int)
        for term, size in self.execute("SELECT term_id, length(postings) FROM corpus_posting"):
            counts[term] += size // STORED.itemsize
        return counts
