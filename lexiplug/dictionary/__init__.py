"""Entries, senses, examples, drafts and their history, in one SQLite file."""

from typing import TYPE_CHECKING, Any

from .errors import ConflictError, EditError, StorageError
from .types import (
    STATUSES,
    Change,
    Entry,
    Example,
    Form,
    Heading,
    Origin,
    Provenance,
    Reference,
    Rules,
    Sense,
    Settings,
    Source,
    Stats,
    Status,
    StoredDraft,
    Translation,
    new_id,
)

if TYPE_CHECKING:
    from .store import Dictionary

__all__ = [
    "STATUSES",
    "Change",
    "ConflictError",
    "Dictionary",
    "EditError",
    "Entry",
    "Example",
    "Form",
    "Heading",
    "Origin",
    "Provenance",
    "Reference",
    "Rules",
    "Sense",
    "Settings",
    "Source",
    "Stats",
    "Status",
    "StorageError",
    "StoredDraft",
    "Translation",
    "new_id",
]


def __getattr__(name: str) -> Any:
    if name != "Dictionary":
        raise AttributeError(name)
    from .store import Dictionary  # the plain types should not cost an import of SQLAlchemy

    return Dictionary
