"""The default references, described for an editor."""

from dataclasses import dataclass
from pathlib import Path

from .dictionary_file import DictionaryReference
from .lookup import installed_references
from .senses import ReferenceWork


@dataclass(frozen=True, slots=True)
class ListedReference:
    """One reference. An attached file that is missing has only its name."""

    name: str
    title: str = ""
    lang: str = ""
    licence: str = ""
    house: bool = False


@dataclass(frozen=True, slots=True)
class ReferenceListing:
    """The references that are consulted unless others are named, in their order."""

    references: tuple[ListedReference, ...]
    is_clean_room: bool = False


def list_references(db: Path | None = None) -> ReferenceListing:
    """Those of the dictionary `db`, or of a command without one. A missing file is no error."""
    listed = []
    if db:
        own = DictionaryReference(db, house=True)
        if own.settings.clean_room:
            return ReferenceListing((), is_clean_room=True)
        listed.append(_listed(own, house=True))
        for name in own.settings.references:
            file = db.resolve().parent / name
            is_there = file.is_file()
            listed.append(
                _listed(DictionaryReference(file)) if is_there else ListedReference(str(file))
            )
    return ReferenceListing((*listed, *map(_listed, installed_references())))


def _listed(work: ReferenceWork, *, house: bool = False) -> ListedReference:
    return ListedReference(work.name, work.title, work.lang, work.licence, house)
