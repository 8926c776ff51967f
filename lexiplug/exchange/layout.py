"""A format's map from lexiplug's fields to places in its records, and reading by that map."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..dictionary import Entry, Example, Origin, Sense
from .credit import Credit
from .slots import Items, Slot, Text
from .tree import Node, Order, Placed
from .types import NO_HEADWORD

Slots = Mapping[str, Slot]
"""By the name of a field of `Entry`, `Sense` or `Example`."""

OWN_SENSE_FIELDS = ("definition", "translations")
"""What an entry may hold directly, as a sense with no node of its own."""


def _no_attributes(item: Entry | Sense) -> dict[str, str]:
    return {}


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    """Where a format keeps each field of an entry, a sense and an example."""

    entry_name: str = "entry"
    entry: Slots
    senses: Items
    sense: Slots
    examples: Items
    example: Slots
    subsenses: Items | None = None
    """Without it, subsenses are written as senses."""
    subentry_name: str = ""
    """Without it, subentries are written as entries."""
    other_entry_names: Collection[str] = ()
    other_subentry_names: Collection[str] = ()
    """Further names that are read as entries and as subentries, and that such nodes keep."""
    entry_id: Slot | None = None
    sense_id: Slot | None = None
    attributes: Callable[[Entry | Sense], dict[str, str]] = _no_attributes
    """Those of a new entry or sense. An id among them must end with the item's own id."""
    link: Text | None = None
    """The id by which a reference points to an entry or sense."""
    relation_names: Mapping[str, str] = field(default_factory=dict)
    """The format's own names for kinds of cross-reference, such as "see" and "synonym"."""
    numbers: Sequence[Text] = ()
    """Sense numbers, which follow when senses are added, moved or removed."""
    drafted: Slot | None = None
    """Where a drafted definition goes, if not where a typed one does."""
    credit: Credit | None = None
    """Where a sense names the reference that its definition was taken from or guided by."""
    order: Order = field(default_factory=dict)
    single: Collection[str] = ()
    """Names that a parent may hold once for each language and type; a merge joins them."""
    entry_is_sense: bool = False
    """Whether the file has definitions but no senses, so that new entries should follow suit."""

    @property
    def own_sense(self) -> Slots:
        """The slots of a sense that an entry may hold directly."""
        return {name: self.sense[name] for name in OWN_SENSE_FIELDS if name in self.sense}

    def nested(self, node: Node) -> Iterator[Placed]:
        """The subentries directly under an entry, wherever they sit in it."""
        for child in node.children:
            if child.name == self.subentry_name or child.name in self.other_subentry_names:
                yield node, child
            elif child.children:
                yield from self.nested(child)


def _by_start(slots: Slots) -> dict[str, list[tuple[str, Slot]]]:
    index: dict[str, list[tuple[str, Slot]]] = {"": []}
    for name, slot in slots.items():
        for start in slot.starts:
            index.setdefault(start, []).append((name, slot))
    return index


def _fields(index: Mapping[str, list[tuple[str, Slot]]], node: Node) -> dict[str, Any]:
    """Read only the slots that the node has children for: most records use few of them."""
    values = {name: slot.read(node) for name, slot in index[""]}
    for child in node.children:
        for name, slot in index.get(child.name, ()):
            if name not in values:
                values[name] = slot.read(node)
    return values


class RecordReader:
    """Turns records into entries. Every entry, sense and example keeps its original text."""

    def __init__(self, format_name: str, layout: Layout) -> None:
        self.format_name = format_name
        self.layout = layout
        self.textless_examples = 0
        """How many examples had a translation or a source but no text, and were left out."""
        self._entry = _by_start(layout.entry)
        self._sense = _by_start(layout.sense)
        self._example = _by_start(layout.example)
        self._own_sense = _by_start(layout.own_sense)

    def entries(self, node: Node, parent: Entry | None = None) -> Iterator[Entry]:
        """The entry, then its subentries."""
        values = _fields(self._entry, node)
        values["headword"] = values.get("headword") or (parent.headword if parent else NO_HEADWORD)
        values["pos"] = values.get("pos") or self.pos(node)
        senses = [self._read_sense(each, values["pos"]) for each in self.layout.senses.nodes(node)]
        examples = self._examples(node)
        own = _fields(self._own_sense, node)
        if any(own.values()) or (examples and not senses):
            senses.insert(0, Sense(**own, examples=examples, origin=Origin(self.format_name)))
        elif examples:
            senses[0] = replace(senses[0], examples=senses[0].examples + examples)
        entry = Entry(
            **values,
            senses=tuple(senses),
            parent_id=parent.id if parent else "",
            origin=self._origin(node, self.layout.entry_id),
        )
        yield entry
        if self.layout.subentry_name:
            for _, child in self.layout.nested(node):
                yield from self.entries(child, entry)

    def pos(self, node: Node) -> str:
        """The first part of speech that an entry's senses give."""
        slot = self.layout.sense.get("pos")
        return (
            next(filter(None, map(slot.read, self.layout.senses.nodes(node))), "") if slot else ""
        )

    def _origin(self, node: Node, id_slot: Slot | None) -> Origin:
        return Origin(self.format_name, id_slot.read(node) if id_slot else "", node.source())

    def _read_sense(self, node: Node, entry_pos: str) -> Sense:
        node.read = "attribute"  # even an empty sense is taken
        for number in self.layout.numbers:
            number.read(node)
        values = _fields(self._sense, node)
        if values.get("pos") == entry_pos:
            del values["pos"]
        if self.layout.credit and values.get("definition"):
            values["provenance"] = self.layout.credit.read(node)
        if self.layout.subsenses and (nested := self.layout.subsenses.nodes(node)):
            values["subsenses"] = tuple(self._read_sense(each, entry_pos) for each in nested)
        origin = self._origin(node, self.layout.sense_id)
        return Sense(**values, examples=self._examples(node), origin=origin)

    def _examples(self, parent: Node) -> tuple[Example, ...]:
        examples = []
        for node in self.layout.examples.nodes(parent):
            values = _fields(self._example, node)
            if values.get("text"):
                examples.append(Example(**values, origin=self._origin(node, None)))
            elif any(values.values()):
                self.textless_examples += 1
        return tuple(examples)
