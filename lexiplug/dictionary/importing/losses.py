"""Counts what an import would take out of the dictionary, so that the user can be asked."""

from collections import Counter
from dataclasses import dataclass, field

from ..types import Entry, Example, Sense
from .comparing import ENTRY_FIELDS, EXAMPLE_FIELDS, SENSE_FIELDS, wording

_NOT_WORDING = ("headword", "homograph", "status", "parent_id", "kind", "text", "span")


@dataclass(slots=True)
class Losses:
    """What goes from entries that stay. A text that gives way to another is an edit, not a loss."""

    senses: int = 0
    examples: int = 0
    fields: int = 0
    """Definitions, notes, labels and the like, of the senses and entries that stay."""
    items: list[str] = field(default_factory=list)
    """A phrase for each, such as "bank: the sense “a slope”"."""

    def count(self, before: Entry, after: Entry, *, with_rewordings: bool = False) -> None:
        """Add what `after` lacks of `before`. `with_rewordings` counts replaced texts too."""
        word = before.headword
        self._count_fields(word, ENTRY_FIELDS, before, after, with_rewordings)
        staying = {sense.id: sense for sense in after.all_senses()}
        examples = {each.text: each for sense in staying.values() for each in sense.examples}
        old_texts = {each.text for sense in before.all_senses() for each in sense.examples}
        for old in before.all_senses():
            gone = [each.text for each in old.examples if each.text not in examples]
            if new := staying.get(old.id):
                self._count_fields(word, SENSE_FIELDS, old, new, with_rewordings)
                if not with_rewordings:
                    del gone[: sum(each.text not in old_texts for each in new.examples)]
            elif wording(old) or old.notes:
                self.senses += 1
                self.items.append(f"{word}: the sense “{wording(old) or old.notes[0]}”")
            self.examples += len(gone)
            self.items += [f"{word}: the example “{text}”" for text in gone]
            for each in old.examples:
                if kept := examples.get(each.text):
                    self._count_fields(word, EXAMPLE_FIELDS, each, kept, with_rewordings)

    def _count_fields(
        self,
        word: str,
        names: tuple[str, ...],
        before: Entry | Sense | Example,
        after: Entry | Sense | Example,
        with_rewordings: bool,
    ) -> None:
        for name in names:
            if name in _NOT_WORDING or (name == "pos" and isinstance(before, Sense)):
                continue  # a sense without a part of speech has its entry's
            old, new = _texts(getattr(before, name)), _texts(getattr(after, name))
            gone = list((old - new).elements())
            if not with_rewordings:
                del gone[: (new - old).total()]
            self.fields += len(gone)
            noun = "part of speech" if name == "pos" else name
            noun = noun.removesuffix("s") if isinstance(getattr(before, name), tuple) else noun
            self.items += [f"{word}: the {noun} “{text}”" for text in gone]


def _texts(value: object) -> Counter[str]:
    items = value if isinstance(value, tuple) else (value,)
    return Counter(
        item if isinstance(item, str) else item.text or getattr(item, "target", "")
        for item in items
        if item
    )
