"""Which stored sense each sense of a file stands for."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Literal

from ..editing import map_senses
from ..types import Entry, Sense
from .comparing import guid_in, outside_id, pair_alike, wording

Trust = Literal["same wording", "like wording", "position"]
"""The weakest evidence that pairs two senses. Only a version of the same file earns the last."""

_Key = Callable[[Sense], Hashable]


def aligned(theirs: Entry, versions: Sequence[Entry], trust: Trust) -> Entry:
    """`theirs` with the ids of the entry and senses that it is a new reading of.

    `versions` are what it may have been edited from, the likeliest first.
    """
    senses = list(theirs.all_senses())
    first = list(versions[0].all_senses())
    if list(map(_id_and_content, senses)) == list(map(_id_and_content, first)):
        ids = {new.id: old.id for new, old in zip(senses, first, strict=True)}
    else:
        ids = _pairs(senses, [list(version.all_senses()) for version in versions], trust)
    known = {sense.id: sense for version in versions for sense in version.all_senses()}

    def adopt(sense: Sense) -> Sense:
        old = known.get(ids.get(sense.id, ""))
        if old is None:
            return sense
        is_same = (old.definition, old.is_unreviewed) == (sense.definition, sense.is_unreviewed)
        return replace(sense, id=old.id, provenance=old.provenance if is_same else sense.provenance)

    return replace(theirs, id=versions[0].id, senses=map_senses(theirs.senses, adopt))


def _pairs(senses: list[Sense], versions: list[list[Sense]], trust: Trust) -> dict[str, str]:
    contents = Counter(map(_content, senses))
    closest_first = sorted(versions, key=lambda version: _distance(version, contents))
    known = [sense for version in closest_first for sense in version]
    pairing = _Pairing(senses)
    pairing.by_key(known, lambda sense: sense.id)
    pairing.by_key(known, lambda s: (_guid(s), wording(s)), lambda s: (s.id, wording(s)))
    pairing.by_key(known, _guid, lambda sense: sense.id)
    # Wording goes before a short id, because some files number their senses by position.
    for key in (_guid, _id_and_content, _id_and_wording, wording):
        pairing.by_key(known, key)
    if trust == "position":
        pairing.by_key(known, outside_id)
        pairing.by_key(versions[0], _first_example)
    if trust != "same wording":
        pairing.by_likeness(versions[0])
    if trust == "position":
        pairing.by_position(versions[0])
    return pairing.ids


class _Pairing:
    def __init__(self, senses: list[Sense]) -> None:
        self.ids: dict[str, str] = {}
        self._senses = senses
        self._taken: set[str] = set()

    def by_key(self, known: list[Sense], key: _Key, key_of_known: _Key | None = None) -> None:
        free: dict[Hashable, deque[Sense]] = defaultdict(deque)
        for old in self._free(known):
            free[(key_of_known or key)(old)].append(old)
        for new in self._unpaired():
            name = key(new)
            while name and free[name] and new.id not in self.ids:
                self._pair(new, free[name].popleft())

    def by_likeness(self, known: list[Sense]) -> None:
        old, new = self._free(known), self._unpaired()
        for i, j in pair_alike(list(map(wording, old)), list(map(wording, new))).items():
            if not (_guid(old[i]) and _guid(new[j])):
                self._pair(new[j], old[i])

    def by_position(self, known: list[Sense]) -> None:
        """Pair the senses without ids that follow the same paired sense on both sides."""
        following: dict[str, deque[Sense]] = defaultdict(deque)
        previous = ""
        for old in known:
            if old.id in self._taken:
                previous = old.id
            elif not outside_id(old):
                following[previous].append(old)
        previous = ""
        for new in self._senses:
            if new.id in self.ids:
                previous = self.ids[new.id]
            elif following[previous]:
                self._pair(new, following[previous].popleft())

    def _pair(self, new: Sense, old: Sense) -> None:
        if old.id not in self._taken:
            self.ids[new.id] = old.id
            self._taken.add(old.id)

    def _free(self, known: list[Sense]) -> list[Sense]:
        return [sense for sense in known if sense.id not in self._taken]

    def _unpaired(self) -> list[Sense]:
        return [sense for sense in self._senses if sense.id not in self.ids]


def _guid(sense: Sense) -> str:
    return guid_in(outside_id(sense))


def _first_example(sense: Sense) -> str:
    return sense.examples[0].text if sense.examples else ""


def _content(sense: Sense) -> Hashable:
    return wording(sense), sense.gloss, *(example.text for example in sense.examples)


def _id_and_content(sense: Sense) -> Hashable:
    return outside_id(sense), _content(sense)


def _id_and_wording(sense: Sense) -> Hashable:
    return outside_id(sense), wording(sense)


def _distance(senses: list[Sense], contents: Counter[Hashable]) -> int:
    own = Counter(map(_content, senses))
    return (own - contents).total() + (contents - own).total()
