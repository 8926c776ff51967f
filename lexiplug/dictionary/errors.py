"""The ways in which a change can be refused. After any of them the dictionary is as it was."""

from ..errors import LexiplugError


class StorageError(LexiplugError):
    """The file is read-only, busy or damaged, or its disk is full."""

    title = "Cannot use the dictionary"


class DiskError(StorageError):
    """The disk is full, or has failed."""


class ConflictError(LexiplugError):
    """Someone else changed the same thing first."""

    title = "Changed elsewhere"


class EditError(LexiplugError):
    """The change makes no sense, such as an entry without a headword."""

    title = "Cannot make the change"
