"""What the dictionary knows of the files that it has written, or is about to replace."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection, func, select

from ..storage import schema
from ..storage.documents import load
from ..types import Entry
from .alignment import aligned
from .comparing import content
from .matching import EntryMatcher, Identity
from .states import Packer, file_states

_TEXTS_SOUGHT_IN_HISTORY = 200


def filed(read_back: Sequence[Entry], written: Sequence[Entry], stored: Sequence[Entry]) -> bytes:
    """The packed entries of a file that reads as `read_back`, `written` from `stored` ones."""
    identities = list(map(Identity.of, written))
    for identity in identities:
        identity.outside_id = ""  # the file may have other ids, or none
    ids = EntryMatcher(read_back, identities).ids
    parents = {entry.id: key for entry, key in zip(read_back, ids, strict=True) if key}
    by_id = {entry.id: entry for entry in written}
    originals = {entry.id: entry for entry in stored}
    state = Packer()
    for entry, key in zip(read_back, ids, strict=True):
        if key and key in originals:
            if entry.parent_id in parents:
                entry = replace(entry, parent_id=parents[entry.parent_id])
            read = aligned(entry, [by_id[key]], "position")
            state.add(read, None if content(read) == content(originals[key]) else originals[key])
    return state.packed()


def deleted_entries(connection: Connection, format: str) -> list[Entry]:
    """Entries deleted or merged away here, which came from a file of this format or went to one."""
    entry = schema.entry.c
    query = select(entry.baseline).where(entry.document.is_(None)).order_by(entry.id)
    deleted = [load(Entry, document) for document in connection.scalars(query)]
    states = file_states(connection, [format])
    return [
        each
        for each in deleted
        if (each.origin and each.origin.format == format)
        or any(each.id in state.entries for state in states)
    ]


def first_unknown_text(connection: Connection, entries: Iterable[Entry]) -> str | None:
    """A wording in `entries` that the dictionary has never held; None if it has held them all."""
    unknown = dict.fromkeys(text for entry in entries for text in _texts(entry))
    table = schema.entry.c
    for documents in connection.execute(select(table.document, table.baseline)):
        for document in filter(None, documents):
            for text in _texts(load(Entry, document)):
                unknown.pop(text, None)
    if len(unknown) > _TEXTS_SOUGHT_IN_HISTORY:
        return next(iter(unknown))
    for text in unknown:
        stored = _escaped(text)
        places = (
            (table.document, stored),  # a format may have split a text in two
            (schema.draft.c.document, stored),
            (schema.change_row.c.other, _escaped(stored)),
        )
        searches = (select(1).where(func.instr(column, part) > 0) for column, part in places)
        if not any(connection.scalar(search.limit(1)) for search in searches):
            return text
    return None


def _escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _texts(entry: Entry) -> Iterator[str]:
    texts = [entry.headword, entry.etymology, *entry.notes, *entry.labels, *entry.pronunciations]
    for sense in entry.all_senses():
        texts += [sense.definition, sense.gloss, *sense.notes, *sense.labels]
        texts += [each.text for each in sense.translations]
        texts += [each.text for each in sense.examples]
    return filter(None, texts)
