"""Reads words from a dictionary file without upgrading it or writing beside it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from ..errors import InputError
from ..language.folding import search_key
from .storage.documents import load
from .storage.location import sqlite_uri
from .types import Entry, Settings

_APPLICATION_ID = int.from_bytes(b"LXPG")
_ENTRIES = """
    SELECT document FROM entry
    WHERE number IN (SELECT entry FROM form WHERE folded = ?) AND document IS NOT NULL
    ORDER BY homograph, source_id IS NULL, source_id, position, id
"""


def read_settings(path: Path) -> Settings:
    """The settings of the dictionary at `path`."""
    documents = _documents(path, "SELECT document FROM setting WHERE id = ?", "dictionary")
    return load(Settings, documents[0]) if documents else Settings()


def read_entries(path: Path, word: str) -> list[Entry]:
    """Entries with a form like `word` but for case and accents, in their imported order."""
    return [load(Entry, document) for document in _documents(path, _ENTRIES, search_key(word))]


def attached_file(path: Path, name: str) -> Path:
    """The reference that the dictionary at `path` has attached as `name`, which must exist."""
    file = path.resolve().parent / name
    if not file.is_file():
        cause = "this reference dictionary is missing. Put it back, or detach it with "
        raise InputError(file, cause + "`lexiplug reference remove`.")
    return file


def _documents(path: Path, query: str, value: str) -> list[str]:
    if not path.is_file():
        raise InputError(path, "there is no such dictionary.")
    file = path.resolve()
    # Plain `ro` would leave side files behind, so it is kept for a file that is in use.
    options = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
    foreign = "not a lexiplug dictionary. Import it into one first."
    try:
        with closing(sqlite3.connect(f"{sqlite_uri(file)}?{options}", uri=True)) as connection:
            if connection.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
                raise InputError(path, foreign)
            return [document for (document,) in connection.execute(query, [value])]
    except sqlite3.Error as error:
        is_foreign = error.sqlite_errorcode == sqlite3.SQLITE_NOTADB
        raise InputError(path, foreign if is_foreign else f"cannot read it ({error}).") from error
