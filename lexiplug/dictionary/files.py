"""What a dictionary remembers of the files that it has imported and exported."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Literal

Direction = Literal["import", "export"]


@dataclass(slots=True)
class ReadOptions:
    """How a file was read. Stored as JSON: add fields only with defaults."""

    fields: dict[str, str] = field(default_factory=dict)
    """The user's map."""
    encoding: str | None = None
    """Its encoding, if that was not Unicode."""
    unread: dict[str, int] = field(default_factory=dict)
    """How many values were passed over, by their column, marker or element."""
    is_returned: bool = False
    """Whether the file is an export, or descends from one."""
    lacks_fields: bool = False
    """Whether it has stopped stating a field that it once had."""
    frame_source: str = ""
    """Of an export: the id of the imported file whose header and layout it has."""


@dataclass(kw_only=True)
class FileRecord:
    """One import or export of a file."""

    path: str
    format: str
    direction: Direction
    digest: str
    """The SHA-256 of the file's bytes."""
    options: ReadOptions
    is_whole: bool = True
    """Whether an export could write again all that the file held."""
    at: str = ""
    """UTC, in ISO 8601. Set by the dictionary."""


def same_file(name: str, known: Sequence[str]) -> str:
    """`name` if it is known; else a namesake that is no longer in its folder, and so has moved."""
    if name in known:
        return name
    namesakes = (each for each in known if PurePath(each).name == PurePath(name).name)
    return next((each for each in namesakes if not Path(each).exists()), name)
