"""`Dictionary`, the one way in to a dictionary file."""

import getpass
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path, PurePath
from typing import Self

from sqlalchemy import select

from ..errors import InputError
from .importing.run import Import
from .review import Reviewer
from .storage import schema
from .storage.database import create_file
from .unsaved import Unsaved


class _DryRunEnded(Exception):
    """Rolls the transaction back."""


class Dictionary(Reviewer):
    """Built in layers: `Database`, `History`, `Reader`, `Writer`, `Reviewer`."""

    migration_backup: Path | None = None
    """The copy made before upgrading, if opening had to."""

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        *,
        create: bool = False,
        lang: str | None = "",
        title: str = "",
        author: str | None = None,
    ) -> Self:
        """Open, or with `create` make, a dictionary. `lang` and `title` fill empty settings."""
        path = Path(path)
        if create:
            create_file(path)
        if not path.is_file():
            raise InputError(path, "there is no such dictionary. `lexiplug import` creates one.")
        dictionary = cls(path, author or _user_name())
        try:
            dictionary.migration_backup = dictionary._prepare()
            dictionary._opened_at = dictionary.revision()
            dictionary._fill_settings(lang or "", title)
        except BaseException:
            dictionary.close()
            raise
        return dictionary

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @cached_property
    def unsaved(self) -> Unsaved:
        with self.reading() as connection:
            identity = connection.scalar(select(schema.state.c.identity))
        return Unsaved(f"{identity} {self._file}")

    @contextmanager
    def importing(
        self, name: str, format: str, *, dry_run: bool = False, prefer_file: bool = False
    ) -> Iterator[Import]:
        """Take in the entries of the file `name` as one change.

        Where the file and an editor changed the same thing, the editor wins unless `prefer_file`.
        """
        name = name.encode(errors="backslashreplace").decode()  # file names may not be UTF-8
        with suppress(_DryRunEnded), self._changing(f"Import {PurePath(name).name}") as work:
            run = Import(work, name, format, prefer_file=prefer_file)
            yield run
            run.finish()
            if dry_run:
                raise _DryRunEnded

    def _fill_settings(self, lang: str, title: str) -> None:
        if (lang or title) and not self.read_only:
            settings = self.settings
            if settings.filled(lang, title) != settings:
                with self._changing("Set up the dictionary") as work:
                    work.undoable = work.version > 1  # undo stops at a new, empty dictionary
                    work.settings = work.settings.filled(lang, title)


def _user_name() -> str:
    try:
        return os.environ.get("LEXIPLUG_AUTHOR") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "editor"
