"""Changes to an entry's senses. Each returns a new entry, for `Dictionary.save` to store."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from .errors import EditError
from .types import Entry, Example, Form, Sense

Senses = tuple[Sense, ...]


def find_sense(entry: Entry, sense_id: str) -> Sense:
    """The sense or subsense with this id. Raises `EditError` if it has gone."""
    for sense in entry.all_senses():
        if sense.id == sense_id:
            return sense
    raise EditError(f"“{entry.headword}” no longer has that sense.")


def map_senses(senses: Senses, change: Callable[[Sense], Sense]) -> Senses:
    """Apply `change` to every sense and subsense."""
    return tuple(
        change(replace(s, subsenses=map_senses(s.subsenses, change)) if s.subsenses else s)
        for s in senses
    )


def add_sense(entry: Entry, sense: Sense, *, parent_id: str = "", after_id: str = "") -> Entry:
    """Put `sense` after another, or last under a parent, or last in the entry."""
    if after_id:
        return _splice(entry, after_id, lambda before: (before, sense))
    if parent_id:
        siblings = find_sense(entry, parent_id).subsenses
        return update_sense(entry, parent_id, subsenses=(*siblings, sense))
    return replace(entry, senses=(*entry.senses, sense))


def update_sense(entry: Entry, sense_id: str, **fields: Any) -> Entry:
    """Give a sense new values for the named fields."""
    return _splice(entry, sense_id, lambda sense: (replace(sense, **fields),))


def remove_sense(entry: Entry, sense_id: str) -> Entry:
    """Its subsenses move up into its place."""
    return _splice(entry, sense_id, lambda sense: sense.subsenses)


def take_sense(entry: Entry, sense_id: str) -> tuple[Entry, Sense]:
    """The entry without a sense and its subsenses, and that sense."""
    return _splice(entry, sense_id, lambda sense: ()), find_sense(entry, sense_id)


def move_sense(entry: Entry, sense_id: str, step: int) -> Entry:
    """Move a sense among its siblings, as far as there is room."""

    def move(siblings: Senses, index: int) -> Senses:
        others = list(siblings)
        others.insert(max(index + step, 0), others.pop(index))
        return tuple(others)

    return _among_siblings(entry, sense_id, move)


def demote_sense(entry: Entry, sense_id: str) -> Entry:
    """Make a sense the last subsense of the one before it."""

    def demote(siblings: Senses, index: int) -> Senses:
        if index == 0:
            raise EditError("There is no sense before this one to put it under.")
        parent = siblings[index - 1]
        parent = replace(parent, subsenses=(*parent.subsenses, siblings[index]))
        return (*siblings[: index - 1], parent, *siblings[index + 1 :])

    return _among_siblings(entry, sense_id, demote)


def promote_sense(entry: Entry, sense_id: str) -> Entry:
    """Move a subsense out to follow its parent."""
    for parent in entry.all_senses():
        if any(child.id == sense_id for child in parent.subsenses):
            return add_sense(*take_sense(entry, sense_id), after_id=parent.id)
    raise EditError("This is not a subsense.")


def merge_senses(entry: Entry, keep_id: str, other_id: str) -> Entry:
    """One sense with the content of both. References to either lead to it."""
    if keep_id == other_id:
        raise EditError("Choose two different senses to merge.")
    rest, other = take_sense(entry, other_id)
    if all(sense.id != keep_id for sense in rest.all_senses()):  # `keep` is under `other`
        rest, other = remove_sense(entry, other_id), replace(other, subsenses=())
    keep = find_sense(rest, keep_id)
    # The sense that an outside tool knows lends its identity, or that tool would see a new one.
    heir, husk = (other, keep) if other.origin and not keep.origin else (keep, other)
    return update_sense(
        rest,
        keep_id,
        **_combined(keep, other, "definition gloss construction"),
        **_combined(keep, other, "labels notes examples translations references subsenses"),
        id=heir.id,
        origin=heir.origin,
        pos=keep.pos or other.pos,
        provenance=keep.provenance or other.provenance,
        merged=(*keep.merged, *other.merged, replace(husk, subsenses=(), merged=())),
    )


def split_sense(
    entry: Entry, sense_id: str, *, definition: str = "", examples: Collection[int] = ()
) -> Entry:
    """Add a sense after this one, with its labels and the examples at these indexes."""

    def split(sense: Sense) -> Senses:
        moved = tuple(each for i, each in enumerate(sense.examples) if i in examples)
        kept = tuple(each for i, each in enumerate(sense.examples) if i not in examples)
        new = Sense(definition, pos=sense.pos, labels=sense.labels, examples=moved)
        return replace(sense, examples=kept), new

    return _splice(entry, sense_id, split)


def add_example(entry: Entry, sense_id: str, example: Example) -> Entry:
    """Adds nothing if the sense already has that sentence."""
    examples = find_sense(entry, sense_id).examples
    if any(each.text == example.text for each in examples):
        return entry
    return update_sense(entry, sense_id, examples=(*examples, example))


def remove_example(entry: Entry, sense_id: str, index: int) -> Entry:
    """Take out the example at this index of a sense."""
    examples = find_sense(entry, sense_id).examples
    if not 0 <= index < len(examples):
        raise EditError("The sense no longer has that example.")
    return update_sense(entry, sense_id, examples=examples[:index] + examples[index + 1 :])


def replace_example(entry: Entry, sense_id: str, index: int, example: Example) -> Entry:
    """Put `example` in place of the one at this index. The old one's marked word stays marked."""
    examples = list(find_sense(entry, sense_id).examples)
    if not 0 <= index < len(examples):
        raise EditError("The sense no longer has that example.")
    examples[index] = replace(example, span=_moved_span(examples[index], example.text))
    return update_sense(entry, sense_id, examples=tuple(examples))


def _moved_span(old: Example, text: str) -> tuple[int, int] | None:
    """Where the marked word is after an edit; unmarked unless that is certain."""
    if text == old.text or not old.span:
        return old.span
    form = old.text[slice(*old.span)]
    matches = list(re.finditer(rf"(?<!\w){re.escape(form)}(?!\w)", text))
    return matches[0].span() if len(matches) == 1 else None


def merge_entries(keep: Entry, other: Entry) -> Entry:
    """One entry with the content of both; a different spelling becomes a variant.

    It keeps the identity of `keep`, unless only `other` came from a file.
    """
    if keep.id == other.id:
        raise EditError("Choose two different entries to merge.")
    senses, variants = other.senses, other.variants
    if keep.pos and other.pos != keep.pos:
        senses = tuple(replace(sense, pos=sense.pos or other.pos) for sense in senses)
    if other.headword != keep.headword:
        variants = (Form(other.headword), *variants)
    heir, husk = (other, keep) if other.origin and not keep.origin else (keep, other)
    husk = replace(husk, senses=(), merged=(), version=0, source_id="")
    return replace(
        keep,
        **_combined(keep, other, "etymology pronunciations inflections labels notes references"),
        **{name: getattr(heir, name) for name in ("id", "origin", "version", "source_id")},
        pos=keep.pos or other.pos,
        gender=keep.gender or other.gender,
        senses=keep.senses + senses,
        variants=_union(keep.variants, variants),
        parent_id="" if keep.parent_id == other.id else keep.parent_id,
        merged=(*keep.merged, *other.merged, husk),
    )


def _union[T](first: tuple[T, ...], second: tuple[T, ...]) -> tuple[T, ...]:
    return first + tuple(item for item in second if item not in first)


def _combined[T](keep: T, other: T, names: str) -> dict[str, Any]:
    combined: dict[str, Any] = {}
    for name in names.split():
        first, second = getattr(keep, name), getattr(other, name)
        if isinstance(first, str):
            combined[name] = "; ".join(filter(None, _union((first,), (second,))))
        else:
            combined[name] = _union(first, second)
    return combined


def _splice(entry: Entry, sense_id: str, instead: Callable[[Sense], Senses]) -> Entry:
    return _among_siblings(
        entry, sense_id, lambda all_, i: (*all_[:i], *instead(all_[i]), *all_[i + 1 :])
    )


def _among_siblings(entry: Entry, sense_id: str, change: Callable[[Senses, int], Senses]) -> Entry:
    def visit(senses: Senses) -> Senses:
        for index, sense in enumerate(senses):
            if sense.id == sense_id:
                return change(senses, index)
        return tuple(replace(s, subsenses=visit(s.subsenses)) if s.subsenses else s for s in senses)

    find_sense(entry, sense_id)
    return replace(entry, senses=visit(entry.senses))
