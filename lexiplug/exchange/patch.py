"""Makes an original record say what its entry says now, and touches nothing else.

An item with no record starts as an empty node, so writing from scratch is the same operation.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..dictionary import Entry, Example, Reference, Sense
from ..dictionary.display import citation
from .credit import Credit
from .layout import Layout, RecordReader, Slots
from .links import Links
from .losses import count_entry, count_lost_parts
from .slots import Each, Items, Variants
from .tree import Node, Placed
from .types import Format, Writing, absorbed

_ENTRY_FIELDS = {
    "headword": "headwords",
    "homograph": "homograph numbers",
    "pos": "parts of speech",
    "gender": "genders",
    "pronunciations": "pronunciations",
    "inflections": "inflections",
    "variants": "variants",
    "etymology": "etymologies",
    "labels": "labels",
    "notes": "notes",
    "references": "cross-references",
}
_SENSE_FIELDS = {
    "pos": "parts of speech of senses",
    "gloss": "glosses",
    "construction": "constructions",
    "labels": "labels",
    "definition": "definitions",
    "translations": "translations",
    "notes": "notes",
    "references": "cross-references",
}
_EXAMPLE_FIELDS = {
    "text": "examples",
    "span": "marks of the headword in examples",
    "author": "",
    "title": "",
    "date": "",
    "source": "sources of examples",
    "translations": "translations of examples",
}
# The order is that of writing; each name is for the report, should a format lack the field.

Parse = Callable[[str, str], Node]
"""Takes a record and its kind: entry, sense or example."""


Unused = dict[str, deque[Node]]
"""By their text, the original nodes that no item has claimed yet."""


def _unused(nodes: Sequence[Node]) -> Unused:
    by_source: Unused = defaultdict(deque)
    for node in nodes:
        by_source[node.source()].append(node)
    return by_source


class Patcher:
    """Gives the tree of each entry of one export, from the records of one imported file."""

    def __init__(self, format: Format, layout: Layout, parse: Parse, job: Writing) -> None:
        self.format = format
        self.layout = layout
        self.parse = parse
        self.job = job
        self._links = Links(job)
        self._reader = RecordReader(format.name, layout)
        self._pos = self._old_pos = ""
        self._senses_hold_pos = False

    def entry(self, entry: Entry) -> Node:
        """The entry's original tree with its edits, or a new tree if it has none."""
        layout = self.layout
        count_entry(self.job, entry)
        node = self._node(entry, "entry") or Node(layout.entry_name, layout.attributes(entry))
        self._absorb_merged(node, entry, "entry")
        values = {name: getattr(entry, name) for name in _ENTRY_FIELDS}
        baseline = self.job.baselines.get(entry.id)
        is_as_read = baseline and baseline.headword == entry.headword and not entry.merged
        if node.source() and baseline and is_as_read and baseline.parent_id == entry.parent_id:
            del values["headword"]  # it may be a parent's, or a stand-in for none
        variants = layout.entry.get("variants")
        if variants and variants.read(node) == entry.variants:
            del values["variants"]  # a new headword changes which spellings count as further ones

        own_pos = layout.entry["pos"].read(node) if "pos" in layout.entry else ""
        self._pos = entry.pos
        self._old_pos = own_pos or self._reader.pos(node)
        self._senses_hold_pos = bool(entry.senses) and "pos" in layout.sense
        self._senses_hold_pos &= "pos" not in layout.entry or own_pos != self._old_pos
        if self._senses_hold_pos:
            del values["pos"]
        self._write(node, layout.entry, values, _ENTRY_FIELDS)

        senses = entry.senses
        if not layout.subsenses:
            senses = tuple(entry.all_senses())
            self.job.leave_out("levels of subsenses", sum(bool(s.subsenses) for s in senses))
        self._senses(node, layout.senses, self._own_sense(node, senses))
        return node

    def _node(self, item: object, kind: str, unused: Unused | None = None) -> Node | None:
        """The item's original node: from among `unused`, or parsed anew if it has moved."""
        if not (record := self.format.record_of(item)):
            return None
        if unused and unused.get(record):
            return unused[record].popleft()
        return self.parse(record, kind)

    def _write(
        self, node: Node, slots: Slots, values: Mapping[str, Any], names: Mapping[str, str]
    ) -> None:
        for name, value in values.items():
            if not (slot := slots.get(name)):
                if value and names[name]:
                    self.job.leave_out(names[name])
            elif (old := slot.read(node)) != value:
                items = slot.listed if isinstance(slot, Variants) else slot
                if isinstance(items, Each):
                    if name == "references":
                        value = [each if each in old else self._link(each, items) for each in value]
                    for item in (each for each in value if each not in old):
                        count_lost_parts(self.job, item, items.as_held(item))
                slot.write(node, value, self.layout.order)

    def _link(self, reference: Reference, slot: Each) -> Reference:
        """`reference` in the file's terms: its target's outside id and present headword."""
        kind = self.layout.relation_names.get(reference.kind.lower(), reference.kind)
        found = self._links.resolve(reference)
        if found and (reference.target or self.layout.link):
            entry, sense = found
            target = (sense and self._id_of(sense)) or self._id_of(entry)
            reference = Reference(target, kind, entry.headword)
        else:
            reference = Reference("", kind, reference.text)
        if not getattr(reference, slot.main):
            self.job.report.skipped["cross-references to missing or ambiguous headwords"] += 1
        return reference

    def _id_of(self, item: Entry | Sense) -> str:
        node = self._node(item, "entry" if isinstance(item, Entry) else "sense")
        link = self.layout.link
        return link.read(node or Node("", self.layout.attributes(item))) if link else ""

    def _own_sense(self, node: Node, senses: Sequence[Sense]) -> Sequence[Sense]:
        """Patch the definition and examples that hang directly off an entry; return the rest."""
        slots, first = self.layout.own_sense, senses[0] if senses else None
        if first and self._fits_in_entry(first, is_alone=len(senses) == 1):
            self._write(node, slots, {name: getattr(first, name) for name in slots}, _SENSE_FIELDS)
            self._credit(node, first, None)
            self._examples(node, first.examples)
            return senses[1:]
        self._write(node, slots, {name: getattr(Sense(), name) for name in slots}, _SENSE_FIELDS)
        if not (beside := {each.source() for _, each in self._placed_examples(node)}):
            return senses
        examples = first.examples if first else ()
        staying = [each for each in examples if self.format.record_of(each) in beside]
        if staying and beside.issuperset(filter(None, map(self.format.record_of, examples))):
            staying = list(examples)  # new ones join the others
        self._examples(node, staying)
        stays = set(map(id, staying))
        inside = tuple(each for each in examples if id(each) not in stays)
        return [replace(first, examples=inside), *senses[1:]] if first else []

    def _fits_in_entry(self, sense: Sense, *, is_alone: bool) -> bool:
        was_own = sense.origin is not None and sense.origin.format == self.format.name
        if self.format.record_of(sense) or not (was_own or self.layout.entry_is_sense):
            return False
        others = (getattr(sense, name) for name in _SENSE_FIELDS.keys() - self.layout.own_sense)
        shows = sense.definition or sense.translations or (is_alone and sense.examples)
        return bool(shows) and not (sense.subsenses or any(others))

    def _senses(self, parent: Node, items: Items, senses: Sequence[Sense]) -> None:
        old = items.placed(parent)
        before = [node for _, node in old]
        unused = _unused(before)
        new = [self._sense(sense, items, unused) for sense in senses]
        if new != before:
            items.arrange(parent, old, new, self.layout.order)
            self._renumber(before, new)

    def _sense(self, sense: Sense, items: Items, unused: Unused) -> Node:
        layout = self.layout
        node = self._node(sense, "sense", unused) or Node("", layout.attributes(sense))
        node.name = items.new().name
        self._absorb_merged(node, sense, "sense")
        values = {name: getattr(sense, name) for name in _SENSE_FIELDS}
        slots = layout.sense
        if "pos" in slots and not sense.pos:  # the sense follows its entry
            is_due = not node.source() or self._pos != self._old_pos
            if slots["pos"].read(node) or (self._senses_hold_pos and is_due):
                values["pos"] = self._pos
        is_drafted = sense.definition and sense.provenance and sense.provenance.kind == "drafted"
        if is_drafted and layout.drafted and slots["definition"].read(node) != sense.definition:
            slots = {**slots, "definition": layout.drafted}
        self._write(node, slots, values, _SENSE_FIELDS)
        self._credit(node, sense, layout.credit)
        self._examples(node, sense.examples)
        if layout.subsenses:
            self._senses(node, layout.subsenses, sense.subsenses)
        return node

    def _credit(self, node: Node, sense: Sense, slot: Credit | None) -> None:
        """An unreviewed draft needs none, as its mark names the reference."""
        provenance = sense.provenance if sense.definition and not sense.is_unreviewed else None
        if slot:
            slot.write(node, provenance, self.layout.order)
        elif provenance and provenance.credit:
            self.job.leave_out("credits to reference dictionaries")

    def _renumber(self, before: Sequence[Node], after: Sequence[Node]) -> None:
        for slot in self.layout.numbers:
            numbers = [re.fullmatch(r"(\d{1,4})(\D*)", slot.read(node)) for node in before]
            if found := [(place, number) for place, number in enumerate(numbers) if number]:
                place, first = found[0]
                for number, node in enumerate(after, max(0, int(first[1]) - place)):
                    if slot.read(node) != (text := f"{number}{first[2]}"):
                        slot.write(node, text, self.layout.order)

    def _placed_examples(self, parent: Node) -> list[Placed]:
        text = self.layout.example["text"]
        return [placed for placed in self.layout.examples.placed(parent) if text.read(placed[1])]

    def _examples(self, parent: Node, examples: Sequence[Example]) -> None:
        items, slots = self.layout.examples, self.layout.example
        old = self._placed_examples(parent)
        unused = _unused([node for _, node in old])
        new = []
        for example in examples:
            node = self._node(example, "example", unused) or items.new()
            values = {name: getattr(example, name) for name in _EXAMPLE_FIELDS}
            if "author" not in slots:
                values["source"] = citation(example)
            self._write(node, slots, values, _EXAMPLE_FIELDS)
            new.append(node)
        items.arrange(parent, old, new, self.layout.order)

    def _absorb_merged(self, node: Node, item: Entry | Sense, kind: str) -> None:
        """Take over what the records of merged items hold, but for the parts that moved whole."""
        layout = self.layout
        for other in absorbed(item):
            if donor := self._node(other, kind):
                nested = layout.senses if kind == "entry" else layout.subsenses
                moved = self._placed_examples(donor) + (nested.placed(donor) if nested else [])
                for parent, child in moved:
                    parent.remove(child)
                identity = (layout.entry_id, layout.sense_id, *layout.numbers)
                for slot in (*identity, *(layout.own_sense.values() if kind == "entry" else ())):
                    if slot:
                        slot.write(donor, "", layout.order)
                node.attrs = donor.attrs | node.attrs
                self._absorb(node, donor)

    def _absorb(self, node: Node, donor: Node) -> None:
        for child in [child for child in donor.children if not child.inline]:
            twins = node.named(child.name)
            if any(_shape(twin) == _shape(child) for twin in twins):
                continue
            twins = [twin for twin in twins if _variety(twin) == _variety(child)]
            if not twins or child.name not in self.layout.single:
                node.add(child, self.layout.order)
                continue
            self._absorb(twins[0], child)
            wordings = dict.fromkeys(filter(None, (twins[0].value(), child.value())))
            if (joined := "; ".join(wordings)) != twins[0].value():
                twins[0].set_value(joined)


def _variety(node: Node) -> list[str | None]:
    return [node.attrs.get(name) for name in ("lang", "xml:lang", "type")]


def _shape(node: Node) -> tuple[Any, ...]:
    return node.name, node.attrs, node.value(), [_shape(child) for child in node.children]
