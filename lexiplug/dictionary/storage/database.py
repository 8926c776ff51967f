"""The SQLite file: opening, migrating, transactions and backups."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from importlib import resources
from itertools import count
from pathlib import Path

from sqlalchemy import Connection, NullPool, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError

from lexiplug.errors import InputError

from ..errors import StorageError
from ..types import new_id

APPLICATION_ID = int.from_bytes(b"LXPG")
BUSY_SECONDS = 5.0

_PRAGMAS = (
    "foreign_keys = ON",
    "synchronous = FULL",
    "cache_size = -32000",
    # Move each commit into the main file at once, so that a copy of that file alone is whole.
    "wal_autocheckpoint = 1",
    "journal_size_limit = 4000000",
)
_READ_ONLY = "the file or its folder is read-only, so nothing was changed. Edit a copy."
_DAMAGED = "the file is damaged. Restore it from a backup."
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full, so nothing was changed. Free some space and retry.",
    sqlite3.SQLITE_IOERR: "the disk failed or is full, so nothing was changed. Check it and retry.",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_BUSY: "another program is writing to it, so nothing was changed. Retry soon.",
    sqlite3.SQLITE_CANTOPEN: "cannot open it. Check that the folder exists and its permissions.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: "not a lexiplug dictionary. `lexiplug import` reads other files.",
}


class Database:
    """One file, usable from any thread: each transaction takes a connection of its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.resolve()
        # The mode counts even for an administrator, whom `os.access` lets write anything.
        self.read_only = not (
            self._file.stat().st_mode & 0o222
            and os.access(self._file, os.W_OK)
            and os.access(self._file.parent, os.W_OK)
        )
        pool = (
            {"poolclass": NullPool}
            if self.read_only
            else {"poolclass": QueuePool, "max_overflow": -1}
        )
        self.engine = create_engine("sqlite://", creator=self._connect, **pool)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A snapshot, which never waits for a writer."""
        with _explained(self.path), self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends, and leaves no trace if it raises."""
        if self.read_only:
            raise StorageError(f"{self.path}: {_READ_ONLY}")
        with _explained(self.path), self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def backup(self, target: Path | None = None) -> Path:
        """Write a whole copy, by default beside the file. Never replaces anything."""
        if target is None or target.is_dir():
            target = self._backup_name(target or self.path.parent)
        if target.exists():
            raise InputError(target, "it already exists. Give the backup another name.")
        with _appearing(target) as partial, _explained(target), closing(self._connect()) as source:
            partial.chmod(self._file.stat().st_mode & 0o777 | 0o600)
            source.execute("VACUUM INTO ?", [str(partial)])
        return target

    def _backup_name(self, folder: Path) -> Path:
        stem = f"{self.path.stem}.{datetime.now():%Y-%m-%d-%H%M%S}"
        names = (f"{stem}{f'-{n}' if n > 1 else ''}.backup{self.path.suffix}" for n in count(1))
        return next(folder / name for name in names if not (folder / name).exists())

    def _connect(self) -> sqlite3.Connection:
        options = "mode=rw"
        if self.read_only:
            # Plain `ro` would leave read-only side files behind, which block later writers.
            options = "mode=ro" if Path(f"{self._file}-wal").exists() else "immutable=1"
        connection = sqlite3.connect(
            f"{self._file.as_uri()}?{options}",
            uri=True,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        return connection

    def _migrate(self, revision: str) -> None:
        from alembic import command  # slow to import, and seldom needed
        from alembic.config import Config

        with _explained(self.path), self.engine.begin() as connection:
            # A revision that rebuilds a table must not cascade into the others.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(_migrations()).replace("%", "%%"))
            command.upgrade(config, revision)
        self.engine.dispose()

    def _prepare(self) -> Path | None:
        """Refuse a foreign or newer file and migrate an older one, returning its backup."""
        self._check_identity()
        with self.reading() as connection:
            found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        known, backup = revisions(), None
        if found not in known:
            raise InputError(self.path, "a newer lexiplug wrote it. Upgrade lexiplug to open it.")
        if found != known[-1]:
            if self.read_only:
                raise InputError(self.path, "it needs upgrading but is read-only. Open a copy.")
            backup = self.backup()
            self._migrate(known[-1])
        if not self.read_only:
            with _explained(self.path), self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        return backup

    def _check_identity(self) -> None:
        # `immutable` leaves another program's journal alone. Reading the header with `open`
        # would be simpler, but closing that file drops every lock this process has on it.
        uri = f"{self._file.as_uri()}?immutable=1"
        with _explained(self.path), closing(sqlite3.connect(uri, uri=True)) as connection:
            connection.execute("PRAGMA writable_schema = ON")  # tolerates a half-done checkpoint
            try:
                (found,) = connection.execute("PRAGMA application_id").fetchone()
            except sqlite3.DatabaseError:
                found = None
        if found != APPLICATION_ID:
            raise InputError(self.path, _CAUSES[sqlite3.SQLITE_NOTADB])


def create_file(path: Path, revision: str = "head") -> None:
    """Make an empty dictionary, unless a file with content is there."""
    if _has_content(path):
        return
    with _appearing(path.resolve()) as partial, closing(Database(partial)) as database:
        database.path = path
        database._migrate(revision)


def revisions() -> list[str]:
    """Schema revisions, oldest first, read from file names to spare the import of Alembic."""
    names = (file.name for file in (_migrations() / "versions").iterdir())
    return sorted(name[:4] for name in names if name[:4].isdigit() and name.endswith(".py"))


def _migrations() -> Path:
    return Path(str(resources.files("lexiplug.migrations")))


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


@contextmanager
def _appearing(path: Path) -> Iterator[Path]:
    """An empty file that becomes `path` once complete, unless another program got there first."""
    partial = path.with_name(f".{new_id()}.partial")
    try:
        partial.touch()
    except OSError as error:
        raise InputError(path, f"cannot write in its folder ({error.strerror}).") from error
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        if not _has_content(path):
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF
        if code not in _CAUSES:
            raise
        raise StorageError(f"{path}: {_CAUSES[code]}") from error
