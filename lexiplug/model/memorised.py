"""Recognises a draft that repeats a training definition, from hashes kept with the model."""

import hashlib
import re
import unicodedata
import zlib
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np

from ..errors import ModelError
from ..files.atomic import atomic_write

MEMORISED = "recitations.npz"
FEWEST_WORDS = 4
"""Anyone might write a shorter definition alike."""

_HASH_BITS = 42  # false hits stay under one in a million up to four million definitions
_HASH = np.dtype("<u8")
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)


def normalised_words(text: str) -> tuple[str, ...]:
    """The words of `text`, less letter case, punctuation and a leading "to"."""
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())
    return tuple(words[1:] if words[:1] == ["to"] else words)


def _hash(text: str) -> int | None:
    if len(words := normalised_words(text)) < FEWEST_WORDS:
        return None
    digest = hashlib.sha256(" ".join(words).encode()).digest()
    return int.from_bytes(digest[:8]) >> (64 - _HASH_BITS)


class MemorisedDefinitions:
    """Sorted hashes of definitions, under the title of each one's source. Empty at first."""

    def __init__(self) -> None:
        self._hashes: dict[str, np.ndarray] = {}

    def source_of(self, text: str) -> str:
        """The title of the first source that has this definition, or an empty string."""
        if (wanted := _hash(text)) is not None:
            for title, hashes in self._hashes.items():
                at = hashes.searchsorted(np.uint64(wanted))
                if at < len(hashes) and hashes[at] == wanted:
                    return title
        return ""

    def add(self, title: str, definitions: Iterable[str]) -> None:
        """Record definitions under their source's title, unless an earlier source has them."""
        new = np.fromiter(filter(None, map(_hash, definitions)), _HASH)
        for known in self._hashes.values():
            new = np.setdiff1d(new, known)
        if len(new):
            self._hashes[title] = np.union1d(self._hashes.get(title, new), new)

    @classmethod
    def read(cls, folder: Path | None) -> MemorisedDefinitions:
        """Those stored in a model's folder; none if it has no such file."""
        found = cls()
        if folder is None or not (folder / MEMORISED).exists():
            return found
        try:
            with ZipFile(folder / MEMORISED) as archive:
                for place, title in enumerate(_array(archive, "titles").tolist()):
                    gaps = _array(archive, f"arr_{place}").T.copy().view(_HASH)
                    found._hashes[str(title)] = gaps.cumsum()
        except _DAMAGE as error:
            raise ModelError(
                f"{folder / MEMORISED} is damaged. Restore the file, or delete it to draft "
                "without warnings of repeated definitions."
            ) from error
        return found

    def write(self, folder: Path) -> None:
        """Store the hashes in a model's folder, if there are any."""
        if not self._hashes:
            return
        # Gaps are shorter than hashes, and their zero bytes compress once they lie together.
        gaps = (np.diff(hashes, prepend=np.uint64(0)) for hashes in self._hashes.values())
        planes = [each.view(np.uint8).reshape(-1, _HASH.itemsize).T.copy() for each in gaps]
        with atomic_write(folder / MEMORISED) as file:
            np.savez_compressed(file, *planes, titles=list(self._hashes))


def _array(archive: ZipFile, name: str) -> np.ndarray:
    # Reading the member whole has its checksum tested before it is parsed.
    return np.load(BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)
