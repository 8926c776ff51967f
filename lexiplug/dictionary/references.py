"""Other dictionaries that an editor has attached, to look definitions up in."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..language.tokens import search_words
from .errors import EditError
from .read_only import attached_file
from .store import Dictionary

_FEWEST_COPIED_WORDS = 4
"""Shorter definitions agree by chance."""


def title_of(dictionary: Dictionary) -> str:
    """Its title, or else its file's name."""
    return dictionary.settings.title or dictionary.path.name


def stored_name(dictionary: Dictionary, reference: Path) -> str:
    """Checked, and relative if it is in or under the dictionary's folder, so that both can move."""
    Dictionary.open(reference).close()
    if reference.samefile(dictionary.path):
        raise EditError("A dictionary cannot be its own reference.")
    file = reference.resolve()
    folder = dictionary.path.resolve().parent
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()


def reference_paths(dictionary: Dictionary) -> list[Path]:
    """The attached files, whether or not they are still there."""
    return [dictionary.path.resolve().parent / name for name in dictionary.settings.references]


def attach(dictionary: Dictionary, reference: Path) -> None:
    """Add the dictionary file `reference` after those already attached."""
    settings = dictionary.settings
    names = dict.fromkeys((*settings.references, stored_name(dictionary, reference)))
    dictionary.save_settings(replace(settings, references=tuple(names)))


def detach(dictionary: Dictionary, reference: Path) -> None:
    """Stop consulting `reference`, given by its path or as it is stored. Its file stays."""
    settings = dictionary.settings
    wanted = (os.fspath(reference), os.fspath(reference.resolve()))
    pairs = zip(settings.references, reference_paths(dictionary), strict=True)
    kept = tuple(name for name, path in pairs if name not in wanted and str(path) not in wanted)
    if kept == settings.references:
        raise InputError(
            reference, "it is not attached. `lexiplug reference` lists those that are."
        )
    dictionary.save_settings(replace(settings, references=kept))


def set_clean_room(dictionary: Dictionary, is_on: bool) -> None:
    """Store whether `dictionary` is a clean room, for which no reference is consulted unasked."""
    settings = dictionary.settings
    if settings.clean_room != is_on:
        dictionary.save_settings(replace(settings, clean_room=is_on))


class AttachedDictionaries:
    """A dictionary's attached references as they are at each call, or none in a clean room.

    They stay open until `close`.
    """

    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._open: dict[Path, Dictionary] = {}
        self._wordings: dict[str, str] | None = None

    def __iter__(self) -> Iterator[Dictionary]:
        settings = self._dictionary.settings
        for name in () if settings.clean_room else settings.references:
            path = attached_file(self._dictionary.path, name)
            if path not in self._open:
                self._open[path] = Dictionary.open(path)
            yield self._open[path]

    def close(self) -> None:
        """Close every reference that has been opened."""
        while self._open:
            self._open.popitem()[1].close()

    def preload(self) -> None:
        """Read every wording once, which is quicker than thousands of searches."""
        self._wordings = {}
        for reference in self:
            title = title_of(reference)
            for entry in reference.entries():
                for sense in entry.all_senses():
                    self._wordings.setdefault(" ".join(search_words(sense.definition)), title)

    def source_of(self, definition: str) -> str:
        """The title of a reference that has these very words as a definition, if one does."""
        wanted = search_words(definition)
        if len(wanted) < _FEWEST_COPIED_WORDS:
            return ""
        if self._wordings is not None:
            return self._wordings.get(" ".join(wanted), "")
        for reference in self:
            found = reference.search_definitions(definition, limit=500)
            if any(search_words(sense.definition) == wanted for _, sense in found):
                return title_of(reference)
        return ""
