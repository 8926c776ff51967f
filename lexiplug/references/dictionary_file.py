"""A lexiplug dictionary as a reference: the user's own, an attached one or one named by path."""

from collections.abc import Iterator
from pathlib import Path

from ..dictionary import Entry
from ..dictionary.read_only import attached_file, read_entries, read_settings
from .pos import known_pos
from .types import ReferenceEntry, ReferenceSense


class DictionaryReference:
    """The reviewed definitions in a dictionary file, which is only ever read."""

    licence = ""

    def __init__(self, path: Path, *, house: bool = False) -> None:
        self.path = path
        self.house = house
        self.settings = read_settings(path)
        self.name = str(path)
        self.title = self.settings.title or path.name
        self.lang = self.settings.language

    def entries(self, word: str) -> list[ReferenceEntry]:
        """The entries, under their headwords and variant spellings, that may be `word`'s."""
        return [
            ReferenceEntry(spelling, self._senses(entry))
            for entry in read_entries(self.path, word)
            for spelling in (entry.headword, *(variant.text for variant in entry.variants))
        ]

    def attached(self) -> Iterator[DictionaryReference]:
        """The dictionaries that are attached to this one as its references."""
        for name in self.settings.references:
            yield DictionaryReference(attached_file(self.path, name))

    def _senses(self, entry: Entry) -> tuple[ReferenceSense, ...]:
        return tuple(
            ReferenceSense(
                sense.definition,
                self.title,
                pos=known_pos(sense.pos or entry.pos),
                labels=tuple(dict.fromkeys(entry.labels + sense.labels)),
                house=self.house,
            )
            for sense in entry.all_senses()
            if sense.definition.strip() and not sense.is_unreviewed
        )
