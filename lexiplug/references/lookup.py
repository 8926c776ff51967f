"""Which references are consulted, and in what order."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError, LexiplugError
from ..language.tags import language_code
from .bundled import BUNDLED
from .senses import ReferenceWork, senses_in
from .types import ReferenceSense
from .wiktionary import Wiktionary

NO_REFERENCE = "none"

PathName = str | os.PathLike[str]


class References:
    """The dictionaries in which a word's senses are looked up.

    `names` are references' names or dictionary files, and replace the defaults: the dictionaries
    attached to `db`, then the language's Wiktionary if downloaded, or else its bundled reference.
    The senses in `db` itself come first. "none" consults nothing at all, and neither does a `db`
    that is a clean room, unless references are named. `preferred` ones stand in for `names`, but
    are a standing choice and so do not open a clean room.

    It holds nothing open, so it can be pickled and shared between threads, and it sees edits,
    settings and downloads as soon as they are made.
    """

    def __init__(
        self,
        names: PathName | Iterable[PathName] | None = None,
        *,
        db: PathName | None = None,
        preferred: Iterable[PathName] = (),
    ) -> None:
        self.names = (
            [names] if isinstance(names, str | os.PathLike) else list(dict.fromkeys(names or ()))
        )
        self.db = Path(db).absolute() if db else None
        given = self.names or list(dict.fromkeys(preferred))
        self._is_off = any(str(name).lower() == NO_REFERENCE for name in given)
        if self._is_off and len(given) > 1:
            raise LexiplugError(f"The reference '{NO_REFERENCE}' cannot be combined with others.")
        self._named = [] if self._is_off else [_named(name) for name in given]

    @property
    def is_refused(self) -> bool:
        """Whether "none" was named, and not merely preferred."""
        return self._is_off and bool(self.names)

    def senses(self, headword: str, lang: str) -> list[ReferenceSense]:
        """Every sense of `headword`, reference by reference, each in its own order."""
        lang = language_code(lang)
        return [sense for work in self.in_use(lang) for sense in senses_in(work, headword, lang)]

    def in_use(self, lang: str | None = None) -> list[ReferenceWork]:
        """The references consulted for words of `lang`, or of any language, in their order."""
        if self._is_off:
            return []
        house: list[ReferenceWork] = []
        attached: list[ReferenceWork] = []
        if self.db and self.db.exists():  # a command may be about to create it
            from .dictionary_file import DictionaryReference  # slow to import

            own = DictionaryReference(self.db, house=True)
            house = [own]
            if own.settings.clean_room and not self.names:
                return []
            if not self._named:
                attached = list(own.attached())
        works = house + (self._named or attached + installed_references())
        return [work for work in works if not lang or work.lang in ("", language_code(lang))]


def installed_references() -> list[ReferenceWork]:
    """The downloaded Wiktionaries, and the bundled references of the other languages."""
    downloaded = Wiktionary.downloaded()
    replaced = {wiktionary.lang for wiktionary in downloaded}
    return [*downloaded, *(bundled for bundled in BUNDLED if bundled.lang not in replaced)]


def _named(name: PathName) -> ReferenceWork:
    wiktionary = Wiktionary.named(name) if isinstance(name, str) else None
    if wiktionary and wiktionary.is_downloaded:
        return wiktionary
    for bundled in BUNDLED:
        if isinstance(name, str) and name.lower() == bundled.name:
            return bundled
    if Path(name).is_file():
        from .dictionary_file import DictionaryReference  # slow to import

        return DictionaryReference(Path(name).absolute())
    if wiktionary:
        raise LexiplugError(
            f"The reference {name} is not on this machine. "
            f"`lexiplug reference get {wiktionary.name}` downloads it."
        )
    works: list[ReferenceWork] = [*BUNDLED, *Wiktionary.downloaded()]
    names = ", ".join(work.name for work in works)
    raise InputError(name, f"no such reference. Give a dictionary file, {names} or {NO_REFERENCE}.")
