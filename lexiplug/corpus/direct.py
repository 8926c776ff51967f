"""Reads a corpus without SQLAlchemy, whose import would double the time of a one-off search."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import InputError

_REVISION = "0003"
"""Under any other schema `Dictionary.open` takes over, to migrate the file or refuse it."""


def is_directly_readable(path: Path) -> bool:
    """Whether the file is a dictionary with nothing for `Dictionary.open` to mend or explain."""
    file = path.resolve()
    if not all(os.access(place, os.W_OK) for place in (file, file.parent)):
        return False
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as connection:
            query = "SELECT version_num FROM alembic_version LEFT JOIN corpus_source LIMIT 1"
            is_current = connection.execute(query).fetchone() == (_REVISION,)
    except sqlite3.Error:
        return False
    return is_current and bool(file.stat().st_mode & 0o222)


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("BEGIN")
            yield connection
    except sqlite3.DatabaseError as error:
        raise InputError(path, f"cannot read the corpus ({error})") from error
