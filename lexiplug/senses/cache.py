"""Vectors kept on disk by their text, so that an edit is a new text and nothing goes stale.

A vector gives away much of its text. Each dictionary therefore has a folder of its own in the
user's cache, which is deleted the next time lexiplug runs after the dictionary is gone.
"""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from ..errors import InputError
from ..files.atomic import write_bytes

_OWNER = "owner"
_KEYS_A_QUERY = 900


def key_of(text: str) -> bytes:
    """What a text's vector is stored under."""
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


def forget_deleted() -> None:
    """Delete the vectors of every dictionary that is no longer where it was."""
    for each in _root().glob("*"):
        with suppress(OSError):  # another process may be making or deleting it
            if each.is_file():
                each.unlink()  # the first release kept all dictionaries' vectors together
            elif not Path(os.fsdecode((each / _OWNER).read_bytes())).exists():
                shutil.rmtree(each)


def _root() -> Path:
    return user_cache_path("lexiplug") / "vectors"


class VectorCache:
    """The vectors, in one selector's `space`, of texts that belong to the file `owner`."""

    def __init__(self, owner: Path, space: str) -> None:
        self._owner = os.fsencode(owner.resolve())
        self._folder = _root() / hashlib.sha256(self._owner).hexdigest()[:16]
        self._file = self._folder / f"{space}.db"

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """The vectors that are stored, by key."""
        with self.connected() as connection:
            return dict(_select(connection, "key, value", keys))

    def put(self, vectors: dict[bytes, bytes]) -> None:
        """Store vectors by key."""
        with self.connected() as connection:
            connection.executemany("INSERT OR IGNORE INTO vector VALUES (?, ?)", vectors.items())

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        """One transaction. The cache is made anew if the user has deleted it meanwhile."""
        if not (self._folder / _OWNER).exists():
            _root().mkdir(0o700, parents=True, exist_ok=True)
            self._folder.mkdir(0o700, exist_ok=True)
            write_bytes(self._folder / _OWNER, self._owner)
        try:
            with closing(sqlite3.connect(self._file, timeout=30)) as connection, connection:
                connection.execute(
                    "CREATE TABLE IF NOT EXISTS vector (key BLOB UNIQUE, value BLOB)"
                )
                yield connection
        except sqlite3.Error as error:
            cause = f"{error}. It is only a cache: delete it, and try again."
            raise InputError(self._file, cause) from error


class Backlog:
    """Counts the `texts` that have no vector. A recount looks only at what has changed since."""

    def __init__(self, cache: VectorCache) -> None:
        self._cache = cache
        self.texts = self._counted = frozenset[str]()
        self._missing: set[bytes] = set()
        self._newest: tuple[int, bytes] | None = None
        """The cache's last row at the last count. Any process only ever adds rows after it."""

    def count(self) -> int:
        """How many of `texts` a search would first have to encode."""
        if not self.texts:
            return 0
        with self._cache.connected() as cache:
            self._follow_cache(cache)
            if self.texts is not self._counted:
                new = list(map(key_of, self.texts - self._counted))
                self._missing -= set(map(key_of, self._counted - self.texts))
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


def _select(cache: sqlite3.Connection, columns: str, keys: Sequence[bytes]) -> Iterator[Any]:
    for start in range(0, len(keys), _KEYS_A_QUERY):
        some = keys[start : start + _KEYS_A_QUERY]
        marks = ",".join("?" * len(some))
        yield from cache.execute(f"SELECT {columns} FROM vector WHERE key IN ({marks})", some)
