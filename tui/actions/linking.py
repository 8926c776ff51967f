"""Flows that join an entry or a sense to another: merging, nesting and cross-references."""

from dataclasses import replace

from lexiplug.dictionary import EditError, Entry, Reference, Sense, editing

from ..flows import ask, post
from ..messages import DictionaryChanged
from ..processes.threads import off_thread
from ..typesetting.entries import Part, caption, head, sense_choices
from ..widgets.dialogs import Picker
from ..widgets.lists import Block
from ..widgets.text import MUTED, joined, literal
from ..workspace import Workspace
from .dictionary import save_entry

_RELATIONS = ("see", "synonym", "antonym", "compare")


async def _find_entry(workspace: Workspace, heading: str, near: Entry) -> Entry:
    def search(query: str) -> list[Block[str]]:
        headings = workspace.dictionary.search(query or near.headword[:1], limit=50)
        return [Block(each.id, caption(each)) for each in headings]

    return workspace.entry(await ask(Picker(heading, search, note="Type a headword")))


async def merge_entries(workspace: Workspace, entry: Entry) -> None:
    """Ask for another entry, and merge it into this one."""
    name = Part(entry).name
    other = await _find_entry(workspace, f"Merge which entry into {name}?", entry)
    merged = await off_thread(workspace.dictionary.merge_entries, entry, other)
    post(DictionaryChanged(f"Merge {other.headword} into {name}", merged))


async def merge_senses(workspace: Workspace, part: Part, sense: Sense) -> None:
    """Ask for another sense of the entry, and merge it with this one."""
    others = [each for each in sense_choices(part.entry) if each.value.sense != sense]
    if not others:
        raise EditError("The entry has no other sense to merge with.")
    other = await ask(Picker(f"Merge which sense into {part.name}?", others, verb="merge"))
    assert other.sense
    entry = editing.merge_senses(part.entry, sense.id, other.sense.id)
    survivor = sense if sense.id in {each.id for each in entry.all_senses()} else other.sense
    await save_entry(workspace, entry, f"Merge sense {other.number} into {part.name}", survivor.id)


async def set_parent(workspace: Workspace, entry: Entry) -> None:
    """Make a main entry a subentry of one that the user finds, or a subentry a main entry."""
    if entry.parent_id:
        label = f"Make {entry.headword} a main entry"
        return await save_entry(workspace, replace(entry, parent_id="", kind=""), label)
    parent = await _find_entry(workspace, f"Make {entry.headword} a subentry of", entry)
    if parent.id == entry.id:
        raise EditError("An entry cannot be its own subentry.")
    label = f"Make {entry.headword} a subentry of {parent.headword}"
    await save_entry(workspace, replace(entry, parent_id=parent.id), label)


async def refer(workspace: Workspace, part: Part) -> None:
    """Ask for an entry, one of its senses and a relation, and add that cross-reference."""
    entry = await _find_entry(workspace, f"Refer from {part.name} to", part.entry)
    target = Part(entry)
    if entry.senses:
        whole = Block(target, joined(head(entry), literal("(the whole entry)", MUTED)))
        target = await ask(Picker("Refer to", [whole, *sense_choices(entry)]))
    kinds = [Block(kind, literal(kind)) for kind in _RELATIONS]
    kind = await ask(Picker("Kind of reference", kinds))
    new = Reference((target.sense or entry).id, kind, entry.headword)
    changed = part.with_references(tuple(dict.fromkeys((*part.references, new))))
    await save_entry(workspace, changed, f"Refer from {part.name} to {target.name}")
