"""What entries say, apart from their records and provenance, and how alike two wordings are."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from operator import attrgetter

from lexiplug.language.folding import nfc

from ..types import Entry, Example, Sense

ENTRY_FIELDS = (
    "headword",
    "homograph",
    "pos",
    "gender",
    "pronunciations",
    "inflections",
    "variants",
    "etymology",
    "labels",
    "notes",
    "references",
    "status",
    "parent_id",
    "kind",
)
SENSE_FIELDS = (
    "definition",
    "gloss",
    "construction",
    "pos",
    "labels",
    "notes",
    "translations",
    "references",
)
EXAMPLE_FIELDS = ("text", "span", "source", "author", "title", "date", "translations")

_ENTRY_VALUES = attrgetter(*ENTRY_FIELDS)
_SENSE_VALUES = attrgetter(*SENSE_FIELDS, "is_unreviewed")
_EXAMPLE_VALUES = attrgetter(*EXAMPLE_FIELDS)
_GUID = re.compile(r"[0-9a-f]{32}$")
_ALIKE = 0.6
_CHARACTERS_COMPARED = 300
_PAIRS_COMPARED = 2500


def content(item: Entry | Sense | Example) -> Hashable:
    """A value that is equal for two items that say the same."""
    if isinstance(item, Example):
        return _EXAMPLE_VALUES(item)
    if isinstance(item, Entry):
        return _ENTRY_VALUES(item), tuple((sense.id, content(sense)) for sense in item.senses)
    subsenses = tuple((sense.id, content(sense)) for sense in item.subsenses)
    return _SENSE_VALUES(item), tuple(map(_EXAMPLE_VALUES, item.examples)), subsenses


def statements(entry: Entry) -> Iterator[Hashable]:
    """The separate things that an entry says, without ids, for counting how far two differ."""
    yield entry.headword, entry.pos, entry.etymology, entry.notes, entry.labels
    for sense in entry.all_senses():
        yield _SENSE_VALUES(sense)
        yield from (example.text for example in sense.examples)


def wording(sense: Sense) -> str:
    """The words by which a person would know a sense."""
    return nfc(
        sense.definition
        or sense.gloss
        or "; ".join(translation.text for translation in sense.translations)
        or "; ".join(example.text for example in sense.examples)
    )


def wordings(entries: Iterable[Entry]) -> frozenset[str]:
    """The wording of every sense that has one."""
    return frozenset(wording(sense) for entry in entries for sense in entry.all_senses()) - {""}


def outside_id(item: Entry | Sense) -> str:
    """The id that an item had in its file; empty if none."""
    return item.origin.id if item.origin else ""


def guid_in(name: str) -> str:
    """The globally unique id that `name` ends with, spelt as ours are; else empty."""
    found = _GUID.search(name.replace("-", "").lower()) if len(name) >= 32 else None
    return found[0] if found else ""


def are_alike(first: str, second: str) -> bool:
    """Whether one text looks like a correction of the other."""
    return _likeness(first, second) >= _ALIKE


def pair_alike(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each index of `old`, that of the text in `new` which it became; the likest first."""
    if len(old) * len(new) > _PAIRS_COMPARED:
        return {}
    scored = [(-_likeness(a, b), i, j) for i, a in enumerate(old) for j, b in enumerate(new)]
    pairs: dict[int, int] = {}
    for score, i, j in sorted(scored):
        if -score >= _ALIKE and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs


def _likeness(first: str, second: str) -> float:
    if not first or not second:
        return 0.0
    first, second = first[:_CHARACTERS_COMPARED], second[:_CHARACTERS_COMPARED]
    is_extended = first.startswith(second + " ") or second.startswith(first + " ")
    ratio = SequenceMatcher(None, first, second, autojunk=False).ratio()
    return max(ratio, _ALIKE) if is_extended else ratio
