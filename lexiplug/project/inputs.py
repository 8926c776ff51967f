"""Keeps results from being written over the user's own material."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from .opening import OnNotice, log_notice, open_dictionary

_DATABASE_MAGIC = b"SQLite format 3\0"
_DATABASE_COMPANIONS = ("-wal", "-shm", "-journal")
_ADVICE = "Write the results to another name."


def refuse_input(output: Path, inputs: Iterable[Path], on_notice: OnNotice = log_notice) -> None:
    """Raise `InputError` if results written to `output` would destroy something of the user's.

    That is any database, one of `inputs`, a file in one of those folders, or a file that was
    imported into one of those dictionaries or added to its corpus.
    """
    target = output.resolve()
    if target.is_file() and _is_database(target):
        raise InputError(output, f"that file is a database. {_ADVICE}")
    for path in {each.resolve() for each in inputs}:
        if target == path or (target.is_file() and path.exists() and target.samefile(path)):
            raise InputError(output, f"this command reads that file. {_ADVICE}")
        if str(target) in (f"{path}{ending}" for ending in _DATABASE_COMPANIONS):
            raise InputError(output, f"that file is part of {path.name}. {_ADVICE}")
        if not target.is_file():
            continue
        if target.is_relative_to(path) or output.parent.resolve().is_relative_to(path):
            raise InputError(output, f"that file is in a folder that this command reads. {_ADVICE}")
        if path.is_file() and _is_database(path) and _was_imported(output, path, on_notice):
            raise InputError(output, f"that file was read into {path.name}. {_ADVICE}")


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_DATABASE_MAGIC)) == _DATABASE_MAGIC


def _was_imported(file: Path, db: Path, on_notice: OnNotice) -> bool:
    from ..corpus.store import Corpus

    with open_dictionary(db, on_notice=on_notice) as dictionary:
        paths = [Path(source.name) for source in dictionary.sources()]
        paths += [Path(source.path) for source in Corpus(dictionary).sources()]
    # One that is no longer where it was read may have been moved here.
    return any(file.samefile(path) if path.exists() else file.name == path.name for path in paths)
