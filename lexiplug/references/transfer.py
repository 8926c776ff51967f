"""Copies a large file from the web, going on from where an earlier attempt stopped."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from ..errors import LexiplugError
from ..files.atomic import WriteError, write_text

_TIMEOUT_SECONDS = 30


class DownloadError(LexiplugError):
    """A reference cannot be downloaded."""

    title = "Cannot download the reference"


@dataclass(frozen=True, slots=True)
class RemoteFile:
    """A file as its server describes it now."""

    url: str
    size: int | None
    """In bytes, if the server says."""
    version: str
    """Its ETag or date. Without either, a part of it cannot be trusted to fit the rest."""


def find_remote(urls: Sequence[str]) -> RemoteFile:
    """The first of `urls` that exists. Only its headers are read."""
    for url in urls:
        with _request(url, {}) as response:
            if response.status_code != httpx.codes.NOT_FOUND:
                return _described(url, response)
    raise DownloadError(f"{urls[-1]}: there is no such file.")


class PartialCopy:
    """A download at `path`, and a note beside it of which file it is the beginning of."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._note = path.with_suffix(".version")

    def bytes_of(self, remote: RemoteFile) -> int:
        """How much of `remote` is already here."""
        if not (remote.version and self.path.is_file() and self._note.is_file()):
            return 0
        size = self.path.stat().st_size
        is_same = self._note.read_bytes() == _identity(remote).encode()
        return size if is_same and size <= (remote.size or 0) else 0

    def complete(self, remote: RemoteFile, on_progress: Callable[[int, int | None], None]) -> None:
        """Fetch what is missing, reporting the bytes that are here and the whole size."""
        done = self.bytes_of(remote)
        if done and done == remote.size:
            return
        resuming = {"Range": f"bytes={done}-", "If-Range": remote.version} if done else {}
        with _request(remote.url, resuming) as response:
            if response.status_code != httpx.codes.PARTIAL_CONTENT:
                # The file is new, or has just changed, or its server cannot send a part.
                remote = _described(remote.url, response)
                done = 0
                self.discard()
                write_text(self._note, _identity(remote))
            elif not response.headers.get("Content-Range", "").startswith(f"bytes {done}-"):
                self.discard()
                raise DownloadError(f"{remote.url}: the server sent the wrong part. Try again.")
            for chunk in response.iter_raw():
                self._append(chunk)
                done += len(chunk)
                on_progress(done, remote.size)
        if remote.size and done < remote.size:
            raise _interrupted(remote.url, "the server sent only a part")

    def discard(self) -> None:
        """Remove the download and its note."""
        self.path.unlink(missing_ok=True)
        self._note.unlink(missing_ok=True)

    def _append(self, chunk: bytes) -> None:
        try:
            with self.path.open("ab") as file:
                file.write(chunk)
        except OSError as error:
            raise WriteError(self.path, f"{error.strerror}. What has arrived is kept.") from error


def _identity(remote: RemoteFile) -> str:
    return f"{remote.url}\n{remote.version}\n"


def _described(url: str, response: httpx.Response) -> RemoteFile:
    if response.status_code != httpx.codes.OK:
        answer = f"{response.status_code} {response.reason_phrase}"
        raise DownloadError(f"{url}: the server answered {answer}. Try again later.")
    length = response.headers.get("Content-Length")
    version = response.headers.get("ETag", "")
    if not version or version.startswith("W/"):  # If-Range takes no weak ETag
        version = response.headers.get("Last-Modified", "")
    return RemoteFile(url, int(length) if length else None, version)


@contextmanager
def _request(url: str, headers: dict[str, str]) -> Iterator[httpx.Response]:
    headers = {"Accept-Encoding": "identity", **headers}  # ranges must count the file's own bytes
    try:
        with httpx.stream(
            "GET", url, headers=headers, follow_redirects=True, timeout=_TIMEOUT_SECONDS
        ) as response:
            yield response
    except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
        raise DownloadError(f"{url}: this is not a web address ({error}).") from error
    except httpx.HTTPError as error:
        raise _interrupted(url, str(error) or "no answer") from error


def _interrupted(url: str, cause: str) -> DownloadError:
    return DownloadError(
        f"{url}: the connection failed ({cause}). Try again; what has arrived is kept."
    )
