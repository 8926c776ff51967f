"""Opens the project that a command's options describe."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from ..project import Project
    from .progress import StatusLine


@contextmanager
def open_project(**settings: Any) -> Iterator[tuple[Project, StatusLine]]:
    """A `Project` with these settings, and the line on standard error that shows its progress."""
    from ..project import Project
    from .progress import StatusLine

    with (
        StatusLine() as status,
        Project(**settings, on_status=status, on_notice=status.say) as project,
    ):
        yield project, status


def require_db(db: Path | None) -> Path:
    """The value of --db, for a command that cannot do without it."""
    if db is None:
        raise click.UsageError("Name the dictionary with --db FILE, or set LEXIPLUG_DB.")
    return db
