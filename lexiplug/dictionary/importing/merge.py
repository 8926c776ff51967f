"""Three-way merge of an entry: as it was (base), as edited here (ours), as read (theirs)."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Literal

from ..editing import Senses
from ..types import Entry, Example, Provenance, Sense
from .comparing import ENTRY_FIELDS, EXAMPLE_FIELDS, SENSE_FIELDS, content, pair_alike, wording

Winner = Literal["base", "ours", "theirs"]


@dataclass(frozen=True, slots=True)
class Conflict:
    """Both the file and an editor changed this, each in their own way."""

    headword: str
    field: str
    ours: str
    theirs: str

    def __str__(self) -> str:
        return f"{self.headword}, {self.field}: “{self.ours}” here, “{self.theirs}” in the file"


class Merge:
    """Takes each side's changes. Where they clash `winner` decides, and `conflicts` says so.

    With `restoring`, `ours` is not an edit of `base` but the original that `base` is a format's
    lossy copy of, so their items correspond even where they read differently.
    """

    def __init__(self, winner: Winner = "ours", *, restoring: bool = False) -> None:
        self.conflicts: list[Conflict] = []
        self._winner = winner
        self._restoring = restoring
        self._headword = ""

    def entry(self, base: Entry, ours: Entry, theirs: Entry) -> Entry:
        """`ours` with the changes from `base` to `theirs`. Senses correspond by id."""
        self._headword = ours.headword
        values = self._values(ENTRY_FIELDS, base, ours, theirs)
        return replace(ours, **values, senses=self._senses(base, ours, theirs))

    def deleted_entry(self, base: Entry, theirs: Entry) -> Entry | None:
        """What becomes of an entry that was deleted here."""
        self._headword = theirs.headword
        return self._survivor(base, None, theirs)

    def _settled[T](self, field: str, base: T, ours: T, theirs: T) -> T:
        self.conflicts.append(Conflict(self._headword, field, _shown(ours), _shown(theirs)))
        return {"base": base, "ours": ours, "theirs": theirs}[self._winner]

    def _values(self, names: Sequence[str], *sides: object) -> dict[str, Any]:
        return {name: self._value(name, *(getattr(side, name) for side in sides)) for name in names}

    def _value(self, name: str, base: Any, ours: Any, theirs: Any) -> Any:
        if theirs in (base, ours):
            return ours
        if ours == base:
            return theirs
        if name == "span":
            return ours
        if isinstance(ours, tuple):
            return self._items(name, base, ours, theirs)
        return self._settled(name, base, ours, theirs)

    def _survivor[Mergeable: (Entry, Sense, Example)](
        self, base: Mergeable | None, ours: Mergeable | None, theirs: Mergeable | None
    ) -> Mergeable | None:
        """An item that only one side has: it added it, or the other side deleted it."""
        survivor = ours or theirs
        if base is None or survivor is None:
            return survivor
        if content(survivor) == content(base):
            return None
        return self._settled(type(base).__name__.lower(), base, ours, theirs)

    # Lists: examples, translations, labels and the like

    def _items(
        self, name: str, base: Sequence[Any], ours: Sequence[Any], theirs: Sequence[Any]
    ) -> tuple[Any, ...]:
        our_keys = _keyed(base, ours, in_order=self._restoring)
        their_keys = _keyed(base, theirs, in_order=False)
        old: dict[Any, Any] = dict(enumerate(base))
        keys = _merged_order(list(old), list(our_keys), list(their_keys))
        merged = (self._item(name, old.get(k), our_keys.get(k), their_keys.get(k)) for k in keys)
        return tuple(item for item in merged if item is not None)

    def _item(self, name: str, base: Any, ours: Any, theirs: Any) -> Any:
        if ours is None or theirs is None:
            if name == "examples":
                return self._survivor(base, ours, theirs)
            survivor = theirs if ours is None else ours
            is_deleted = base is not None and survivor == base
            is_deleted |= base is not None and self._restoring and theirs is None
            return None if is_deleted else survivor
        if name == "examples":
            return self._example(base or Example(ours.text), ours, theirs)
        if name == "references" and base and theirs.text != base.text:
            return theirs  # our target would lead to the old word
        if base is None or not is_dataclass(base):
            return ours if base is None else self._value(name, base, ours, theirs)
        return replace(ours, **self._values([f.name for f in fields(base)], base, ours, theirs))

    def _example(self, base: Example, ours: Example, theirs: Example) -> Example:
        values = self._values(EXAMPLE_FIELDS, base, ours, theirs)
        if values["text"] != ours.text:
            values["span"] = _span_in(values["text"], theirs) or _span_in(values["text"], ours)
        elif values["text"] != theirs.text:
            values["span"] = ours.span
        return replace(ours, **values)

    # Senses

    def _sense(self, base: Sense, ours: Sense, theirs: Sense) -> Sense:
        values = self._values(SENSE_FIELDS[1:], base, ours, theirs)
        values["examples"] = self._items("examples", base.examples, ours.examples, theirs.examples)
        was, mine, read = ((side.definition, side.is_unreviewed) for side in (base, ours, theirs))
        worded = theirs
        if read in (was, mine):
            worded = ours
        elif mine != was:
            worded = self._settled("definition", base, ours, theirs)
        provenance = worded.provenance
        if worded is theirs:
            provenance = _edited(
                base if base.is_unreviewed and not ours.definition else ours, theirs
            )
        return replace(ours, **values, definition=worded.definition, provenance=provenance)

    def _senses(self, *sides: Entry) -> Senses:
        base, ours, theirs = (
            {sense.id: replace(sense, subsenses=()) for sense in side.all_senses()}
            for side in sides
        )
        merged: dict[str, Sense] = {}
        for key in _merged_order(list(base), list(ours), list(theirs)):
            if key in ours and key in theirs:
                merged[key] = self._sense(base.get(key, Sense()), ours[key], theirs[key])
            elif self._restoring and key in base and key in theirs and base[key].is_unreviewed:
                # A waiting draft that the export showed becomes a sense once someone touches it.
                if content(base[key]) != content(theirs[key]):
                    merged[key] = self._sense(base[key], base[key], theirs[key])
            elif survivor := self._survivor(base.get(key), ours.get(key), theirs.get(key)):
                merged[key] = survivor
        return _nested(merged, *(dict(_parents(side.senses)) for side in sides))


def _edited(ours: Sense, theirs: Sense) -> Provenance | None:
    """A draft or a looked-up definition is still owed its credit when another tool edits it."""
    provenance = ours.provenance
    is_owed = provenance is not None and provenance.kind in ("drafted", "looked-up")
    if not provenance or not is_owed or not theirs.definition or theirs.is_unreviewed:
        return theirs.provenance
    if theirs.definition == ours.definition:
        return replace(provenance, outcome="accepted")
    editor = ""
    if read := theirs.provenance:
        editor = read.source if read.kind == "imported" else read.editor
    original = provenance.original or ours.definition
    return replace(provenance, outcome="edited", original=original, editor=editor)


def _span_in(text: str, example: Example) -> tuple[int, int] | None:
    """Where the word that `example` marks stands in `text`."""
    if example.span is None or example.text == text:
        return example.span
    word = example.text[slice(*example.span)]
    start = text.find(word)
    return (start, start + len(word)) if start >= 0 else None


def _keyed(base: Sequence[Any], side: Sequence[Any], *, in_order: bool) -> dict[Any, Any]:
    """The items of `side`, each under the index of the one in `base` that it was.

    A new item's key is its text, so that one which both sides added is one item.
    """
    places: dict[str, deque[int]] = defaultdict(deque)
    for index, item in enumerate(base):
        places[_text(item)].append(index)
    was = {j: places[_text(item)].popleft() for j, item in enumerate(side) if places[_text(item)]}
    old = sorted(index for left in places.values() for index in left)
    new = [j for j in range(len(side)) if j not in was]
    if in_order and len(old) == len(new):
        was.update(zip(new, old, strict=True))
    else:
        pairs = pair_alike([_text(base[i]) for i in old], [_text(side[j]) for j in new])
        was.update((new[j], old[i]) for i, j in pairs.items())
    keyed: dict[Any, Any] = {}
    repeats: dict[str, int] = defaultdict(int)
    for j, item in enumerate(side):
        repeats[_text(item)] += j not in was
        keyed[was.get(j, (_text(item), repeats[_text(item)]))] = item
    return keyed


def _text(item: Any) -> str:
    return item if isinstance(item, str) else item.text or getattr(item, "target", "")


def _merged_order(base: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
    """Every key of either side: in our order if we have rearranged them, else in the file's."""
    lead, other = ours, theirs
    if base and _among(ours, base) == _among(base, ours):
        lead, other = theirs, ours
    leading = set(lead)
    after: dict[Any, list[Any]] = defaultdict(list)
    previous = None if base or not lead else lead[-1]
    for key in other:
        if key not in leading:
            after[previous].append(key)
        elif base:
            previous = key
    return [*after[None], *(each for key in lead for each in (key, *after[key]))]


def _among(keys: list[Any], others: list[Any]) -> list[Any]:
    return list(filter(set(others).__contains__, keys))


def _parents(senses: Senses, parent: str = "") -> Iterator[tuple[str, str]]:
    for sense in senses:
        yield sense.id, parent
        yield from _parents(sense.subsenses, sense.id)


def _nested(
    senses: dict[str, Sense], base: dict[str, str], ours: dict[str, str], theirs: dict[str, str]
) -> Senses:
    """`senses` as a tree, each under our parent for it unless only the file has moved it."""
    parents: dict[str, str] = {}
    children: dict[str, list[str]] = defaultdict(list)
    for key in senses:
        follows_file = key in theirs and ours.get(key) == base.get(key)
        parent = theirs[key] if follows_file or key not in ours else ours[key]
        ancestor = parent
        while ancestor and ancestor != key:
            ancestor = parents.get(ancestor, "")
        if ancestor or parent not in senses:  # the two sides' moves would make a circle
            parent = ""
        parents[key] = parent
        children[parent].append(key)

    def under(parent: str) -> Senses:
        return tuple(replace(senses[key], subsenses=under(key)) for key in children[parent])

    return under("")


def _shown(value: object) -> str:
    if value is None:
        return "(deleted)"
    if isinstance(value, Entry):
        return "; ".join(map(wording, value.senses))
    if isinstance(value, Sense):
        return wording(value)
    return value.text if isinstance(value, Example) else str(value)
