"""Changes that record how to take themselves back, and the undo and redo that use the record."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, TableClause, bindparam, select

from ..language.collation import Collation, collation_for
from .errors import ConflictError
from .storage import rows, schema
from .storage.database import Database
from .storage.documents import dump
from .storage.rows import StoredRow
from .storage.schema import change, change_row
from .types import Change, Entry, new_id


class Transaction:
    """One change under way. `label`, `entry_id` and `undoable` may be set until it ends."""

    def __init__(self, connection: Connection, label: str, author: str) -> None:
        self.connection = connection
        self.label = label
        self.author = author
        self.version = connection.execute(select(schema.state.c.revision)).scalar_one() + 1
        self.at = datetime.now(UTC).isoformat(timespec="seconds")
        self.entry_id = ""
        self.undoable = True
        self.wrote = False
        self.settings = self._stored_settings = rows.read_settings(connection)
        self.order = _sorted_order(connection)
        self._labels: dict[str, None] = {}

    def fetch(self, table: TableClause, ids: list[str]) -> dict[str, StoredRow]:
        """The rows with these ids, by id."""
        return rows.fetch(self.connection, table, ids)

    def put(
        self, table: TableClause, new: list[StoredRow], old: dict[str, StoredRow] | None = None
    ) -> None:
        """Add or replace rows, remembering what was there: `old`, if the caller has fetched it."""
        if not new:
            return
        ids = [row["id"] for row in new]
        old = self.fetch(table, ids) if old is None else old
        record = []
        for row in new:
            row["version"], before = self.version, old.get(row["id"])
            if before is None or before["version"] != self.version:
                other = _snapshot(before)
                record.append((None, self.version, table.name, row["id"], self.version, other))
        rows.insert(self.connection, change_row, record)
        rows.swap(self.connection, table, [key for key in ids if key in old], new, self.order)
        self.wrote = True

    def learn_labels(self, entry: Entry) -> None:
        """Add the labels that `entry` uses to the dictionary's list."""
        for item in entry.with_senses():
            if item.labels:
                self._labels.update(dict.fromkeys(item.labels))

    def store_settings(self) -> None:
        """Write the settings, if this change has altered them."""
        labels = tuple(dict.fromkeys((*self.settings.labels, *self._labels)))
        settings = replace(self.settings, labels=labels, version=0)
        if settings != self._stored_settings:
            self.put(schema.setting, [{"id": rows.SETTINGS_ID, "document": dump(settings)}])


class History:
    """An editor can undo their own changes: those made here, and theirs from before opening."""

    def __init__(self, database: Database, author: str) -> None:
        self.author = author
        self._database = database
        self._editor = new_id()
        self._opened_at = self.revision()

    def revision(self) -> int:
        """A number that grows with every change, undo and redo, by anyone."""
        with self._database.reading() as connection:
            return connection.execute(select(schema.state.c.revision)).scalar_one()

    def changes(self, entry_id: str | None = None, *, limit: int = 100) -> list[Change]:
        """Everyone's changes, latest first."""
        query = select(change).order_by(change.c.id.desc()).limit(limit)
        if entry_id:
            touching = select(change_row.c.change_id).where(change_row.c.row_id == entry_id)
            query = query.where(change.c.id.in_(touching))
        with self._database.reading() as connection:
            return [_change_of(row) for row in connection.execute(query)]

    def undo(self) -> Change | None:
        """Take back this editor's last change; None if there is none."""
        return self._step("done", "undone", change.c.id.desc())

    def redo(self) -> Change | None:
        """Make the last undone change again; None if there is none."""
        return self._step("undone", "done", change.c.id.asc())

    @contextmanager
    def changing(self, label: str) -> Iterator[Transaction]:
        """A transaction that becomes one step of undo, if it writes anything."""
        with self._database.writing() as connection:
            work = Transaction(connection, label, self.author)
            yield work
            work.store_settings()
            if not work.wrote:
                return
            redoable = change.update().where(change.c.state == "undone", self._is_mine())
            connection.execute(redoable.values(state="dropped"))
            state = "done" if work.undoable else "fixed"
            row = (work.version, work.label, self.author, self._editor, work.at, state)
            rows.insert(connection, change, [(*row, work.entry_id)])
            _advance(connection)

    def _is_mine(self) -> ColumnElement[bool]:
        earlier = (change.c.author == self.author) & (change.c.id <= self._opened_at)
        return earlier | (change.c.editor == self._editor)

    def _step(self, before: str, after: str, order: ColumnElement[Any]) -> Change | None:
        query = select(change).where(change.c.state == before, self._is_mine())
        with self._database.writing() as connection:
            found = connection.execute(query.order_by(order).limit(1)).first()
            if found is None:
                return None
            if not _swap_rows(connection, found.id):
                verb = "undone" if after == "undone" else "redone"
                raise ConflictError(
                    f"“{found.label}” cannot be {verb}: another editor has changed the same "
                    "thing since. Edit it by hand instead."
                )
            connection.execute(change.update().where(change.c.id == found.id).values(state=after))
            _mark_imports(connection, found.id, undone=after == "undone")
            _advance(connection)
        return replace(_change_of(found), undone=after == "undone")


def _mark_imports(connection: Connection, change_id: int, *, undone: bool) -> None:
    """What an undone import took from a file must count as news when the file is read again."""
    state = schema.file_state
    if undone:
        since = (state.c.direction == "import", state.c.revision >= change_id)
        update = state.update().where(*since, state.c.undone_by.is_(None))
        connection.execute(update.values(undone_by=change_id))
    else:
        update = state.update().where(state.c.undone_by == change_id)
        connection.execute(update.values(undone_by=None))


def _change_of(row: Any) -> Change:
    undone = row.state in ("undone", "dropped")
    return Change(row.id, row.label, row.author, row.at, undone, row.entry_id)


def _snapshot(row: StoredRow | None) -> str | None:
    return json.dumps(row, ensure_ascii=False) if row else None


def _advance(connection: Connection) -> None:
    """End a change, which may have changed the language."""
    connection.execute(schema.state.update().values(revision=schema.state.c.revision + 1))
    _sorted_order(connection)


def _sorted_order(connection: Connection) -> Collation:
    """The language's order, after sorting again if the stored keys were made under another."""
    order = collation_for(rows.read_settings(connection).lang)
    if connection.scalar(select(schema.state.c.collation)) != order.name:
        rows.sort_again(connection, order)
    return order


def _swap_rows(connection: Connection, change_id: int) -> bool:
    """Put a change's rows on its other side. False if one is no longer as the change left it."""
    order = _sorted_order(connection)
    recorded = select(change_row.c.number).where(change_row.c.change_id == change_id)
    update = change_row.update().where(change_row.c.number == bindparam("which"))
    update = update.values(expected=bindparam("version"), other=bindparam("snapshot"))
    for numbers in rows.batches(connection.scalars(recorded).all()):
        batch = connection.execute(select(change_row).where(change_row.c.number.in_(numbers)))
        for name, group in groupby(batch.all(), key=lambda item: item.table_name):
            table, items = rows.TABLES[name], list(group)
            present = rows.fetch(connection, table, [item.row_id for item in items])
            if any(_version(present.get(item.row_id)) != item.expected for item in items):
                return False
            others = [json.loads(item.other) if item.other else None for item in items]
            rows.swap(connection, table, list(present), list(filter(None, others)), order)
            values = [
                {
                    "which": item.number,
                    "version": _version(other),
                    "snapshot": _snapshot(present.get(item.row_id)),
                }
                for item, other in zip(items, others, strict=True)
            ]
            connection.execute(update, values)
    return True


def _version(row: StoredRow | None) -> int:
    return row["version"] if row else 0
