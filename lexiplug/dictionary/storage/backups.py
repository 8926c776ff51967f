"""Whole copies of a dictionary, which are safe to make while it is being edited."""

import shutil
from contextlib import closing
from datetime import datetime
from itertools import count
from pathlib import Path

from lexiplug.errors import InputError
from lexiplug.files.atomic import WriteError, atomic_path, atomic_write, permissions_of, write_bytes

from .database import Database, explained
from .location import models_folder, sqlite_uri

_COPIED_IN_MEMORY = 400_000_000
"""Bytes. SQLite can write only to a named file, which a kill would leave behind."""
_TAKEN = "it already exists. Give the backup another name."


def back_up(database: Database, target: Path | None = None, *, with_models: bool = True) -> Path:
    """Copy the file and its trained models, by default beside it. Never replaces anything."""
    if target is None or target.is_dir():
        target = _dated_name(database.path, target or database.path.parent)
    if target.exists():
        raise InputError(target, _TAKEN)
    models = models_folder(database.path)
    if not (with_models and models.is_dir()):
        copy_database(database, target)
        return target
    copies = models_folder(target)
    if copies.exists():
        raise InputError(copies, _TAKEN)
    if copies.is_relative_to(models):
        raise InputError(target, "this is inside the folder of models. Choose another folder.")
    if not copies.parent.is_dir():
        raise WriteError(target, "its folder does not exist")
    try:
        _copy_models(models, copies)  # first, so that a backup that exists is whole
        copy_database(database, target)
    except BaseException:
        shutil.rmtree(copies, ignore_errors=True)
        raise
    return target


def copy_database(database: Database, target: Path) -> None:
    """Write one snapshot of the database to a new file, as private as the original."""
    permissions = permissions_of(database.file)
    try:
        with explained(target), closing(database.connect()) as source:
            if database.file.stat().st_size <= _COPIED_IN_MEMORY:
                write_bytes(target, source.serialize(), permissions=permissions, overwrite=False)
            else:
                with atomic_path(target, permissions=permissions, overwrite=False) as staged:
                    source.execute("VACUUM INTO ?", [sqlite_uri(staged)])
    except FileExistsError:
        raise InputError(target, _TAKEN) from None


def _copy_models(models: Path, copies: Path) -> None:
    try:
        for original in (models, *sorted(models.rglob("*"))):
            copy = copies / original.relative_to(models)
            if original.is_dir():
                copy.mkdir(original.stat().st_mode & 0o777 | 0o700)
                continue
            with (
                original.open("rb") as source,
                atomic_write(copy, permissions=permissions_of(original)) as out,
            ):
                shutil.copyfileobj(source, out)
    except OSError as error:
        raise WriteError(copies, f"cannot copy the trained models ({error.strerror})") from error


def _dated_name(path: Path, folder: Path) -> Path:
    stem = f"{path.stem}.{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (f"{stem}{f'-{n}' if n > 1 else ''}.backup{path.suffix}" for n in count(1))
    return next(folder / name for name in names if not (folder / name).exists())
