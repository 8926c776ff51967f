"""The user's own servers: their tokens, and a record of each one that is running."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from platformdirs import user_state_path

from ..errors import InputError
from ..files.atomic import write_text

_SHORTEST_TOKEN = 32
_MODEL_FILES = (".json", ".safetensors", ".model", ".bin", ".npy", ".npz")


def _folder() -> Path:
    return user_state_path("lexiplug") / "server"


def token_path(*, tls: bool) -> Path:
    """The token's file. TLS has its own, so that a team's token opens no private server."""
    return _folder() / ("team-token" if tls else "token")


def make_token(path: Path) -> None:
    """Write a new token, unless there is one: other tools keep it in their settings."""
    if not path.exists():
        _write_privately(path, secrets.token_urlsafe(32) + "\n")


def read_token(path: Path) -> str:
    """The token in a file, refused if others can read it or it is not a generated one."""
    advice = "Delete it, and `lexiplug serve` makes a new one."
    if os.name == "posix" and path.stat().st_mode & 0o077:
        raise InputError(path, f"other users can open this token. {advice}")
    token = path.read_text("latin-1").strip()
    if len(token) < _SHORTEST_TOKEN or not is_token(token):
        raise InputError(path, f"this is not a generated token. {advice}")
    return token


def is_token(text: str) -> bool:
    """Whether `text` can be sent in an Authorization header."""
    return bool(text) and all("!" <= character <= "~" for character in text)


def fingerprint(folder: Path) -> str:
    """Identifies a model by its content: a retrained one keeps its name and its folder."""
    digest = hashlib.sha256()
    # The selector ranks drafts, and the list of memorised definitions puts warnings on them.
    for file in sorted([*folder.glob("*"), *folder.glob("selector/*")]):
        if file.is_file() and file.suffix in _MODEL_FILES:
            digest.update(file.relative_to(folder).as_posix().encode())
            with file.open("rb") as stream:
                if file.suffix == ".json":  # a checkout on Windows may have other line ends
                    digest.update(stream.read().replace(b"\r\n", b"\n"))
                else:
                    hashlib.file_digest(stream, lambda: digest)
    return digest.hexdigest()


@dataclass(frozen=True)
class ServerRecord:
    """Where one of the user's servers listens, as it wrote that down when it started."""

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
    """Let the user's other processes find this server until the block ends."""
    path = _folder() / f"{record.pid}-{record.port}.json"
    _write_privately(path, json.dumps(asdict(record)))
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def running_servers() -> Iterator[ServerRecord]:
    """The user's servers that are listening now."""
    for path in sorted(_folder().glob("*.json")):
        record = None
        with suppress(OSError, ValueError, TypeError):  # just removed, or another release's
            record = ServerRecord(**json.loads(path.read_bytes()))
        if record and record.is_alive():
            yield record


def _write_privately(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_text(path, text, permissions=0o600)
