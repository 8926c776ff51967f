"""Finds the corpus files among files and folders, and says which it leaves out."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from lexiplug.errors import InputError
from lexiplug.files.binary import extension, open_binary

from ..reports import passed_over_lines
from .formats import EXTENSIONS

_HIDDEN = "hidden or temporary"
_OTHER_KIND = "not a kind of file that is read from a folder; save it as plain text, or name it"


@dataclass
class FileListing:
    """The files that some paths stand for."""

    files: list[Path] = field(default_factory=list)
    named: set[Path] = field(default_factory=set)
    """Those that were given by name, and not found in a folder."""
    passed_over: list[InputError] = field(default_factory=list)

    def nothing_read(self, folder: Path) -> InputError:
        """The error for a folder of which no file could be used."""
        cause = "the folder holds no corpus file, such as .txt or .conllu."
        return InputError(folder, " ".join([cause, *passed_over_lines(self.passed_over)]))


def list_files(paths: Iterable[Path]) -> FileListing:
    """The paths, with each folder replaced by the corpus files under it, in order of name.

    A file that is named but cannot be opened raises `InputError`, before any work has begun.
    """
    listing = FileListing()
    for path in map(Path, paths):
        if path.is_dir():
            _list_folder(path, listing)
        else:
            with open_binary(path):
                listing.files.append(path)
                listing.named.add(path)
    return listing


def _list_folder(folder: Path, listing: FileListing) -> None:
    def pass_over(path: str | Path, cause: str) -> None:
        listing.passed_over.append(InputError(path, cause))

    def unreadable(error: OSError) -> None:
        pass_over(error.filename, str(error.strerror).lower())

    found = []
    for parent, subfolders, names in os.walk(folder, onerror=unreadable):
        for name in sorted([*subfolders, *names]):
            path = Path(parent, name)
            if name.startswith((".", "~$")):
                pass_over(path, _HIDDEN)
            elif not path.is_dir():
                found.append(path)
            elif path.is_symlink():
                pass_over(path, "a link to another folder")
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "~$")))
    # Some corpora name their files by number alone; beside others, such a file is a licence.
    chosen = {path for path in found if extension(path) in EXTENSIONS}
    chosen = chosen or {path for path in found if not extension(path).strip(".0123456789")}
    for path in sorted(found):
        if path in chosen:
            listing.files.append(path)
        else:
            pass_over(path, _OTHER_KIND)
