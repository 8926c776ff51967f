"""Counts, for an export's report, the small things that most formats have no place for."""

from typing import Any

from ..dictionary import Entry, Form, Reference, Translation
from .types import Writing

_PARTS: dict[type, dict[str, str]] = {
    Form: {"tag": "tags of inflections and variants"},
    Translation: {"lang": "languages of translations", "labels": "labels of translations"},
    Reference: {"kind": "kinds of cross-references"},
}


def count_lost_parts(job: Writing, item: Any, held: Any) -> None:
    """Count what a form, translation or cross-reference has, and lacks as the file `held` it."""
    for part, name in _PARTS.get(type(item), {}).items():
        if (value := getattr(item, part)) and value != getattr(held, part):
            job.leave_out(name)


def count_entry(job: Writing, entry: Entry) -> None:
    """Count what no nested format holds."""
    job.leave_out("statuses", entry.status != "new")
    job.leave_out("kinds of subentries", bool(entry.kind))
