"""A file in which a reference's words can be found without reading the rest."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ..dictionary.storage.location import sqlite_uri
from ..errors import InputError
from ..files.atomic import WriteError, atomic_path
from ..language.folding import search_key


@contextmanager
def sole_writer(path: Path, *, wait: bool) -> Iterator[None]:
    """Keep other threads and programs from making the index at `path`, until the block ends."""
    from filelock import FileLock, Timeout  # slow to import, and seldom needed

    lock = FileLock(path.with_suffix(".lock"), timeout=-1 if wait else 0)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise InputError(path, "another lexiplug is making it. Wait for that to end.") from error
    except OSError as error:
        raise InputError(path, f"cannot write in its folder ({error.strerror}).") from error
    try:
        yield
    finally:
        with suppress(OSError):  # Windows cannot remove an open file, and does so on release
            Path(lock.lock_file).unlink()
        lock.release()


def write_index(path: Path, records: Iterable[tuple[str, str]]) -> None:
    """Store (headword, record) pairs in their order. The file appears whole or not at all."""
    try:
        with atomic_path(path) as staged:
            _fill(staged, records)
    except sqlite3.Error as error:
        raise WriteError(path, f"cannot write this reference's index ({error}).") from error


def read_index(path: Path, word: str) -> list[tuple[str, str]]:
    """The (headword, record) pairs of the words that differ from `word` in case or accents only."""
    query = "SELECT headword, record FROM word WHERE key = ? ORDER BY rowid"
    # A connection for each word costs little, and can be used in any thread or process.
    with closing(sqlite3.connect(f"{sqlite_uri(path.absolute())}?immutable=1", uri=True)) as index:
        return index.execute(query, [search_key(word)]).fetchall()


def _fill(path: Path, records: Iterable[tuple[str, str]]) -> None:
    with closing(sqlite3.connect(path)) as index, index:
        index.execute("PRAGMA journal_mode = OFF")
        index.execute("PRAGMA synchronous = OFF")
        index.execute("CREATE TABLE word (key TEXT, headword TEXT, record TEXT)")
        rows = ((search_key(headword), headword, record) for headword, record in records)
        index.executemany("INSERT INTO word VALUES (?, ?, ?)", rows)
        index.execute("CREATE INDEX word_key ON word (key)")
