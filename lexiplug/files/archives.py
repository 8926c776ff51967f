"""The one file of a kind inside a zip or tar archive. Nothing is unpacked to disk."""

import tarfile
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from ..errors import InputError
from .binary import open_binary

MAX_MEMBER_BYTES = 1 << 30

_TAR_MARK = slice(257, 262)


def is_tar(start: str) -> bool:
    """Whether a file that starts with this text, once unpacked, is a tar archive."""
    return start[_TAR_MARK] == "ustar" and "\0" in start[: _TAR_MARK.start]


def only_member(path: Path, suffix: str, title: str) -> tuple[Path, bytes] | None:
    """The name and bytes of the one file in the archive that ends in `suffix`.

    None if `path` is no archive. `title` names the format for the error if there is not just one.
    """
    with open_binary(path) as stream:
        start = stream.read(512).decode("latin-1")
        stream.seek(0)
        try:
            if is_tar(start):
                with tarfile.open(fileobj=stream, mode="r:") as tar:
                    files = [(each.name, each.size) for each in tar if each.isfile()]
                    name = _only_one(path, files, suffix, title)
                    member = tar.extractfile(name)
                    return path / name.lstrip("/"), member.read() if member else b""
            if start.startswith("PK"):
                with zipfile.ZipFile(stream) as archive:
                    files = [(each.filename, each.file_size) for each in archive.infolist()]
                    name = _only_one(path, files, suffix, title)
                    return path / name.lstrip("/"), archive.read(name)
        except (tarfile.TarError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise InputError(path, f"the archive cannot be read ({error})") from error
    return None


def _only_one(path: Path, files: Sequence[tuple[str, int]], suffix: str, title: str) -> str:
    fitting = [
        (name, size)
        for name, size in files
        # A Mac adds a hidden twin of each file.
        if name.lower().endswith(suffix) and not PurePosixPath(name).name.startswith("._")
    ]
    if len(fitting) != 1:
        names = ", ".join(name for name, _ in fitting[:10]) or "none"
        cause = f"an archive must hold exactly one {title} file, and this one has: {names}"
        raise InputError(path, f"{cause}. Unpack it, and name the file to read")
    name, size = fitting[0]
    if size > MAX_MEMBER_BYTES:
        raise InputError(path, f"its {title} file is over 1 GB; unpack it first")
    return name
