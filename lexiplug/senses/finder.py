"""`SenseFinder`, the one way in to matching, grouping, look-up and synonyms."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from ..dictionary import Dictionary
from ..dictionary.references import AttachedDictionaries
from ..drafting.limits import check_usage
from ..errors import LexiplugError
from ..language.detection import detect_language
from ..language.folding import search_key
from ..model.backbones import OnStatus, ignore_status
from ..selector.config import find_selector
from ..usage import Usage
from . import matching, scoring, synonyms
from .cache import forget_deleted
from .index import DefinitionIndex
from .types import MAX_MEANING, LookedUp, SenseMatch, Synonym
from .vectors import RemoteEncoder, Vectors

QUICK_BACKLOG = 2000
"""Definitions that a look-up which nobody asked for may encode: about half a minute's work."""


class SenseFinder:
    """Compares usages with definitions and with each other. It may be used from any thread.

    `model` is the folder of a model that may have a selector of its own. `remote` is asked for
    vectors before the selector is loaded here. Without `attached`, look-ups leave out the
    dictionaries that are attached to this one.
    """

    def __init__(
        self,
        dictionary: Dictionary | None = None,
        model: Path | None = None,
        *,
        device: str | None = None,
        on_status: OnStatus = ignore_status,
        remote: RemoteEncoder | None = None,
        attached: bool = True,
    ) -> None:
        forget_deleted()
        self.has_dictionary = dictionary is not None
        self._dictionary = dictionary
        self._references = AttachedDictionaries(dictionary) if dictionary and attached else None
        self._model = model
        self._device = device
        self._remote = remote
        self._on_status = on_status
        self._lock = threading.RLock()
        self._selectors: dict[Path, Vectors] = {}
        self._indexes: dict[tuple[Path, Path], DefinitionIndex] = {}

    def close(self) -> None:
        """Closes the reference dictionaries; the dictionary itself is its opener's."""
        if self._references:
            self._references.close()

    def match(self, usages: Sequence[Usage]) -> list[SenseMatch]:
        """For each usage, the sense of its headword that it fits, and how likely it is new."""
        words: dict[tuple[str, str], list[int]] = defaultdict(list)
        for at, usage in enumerate(usages):
            check_usage(usage)
            words[usage.headword, usage.lang].append(at)
        found: dict[int, SenseMatch] = {}
        for (word, lang), places in words.items():
            entries = self._dictionary.lookup(word, exact=True) if self._dictionary else []
            fits = matching.fits([usages[at] for at in places], entries, self.vectors(lang))
            found.update(zip(places, fits, strict=True))
            if len(words) > 1:
                self._on_status("Matching lines to senses", len(found) / len(usages))
        return [found[at] for at in range(len(usages))]

    def group(self, usages: Sequence[Usage], count: int | None = None) -> list[list[int]]:
        """The places of one word's usages, by sense, or in `count` groups.

        The commonest sense comes first, and in each the most typical line.
        """
        if len(usages) > scoring.MOST_GROUPED:
            raise LexiplugError(f"At most {scoring.MOST_GROUPED:,} lines can be grouped at once.")
        if not usages:
            return []
        for usage in usages:
            check_usage(usage)
        vectors = self.vectors(usages[0].lang)
        return scoring.groups(vectors.usages(usages), vectors.config.scoring, count)

    def nearest(self, usage: Usage, limit: int = 3, quickly: bool = False) -> list[LookedUp]:
        """The definitions that are near to a usage, here and in the reference dictionaries.

        `quickly` leaves out a dictionary that would first take minutes to read.
        """
        check_usage(usage)
        vectors = self.vectors(usage.lang)
        indexes = self._indexes_for(vectors, quickly=quickly)
        found = _nearest(indexes, vectors.usages([usage])[0, 0], limit) if indexes else []
        return [each for each in found if each.score > vectors.config.scoring.near_above]

    def find(self, meaning: str, limit: int = 10, lang: str | None = None) -> list[LookedUp]:
        """The words whose definitions are nearest to a description."""
        if not meaning.strip() or len(meaning) > MAX_MEANING:
            raise LexiplugError(f"Describe the meaning in 1 to {MAX_MEANING:,} characters.")
        own = self._dictionary.settings.language if self._dictionary else ""
        vectors = self.vectors(lang or own or detect_language(meaning))
        return _nearest(self._indexes_for(vectors), vectors.definitions([meaning])[0], limit)

    def synonyms(self, usage: Usage, limit: int = 10) -> list[Synonym]:
        """Words that could stand for the headword in this sentence."""
        check_usage(usage)
        near = self.nearest(usage, synonyms.SHORTLIST, quickly=True)
        return synonyms.ranked(usage, near, self.vectors(usage.lang), limit)

    def mean_the_same(self, pairs: Sequence[tuple[str, str]], lang: str) -> list[bool]:
        """Whether the two definitions of each pair are as near as two wordings of one sense."""
        places = {text: at for at, text in enumerate(dict.fromkeys(chain(*pairs)))}
        vectors = self.vectors(lang)
        found = vectors.definitions(list(places))
        bar = vectors.config.scoring.same_above
        return [bool(found[places[one]] @ found[places[other]] >= bar) for one, other in pairs]

    def unread(self, lang: str) -> int:
        """How many definitions `quickly` leaves out."""
        backlogs = (index.backlog() for index in self._indexes_for(self.vectors(lang)))
        return sum(backlog for backlog in backlogs if backlog > QUICK_BACKLOG)

    def vectors(self, lang: str) -> Vectors:
        """The selector for a language, which keeps its vectors with the dictionary's."""
        folder = find_selector(lang, self._model)
        with self._lock:
            if folder not in self._selectors:
                vectors = Vectors(folder, self._device, self._on_status, self._remote)
                owner = self._dictionary.path if self._dictionary else None
                self._selectors[folder] = vectors.cached_for(owner)
            return self._selectors[folder]

    def _indexes_for(self, vectors: Vectors, *, quickly: bool = False) -> list[DefinitionIndex]:
        indexes = []
        with self._lock:
            for each in [self._dictionary, *(self._references or ())] if self._dictionary else ():
                if (key := (each.path, vectors.folder)) not in self._indexes:
                    is_own = each is self._dictionary
                    self._indexes[key] = DefinitionIndex(each, vectors, is_own=is_own)
                indexes.append(self._indexes[key])
        return [each for each in indexes if not quickly or each.backlog() <= QUICK_BACKLOG]


def _nearest(indexes: list[DefinitionIndex], meaning: np.ndarray, limit: int) -> list[LookedUp]:
    found = [each for index in indexes for each in index.nearest(meaning, limit)]
    distinct: dict[tuple[str, str], LookedUp] = {}
    # In the dictionaries' order: rounding may give one text slightly different scores in two.
    for each in found:
        distinct.setdefault((search_key(each.headword), each.definition), each)
    return sorted(distinct.values(), key=lambda each: -each.score)[:limit]
