"""A selector's vectors of definitions and of usages.

The selector, and torch with it, is loaded only when a vector is neither cached nor to be had from
a running server.
"""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from ..model.backbones import OnStatus
from ..model.prompts import window
from ..selector.config import read_selector, spaces_of
from ..usage import Usage
from .cache import VectorCache, key_of

if TYPE_CHECKING:
    from ..selector.selector import Selector

_AT_ONCE = 128
"""Encoded between two saves, two reports of progress, and two turns for another thread."""

RemoteEncoder = Callable[[str, str, Sequence[str] | Sequence[Usage]], np.ndarray | None]
"""Vectors from a process that has the selector loaded, if any; by language, space and items."""


class Vectors:
    """Encodes with the selector in `folder`. Nothing is kept on disk but through `cached_for`."""

    def __init__(
        self,
        folder: Path,
        device: str | None,
        on_status: OnStatus,
        remote: RemoteEncoder | None = None,
    ) -> None:
        self.folder = folder
        self.config = read_selector(folder)
        self.definition_space, self.usage_space = spaces_of(folder)
        self._on_status = on_status
        self._remote = remote
        self._owner: Path | None = None
        self._load = cache(partial(_load_selector, folder, device, on_status))

    def cached_for(self, owner: Path | None) -> Self:
        """The same selector, whose vectors are kept for as long as the file `owner` exists."""
        other = copy(self)
        other._owner = owner
        return other

    def definitions(self, texts: Sequence[str], what: str = "definitions") -> np.ndarray:
        """`[texts, size]`. Any text will do, a bare word too; `what` names them in progress."""

        def compute(some: list[str]) -> np.ndarray:
            return self.selector().definitions(some)

        found = self._encoded(self.definition_space, texts, texts, compute, what)
        return found.reshape(len(texts), self.config.size)

    def usages(self, usages: Sequence[Usage]) -> np.ndarray:
        """`[usages, 2, size]`: one vector to compare with definitions, one with other usages."""

        def compute(some: list[Usage]) -> np.ndarray:
            return self.selector().usages(some)

        texts = ["\0".join((usage.headword, *window(usage))) for usage in usages]
        found = self._encoded(self.usage_space, usages, texts, compute, "lines")
        return found.reshape(len(usages), 2, self.config.size)

    def selector(self) -> Selector:
        """The selector itself, which is loaded at the first call."""
        return self._load()

    def _encoded[T: (str, Usage)](
        self,
        space: str,
        items: Sequence[T],
        texts: Sequence[str],
        compute: Callable[[list[T]], np.ndarray],
        what: str,
    ) -> np.ndarray:
        keys = [key_of(text) for text in texts]
        on_disk = VectorCache(self._owner, space) if self._owner else None
        known = on_disk.get(keys) if on_disk else {}
        new = {key: at for at, key in enumerate(keys) if key not in known}
        order = sorted(new.values(), key=lambda at: len(texts[at]))  # alike lengths pad least
        for start in range(0, len(order), _AT_ONCE):
            places = order[start : start + _AT_ONCE]
            batch = [items[at] for at in places]
            vectors = None
            if self._remote and not self._load.cache_info().currsize:
                vectors = self._remote(self.config.lang, space, batch)
            if vectors is None:
                vectors = compute(batch)
            pairs = zip(places, vectors.astype("<f2"), strict=True)
            encoded = {keys[at]: vector.tobytes() for at, vector in pairs}
            if on_disk:
                on_disk.put(encoded)
            known |= encoded
            if len(order) > _AT_ONCE:
                share = (start + len(places)) / len(order)
                self._on_status(f"Reading {len(order):,} {what}", share)
        return np.frombuffer(b"".join(known[key] for key in keys), "<f2").astype(np.float32)


def _load_selector(folder: Path, device: str | None, on_status: OnStatus) -> Selector:
    on_status("Loading the sense selector", None)
    from ..selector.selector import Selector

    return Selector.shared(folder, device, on_status)
