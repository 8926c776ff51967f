"""Opens a file's bytes, packed or not. Every failure is an `InputError`."""

import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ..errors import InputError

_UNPACKERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open}


def extension(path: Path) -> str:
    """The lower-cased extension that says what a file holds: ".csv" for "Words.CSV.gz"."""
    return Path(re.sub(r"\.(gz|xz)$", "", path.name.lower())).suffix


@contextmanager
def open_binary(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked if it is gzip or xz."""
    if path.exists() and not path.is_file():
        raise InputError(path, "this is a folder or a pipe; name an ordinary file")
    try:
        raw = path.open("rb")
    except OSError as error:
        raise InputError(path, (error.strerror or str(error)).lower()) from error
    with raw:
        start = raw.peek(8)
        unpack = next((call for magic, call in _UNPACKERS.items() if start.startswith(magic)), None)
        stream = unpack(raw) if unpack else raw
        try:
            if not stream.peek(1):
                raise InputError(path, "the file is empty")
            yield stream
        except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
            raise InputError(path, f"the compressed file is damaged ({error})") from error
