"""Checks the references that a user or a server's client names."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import LexiplugError
from ..references.bundled import BUNDLED
from ..references.lookup import NO_REFERENCE, References
from ..references.wiktionary import Wiktionary


def check_references(names: Sequence[str]) -> None:
    """Raise `LexiplugError` unless each is a reference's name or a dictionary file."""
    References(names)


def installed_references(names: str | Sequence[str], db: Path | None) -> References:
    """References by name alone, for a client: it must not make the server open a file."""
    names = [names] if isinstance(names, str) else names
    installed = [work.name for work in BUNDLED] + [work.name for work in Wiktionary.downloaded()]
    if any(name.lower() not in (*installed, NO_REFERENCE) for name in names):
        choices = ", ".join(installed)
        raise LexiplugError(f"The server has no such reference. Name {choices} or {NO_REFERENCE}.")
    return References([name.lower() for name in names], db=db)
