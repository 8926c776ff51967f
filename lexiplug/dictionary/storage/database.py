"""The SQLite file: its connections and transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, NullPool, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError

from lexiplug.errors import InputError

from ..errors import DiskError, StorageError
from .location import sqlite_uri

APPLICATION_ID = int.from_bytes(b"LXPG")
BUSY_SECONDS = 5.0

_PRAGMAS = (
    "foreign_keys = ON",
    "synchronous = FULL",
    "cache_size = -32000",
    "wal_autocheckpoint = 0",  # see `_checkpoint`
    "journal_size_limit = 4000000",
)
READ_ONLY = "the file or its folder is read-only, so nothing was changed. Edit a copy."
_DAMAGED = "the file is damaged. Restore it from a backup."
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full, so nothing was changed. Free some space and retry.",
    sqlite3.SQLITE_IOERR: "the disk failed or is full, so nothing was changed. Check it and retry.",
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_BUSY: "another program is writing to it, so nothing was changed. Retry soon.",
    sqlite3.SQLITE_CANTOPEN: "cannot open it. Check that the folder exists and its permissions.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: "not a lexiplug dictionary. `lexiplug import` reads other files.",
}
_DISK_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class Database:
    """One file, usable from any thread: each transaction takes a connection of its own.

    Messages name `path`. `file` is what is really opened, if that is a copy. `refusal` says why
    nothing may be written, where the file's permissions would allow it.
    """

    def __init__(self, path: Path, *, file: Path | None = None, refusal: str = "") -> None:
        self.path = path
        self.file = (file or path).resolve()
        self.refusal = refusal or ("" if _is_writable(self.file) else READ_ONLY)
        pool = (
            {"poolclass": NullPool}
            if self.refusal
            else {"poolclass": QueuePool, "max_overflow": -1}
        )
        self.engine = create_engine("sqlite://", creator=self.connect, **pool)

    def close(self) -> None:
        """Close the idle connections. Using the database again opens new ones."""
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A snapshot, which never waits for a writer."""
        with explained(self.path), self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self, *, foreign_keys: bool = True) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends, and leaves no trace if it raises."""
        if self.refusal:
            raise StorageError(f"{self.path}: {self.refusal}")
        try:
            with explained(self.path), self.engine.begin() as connection:
                if not foreign_keys:
                    connection.detach()  # so that the pool does not lend it out again
                    connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
        finally:
            self._checkpoint()

    def _checkpoint(self) -> None:
        """Move the log into the main file, so that a copy of that file alone is whole.

        Before SQLite 3.51.3, a checkpoint that overlaps another connection's commit can lose it
        (sqlite.org/wal.html#the_wal_reset_bug), so a second connection holds the write lock
        meanwhile. If another writer has that lock, its own checkpoint will do.
        """
        # A commit is already safe in the log, even if the main file cannot grow.
        with (
            suppress(DBAPIError),
            self.engine.connect() as guard,
            self.engine.connect() as connection,
        ):
            guard.exec_driver_sql("PRAGMA busy_timeout = 0")
            try:
                guard.exec_driver_sql("BEGIN IMMEDIATE")
                connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").all()
            finally:
                guard.exec_driver_sql(f"PRAGMA busy_timeout = {int(BUSY_SECONDS * 1000)}")

    def connect(self) -> sqlite3.Connection:
        """A connection outside the pool, which the caller closes."""
        options = "mode=rw"
        if self.refusal:
            # Plain `ro` would leave read-only side files behind, which block later writers.
            log = Path(f"{self.file}-wal")
            # On a full disk, the failed attempt to open it for writing leaves an empty log.
            has_log = log.exists() and (self.refusal == READ_ONLY or log.stat().st_size > 0)
            options = "mode=ro" if has_log else "immutable=1"
        connection = sqlite3.connect(
            f"{sqlite_uri(self.file)}?{options}",
            uri=True,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def check_identity(self) -> None:
        """Refuse a file that is not a lexiplug dictionary, without touching it."""
        # `immutable` leaves another program's journal alone. Reading the header with `open`
        # would be simpler, but closing that file drops every lock this process has on it.
        uri = f"{sqlite_uri(self.file)}?immutable=1"
        with explained(self.path), closing(sqlite3.connect(uri, uri=True)) as connection:
            connection.execute("PRAGMA writable_schema = ON")  # tolerates a half-done checkpoint
            try:
                (found,) = connection.execute("PRAGMA application_id").fetchone()
            except sqlite3.DatabaseError:
                found = None
        if found != APPLICATION_ID:
            raise InputError(self.path, _CAUSES[sqlite3.SQLITE_NOTADB])


def _is_writable(file: Path) -> bool:
    # The mode counts even for an administrator, whom `os.access` lets write anything.
    has_mode = bool(file.stat().st_mode & 0o222)
    return has_mode and os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures of SQLite that a user can act on into a `StorageError` naming `path`."""
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF
        if code not in _CAUSES:
            raise
        kind = DiskError if code in _DISK_FAULTS else StorageError
        raise kind(f"{path}: {_CAUSES[code]}") from error
