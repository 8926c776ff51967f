"""Saving, deleting, merging and splitting entries."""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import select

from . import editing
from .errors import ConflictError, EditError
from .history import Transaction
from .quotations import mark_adapted
from .reading import find_entries, find_spelt
from .storage import rows, schema
from .storage.documents import dump, load
from .storage.rows import StoredRow
from .types import STATUSES, Entry, Provenance, Sense, Settings

MAX_HOMOGRAPH = 2**31 - 1
MAX_DEPTH = 20
MAX_SENSES = 10_000


def save_settings(work: Transaction, settings: Settings) -> None:
    """Store the settings, unless someone has changed them since they were read."""
    if settings.version and settings.version != work.settings.version:
        raise ConflictError(
            "The settings were changed after you opened them, so yours were not saved. "
            "Open them again and repeat the change."
        )
    work.settings = settings


def merge_entries(work: Transaction, keep: Entry, other: Entry) -> Entry:
    """Store one entry with the content of both, and remove the other."""
    merged = editing.merge_entries(keep, other)
    heir, gone = (keep, other) if merged.id == keep.id else (other, keep)
    if heir is other:  # it stays where the file has it
        merged = replace(merged, parent_id=other.parent_id)
    if gone.id in _ancestors(work, merged):
        merged = replace(merged, parent_id=gone.parent_id)
    merged = store(work, merged)
    remove(work, gone, heir=heir.id)
    return merged


def split_entry(work: Transaction, entry: Entry, sense_ids: Collection[str]) -> tuple[Entry, Entry]:
    """Move these senses, with their subsenses, to a new homograph."""
    moved = []
    for sense in entry.all_senses():
        if sense.id in sense_ids and any(s.id == sense.id for s in entry.all_senses()):
            entry, _ = editing.take_sense(entry, sense.id)
            moved.append(sense)
    if not moved:
        raise EditError("Choose the senses to move to the new entry.")
    namesakes = find_spelt(work.connection, entry.headword, exact=True)
    last = max((each.homograph for each in namesakes), default=0)
    if not entry.homograph:
        last += 1
        entry = replace(entry, homograph=last)
    new = Entry(
        entry.headword,
        entry.pos,
        tuple(moved),
        homograph=last + 1,
        gender=entry.gender,
        pronunciations=entry.pronunciations,
        inflections=entry.inflections,
        status=entry.status,
        parent_id=entry.parent_id,
        kind=entry.kind,
    )
    return store(work, entry), store(work, new)


def check(entry: Entry) -> None:
    """Refuse an entry that could not be listed or read back."""
    if not entry.headword.strip():
        raise EditError("An entry needs a headword.")
    if entry.status not in STATUSES:
        raise EditError(f"The status of “{entry.headword}” must be one of {', '.join(STATUSES)}.")
    if not 0 <= entry.homograph <= MAX_HOMOGRAPH:
        raise EditError(f"“{entry.headword}” cannot have the homograph number {entry.homograph}.")
    level, ids = list(entry.senses), []
    for _ in range(MAX_DEPTH):
        ids += [sense.id for sense in level]
        if not (level := [child for sense in level for child in sense.subsenses]):
            break
    else:
        raise EditError(f"“{entry.headword}” has subsenses more than {MAX_DEPTH} levels deep.")
    if len(ids) > MAX_SENSES:
        raise EditError(f"“{entry.headword}” has more than {MAX_SENSES:,} senses.")
    if len(set(ids)) < len(ids):
        raise EditError(f"“{entry.headword}” holds one sense twice.")


def store(work: Transaction, entry: Entry) -> Entry:
    """Write an editor's version of an entry, unless someone has changed it since they read it."""
    check(entry)
    row = _unchanged_row(work, entry)
    old = rows.entry_of(row) if row["document"] else None
    if entry.parent_id and entry.id in _ancestors(work, entry):
        raise EditError(f"“{entry.headword}” cannot be a subentry of itself.")
    before = {sense.id: sense for sense in old.all_senses()} if old else {}
    senses = editing.map_senses(entry.senses, lambda s: _credited(s, before.get(s.id), work))
    if old:
        senses = mark_adapted(senses, old, work.settings.language)
    entry = replace(entry, senses=senses, version=0, source_id="")
    if old and entry == old:
        return old
    document = dump(entry)
    load(Entry, document)  # what cannot be read back must not be written
    baseline = (row["baseline"] or row["document"]) if row["source_id"] else None
    row |= {"document": document, "baseline": None if baseline == document else baseline}
    work.put(schema.entry, [row])
    work.learn_labels(entry)
    work.entry_id = work.entry_id or entry.id
    return rows.entry_of(row)


def remove(work: Transaction, entry: Entry, *, heir: str = "") -> None:
    """Delete an entry. Its subentries pass to the entry `heir`, or become main entries."""
    row = _unchanged_row(work, entry)
    if not row["document"]:
        raise EditError(f"“{entry.headword}” is not in the dictionary.")
    work.entry_id = work.entry_id or entry.id
    work.put(
        schema.entry, [row | {"document": None, "baseline": row["baseline"] or row["document"]}]
    )
    for child in find_entries(work.connection, schema.entry.c.parent_id == entry.id):
        store(work, replace(child, parent_id=heir))


def _unchanged_row(work: Transaction, entry: Entry) -> StoredRow:
    blank = {"id": entry.id, "version": 0, "position": 0}
    blank |= dict.fromkeys(("source_id", "document", "baseline"))
    row = work.fetch(schema.entry, [entry.id]).get(entry.id, blank)
    if row["version"] != entry.version:
        change = schema.change
        who = work.connection.scalar(select(change.c.author).where(change.c.id == row["version"]))
        raise ConflictError(
            f"“{entry.headword}” was {'changed' if row['document'] else 'deleted'} by "
            f"{who or 'another editor'} after you opened it, so your change was not saved. "
            "Open it again and repeat the change."
        )
    return row


def _ancestors(work: Transaction, entry: Entry) -> set[str]:
    table, found, parent_id = schema.entry, set[str](), entry.parent_id
    while parent_id and parent_id not in found:
        found.add(parent_id)
        parent_id = (
            work.connection.scalar(select(table.c.parent_id).where(table.c.id == parent_id)) or ""
        )
    return found


def _credited(sense: Sense, old: Sense | None, work: Transaction) -> Sense:
    """`sense` with the provenance that its definition now has."""
    provenance = sense.provenance
    if not sense.definition.strip():
        return replace(sense, definition="", provenance=None)
    if provenance is None and old:
        provenance = old.provenance
    if provenance is None:
        provenance = Provenance("typed", work.author, work.at)
    elif old is None or provenance != old.provenance:
        provenance = replace(
            provenance, author=provenance.author or work.author, at=provenance.at or work.at
        )
    elif sense.definition != old.definition:
        provenance = replace(provenance, editor=work.author)
        if provenance.kind != "typed":
            original = provenance.original or old.definition
            provenance = replace(provenance, outcome="edited", original=original)
    return replace(sense, provenance=provenance)
