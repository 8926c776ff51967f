"""The references that a user, the environment or a server's client asks for."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import LexiplugError
from ..references.bundled import BUNDLED
from ..references.lookup import NO_REFERENCE, PathName, References
from ..references.wiktionary import Wiktionary


def chosen_references(names: PathName | Iterable[PathName] | None, db: Path | None) -> References:
    """Those named, or else those in LEXIPLUG_REFERENCE, or else the usual ones for `db`.

    Raises `LexiplugError` unless each is a reference's name or a dictionary file.
    """
    preferred = filter(None, os.environ.get("LEXIPLUG_REFERENCE", "").split(os.pathsep))
    return References(names, db=db, preferred=preferred)


def installed_references(names: str | Sequence[str], db: Path | None) -> References:
    """References by name alone, for a client: it must not make the server open a file."""
    names = [names] if isinstance(names, str) else names
    installed = [work.name for work in BUNDLED] + [work.name for work in Wiktionary.downloaded()]
    if any(name.lower() not in (*installed, NO_REFERENCE) for name in names):
        choices = ", ".join(installed)
        raise LexiplugError(f"The server has no such reference. Name {choices} or {NO_REFERENCE}.")
    return References([name.lower() for name in names], db=db)
