"""A selector's vectors, kept on disk by their text: an edit is a new text, and nothing goes stale.

The selector, and torch with it, is loaded only when a vector is missing.
"""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from platformdirs import user_cache_path

from ..errors import InputError
from ..model.backbones import OnStatus
from ..model.prompts import window
from ..selector.config import read_selector, spaces_of
from ..usage import Usage

if TYPE_CHECKING:
    from ..selector.selector import Selector

T = TypeVar("T", str, Usage)
_AT_ONCE = 128
"""Encoded between two saves, two reports of progress, and two turns for another thread."""
_KEYS_A_QUERY = 900


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


Lender = Callable[[str, str, Sequence[str] | Sequence[Usage]], np.ndarray | None]
"""Vectors from a process that has the selector loaded, if any; by language, space and items."""


class Vectors:
    def __init__(
        self, folder: Path, device: str | None, on_status: OnStatus, lender: Lender | None = None
    ) -> None:
        self.config, self._folder = read_selector(folder), folder
        self._device, self._on_status, self._lender = device, on_status, lender
        self.definition_space, self.usage_space = spaces_of(folder)
        self._selector: Selector | None = None

    def definitions(self, texts: Sequence[str], what: str = "definitions") -> np.ndarray:
        """`[texts, size]`. Any text will do, a bare word too."""
        compute = lambda some: self.selector().definitions(some)  # noqa: E731
        return self._cached(self.definition_space, texts, texts, compute, what, 1)[:, 0]

    def usages(self, usages: Sequence[Usage]) -> np.ndarray:
        """`[usages, 2, size]`."""
        texts = ["\0".join((usage.headword, *window(usage))) for usage in usages]
        compute = lambda some: self.selector().usages(some)  # noqa: E731
        return self._cached(self.usage_space, usages, texts, compute, "lines", 2)

    def backlog(self) -> "Backlog":
        return Backlog(self.definition_space)

    def selector(self) -> "Selector":
        if not self._selector:
            self._on_status("Loading the sense selector", None)
            from ..selector.selector import Selector

            self._selector = Selector.shared(self._folder, self._device, self._on_status)
        return self._selector

    def _cached(
        self,
        space: str,
        items: Sequence[T],
        texts: Sequence[str],
        compute: Callable[[list[T]], np.ndarray],
        what: str,
        parts: int,
    ) -> np.ndarray:
        keys = list(map(_key, texts))
        with _cache(space) as cache:
            stored: dict[bytes, bytes] = dict(_select(cache, "key, value", keys))
        new = {key: at for at, key in enumerate(keys) if key not in stored}
        order = sorted(new.values(), key=lambda at: len(texts[at]))  # alike lengths pad least
        for start in range(0, len(order), _AT_ONCE):
            some = order[start : start + _AT_ONCE]
            chosen = [items[at] for at in some]
            lender = None if self._selector else self._lender
            lent = lender(self.config.lang, space, chosen) if lender else None
            vectors = (compute(chosen) if lent is None else lent).astype("<f2")
            rows = [(keys[at], each.tobytes()) for at, each in zip(some, vectors, strict=True)]
            with _cache(space) as cache:
                cache.executemany("INSERT OR IGNORE INTO vector VALUES (?, ?)", rows)
            stored.update(rows)
            if len(order) > _AT_ONCE:
                self._on_status(f"Reading {len(order):,} {what}", (start + len(some)) / len(order))
        found = np.frombuffer(b"".join(stored[key] for key in keys), "<f2")
        return found.astype(np.float32).reshape(len(keys), parts, self.config.size)


class Backlog:
    """Counts the `texts` that have no vector. A recount looks only at what has changed since."""

    def __init__(self, space: str) -> None:
        self._space = space
        self.texts = self._counted = frozenset[str]()
        self._missing: set[bytes] = set()
        self._newest: tuple[int, bytes] | None = None
        """The cache's last row at the last count. Any process only ever adds rows after it."""

    def count(self) -> int:
        if not self.texts:
            return 0
        with _cache(self._space) as cache:
            self._follow_cache(cache)
            if self.texts is not self._counted:
                new = list(map(_key, self.texts - self._counted))
                self._missing -= set(map(_key, self._counted - self.texts))
                self._missing |= set(new) - {key for (key,) in _select(cache, "key", new)}
                self._counted = self.texts
        return len(self._missing)

    def _follow_cache(self, cache: sqlite3.Connection) -> None:
        rows = "SELECT rowid, key FROM vector"
        seen = self._newest
        self._newest = cache.execute(f"{rows} ORDER BY rowid DESC LIMIT 1").fetchone()
        if seen and seen != cache.execute(f"{rows} WHERE rowid = ?", seen[:1]).fetchone():
            self._counted, self._missing = frozenset(), set()  # the cache has been deleted
        if self._missing:
            added = cache.execute(f"{rows} WHERE rowid > ?", (seen[0] if seen else 0,))
            self._missing -= {key for _, key in added}


def _select(cache: sqlite3.Connection, columns: str, keys: list[bytes]) -> Iterator[Any]:
    for start in range(0, len(keys), _KEYS_A_QUERY):
        some = keys[start : start + _KEYS_A_QUERY]
        marks = ",".join("?" * len(some))
        yield from cache.execute(f"SELECT {columns} FROM vector WHERE key IN ({marks})", some)


@contextmanager
def _cache(space: str) -> Iterator[sqlite3.Connection]:
    folder = user_cache_path("lexiplug") / "vectors"
    folder.mkdir(0o700, parents=True, exist_ok=True)  # a vector gives away much of its text
    path = folder / f"{space}.db"
    try:
        with closing(sqlite3.connect(path, timeout=30)) as connection, connection:
            connection.execute("CREATE TABLE IF NOT EXISTS vector (key BLOB UNIQUE, value BLOB)")
            yield connection
    except sqlite3.Error as error:
        raise InputError(path, f"{error}. It is only a cache: delete it, and try again.") from error
