"""Three-way merge of an entry: as last imported (base), as edited here (ours), as read (theirs)."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, TypeVar

from lexiplug.language.folding import nfc

from ..editing import Senses, map_senses
from ..types import Entry, Example, Sense

Item = TypeVar("Item", Entry, Sense, Example)

_GUID = re.compile(r"[0-9a-f]{32}$")
_MERGED_APART = {"id", "version", "source_id", "senses", "subsenses", "merged"}
_MERGED_APART |= {"origin", "provenance"}


@dataclass(frozen=True, slots=True)
class Conflict:
    """Both the file and an editor changed this, each in their own way."""

    headword: str
    field: str
    ours: str
    theirs: str

    def __str__(self) -> str:
        return f"{self.headword}, {self.field}: “{self.ours}” here, “{self.theirs}” in the file"


def outside_id(item: Entry | Sense) -> str:
    return item.origin.id if item.origin else ""


def guid_in(name: str) -> str:
    """The globally unique id that `name` ends with, spelt as ours are; else empty."""
    found = _GUID.search(name.replace("-", "").lower()) if len(name) >= 32 else None
    return found[0] if found else ""


def aligned(theirs: Entry, base: Entry, ours: Entry | None) -> Entry:
    """`theirs` with the ids of the entry and senses that it is a new reading of."""
    unmatched = list(theirs.all_senses())
    contents = Counter(map(_content, unmatched))
    # The file descends from the last import or from an export: the closer one names senses first.
    sides = sorted(
        (list(side.all_senses()) for side in (base, ours) if side),
        key=lambda senses: _distance(Counter(map(_content, senses)), contents),
    )
    known = [sense for side in sides for sense in side]
    ids: dict[str, str] = {}

    def pair(key: Callable[[Sense], Hashable], key_of_known: Callable[[Sense], Hashable]) -> None:
        taken, free = set(ids.values()), dict[Hashable, list[str]]()
        for sense in reversed(known):
            free.setdefault(key_of_known(sense), []).append(sense.id)
        for sense in unmatched:
            candidates = free.get(name, []) if (name := key(sense)) else []
            while candidates and sense.id not in ids:
                if (candidate := candidates.pop()) not in taken:
                    ids[sense.id] = candidate
                    taken.add(candidate)
        unmatched[:] = [sense for sense in unmatched if sense.id not in ids]

    pair(_guid, lambda sense: sense.id)
    # Wording goes before a short id, because some files number their senses by position.
    for key in (_guid, _id_and_content, _id_and_wording, wording, outside_id):
        pair(key, key)
    taken = set(ids.values())
    left = [s for s in base.all_senses() if s.id not in taken and not outside_id(s)]
    ids |= {new.id: old.id for new, old in zip(unmatched, left, strict=False)}

    imported = {sense.id: sense for sense in base.all_senses()}

    def adopt(sense: Sense) -> Sense:
        sense = replace(sense, id=ids.get(sense.id, sense.id))
        old = imported.get(sense.id)
        same = old and old.definition == sense.definition
        return replace(sense, provenance=old.provenance) if old and same else sense

    return replace(theirs, id=base.id, senses=map_senses(theirs.senses, adopt))


class Merge:
    """Takes each side's changes. Where they clash one side wins, and `conflicts` says so."""

    def __init__(self, headword: str, *, prefer_file: bool, keep_origins: bool) -> None:
        self.conflicts: list[Conflict] = []
        self._headword, self._prefer_file, self._keep_origins = headword, prefer_file, keep_origins

    def entry(self, base: Entry, ours: Entry, theirs: Entry) -> Entry:
        return replace(self._item(base, ours, theirs), senses=self._senses(base, ours, theirs))

    def revives(self, base: Entry, theirs: Entry) -> bool:
        """Whether an entry that was deleted here comes back."""
        return self._either(base, None, theirs, base) is not None

    def _file_wins(self, field: str, ours: object, theirs: object) -> bool:
        self.conflicts.append(Conflict(self._headword, field, str(ours), str(theirs)))
        return self._prefer_file

    def _item(self, base: Item, ours: Item, theirs: Item) -> Item:
        values = {
            name: self._value(name, *(getattr(side, name) for side in (base, ours, theirs)))
            for name in (field.name for field in fields(ours))
            if name not in _MERGED_APART
        }
        values["origin"] = (ours.origin if self._keep_origins else None) or theirs.origin
        if isinstance(ours, Sense) and values["definition"] != ours.definition:
            values["provenance"] = theirs.provenance
        return replace(ours, **values)

    def _value(self, name: str, base: Any, ours: Any, theirs: Any) -> Any:
        if theirs in (base, ours):
            return ours
        if ours == base:
            return theirs
        if name == "examples":
            return self._examples(base, ours, theirs)
        if isinstance(ours, tuple) and name != "span":
            kept = tuple(item for item in ours if item in theirs or item not in base)
            return kept + tuple(item for item in theirs if item not in ours + base)
        return theirs if self._file_wins(name, ours, theirs) else ours

    def _examples(self, *sides: tuple[Example, ...]) -> tuple[Example, ...]:
        base, ours, theirs = (_by_text(side) for side in sides)
        merged = (
            self._either(base.get(key), ours.get(key), theirs.get(key), Example(key[0]))
            for key in ours | theirs
        )
        return tuple(filter(None, merged))

    def _either(
        self, base: Item | None, ours: Item | None, theirs: Item | None, blank: Item
    ) -> Item | None:
        """An item that one side may have added or deleted."""
        if ours and theirs:
            return self._item(base or blank, ours, theirs)
        survivor = ours or theirs
        if base is None or survivor is None:
            return survivor
        if replace(survivor, origin=None) == replace(base, origin=None):
            return None
        kind = type(base).__name__.lower()
        return theirs if self._file_wins(kind, _shown(ours), _shown(theirs)) else ours

    def _senses(self, *sides: Entry) -> Senses:
        base, ours, theirs = (
            {sense.id: replace(sense, subsenses=()) for sense in side.all_senses()}
            for side in sides
        )
        merged = {
            key: sense
            for key in ours | theirs
            if (sense := self._either(base.get(key), ours.get(key), theirs.get(key), Sense()))
        }
        old, lead, other = (dict(_parents(side.senses)) for side in sides)
        if old and _among(lead, old) == _among(old, lead):  # not rearranged here
            lead, other = other, lead
        order, previous = list(lead), None
        for key in other:
            if key not in lead:
                order.insert(
                    order.index(previous) + 1 if previous else 0 if old else len(order), key
                )
            previous = key if old else None
        children: dict[str, list[str]] = {}
        for key in filter(merged.__contains__, order):
            parent = lead[key] if key in lead else other[key]
            children.setdefault(parent if parent in merged else "", []).append(key)

        def under(parent: str) -> Senses:
            return tuple(replace(merged[k], subsenses=under(k)) for k in children.get(parent, ()))

        return under("")


def _guid(sense: Sense) -> str:
    return guid_in(outside_id(sense))


def wording(sense: Sense) -> str:
    translations = "; ".join(translation.text for translation in sense.translations)
    examples = "; ".join(example.text for example in sense.examples)
    return nfc(sense.definition or sense.gloss or translations or examples)


def _content(sense: Sense) -> Hashable:
    return sense.definition, sense.gloss, *(example.text for example in sense.examples)


def _distance(first: Counter[Hashable], second: Counter[Hashable]) -> int:
    return (first - second).total() + (second - first).total()


def _id_and_content(sense: Sense) -> Hashable:
    return outside_id(sense), _content(sense)


def _id_and_wording(sense: Sense) -> Hashable:
    return outside_id(sense), wording(sense)


def _shown(item: Entry | Sense | Example | None) -> str:
    if item is None:
        return "(deleted)"
    if isinstance(item, Entry):
        return "; ".join(map(wording, item.senses))
    return item.text if isinstance(item, Example) else wording(item)


def _by_text(examples: tuple[Example, ...]) -> dict[tuple[str, int], Example]:
    seen: dict[str, int] = {}
    found = {}
    for example in examples:
        seen[example.text] = seen.get(example.text, 0) + 1
        found[example.text, seen[example.text]] = example
    return found


def _parents(senses: Senses, parent: str = "") -> Iterator[tuple[str, str]]:
    for sense in senses:
        yield sense.id, parent
        yield from _parents(sense.subsenses, sense.id)


def _among(parents: dict[str, str], others: dict[str, str]) -> list[tuple[str, str]]:
    return [(key, parent) for key, parent in parents.items() if key in others]
