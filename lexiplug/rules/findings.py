"""What the house-style checks report, and the code of each check."""

from dataclasses import dataclass

CODES = (
    "circular",
    "derivative",
    "mutual",
    "form",
    "too-short",
    "too-long",
    "vocabulary",
    "duplicate",
    "example",
    "copied",
)


@dataclass(frozen=True, slots=True)
class Finding:
    """A place where a definition or an example breaks a house rule, which `code` names."""

    code: str
    message: str
    headword: str
    pos: str = ""
    sense: str = ""
    """Its number; "draft" for a draft that awaits review."""
    text: str = ""
    entry_id: str = ""
    sense_id: str = ""
