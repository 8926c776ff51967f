"""A dictionary's own models, in a folder beside it, and which model it drafts with."""

import os
import shutil
from itertools import count
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..errors import InputError, ModelError
from ..files.atomic import write_bytes
from ..model.folder import DEFAULT_MODEL, STARTERS, WEIGHTS, find_model, read_config, starter_names

UNFINISHED = "run.json"
"""In a model's folder until its training run has ended."""

_CHOICES = TypeAdapter(list[str])


class DictionaryModels:
    """The models trained on one dictionary, and the history of its choice of default."""

    def __init__(self, dictionary: Path) -> None:
        self.dictionary = dictionary.resolve()
        self.folder = self.dictionary.with_name(self.dictionary.name + ".models")
        self._choices_file = self.folder / "choices.json"

    def names(self) -> list[str]:
        """Its finished models, oldest first."""
        folders = (file.parent for file in self.folder.glob(f"*/{WEIGHTS}"))
        finished = (folder.name for folder in folders if not (folder / UNFINISHED).exists())
        return sorted(finished, key=lambda name: (len(name), name))

    @property
    def chosen(self) -> str | None:
        """The model that a training run or an editor last made the default."""
        return next(reversed(self._choices()), None)

    def resolve(self, name: str | None) -> str | None:
        """What `find_model` takes for one of these models, or for the default if there is one."""
        name = name or self.chosen
        return str(self.folder / name) if name in self.names() else name

    def use(self, name: str) -> None:
        """Make a starter, one of these models or any model folder the default."""
        folder = find_model(self.resolve(name))
        read_config(folder)
        choice = name if name in (*self.names(), *starter_names()) else str(folder.resolve())
        if folder.resolve().parent in (self.folder, STARTERS.resolve()):
            choice = folder.resolve().name  # a path would not survive a move or a reinstall
        if choice != self.chosen:
            self._store([*self._choices(), choice])

    def roll_back(self) -> str:
        """Return to the default before the present one, and name it."""
        if not (choices := self._choices()):
            raise ModelError(f"{self.dictionary.name} has always used '{DEFAULT_MODEL}'.")
        self._store(choices[:-1])
        return self.chosen or DEFAULT_MODEL

    def remove(self, name: str) -> None:
        """Delete one of these models and its report."""
        if name not in self.names():
            raise ModelError(
                f"{self.dictionary.name} has no model of its own named '{name}'. "
                f"It has {', '.join(self.names()) or 'none'}."
            )
        self._store([choice for choice in self._choices() if choice != name])
        shutil.rmtree(self.folder / name)
        report_beside(self.folder / name).unlink(missing_ok=True)

    def next_folder(self) -> Path:
        """The folder of an unfinished run, or else of a new one."""
        for marker in sorted(self.folder.glob(f"*/{UNFINISHED}")):
            return marker.parent
        taken = self.names()
        names = (f"{self.dictionary.stem}-{number}" for number in count(len(taken) + 1))
        return next(self.folder / name for name in names if name not in taken)

    def make_private(self, folder: Path) -> None:
        """Create `folder`, open to nobody who cannot read the dictionary: a model can recite it."""
        if folder.resolve().parent == self.folder:
            self.make_private(self.folder)
        folder.mkdir(0o700, parents=True, exist_ok=True)
        if os.name != "posix" or folder.stat().st_uid == os.getuid():
            folder.chmod(0o700 | self._shared_bits(folder))

    def _shared_bits(self, folder: Path) -> int:
        # Elsewhere, the dictionary may owe its privacy to the folders above it.
        if self.dictionary.parent not in folder.resolve().parents:
            return 0
        file = self.dictionary.stat()
        bits = file.st_mode & (0o066 if file.st_gid == folder.stat().st_gid else 0o006)
        return bits | (bits & 0o044) >> 2

    def _choices(self) -> list[str]:
        try:
            return _CHOICES.validate_json(self._choices_file.read_bytes())
        except FileNotFoundError:
            return []
        except ValidationError:
            cause = "damaged. Delete it, and choose a model with `lexiplug models use`."
            raise InputError(self._choices_file, cause) from None

    def _store(self, choices: list[str]) -> None:
        self.make_private(self.folder)
        write_bytes(self._choices_file, _CHOICES.dump_json(choices))


def report_beside(model: Path) -> Path:
    """A run's report quotes entries, so it stays out of the folder that may be handed on."""
    return model.with_name(model.name + ".html")
