"""A selector's vectors, kept on disk by their text: an edit is a new text, and nothing goes stale.

The selector, and torch with it, is loaded only when a vector is missing.
"""

import hashlib
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from platformdirs import user_cache_path

from ..errors import InputError
from ..model.backbones import OnStatus
from ..model.prompts import window
from ..usage import Usage
from .config import read_selector, spaces_of

if TYPE_CHECKING:
    from .selector import Selector

T = TypeVar("T")
_AT_ONCE = 128
"""Encoded between two saves, two reports of progress, and two turns for another thread."""
_KEYS_A_QUERY = 900


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


class Vectors:
    def __init__(self, folder: Path, device: str | None, on_status: OnStatus) -> None:
        self.config, self._folder = read_selector(folder), folder
        self._device, self._on_status = device, on_status
        self._definition_space, self._usage_space = spaces_of(folder)
        self._lock = threading.Lock()
        self._selector: Selector | None = None

    def definitions(self, texts: Sequence[str], what: str = "definitions") -> np.ndarray:
        """`[texts, size]`. Any text will do, a bare word too."""
        compute = lambda selector, some: selector.definitions(some)  # noqa: E731
        return self._cached(self._definition_space, texts, texts, compute, what, 1)[:, 0]

    def usages(self, usages: Sequence[Usage]) -> np.ndarray:
        """`[usages, 2, size]`."""
        texts = ["\0".join((usage.headword, *window(usage))) for usage in usages]
        compute = lambda selector, some: selector.usages(some)  # noqa: E731
        return self._cached(self._usage_space, usages, texts, compute, "lines", 2)

    def missing(self, definitions: Sequence[str]) -> int:
        keys = set(map(_key, definitions))
        return len(keys) - len(self._stored(self._definition_space, list(keys)))

    @contextmanager
    def selector(self) -> Iterator["Selector"]:
        with self._lock:
            if not self._selector:
                self._on_status("Loading the sense selector", None)
                from .selector import Selector

                self._selector = Selector.load(self._folder, self._device, self._on_status)
            yield self._selector

    def _cached(
        self,
        space: str,
        items: Sequence[T],
        texts: Sequence[str],
        compute: Callable[["Selector", list[T]], np.ndarray],
        what: str,
        parts: int,
    ) -> np.ndarray:
        keys = list(map(_key, texts))
        stored = self._stored(space, keys)
        new = {key: at for at, key in enumerate(keys) if key not in stored}
        order = sorted(new.values(), key=lambda at: len(texts[at]))  # alike lengths pad least
        for start in range(0, len(order), _AT_ONCE):
            some = order[start : start + _AT_ONCE]
            with self.selector() as selector:
                vectors = compute(selector, [items[at] for at in some]).astype("<f2")
            rows = [(keys[at], each.tobytes()) for at, each in zip(some, vectors, strict=True)]
            with _cache(space) as cache:
                cache.executemany("INSERT OR IGNORE INTO vector VALUES (?, ?)", rows)
            stored.update(rows)
            if len(order) > _AT_ONCE:
                self._on_status(f"Reading {len(order):,} {what}", (start + len(some)) / len(order))
        found = np.frombuffer(b"".join(stored[key] for key in keys), "<f2")
        return found.astype(np.float32).reshape(len(keys), parts, self.config.size)

    @staticmethod
    def _stored(space: str, keys: list[bytes]) -> dict[bytes, bytes]:
        stored: dict[bytes, bytes] = {}
        with _cache(space) as cache:
            for start in range(0, len(keys), _KEYS_A_QUERY):
                some = keys[start : start + _KEYS_A_QUERY]
                marks = ",".join("?" * len(some))
                stored.update(cache.execute(f"SELECT * FROM vector WHERE key IN ({marks})", some))
        return stored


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
