"""Reads and writes the rows that history covers, keeping the search indexes in step."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from sqlalchemy import Connection, TableClause, func, select

from lexiplug.language.collation import Collation, collation_for
from lexiplug.language.folding import clean, search_key
from lexiplug.language.tokens import search_words

from ..types import Entry, Sense, Settings
from . import schema
from .documents import load

StoredRow = dict[str, Any]
"""A row's own columns. An entry's may also hold its loaded `entry`, to save parsing it again."""

BATCH = 500
SETTINGS_ID = "dictionary"
TABLES = {t.name: t for t in (schema.entry, schema.draft, schema.setting, schema.source)}
_ENTRY_COLUMNS = ("id", "version", "position", "source_id", "document", "baseline")


def batches[T](items: Iterable[T]) -> Iterator[list[T]]:
    """`items` in lists short enough for one SQL statement."""
    iterator = iter(items)
    while batch := list(islice(iterator, BATCH)):
        yield batch


def fetch(connection: Connection, table: TableClause, ids: Sequence[str]) -> dict[str, StoredRow]:
    """The rows with these ids, by id."""
    columns = table.c[_ENTRY_COLUMNS] if table is schema.entry else table.c
    return {
        row["id"]: dict(row)
        for batch in batches(ids)
        for row in connection.execute(select(*columns).where(table.c.id.in_(batch))).mappings()
    }


def entry_of(row: Any) -> Entry:
    """A row's entry, with its version and source."""
    entry = load(Entry, row["document"])
    return replace(entry, version=row["version"], source_id=row["source_id"] or "")


def baseline_of(row: Any) -> Entry | None:
    """A row's entry as it was imported; None if it was made here."""
    return load(Entry, row["baseline"] or row["document"]) if row["source_id"] else None


def read_settings(connection: Connection) -> Settings:
    """The stored settings with their version, or the defaults."""
    row = fetch(connection, schema.setting, [SETTINGS_ID]).get(SETTINGS_ID)
    return replace(load(Settings, row["document"]), version=row["version"]) if row else Settings()


def match_key(headword: str, homograph: int, pos: str) -> str:
    """What identifies an entry that has no outside id."""
    return f"{clean(headword)}\t{homograph}\t{pos.casefold()}"


def names_of(item: Entry | Sense) -> Iterator[str]:
    """The ids by which a reference may point at `item`."""
    yield item.id
    if item.origin and item.origin.id:
        yield item.origin.id
    for absorbed in item.merged:
        yield from names_of(absorbed)


def insert(connection: Connection, table: TableClause, rows: list[tuple[Any, ...]]) -> None:
    """Rows in the table's column order. Tuples reach SQLite several times faster than dicts."""
    if rows:
        columns, marks = ", ".join(table.c.keys()), ", ".join("?" * len(table.c))
        connection.exec_driver_sql(f"INSERT INTO {table.name} ({columns}) VALUES ({marks})", rows)


def swap(
    connection: Connection,
    table: TableClause,
    old: list[str],
    new: list[StoredRow],
    order: Collation,
) -> None:
    """Remove the rows with the `old` ids, and add the `new` rows."""
    for ids in batches(old):
        if table is schema.entry:
            _unindex(connection, ids)
        connection.execute(table.delete().where(table.c.id.in_(ids)))
    if table is schema.entry:
        _insert_entries(connection, new, order)
    else:
        insert(connection, table, [tuple(row[c.name] for c in table.c) for row in new])


def sort_again(connection: Connection, order: Collation) -> None:
    """Give every entry and form its sort key in a new order."""
    entry, form = schema.entry, schema.form
    driver: Any = connection.connection.driver_connection
    driver.create_function("collation_key", 2, order.key)
    key = func.collation_key(entry.c.headword, entry.c.homograph)
    connection.execute(entry.update().where(entry.c.sort_key.is_not(None)).values(sort_key=key))
    owner = select(entry.c.sort_key).where(entry.c.number == form.c.entry)
    connection.execute(form.update().values(sort_key=owner.scalar_subquery()))
    connection.execute(schema.state.update().values(collation=order.name))


def index_again(connection: Connection) -> None:
    """Derive the search tables and matching keys afresh from the stored entries."""
    ids = connection.scalars(select(schema.entry.c.id).order_by(schema.entry.c.number)).all()
    if not ids:
        return
    for table in (schema.form, schema.anchor):
        connection.execute(table.delete())
    order = collation_for(read_settings(connection).lang)
    for batch in batches(ids):
        found = fetch(connection, schema.entry, batch)
        swap(connection, schema.entry, batch, [found[key] for key in batch], order)
    connection.execute(schema.state.update().values(collation=order.name))


def _unindex(connection: Connection, ids: list[str]) -> None:
    numbers = connection.scalars(select(schema.entry.c.number).where(schema.entry.c.id.in_(ids)))
    spans = [(n << schema.SENSE_BITS, (n + 1) << schema.SENSE_BITS) for n in numbers]
    connection.exec_driver_sql("DELETE FROM wording WHERE rowid >= ? AND rowid < ?", spans)


def _insert_entries(connection: Connection, rows: list[StoredRow], order: Collation) -> None:
    last = connection.scalar(select(func.max(schema.entry.c.number))) or 0
    entries: list[tuple[Any, ...]] = []
    forms: list[tuple[Any, ...]] = []
    anchors: list[tuple[Any, ...]] = []
    wordings: list[tuple[Any, ...]] = []
    for number, row in enumerate(rows, last + 1):
        entry = row.get("entry") or load(Entry, row["document"] or row["baseline"])
        key, senses = None, []
        if row["document"]:
            key, senses = order.key(entry.headword, entry.homograph), list(entry.all_senses())
            spellings = {search_key(entry.headword)}
            spellings.update(search_key(form.text) for form in entry.variants + entry.inflections)
            forms += [(folded, number, key, entry.status) for folded in spellings]
            names = {name for item in (entry, *senses) for name in names_of(item)}
            anchors += [(name, number) for name in names if name != entry.id]
            wordings += [
                (rowid, " ".join(search_words(f"{sense.definition} {sense.gloss}")))
                for rowid, sense in enumerate(senses, number << schema.SENSE_BITS)
            ]
        entries.append((number, *_columns(row, entry, senses, key)))
    insert(connection, schema.entry, entries)
    insert(connection, schema.form, forms)
    insert(connection, schema.anchor, anchors)
    insert(connection, schema.wording, wordings)


def _columns(
    row: StoredRow, entry: Entry, senses: list[Sense], key: bytes | None
) -> tuple[Any, ...]:
    imported = load(Entry, row["baseline"]) if row["baseline"] else entry
    return (
        row["id"],
        entry.headword,
        entry.pos,
        entry.status,
        entry.origin.id if entry.origin else "",
        match_key(imported.headword, imported.homograph, imported.pos),
        entry.homograph,
        len(senses),
        sum(1 for sense in senses if sense.definition),
        sum(len(sense.examples) for sense in senses),
        entry.parent_id or None,
        key,
        row["version"],
        row["position"],
        row["source_id"],
        row["document"],
        row["baseline"],
    )
