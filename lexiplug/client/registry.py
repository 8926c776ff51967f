"""The user's own servers: their tokens, and a record of each one that is running."""

import hashlib
import json
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from platformdirs import user_state_path

from ..errors import InputError

_SHORTEST_TOKEN = 32


def _folder() -> Path:
    return user_state_path("lexiplug") / "server"


def token_path(*, tls: bool) -> Path:
    """A token handed to a team must not open the same user's private servers."""
    return _folder() / ("team-token" if tls else "token")


def make_token(path: Path) -> None:
    """Unless there is one: other tools have it in their settings, so it outlives a restart."""
    if not path.exists():
        _write_privately(path, secrets.token_urlsafe(32) + "\n")


def read_token(path: Path) -> str:
    advice = "Delete it, and `lexiplug serve` makes a new one."
    if os.name == "posix" and path.stat().st_mode & 0o077:
        raise InputError(path, f"other users can open this token. {advice}")
    token = path.read_text("latin-1").strip()
    if len(token) < _SHORTEST_TOKEN or not is_token(token):
        raise InputError(path, f"this is not a generated token. {advice}")
    return token


def is_token(text: str) -> bool:
    return bool(text) and all("!" <= character <= "~" for character in text)


def fingerprint(folder: Path) -> str:
    """Identifies a model by its content: a retrained one keeps its name and its folder."""
    from ..model.folder import CONFIG, WEIGHTS

    digest = hashlib.sha256((folder / CONFIG).read_bytes().replace(b"\r\n", b"\n"))
    with (folder / WEIGHTS).open("rb") as weights:
        return hashlib.file_digest(weights, lambda: digest).hexdigest()


@dataclass(frozen=True)
class ServerRecord:
    url: str
    port: int
    pid: int
    certificate: str = ""

    def is_alive(self) -> bool:
        """Whether the user's own process holds the port. After a crash, anyone's might."""
        import psutil

        try:
            process = psutil.Process(self.pid)
            return process.username() == psutil.Process().username() and any(
                each.status == psutil.CONN_LISTEN and each.laddr.port == self.port
                for each in process.net_connections("tcp")
            )
        except psutil.Error:
            return False


@contextmanager
def announced(record: ServerRecord) -> Iterator[None]:
    path = _folder() / f"{record.pid}-{record.port}.json"
    _write_privately(path, json.dumps(asdict(record)))
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def running_servers() -> Iterator[ServerRecord]:
    for path in sorted(_folder().glob("*.json")):
        record = None
        with suppress(OSError, ValueError, TypeError):  # just removed, or another release's
            record = ServerRecord(**json.loads(path.read_bytes()))
        if record and record.is_alive():
            yield record


def _write_privately(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent)  # readable by its owner alone
    with os.fdopen(handle, "w", encoding="utf-8") as file:
        file.write(text)
    Path(name).replace(path)
