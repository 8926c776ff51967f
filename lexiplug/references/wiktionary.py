"""The full Wiktionaries, as they are named and kept once downloaded."""

import json
import re
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from ..errors import InputError
from ..language.tags import is_language, language_code
from .index import read_index
from .pos import known_pos
from .types import ReferenceEntry, ReferenceSense

_NAME = re.compile(r"([a-z]{2,3})(?:-wiktionary)?|wiktionary-([a-z]{2,3})")
_EDITIONS = "cs de el en es fr id it ja ko ku ms nl pl pt ru th tr vi zh"
"""Those that Wiktextract reads."""
_LANGUAGE_BY_TITLE = {"wiktionary": "en", "wiktionnaire": "fr"}


@dataclass(frozen=True, slots=True)
class Wiktionary:
    """The words of one language in Wiktionary, whether or not they have been downloaded."""

    lang: str

    @classmethod
    def named(cls, name: str) -> Wiktionary | None:
        """The one that "de-wiktionary", or just "de", stands for; None for any other name."""
        name = name.lower()
        match = _NAME.fullmatch(_LANGUAGE_BY_TITLE.get(name, name))
        code = (match[1] or match[2]) if match else ""
        lang = language_code(code) if is_language(code) else ""
        return cls(lang) if lang else None

    @classmethod
    def downloaded(cls) -> list[Wiktionary]:
        """All that are on this machine."""
        named = (cls.named(file.stem) for file in sorted(_folder().glob("*.index")))
        return [wiktionary for wiktionary in named if wiktionary]

    @property
    def name(self) -> str:
        """What commands call it."""
        return f"{self.lang}-wiktionary"

    @property
    def title(self) -> str:
        """What an editor sees as the source of its senses."""
        titles = {"en": "Wiktionary", "fr": "Wiktionnaire"}
        return titles.get(self.lang, f"Wiktionary ({self.lang})")

    @property
    def edition(self) -> str:
        """The language of its definitions: its own if there is such an edition, or else English."""
        return self.lang if self.lang in _EDITIONS.split() else "en"

    @property
    def licence(self) -> str:
        """The licence of its definitions."""
        return "CC BY-SA 4.0"

    @property
    def path(self) -> Path:
        """Its index. This is not in the cache folder, since only a download can remake it."""
        return _folder() / f"{self.name}.index"

    @property
    def is_downloaded(self) -> bool:
        """Whether it is whole and ready for look-ups."""
        return self.path.is_file()

    def entries(self, word: str) -> list[ReferenceEntry]:
        """The entries that are spelt like `word`, whatever their case and accents."""
        try:
            records = read_index(self.path, word)
        except sqlite3.DatabaseError as error:
            cause = f"cannot read it ({error}). `lexiplug reference get {self.name}` replaces it."
            raise InputError(self.path, cause) from error
        return [ReferenceEntry(headword, self._senses(record)) for headword, record in records]

    def _senses(self, record: str) -> tuple[ReferenceSense, ...]:
        pos, senses = json.loads(record)
        return tuple(
            ReferenceSense(definition, self.title, self.licence, known_pos(pos), tuple(labels))
            for definition, labels in senses
        )


def _folder() -> Path:
    return user_data_path("lexiplug") / "references"
