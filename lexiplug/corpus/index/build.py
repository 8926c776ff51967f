"""Writes one file's sentences and postings, a segment at a time, so that memory stays flat."""

from array import array
from collections.abc import Callable, Iterable
from itertools import chain
from sqlite3 import Connection
from typing import Any

import numpy as np

from lexiplug.language.ambiguity import in_compound, profile, surroundings
from lexiplug.language.folding import fold
from lexiplug.language.tokens import cut, token_spans

from .. import gdex
from ..hits import SEGMENT_BITS, SEGMENT_SIZE, STORED, pack_postings
from ..readers.base import Document, Sentence

_REMEMBERED = 200_000
_BOUNDARY = 0
"""The term that follows each sentence, so that no phrase or window runs into the next."""


class _Memo(dict):
    """A bounded cache with the speed of a plain dictionary."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        if len(self) >= _REMEMBERED:
            self.clear()
        self[key] = value = self._compute(key)
        return value


class _Vocabulary:
    """Turns text into codes: from the top, a term's id, role (4 bits), burden (2), capital (1)."""

    def __init__(self, connection: Connection, lang: str) -> None:
        self._execute = connection.execute
        self._lang = lang
        self._terms = _Memo(self._term)
        self._tagged = _Memo(lambda key: self._code(*key))
        self._stretches = _Memo(lambda text: tuple(map(self._code, cut(text, lang))))

    def encode(self, sentence: Sentence) -> list[int]:
        text = sentence.text
        if not sentence.tags:
            return list(chain.from_iterable(map(self._stretches.__getitem__, text.split())))
        # A tag counts where the file cut its tokens as we do. Other words are looked up.
        tags = {tag[:2]: tag[2:] for tag in sentence.tags}
        return [
            self._tagged[(text[span[0] : span[1]], *tags.get(span, ("", "")))]
            for span in token_spans(text, self._lang)
        ]

    def _code(self, token: str, lemma: str = "", pos: str = "") -> int:
        form = fold(token, self._lang)
        key = (form, fold(lemma, self._lang), pos) if lemma or pos else form
        return self._terms[key] | token[0].isupper()

    def _term(self, key: str | tuple[str, str, str]) -> int:
        form, lemma, pos = (key, "", "") if isinstance(key, str) else key
        row = self._execute(
            "SELECT id, role, burden FROM corpus_term"
            " WHERE form = ? AND given_lemma = ? AND given_pos = ? AND lang = ?",
            (form, lemma, pos, self._lang),
        ).fetchone()
        term, role, burden = row or self._new_term(form, lemma, pos)
        return term << 7 | role << 3 | burden << 1

    def _new_term(self, form: str, lemma: str, pos: str) -> tuple[Any, int, int]:
        word = profile(form, self._lang, lemma, pos)
        burden = gdex.burden(form, self._lang)
        term = self._execute(
            "INSERT INTO corpus_term VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (self._lang, form, lemma, pos, word.lemma, int(word.role), burden),
        ).lastrowid
        for key, verdict in word.searchable.items():
            self._execute(
                "INSERT INTO corpus_reading VALUES (?, ?, ?, ?, ?)",
                (key, self._lang, term, verdict.likelihood, verdict.pos),
            )
        return term, word.role, burden


class _Segment:
    def __init__(self) -> None:
        self.codes = array("q")
        self.sentences: list[tuple[int, Any, int, str]] = []

    def write(self, connection: Connection, source_id: int, lang: str) -> None:
        codes = np.frombuffer(self.codes, np.int64)
        terms, roles, capitals = codes >> 7, codes >> 3 & 15, codes & 1
        segment: Any = connection.execute(
            "INSERT INTO corpus_segment VALUES (NULL, ?, ?)",
            (source_id, terms.astype(STORED).tobytes()),
        ).lastrowid
        connection.executemany(
            f"INSERT INTO corpus_sentence VALUES ({segment << SEGMENT_BITS} + ?, ?, ?, ?)",
            self.sentences,
        )

        starts = np.array([row[0] for row in self.sentences])
        whole = [gdex.wholeness(row[3], lang) for row in self.sentences]
        scores = gdex.sentence_scores(starts, whole, codes >> 1 & 3, capitals)
        quality = np.repeat(scores, np.diff(starts, append=len(codes))) >> in_compound(roles)
        cues, room = surroundings(roles, capitals, lang)
        keyed = np.sort(terms << 32 | pack_postings(quality, room, cues, capitals))
        keyed = keyed[len(starts) :]  # the boundaries sort first
        blob = keyed.astype(STORED).tobytes()
        firsts = np.flatnonzero(np.diff(keyed >> 32, prepend=_BOUNDARY))
        cuts = [*(firsts * STORED.itemsize).tolist(), len(blob)]
        connection.executemany(
            f"INSERT INTO corpus_posting VALUES (?, {segment}, ?)",
            zip(
                (keyed[firsts] >> 32).tolist(),
                map(blob.__getitem__, map(slice, cuts, cuts[1:], strict=False)),
                strict=True,
            ),
        )


def index(
    connection: Connection,
    source_id: int,
    lang: str,
    sentences: Iterable[Sentence],
    on_tokens: Callable[[int], None] | None = None,
) -> None:
    """Store the sentences of a source, and count them in its row."""
    vocabulary, segment = _Vocabulary(connection, lang), _Segment()
    document: Document | None = None
    document_id = None
    count = tokens = 0
    for sentence in sentences:
        codes = vocabulary.encode(sentence)
        if not codes:
            continue
        if sentence.document != document:
            document = sentence.document
            document_id = connection.execute(
                "INSERT INTO corpus_document VALUES (NULL, ?, ?, ?, ?, ?)",
                (source_id, *document[:4]),
            ).lastrowid
        if len(segment.codes) + len(codes) >= SEGMENT_SIZE:
            segment.write(connection, source_id, lang)
            segment = _Segment()
        segment.sentences.append((len(segment.codes), document_id, sentence.line, sentence.text))
        codes.append(_BOUNDARY)
        segment.codes.fromlist(codes)
        count += 1
        tokens += len(codes) - 1
        if on_tokens and count % 1_000 == 0:
            on_tokens(tokens)
    if segment.sentences:
        segment.write(connection, source_id, lang)
    if on_tokens:
        on_tokens(tokens)
    connection.execute(
        "UPDATE corpus_source SET sentences = ?, tokens = ? WHERE id = ?",
        (count, tokens, source_id),
    )
