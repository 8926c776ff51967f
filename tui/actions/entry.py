"""What an editor does with the part of the entry that is under the cursor."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from lexiplug.dictionary import STATUSES, EditError, Entry, Reference, Sense, Status, editing

from ..forms.base import Form
from ..forms.entry import entry_form, example_form, sense_form, split_form
from ..panes.headwords import caption
from ..panes.typesetting import Part, head, history_of, sense_choices, status_mark
from ..widgets.dialogs import Dialog, Notice, Picker
from ..widgets.lists import Block
from ..widgets.text import MUTED, joined, literal
from .lines import draft_example

if TYPE_CHECKING:
    from ..screens.main import Workbench

_RELATIONS = ("see", "synonym", "antonym", "compare")


def _part(bench: "Workbench") -> Part:
    if not (part := bench.entry.current):
        raise EditError("No entry is open. Press n to start one.")
    return part


def _sense(bench: "Workbench") -> tuple[Part, Sense]:
    part = _part(bench)
    if not part.sense:
        raise EditError("Move to a sense of the entry first.")
    return part, part.sense


def new_entry(bench: "Workbench") -> Form:
    return entry_form(bench, "", "" if bench.entry.entry else bench.entry.word)


def new_subentry(bench: "Workbench") -> Form:
    entry = _part(bench).entry
    return entry_form(bench, "", "", entry.parent_id or entry.id)


def new_sense(bench: "Workbench") -> Form:
    if not (part := bench.entry.current):
        return new_entry(bench)
    return sense_form(bench, part.entry.id, "", part.sense.id if part.sense else "")


def new_subsense(bench: "Workbench") -> Form:
    part, sense = _sense(bench)
    return sense_form(bench, part.entry.id, "", "", sense.id)


def new_example(bench: "Workbench") -> Form:
    part, sense = _sense(bench)
    return example_form(bench, part.entry.id, sense.id)


def edit(bench: "Workbench") -> Form | None:
    """A cross-reference is followed instead."""
    if not (part := bench.entry.current):
        return new_entry(bench)
    if part.reference is not None:
        _follow(bench, part.references[part.reference])
        return None
    if not part.sense:
        return entry_form(bench, part.entry.id)
    if part.example is None:
        return sense_form(bench, part.entry.id, part.sense.id)
    return example_form(bench, part.entry.id, part.sense.id, part.sense.examples[part.example].text)


def _follow(bench: "Workbench", reference: Reference) -> None:
    if not (found := bench.dictionary.resolve(reference)):
        raise EditError("The dictionary has no entry for this reference.")
    entry, number = found
    sense = dict(entry.numbered_senses()).get(number)
    bench.open(entry.headword, entry, sense.id if sense else "")


def _with_references(part: Part, references: tuple[Reference, ...]) -> Entry:
    if part.sense:
        return editing.update_sense(part.entry, part.sense.id, references=references)
    return replace(part.entry, references=references)


def delete(bench: "Workbench") -> Notice | None:
    part = _part(bench)
    if part.reference is not None:
        kept = part.references[: part.reference] + part.references[part.reference + 1 :]
        bench.save(_with_references(part, kept), f"Delete a reference from {part.name}")
    elif part.sense and part.example is not None:
        entry = editing.remove_example(part.entry, part.sense.id, part.example)
        bench.save(entry, f"Delete an example of {part.name}")
    elif part.sense:
        bench.save(editing.remove_sense(part.entry, part.sense.id), f"Delete {part.name}")
    else:

        def confirmed() -> None:
            bench.dictionary.delete(part.entry)
            bench.changed(f"Delete the entry {part.name}")

        question = f"Delete “{part.name}” with all its senses? You can undo this with u."
        return Notice("Delete the entry", question, "delete", confirmed)
    return None


def rearrange(bench: "Workbench", label: str, change: Callable[[Entry, str], Entry]) -> None:
    part, sense = _sense(bench)
    if (entry := change(part.entry, sense.id)) != part.entry:
        bench.save(entry, label.format(part.name), sense.id)


def _find_entry(bench: "Workbench", heading: str, then: Callable[[Entry], object]) -> Picker[str]:
    def search(query: str) -> list[Block[str]]:
        headings = bench.dictionary.search(query or bench.entry.word[:1], limit=50)
        return [Block(each.id, caption(each)) for each in headings]

    def chosen(entry_id: str) -> object:
        if not (entry := bench.dictionary.get(entry_id)):
            raise EditError("That entry has just been deleted.")
        return then(entry)

    return Picker(heading, search, chosen, note="Type a headword")


def merge(bench: "Workbench") -> Dialog:
    part = _part(bench)

    def take_entry(other: Entry) -> None:
        merged = bench.dictionary.merge_entries(part.entry, other)
        bench.changed(f"Merge {other.headword} into {part.name}", merged)

    def take_sense(other: Part) -> None:
        assert part.sense and other.sense
        entry = editing.merge_senses(part.entry, part.sense.id, other.sense.id)
        left = {sense.id for sense in entry.all_senses()}
        survivor = part.sense if part.sense.id in left else other.sense
        bench.save(entry, f"Merge sense {other.number} into {part.name}", survivor.id)

    if not part.sense:
        return _find_entry(bench, f"Merge which entry into {part.name}?", take_entry)
    if not (
        others := [each for each in sense_choices(part.entry) if each.value.sense != part.sense]
    ):
        raise EditError("The entry has no other sense to merge with.")
    return Picker(f"Merge which sense into {part.name}?", others, take_sense, verb="merge")


def split(bench: "Workbench") -> Form:
    part, sense = _sense(bench)
    return split_form(bench, part.entry.id, sense.id)


def split_off(bench: "Workbench") -> None:
    part, sense = _sense(bench)
    _, new = bench.dictionary.split_entry(part.entry, [sense.id])
    bench.changed(f"Move {part.name} to an entry of its own", new)


def set_parent(bench: "Workbench") -> Picker[str] | None:
    entry = _part(bench).entry

    def under(parent: Entry) -> None:
        if parent.id == entry.id:
            raise EditError("An entry cannot be its own subentry.")
        label = f"Make {entry.headword} a subentry of {parent.headword}"
        bench.save(replace(entry, parent_id=parent.id), label)

    if not entry.parent_id:
        return _find_entry(bench, f"Make {entry.headword} a subentry of", under)
    bench.save(replace(entry, parent_id="", kind=""), f"Make {entry.headword} a main entry")
    return None


def set_status(bench: "Workbench") -> Picker[Status]:
    entry = _part(bench).entry
    choices = [Block(status, literal(status), status_mark(status) + " ") for status in STATUSES]

    def save(status: Status) -> None:
        bench.save(replace(entry, status=status), f"Mark {entry.headword} as {status}")

    following = STATUSES.index(entry.status) + 1
    return Picker(f"Status of {entry.headword}", choices, save, cursor=following)


def refer(bench: "Workbench") -> Picker[str]:
    part = _part(bench)

    def save(target: Part, kind: str) -> None:
        new = Reference((target.sense or target.entry).id, kind, target.entry.headword)
        references = tuple(dict.fromkeys((*part.references, new)))
        bench.save(_with_references(part, references), f"Refer from {part.name} to {target.name}")

    def choose_kind(target: Part) -> Picker[str]:
        kinds = [Block(kind, literal(kind)) for kind in _RELATIONS]
        return Picker("Kind of reference", kinds, lambda kind: save(target, kind))

    def choose_sense(entry: Entry) -> Dialog:
        if not entry.senses:
            return choose_kind(Part(entry))
        whole = Block(Part(entry), joined(head(entry), literal("(the whole entry)", MUTED)))
        return Picker("Refer to", [whole, *sense_choices(entry)], choose_kind)

    return _find_entry(bench, f"Refer from {part.name} to", choose_sense)


def draft(bench: "Workbench") -> None:
    part, sense = _sense(bench)
    if not sense.examples:
        raise EditError("Drafting needs a sentence. Press x to give the sense an example.")
    example = sense.examples[part.example or 0]
    draft_example(bench, f"Example of {part.name}", part.entry.headword, example, sense.id)


def provenance(bench: "Workbench") -> Notice:
    part, sense = _sense(bench)
    if not (origin := sense.provenance):
        raise EditError("This sense has no definition yet.")
    story = [history_of(origin), *(f"From the line: {line.text}" for line in origin.lines)]
    if origin.original:
        story.append(f"First wording: {origin.original}")
    return Notice(f"Provenance of {part.name}", "\n\n".join(story))


def copy(bench: "Workbench") -> None:
    part = _part(bench)
    if part.sense:
        text = (
            part.sense.definition
            if part.example is None
            else part.sense.examples[part.example].text
        )
    else:
        blocks = bench.entry.blocks
        text = "\n".join(block.lead.plain + block.body.plain for block in blocks)
    bench.app.copy_to_clipboard(text)
    bench.say("Copied")
