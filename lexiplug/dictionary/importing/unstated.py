"""Fields that a file does not speak of, and that its import must therefore leave alone.

A field is named by its level: "entry.etymology", "sense.definition", "example.author".
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from ..editing import Senses, map_senses
from ..types import Entry, Example, Sense
from .comparing import ENTRY_FIELDS, EXAMPLE_FIELDS, SENSE_FIELDS, wording

_BLANK: dict[str, Any] = {"entry": Entry(""), "sense": Sense(), "example": Example("")}
_NAMES = {
    "entry": ENTRY_FIELDS[1:],
    "sense": (*SENSE_FIELDS, "examples"),
    "example": EXAMPLE_FIELDS[1:],
}


def filled_fields(entries: Iterable[Entry]) -> set[str]:
    """The fields that hold something in at least one of these entries."""
    empty = {level: set(names) for level, names in _NAMES.items()}

    def visit(level: str, item: object) -> None:
        blank = _BLANK[level]
        empty[level] -= {n for n in empty[level] if getattr(item, n) != getattr(blank, n)}

    for entry in entries:
        visit("entry", entry)
        for sense in entry.all_senses():
            visit("sense", sense)
            for example in sense.examples:
                visit("example", example)
    return {f"{level}.{n}" for level, names in _NAMES.items() for n in set(names) - empty[level]}


class Unstated:
    """All fields but `stated`. Blanking them in the base makes a merge see no change in them."""

    def __init__(self, stated: Collection[str]) -> None:
        if "example.text" in stated:
            stated = {*stated, "sense.examples"}
        self._blanks = {
            level: {n: getattr(_BLANK[level], n) for n in names if f"{level}.{n}" not in stated}
            for level, names in _NAMES.items()
        }
        self.spared: set[str] = set()
        """Those that `blanked` has found something in."""

    def blanked(self, entry: Entry) -> Entry:
        """`entry` as a file with only the stated fields would have it."""

        def blank_sense(sense: Sense) -> Sense:
            examples = tuple(self._blank("example", each) for each in sense.examples)
            return self._blank("sense", replace(sense, examples=examples))

        return replace(self._blank("entry", entry), senses=map_senses(entry.senses, blank_sense))

    def without_unseen_senses(self, base: Entry, original: Entry, theirs: Entry) -> Entry:
        """The blanked `base`, less the senses that the file lacks only for want of a field."""
        present = {sense.id for sense in theirs.all_senses()}
        unseen = {
            before.id
            for before, blanked in zip(original.all_senses(), base.all_senses(), strict=True)
            if before.id not in present and _is_hidden(before, blanked)
        }
        return replace(base, senses=_without(base.senses, unseen)) if unseen else base

    def _blank(self, level: str, item: Any) -> Any:
        filled = {n: blank for n, blank in self._blanks[level].items() if getattr(item, n) != blank}
        self.spared.update(f"{level}.{name}" for name in filled)
        if "definition" in filled:
            filled["provenance"] = None
        return replace(item, **filled) if filled else item


def _is_hidden(sense: Sense, blanked: Sense) -> bool:
    return sense.definition != blanked.definition or bool(wording(sense) and not wording(blanked))


def _without(senses: Senses, ids: set[str]) -> Senses:
    kept: list[Sense] = []
    for sense in senses:
        below = _without(sense.subsenses, ids)
        kept += below if sense.id in ids else [replace(sense, subsenses=below)]
    return tuple(kept)
