"""All the definitions of one dictionary, searchable by meaning."""

import threading
from typing import NamedTuple

import numpy as np

from ..dictionary import Dictionary
from ..dictionary.references import title_of
from .cache import Backlog, VectorCache
from .types import LookedUp
from .vectors import Vectors


class _Definition(NamedTuple):
    entry_id: str
    sense_id: str
    headword: str
    pos: str
    definition: str


class DefinitionIndex:
    """It follows edits: each search first takes in the entries that have changed."""

    def __init__(self, dictionary: Dictionary, vectors: Vectors, *, is_own: bool) -> None:
        self._dictionary = dictionary
        self._vectors = vectors.cached_for(dictionary.path)
        self._cache = VectorCache(dictionary.path, vectors.definition_space)
        self._is_own = is_own
        self._lock = threading.Lock()
        self._revision = -1
        self._versions: dict[str, int] = {}
        self._rows: list[_Definition] = []
        self._waiting: list[_Definition] = []
        """Read, but without vectors yet."""
        self._backlog = Backlog(self._cache)
        self._matrix = np.zeros((0, vectors.config.size), np.float32)

    def backlog(self) -> int:
        """How many definitions a search would first have to encode."""
        with self._lock:
            self._follow_edits()
            return self._backlog.count()

    def nearest(self, meaning: np.ndarray, limit: int) -> list[LookedUp]:
        """The `limit` definitions whose vectors are nearest to `meaning`, the nearest first."""
        with self._lock:
            self._follow_edits()
            if self._waiting:
                new = self._vectors.definitions([row.definition for row in self._waiting])
                self._matrix = np.concatenate([self._matrix, new]) if self._rows else new
                self._rows = self._rows + self._waiting
                self._waiting = []
                self._backlog = Backlog(self._cache)
            # Not `@`: the threads of BLAS spin on afterwards, and starve the next encoding.
            scores = np.einsum("ds,s->d", self._matrix, meaning)
            rows = self._rows
        best = np.argpartition(-scores, limit)[:limit] if limit < len(rows) else range(len(rows))
        title = title_of(self._dictionary)
        return [
            LookedUp(
                headword=rows[at].headword,
                pos=rows[at].pos,
                definition=rows[at].definition,
                source=title,
                score=round(float(scores[at]), 3),
                entry_id=rows[at].entry_id if self._is_own else "",
                sense_id=rows[at].sense_id if self._is_own else "",
            )
            for at in sorted(best, key=lambda at: (-scores[at], at))
        ]

    def _follow_edits(self) -> None:
        if (revision := self._dictionary.revision()) == self._revision:
            return
        versions = self._dictionary.versions()
        changed = {name for name, _ in versions.items() ^ self._versions.items()}
        new = [
            _Definition(
                entry.id, sense.id, entry.headword, sense.pos or entry.pos, sense.definition
            )
            for entry in self._dictionary.get_all([name for name in versions if name in changed])
            for sense in entry.all_senses()
            if sense.definition and not sense.is_unreviewed
        ]
        kept = [at for at, row in enumerate(self._rows) if row.entry_id not in changed]
        if len(kept) < len(self._rows):
            self._rows = [self._rows[at] for at in kept]
            self._matrix = self._matrix[kept]
        self._waiting = [row for row in self._waiting if row.entry_id not in changed] + new
        self._backlog.texts = frozenset(row.definition for row in self._waiting)
        self._revision = revision
        self._versions = versions
