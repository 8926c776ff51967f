"""Text being typed, kept outside the dictionary so that a lock or a crash cannot lose it."""

import hashlib
import json
from pathlib import Path

from platformdirs import user_state_path

from .errors import StorageError
from .types import new_id


class Unsaved:
    """One small private file for each key."""

    def __init__(self, dictionary: str) -> None:
        self._folder = user_state_path("lexiplug") / "unsaved" / _digest(dictionary)

    def put(self, key: str, text: str) -> None:
        partial = self._folder / f"{new_id()}.partial"
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                partial.write_text(json.dumps({key: text}), encoding="ascii")
                partial.replace(self._file(key))
            finally:
                partial.unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(
                f"{self._folder}: cannot keep a copy of your typing ({error.strerror})."
            ) from error

    def get(self, key: str) -> str | None:
        return _read(self._file(key)).get(key)

    def drop(self, key: str) -> None:
        self._file(key).unlink(missing_ok=True)

    def all(self) -> dict[str, str]:
        files = sorted(self._folder.glob("*.json"))
        return {key: text for file in files for key, text in _read(file).items()}

    def _file(self, key: str) -> Path:
        return self._folder / f"{_digest(key)}.json"


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:32]


def _read(file: Path) -> dict[str, str]:
    try:
        return json.loads(file.read_bytes())
    except (FileNotFoundError, ValueError):  # a power cut can leave the file empty
        return {}
