"""Creating, upgrading and opening the file, and removing one that was never used."""

import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from lexiplug.errors import InputError, LexiplugError
from lexiplug.files.atomic import WriteError, atomic_path

from ..errors import DiskError
from . import rows
from .backups import back_up, copy_database
from .database import APPLICATION_ID, Database, explained
from .location import migrations_folder, revisions

_NO_ROOM = "the disk is full, so nothing was changed. Free some space and open the file again."
_IS_USED = "SELECT revision > 0 OR EXISTS (SELECT 1 FROM corpus_source) FROM state"


def open_database(path: Path, cleanup: ExitStack, *, create: bool) -> tuple[Database, Path | None]:
    """The file in the present schema, and its backup if it had to be upgraded.

    A file that cannot be written is opened for reading. `cleanup` closes whatever was opened.
    """
    if create:
        create_file(path)
        try:
            return _open(path, cleanup)
        except LexiplugError, FileNotFoundError:
            if path.exists():
                raise
        create_file(path)  # another command made it, failed, and has just removed it
    if not path.is_file():
        raise InputError(path, "there is no such dictionary. `lexiplug import` creates one.")
    return _open(path, cleanup)


def create_file(path: Path, revision: str = "head") -> None:
    """Make an empty dictionary, unless a file with content is there."""
    is_blank = path.is_file() and path.stat().st_size == 0
    if path.exists() and not is_blank:
        return
    with suppress(FileExistsError), atomic_path(path, overwrite=is_blank) as staged:
        staged.touch()
        with closing(Database(path, file=staged)) as database:
            _migrate(database, revision)


def remove_if_unused(database: Database) -> None:
    """Delete the file if nothing was ever stored in it and no other program has it open."""
    database.close()
    with suppress(sqlite3.Error, OSError), closing(database.connect()) as connection:
        # Leaving WAL mode fails while anyone else is connected, and then keeps them out.
        connection.execute("PRAGMA busy_timeout = 0")
        if connection.execute(_IS_USED).fetchone()[0]:
            return
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("PRAGMA journal_mode = MEMORY")
        connection.execute("BEGIN EXCLUSIVE")
        if connection.execute(_IS_USED).fetchone()[0]:
            return
        try:
            database.file.unlink()
        except PermissionError:  # Windows deletes no open file, whether ours or another's
            connection.close()
            database.file.unlink()


def _open(path: Path, cleanup: ExitStack) -> tuple[Database, Path | None]:
    if path.is_dir():
        raise InputError(path, "this is a folder; name a dictionary file.")
    database = cleanup.enter_context(closing(Database(path)))
    database.check_identity()
    if not database.refusal:
        try:
            return database, _prepare_for_writing(database)
        except DiskError, WriteError:
            database.close()
            database = cleanup.enter_context(closing(Database(path, refusal=_NO_ROOM)))
    if _is_current(database):
        return database, None
    copy = Path(cleanup.enter_context(TemporaryDirectory()), "upgraded.db")
    copy_database(database, copy)
    with closing(Database(path, file=copy)) as upgraded:
        _migrate(upgraded, "head")
    return cleanup.enter_context(closing(Database(path, file=copy, refusal=database.refusal))), None


def _prepare_for_writing(database: Database) -> Path | None:
    backup = None
    if not _is_current(database):
        backup = back_up(database, with_models=False)
        _migrate(database, "head")
    with explained(database.path), database.engine.connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()
        connection.exec_driver_sql(_IS_USED).all()  # the first read takes the lock that all share
    return backup


def _is_current(database: Database) -> bool:
    with database.reading() as connection:
        found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    known = revisions()
    if found not in known:
        raise InputError(database.path, "a newer lexiplug wrote it. Upgrade lexiplug to open it.")
    return found == known[-1]


def _migrate(database: Database, revision: str) -> None:
    from alembic import command  # slow to import, and seldom needed
    from alembic.config import Config

    # A revision that rebuilds a table must not cascade into the others.
    with database.writing(foreign_keys=False) as connection:
        connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
        command.upgrade(config, revision)
        if revision == "head":
            rows.index_again(connection)  # the folding of words may have changed too
