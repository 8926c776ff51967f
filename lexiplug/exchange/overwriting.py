"""Looks at the file that an export would replace, and refuses if work would be lost."""

import errno
import os
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from . import unreviewed
from .reading import digest_of, start_reading
from .registry import format_to_read
from .types import NO_HEADWORD, stored_name

if TYPE_CHECKING:
    from ..dictionary import Dictionary

_SQLITE = b"SQLite format 3\0"
_MERGE_FIRST = "Import it first, which merges the two, and then export; or export to another name"


def check_target(dictionary: Dictionary, path: Path, format: str, *, overwrite: bool) -> None:
    """Raise `InputError` if an export in `format` must not replace `path`.

    Raises `FileExistsError` if it may, but `overwrite` has not allowed it.
    """
    if not path.parent.is_dir():
        raise InputError(path, "its folder does not exist")
    database = dictionary.path.resolve()
    if str(path.resolve()) in (f"{database}-wal", f"{database}-shm"):
        raise InputError(path, "this is part of the dictionary itself; export to another name")
    if not path.exists():
        return
    if path.samefile(database):
        raise InputError(path, "this is the dictionary itself; export to another name")
    if not path.is_file():
        raise InputError(path, "this is a folder or a device; name an ordinary file")
    if not os.access(path, os.W_OK):  # replacing it would need only the folder's permission
        raise InputError(path, "this file is read-only; export to another name")
    if path.stat().st_size:
        _check_content(dictionary, path, format)
    if not overwrite:
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))


def _check_content(dictionary: Dictionary, path: Path, format: str) -> None:
    digest = digest_of(path)
    with path.open("rb") as stream:
        if stream.read(len(_SQLITE)) == _SQLITE:
            raise InputError(path, "this is another dictionary or database; export to another name")
    records = dictionary.file_records()
    if same := next((record for record in records if record.digest == digest), None):
        has_unread = same.direction == "import" and same.options.unread
        if not same.is_whole or (has_unread and same.format != format):
            cause = "it holds fields that the import did not read and an export cannot write"
            raise InputError(path, f"{cause}; export to another name")
        return
    # A read-only dictionary cannot note its exports, so their content must speak for them.
    last = next((record for record in records if record.path == stored_name(path)), None)
    if last and not dictionary.read_only:
        since = f"it has changed since its last {last.direction}, on {last.at[:10]}"
        raise InputError(path, f"{since}. {_MERGE_FIRST}")
    try:
        _, read = start_reading(dictionary, format_to_read(path, None), path)
        entries = [unreviewed.recognised(each) for each in read if each.headword != NO_HEADWORD]
    except InputError:
        return  # not a dictionary file, so the user's word is enough
    if text := dictionary.first_unknown_text(entries):
        cause = f"it holds text that was never imported, such as “{text[:60]}”"
        raise InputError(path, f"{cause}. {_MERGE_FIRST}")
