"""Text being typed, kept outside the dictionary so that a lock or a crash cannot lose it."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from .errors import StorageError
from .types import new_id


class Unsaved:
    """One author's texts for one dictionary, each in a small private file under its key."""

    def __init__(self, dictionary: str, author: str) -> None:
        root = user_state_path("lexiplug") / "unsaved"
        self._folder = root / _digest(f"{dictionary} {author}")
        with suppress(OSError):  # text left before folders had authors goes to the first who asks
            (root / _digest(dictionary)).rename(self._folder)

    def put(self, key: str, text: str) -> None:
        """Keep `text`. It runs at each keystroke, so it does not wait for the disk."""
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
        """The text kept under `key`, if any."""
        return _read(self._file(key)).get(key)

    def drop(self, key: str) -> None:
        """Forget the text kept under `key`."""
        self._file(key).unlink(missing_ok=True)

    def all(self) -> dict[str, str]:
        """Every kept text, by key."""
        files = sorted(self._folder.glob("*.json"))
        return {key: text for file in files for key, text in _read(file).items()}

    def _file(self, key: str) -> Path:
        return self._folder / f"{_digest(key)}.json"


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:32]


def _read(file: Path) -> dict[str, str]:
    try:
        return json.loads(file.read_bytes())
    except FileNotFoundError, ValueError:  # a power cut can leave the file empty
        return {}
