"""The one way to write a file: it appears whole and on disk, or the older file stays as it was.

`atomic_write` gives a stream; `atomic_path` gives a path, for libraries that open the file.
Prefer the stream: on Linux its file has no name until it is complete, so a kill leaves nothing.
Otherwise a kill leaves a visible folder, `NAME.unfinished-…`, which the next write of NAME removes.

A symbolic link is followed. A replaced file keeps its permissions, and a new one takes
`permissions`, or else the user's default.
"""

import errno
import glob
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError

_UNFINISHED = ".unfinished-"
_NAME_KEPT = 40  # characters of the target's name, which may already be as long as names can be
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


class WriteError(InputError):
    """A file cannot be written. Whatever had its name is unchanged."""

    title = "Cannot write the file"


def write_bytes(
    path: Path, data: bytes, *, permissions: int | None = None, overwrite: bool = True
) -> None:
    """Make `data` the content of `path`, all at once."""
    with atomic_write(path, permissions=permissions, overwrite=overwrite) as stream:
        stream.write(data)


def write_text(
    path: Path, text: str, *, permissions: int | None = None, overwrite: bool = True
) -> None:
    """Make `text` the content of `path`, all at once, as UTF-8 and with its line ends unchanged."""
    write_bytes(path, text.encode(), permissions=permissions, overwrite=overwrite)


def permissions_of(path: Path) -> int:
    """The permissions for a copy or export of `path`: as private as it is, and writable."""
    return path.stat().st_mode & 0o666 | 0o600


@contextmanager
def atomic_write(
    path: Path, *, permissions: int | None = None, overwrite: bool = True
) -> Iterator[BinaryIO]:
    """A binary stream whose content becomes `path` if the block ends without an exception.

    The stream can seek, and may be closed by a wrapper such as `io.TextIOWrapper`. Raises
    `WriteError`, or `FileExistsError` if there is such a file and `overwrite` is false.
    """
    target = _checked_target(path, overwrite)
    descriptor = _open_unnamed(target.parent)
    if descriptor is None:
        with (
            atomic_path(path, permissions=permissions, overwrite=overwrite) as staged,
            staged.open("w+b") as stream,
        ):
            yield stream
        return
    try:
        with _naming_disk_faults(path), open(descriptor, "w+b", closefd=False) as stream:
            yield stream
        with _naming_all_faults(path):
            _set_permissions(descriptor, target, permissions)
            os.fsync(descriptor)
            _give_name(descriptor, target, overwrite)
            sync_folder(target.parent)
    finally:
        os.close(descriptor)


@contextmanager
def atomic_path(
    path: Path, *, permissions: int | None = None, overwrite: bool = True
) -> Iterator[Path]:
    """A path, with no file yet, whose file becomes `path` if the block ends without an exception.

    It has the same name as `path`, in a private folder that is removed with all else in it.
    Raises as `atomic_write` does.
    """
    target = _checked_target(path, overwrite)
    with ExitStack() as stack:
        with _naming_all_faults(path):
            staged = stack.enter_context(_staging_folder(target)) / target.name
        with _naming_disk_faults(path):
            yield staged
        with _naming_all_faults(path):
            with staged.open("r+b") as file:
                _set_permissions(staged, target, permissions)
                os.fsync(file.fileno())
            _move(staged, target, overwrite)
            sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    """Make the names in a folder outlast a power cut, on file systems that can."""
    with suppress(OSError), _opened_folder(folder) as descriptor:
        os.fsync(descriptor)


def _checked_target(path: Path, overwrite: bool) -> Path:
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise WriteError(path, "its folder does not exist")
    if target.exists():
        if not target.is_file():
            raise WriteError(path, "this is a folder or a device; name an ordinary file")
        if not overwrite:
            raise _exists(path)
        if not os.access(target, os.W_OK):  # replacing it would need only the folder's permission
            raise WriteError(path, "this file is read-only; choose another name")
    return target


def _exists(path: Path) -> FileExistsError:
    return FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))


def _open_unnamed(folder: Path) -> int | None:
    """A new file with no name, or None where the system or the file system has no such thing."""
    if sys.platform == "linux" and Path("/proc/self/fd").is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666)
    return None


def _give_name(descriptor: int, target: Path, overwrite: bool) -> None:
    source = f"/proc/self/fd/{descriptor}"
    # With a folder's descriptor Python calls linkat, which alone follows that link.
    with _opened_folder(target.parent) as folder:
        try:
            os.link(source, target.name, dst_dir_fd=folder)
        except FileExistsError:
            if not overwrite:
                raise _exists(target) from None
            # A link cannot replace a file, so the finished file has another name for an instant.
            passing = target.with_name(f"{target.name[:_NAME_KEPT]}.new-{secrets.token_hex(4)}")
            os.link(source, passing.name, dst_dir_fd=folder)
            try:
                passing.replace(target)
            finally:
                passing.unlink(missing_ok=True)


def _move(staged: Path, target: Path, overwrite: bool) -> None:
    if overwrite:
        staged.replace(target)
        return
    try:
        target.hardlink_to(staged)  # unlike a rename, it fails if another process got there first
    except OSError:
        if target.exists():
            raise _exists(target) from None
        staged.replace(target)  # FAT and some network drives have no hard links


def _set_permissions(file: int | Path, target: Path, permissions: int | None) -> None:
    # Some drives store no permissions, and only a member of a group may give it a file.
    if target.exists():
        older = target.stat()
        permissions = older.st_mode & 0o777
        if sys.platform != "win32":
            with suppress(PermissionError):
                os.chown(file, -1, older.st_gid)
    if permissions is not None:
        with suppress(PermissionError):
            os.chmod(file, permissions)  # noqa: PTH101 (it may be a descriptor)


@contextmanager
def _staging_folder(target: Path) -> Iterator[Path]:
    prefix = target.name[:_NAME_KEPT] + _UNFINISHED
    for older in target.parent.glob(glob.escape(prefix) + "*"):
        # An empty one may be that of a writer who has yet to lock it.
        with suppress(OSError), _locked(older):
            if any(older.iterdir()):
                shutil.rmtree(older)
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=target.parent))
    try:
        with ExitStack() as stack:
            with suppress(OSError):  # with no locks, nobody clears the folder away either
                stack.enter_context(_locked(folder, wait=True))
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(folder: Path, *, wait: bool = False) -> Iterator[None]:
    """Hold a lock that ends with this process. Raises `OSError` if it cannot be had."""
    if sys.platform == "win32":
        raise OSError("Windows does not lock folders")
    import fcntl

    with _opened_folder(folder) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


@contextmanager
def _opened_folder(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def _naming_disk_faults(path: Path) -> Iterator[None]:
    """The caller's block may fail for reasons that have nothing to do with this file."""
    try:
        yield
    except OSError as error:
        if error.errno not in _DISK_FAULTS:
            raise
        raise WriteError(path, f"cannot write it ({error.strerror})") from error


@contextmanager
def _naming_all_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise
    except OSError as error:
        raise WriteError(path, f"cannot write it ({error.strerror or error})") from error
