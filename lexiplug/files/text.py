"""Turns a file's bytes into text. Every failure is an `InputError`."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, cast

from ..errors import InputError, LexiplugError
from .binary import open_binary

_SAMPLE_BYTES = 1 << 17
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def encoding_of(path: Path, stated: str | None = None) -> str:
    """The codec that reads the file and would write it back alike, byte-order mark included.

    It is `stated`, if the user named an encoding, and otherwise the one that chardet finds.
    """
    with open_binary(path) as stream:
        start = stream.read(4)
    if stated:
        codec = codec_named(stated)
        if codec == "utf-8" and start.startswith(codecs.BOM_UTF8):
            return "utf-8-sig"
        if codec in ("utf-16", "utf-32") and not start.startswith(_WIDE_MARKS):
            return f"{codec}-le"  # as Windows writes it; Python refuses to assume an order
        return codec
    status = path.stat()
    return _detected(path, (status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns))


def codec_named(name: str) -> str:
    """Python's name for the encoding that a user calls `name`: "cp1252" for "Windows-1252"."""
    try:
        "a".encode(name)  # unlike a look-up, this refuses codecs such as base64
    except (LookupError, ValueError) as error:
        raise LexiplugError(
            f"There is no encoding {name!r}. Usual ones are utf-8, utf-16, windows-1252 and "
            "mac-roman."
        ) from error
    return codecs.lookup(name).name


def legacy_name(codec: str) -> str | None:
    """What a report calls an encoding that is not Unicode, such as "Windows-1250 (cp1250)"."""
    name = codecs.lookup(codec).name
    if name.startswith("utf-"):
        return None
    return f"Windows-{name[2:]} ({name})" if name.startswith("cp125") else name


@lru_cache(maxsize=64)
def _detected(path: Path, version: tuple[int, ...]) -> str:
    """`version` only tells the cache that the file has changed."""
    sample = _telling_sample(path)
    if not sample:
        return "utf-8"

    import chardet

    found = chardet.detect(sample, prefer_superset=True, compat_names=False)["encoding"]
    if found is None or "\0" in sample.decode(found, "ignore"):
        cause = "this is not a text file, or it holds a NUL character; save it as UTF-8 text"
        raise InputError(path, cause)
    if legacy_name(found) and _is_mostly_utf8(sample):
        raise _undecodable(path, "utf-8")
    return codecs.lookup(found).name


def _telling_sample(path: Path) -> bytes:
    """The first stretch that is not plain ASCII, which says nothing of the encoding."""
    with open_binary(path) as stream:
        while block := stream.read(_SAMPLE_BYTES):
            if not block.isascii() or b"\0" in block:
                return block + stream.read(_SAMPLE_BYTES // 2)
    return b""


def _is_mostly_utf8(sample: bytes) -> bool:
    """Any other encoding would then garble more characters than it mends."""
    text = sample.decode("utf-8", "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return beyond_ascii >= 2 * text.count("\ufffd") > 0


def _undecodable(path: Path, codec: str) -> InputError:
    """The error for the first bytes that `codec` cannot read, with their line."""
    name = legacy_name(codec) or codec.upper().removesuffix("-SIG")
    with open_binary(path) as stream:
        for line, text in enumerate(io.TextIOWrapper(cast(Any, stream), codec, "replace"), 1):
            if (column := text.find("\ufffd")) >= 0:
                near = text[max(0, column - 30) : column + 10].strip()
                cause = (
                    f"the file is read as {name}, but the character marked \ufffd in “{near}” is "
                    "in another encoding; type it again and save the whole file as UTF-8"
                )
                return InputError(path, cause, line)
    return InputError(path, f"the encoding is not {name}; save the file as UTF-8")


@contextmanager
def open_text(
    path: Path, *, encoding: str | None = None, newline: str | None = None
) -> Iterator[IO[str]]:
    """The file's text, without a byte-order mark.

    `encoding` is the one that the user named, if any. `newline` is as for `open`.
    """
    codec = encoding_of(path, encoding)
    with open_binary(path) as stream:
        try:
            yield io.TextIOWrapper(cast(Any, stream), codec, newline=newline)
        except UnicodeDecodeError as error:
            raise _undecodable(path, codec) from error


def read_text(path: Path, *, encoding: str | None = None) -> str:
    """The whole text, with its line ends untouched."""
    with open_text(path, encoding=encoding, newline="") as stream:
        return stream.read()
