"""Takes in a file's entries as one change, updating those that the dictionary already has."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from sqlalchemy import Connection, select

from ..files import FileRecord, ReadOptions, same_file
from ..history import Transaction
from ..storage import rows, schema
from ..storage.documents import dump, load
from ..storage.rows import StoredRow
from ..types import Entry, Origin, Provenance, Sense, new_id
from ..writing import check
from .alignment import Trust
from .comparing import content, guid_in, outside_id, wordings
from .lineage import Lineage, possible_states, trace
from .losses import Losses
from .matching import EntryMatcher, stored_identities
from .merge import Conflict
from .reconciling import Base, reconcile, with_records
from .states import FileState, Packer, file_states, state_from_baselines, store_state
from .unstated import Unstated, filled_fields

MAX_WARNINGS = 20


@dataclass
class ImportReport:
    """What an import did to the dictionary, or in a dry run would do."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    deleted_here: int = 0
    """Entries of the file that an editor deleted or merged away, and that stay so."""
    extended: int = 0
    """Entries to which another file added senses, beside those that they had."""
    losses: Losses = field(default_factory=Losses)
    conflicts: list[Conflict] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    changes: list[tuple[str, str]] = field(default_factory=list)
    """("added" or "updated", headword)"""
    edited_from: str = ""
    """The name of the other file that this one was taken to be an edited copy of, if any."""


@dataclass
class IncomingFile:
    """What is known of a file besides its entries. Set it any time before `Import.finish`."""

    header: str = ""
    lang: str = ""
    title: str = ""
    digest: str = ""
    modified: float | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    stated: Collection[str] = ()
    """The fields that it has a place for, though they may be empty: see `unstated`."""
    kindred: Collection[str] = ()
    """Other formats that carry the same fields, so that it may be an export saved in this one."""


class Import:
    """Made by `Dictionary.importing`. With no `work` it is a dry run, which writes nothing."""

    def __init__(
        self,
        connection: Connection,
        work: Transaction | None,
        name: str,
        format: str,
        *,
        prefer_file: bool,
        replacing: bool,
    ) -> None:
        self.report = ImportReport()
        self.file = IncomingFile()
        self._connection = connection
        self._work = work
        self._name = name
        self._format = format
        self._prefer_file = prefer_file
        self._replacing = replacing
        source = schema.source.c
        query = select(source.id, source.name, source.format).order_by(source.id.desc())
        self._sources = {row.id: row for row in connection.execute(query)}
        names = {row.name: row.id for row in self._sources.values() if row.format == format}
        self._same_format = {key for key, row in self._sources.items() if row.format == format}
        self._source_id = names.get(same_file(name, list(names))) or new_id()
        author, at = (work.author, work.at) if work else ("", "")
        self._provenance = Provenance("imported", author, at, PurePath(name).name)
        self._origin = Origin(format)
        self._is_first = not connection.scalar(select(schema.entry.c.number).limit(1))
        self._waiting: list[Entry] = []
        self._state = Packer()
        self._lineage = Lineage()
        self._unstated: Unstated | None = None
        self._last_imports: dict[str, int] = {}
        self._count = 0
        self._repeats = 0
        self._keeps_all_records = True
        self._is_finished = False
        self._ids: set[str] = set()
        self._seen: dict[type, set[str]] = {Entry: set(), Sense: set()}

    def add(self, entry: Entry) -> None:
        """Takes over `entry`, filling in its provenance. Add a parent before its subentries."""
        check(entry)
        self._note_repeats(entry)
        self._credit(entry)
        self._waiting.append(entry)
        # With nothing to match, a file of any size can go through in batches.
        if self._is_first and len(self._waiting) == rows.BATCH:
            self._flush()

    def finish(self) -> None:
        """Merge and store the entries, and complete the report. Only the first call counts."""
        if self._is_finished:
            return
        self._is_finished = True
        if self._is_first:
            self._flush()
        else:
            self._merge()
        if self._repeats > MAX_WARNINGS:
            self.report.warnings.append(f"{self._repeats - MAX_WARNINGS} more ids are repeated.")
        if self._work:
            self._store_file(self._work)

    def _credit(self, entry: Entry) -> None:
        # In place, as copying every entry and sense would cost a quarter of the import.
        if entry.origin is None:
            object.__setattr__(entry, "origin", self._origin)
        for sense in entry.all_senses():
            if sense.definition and sense.provenance is None:
                object.__setattr__(sense, "provenance", self._provenance)

    def _note_repeats(self, entry: Entry) -> None:
        for item in entry.with_senses():
            if name := outside_id(item):
                seen = self._seen[type(item)]
                self._repeats += name in seen
                if name in seen and self._repeats <= MAX_WARNINGS:
                    self.report.warnings.append(
                        f"The {type(item).__name__.lower()} id “{name}” is used again in "
                        f"“{entry.headword}”; both were kept."
                    )
                seen.add(name)

    def _flush(self) -> None:
        self._put([self._added(entry) for entry in self._waiting], {})
        self._waiting = []

    def _put(self, new: list[StoredRow], old: dict[str, StoredRow]) -> None:
        if self._work:
            self._work.put(schema.entry, new, old)

    # Finding what the file's entries stand for

    def _merge(self) -> None:
        entries, self._waiting = self._waiting, []
        stored_ids = self._match(entries)
        self._unstated = self._unstated_fields(entries)
        ids = {entry.id: key for entry, key in zip(entries, stored_ids, strict=True) if key}
        for batch in rows.batches(zip(entries, stored_ids, strict=True)):
            stored = rows.fetch(self._connection, schema.entry, [key for _, key in batch if key])
            changed = []
            for entry, stored_id in batch:
                if entry.parent_id in ids:
                    entry = replace(entry, parent_id=ids[entry.parent_id])
                row = self._reconciled(stored[stored_id], entry) if stored_id else None
                if row is None:
                    row = self._added(entry)
                    ids[entry.id] = row["id"]
                if row != stored.get(row["id"]):
                    changed.append(row)
            self._put(changed, stored)
        self._warn(set(ids.values()))

    def _match(self, entries: list[Entry]) -> list[str | None]:
        states = self._states()
        path = same_file(self._name, [state.path for state in states])
        possible = possible_states(states, path, self.file.digest)
        stored = stored_identities(self._connection, self._source_id)
        self._ids.update(each.id for each in stored)
        for each in stored:
            each.keys.update(s.entries[each.id].key for s in possible if each.id in s.entries)
        matcher = EntryMatcher(entries, stored)
        latest = next(
            (state for state in states if state.path == path and state.load_entries), None
        )
        self._lineage = trace(
            possible,
            {key: entry for key, entry in zip(matcher.ids, entries, strict=True) if key},
            path=path,
            format=self._format,
            digest=self.file.digest,
            modified=self.file.modified,
            last_export=latest if latest and latest.direction == "export" else None,
        )
        if self._lineage.state and self._lineage.is_version:
            matcher.match_renamed(self._lineage.state.entries)
            if self._lineage.state.path != path:
                self.report.edited_from = PurePath(self._lineage.state.path).name
        return matcher.ids

    def _states(self) -> list[FileState]:
        formats = {self._format, *self.file.kindred}
        states = file_states(self._connection, formats)
        imports = [state for state in states if state.direction == "import" and state.load_entries]
        last_imports = {(state.path, state.format): state.id for state in reversed(imports)}
        for key, source in self._sources.items():
            if (source.name, source.format) in last_imports:
                self._last_imports[key] = last_imports[source.name, source.format]
            elif source.format in formats:
                states.append(
                    state_from_baselines(self._connection, key, source.name, source.format)
                )
        return states

    def _unstated_fields(self, entries: list[Entry]) -> Unstated | None:
        """None for our own export in a format with no header: what it lacks was taken out."""
        state = self._lineage.state
        is_our_own = state and state.options.is_returned and not state.options.lacks_fields
        if is_our_own and not (self._replacing or self.file.stated or self._newly_unread()):
            return None
        return Unstated({*self.file.stated, *filled_fields(entries)})

    def _newly_unread(self) -> bool:
        before = self._lineage.state.options.unread if self._lineage.state else {}
        return any(count > before.get(name, 0) for name, count in self.file.options.unread.items())

    def _base(self, row: StoredRow, ours: Entry | None, theirs: Entry) -> tuple[Base, Trust] | None:
        """The version of the entry that the file's was edited from; None if it is another's."""
        if self._replacing and ours:
            return Base(ours, ours), "like wording"
        state = self._lineage.state
        guid = guid_in(outside_id(theirs))
        has_guid = bool(guid) and guid in self._guids(row, ours)
        if state and row["id"] in state.entries and (self._lineage.is_version or has_guid):
            filed = state.entries[row["id"]]
            read = filed.as_read()
            return Base(read, filed.as_meant() or read), "position"
        is_own = row["source_id"] == self._source_id
        if is_own or (has_guid and row["source_id"] in self._same_format):
            read = load(Entry, row["baseline"] or row["document"])
            return Base(read, read), "position"
        return None

    def _guids(self, row: StoredRow, ours: Entry | None) -> tuple[str, str]:
        return row["id"], guid_in(outside_id(ours or load(Entry, row["baseline"])))

    # Making the rows

    def _added(self, entry: Entry) -> StoredRow:
        if entry.id in self._ids:
            entry = replace(entry, id=new_id())
        self._ids.add(entry.id)
        self._count += 1
        self._tell("added", entry)
        row: StoredRow = {"id": entry.id, "baseline": None}
        row |= self._place() | self._content(entry)
        self._state.add(entry, document=row["document"])
        return row

    def _reconciled(self, row: StoredRow, theirs: Entry) -> StoredRow | None:
        """The entry's new row. None if `theirs` is new after all, its namesake being deleted."""
        ours = load(Entry, row["document"]) if row["document"] else None
        found = self._base(row, ours, theirs)
        if ours is None and not found:
            deleted = load(Entry, row["baseline"])
            if not wordings([theirs]) <= wordings([deleted]):
                return None
            self.report.deleted_here += 1
            return row
        blank = Entry(theirs.headword, id=row["id"])
        base, trust = found or (Base(blank, blank), "same wording")
        outcome = reconcile(
            base, ours, theirs, trust=trust, unstated=self._unstated, prefer_file=self._prefer_file
        )
        self._count += 1
        self.report.conflicts += outcome.conflicts
        read, meant = outcome.base.read, outcome.base.meant
        self._state.add(read, None if content(read) == content(meant) else meant)
        merged, theirs = outcome.merged, outcome.theirs
        if merged is None:
            self.report.deleted_here += 1
            return row
        self._compare(ours, merged, is_adding=not found)

        baseline = row["baseline"] or row["document"] if row["source_id"] else None
        if self._takes_records(row, base if found else None, theirs):
            merged = merged if merged == theirs else with_records(merged, theirs)
            baseline = None if merged == theirs else dump(theirs)
            row = row | self._place()
        else:
            self._keeps_all_records = False
        if merged != ours:
            check(merged)
            row = row | self._content(merged)
        return row | {"baseline": None if baseline == row["document"] else baseline}

    def _takes_records(self, row: StoredRow, base: Base | None, theirs: Entry) -> bool:
        """Whether this file, from now on, is the one that an export of the entry starts from."""
        owner = row["source_id"]
        if owner in (None, self._source_id):
            return True
        if base is None or owner not in self._same_format:
            return False
        state = self._lineage.state
        is_outdated = state is not None and state.id < self._last_imports.get(owner, 0)
        return not is_outdated or _records(base.read) != _records(theirs)

    def _compare(self, ours: Entry | None, merged: Entry, *, is_adding: bool) -> None:
        if ours and (merged is ours or content(merged) == content(ours)):
            self.report.unchanged += 1
            return
        self._tell("updated", merged)
        if ours:
            self.report.losses.count(ours, merged, with_rewordings=self._replacing)
            if is_adding and wordings([ours]) and wordings([merged]) - wordings([ours]):
                self.report.extended += 1

    def _place(self) -> StoredRow:
        return {"source_id": self._source_id, "position": self._count}

    def _content(self, entry: Entry) -> StoredRow:
        if self._work:
            self._work.learn_labels(entry)
        return {"document": dump(entry), "entry": entry}

    def _tell(self, what: str, entry: Entry) -> None:
        setattr(self.report, what, getattr(self.report, what) + 1)
        self.report.changes.append((what, entry.headword))

    # The file as a whole

    def _warn(self, present: set[str]) -> None:
        warnings, lineage = self.report.warnings, self._lineage
        entry = schema.entry.c
        live = self._connection.execute(
            select(entry.id, entry.source_id).where(entry.sort_key.is_not(None))
        )
        earlier = lineage.state.entries if lineage.state and lineage.is_version else {}
        left = sum(
            key not in present and (key in earlier or owner == self._source_id)
            for key, owner in live
        )
        if left:
            warnings.append(f"Entries that are no longer in the file, and were kept: {left}.")
        if self._unstated and self._unstated.spared and not self._replacing:
            names = ", ".join(sorted(name.replace(".", " ") for name in self._unstated.spared))
            warnings.append(f"The file says nothing of these fields, so they were kept: {names}.")
        if lineage.missed_export:
            warnings.append(
                f"The file seems older than the export to it of {lineage.missed_export.at[:10]}, "
                "so the changes in that export were kept."
            )

    def _store_file(self, work: Transaction) -> None:
        file, lineage = self.file, self._lineage
        source = {"id": self._source_id, "name": self._name, "format": self._format}
        source["header"] = file.header
        stored = work.fetch(schema.source, [self._source_id]).get(self._source_id)
        # Writing it whenever an entry changed stops an earlier import from being undone under us.
        if work.wrote or not stored or any(stored[key] != source[key] for key in source):
            work.put(schema.source, [source])
        work.settings = work.settings.filled(file.lang, file.title if self._is_first else "")
        base = lineage.state
        was_whole = base is None or base.is_whole
        is_returned = base is not None and lineage.is_version and base.options.is_returned
        lacks_fields = bool(self._unstated and self._unstated.spared)
        record = FileRecord(
            path=self._name,
            format=self._format,
            direction="import",
            digest=file.digest,
            options=replace(file.options, is_returned=is_returned, lacks_fields=lacks_fields),
            is_whole=self._keeps_all_records or (was_whole and not self._newly_unread()),
        )
        is_repeat = base and all(
            getattr(base, name) == getattr(record, name)
            for name in ("path", "direction", "digest", "options")
        )
        if work.wrote or not is_repeat or lineage.missed_export:
            revision = work.version if work.wrote else work.version - 1
            store_state(self._connection, record, self._state.packed(), revision)


def _records(entry: Entry) -> list[Origin | None]:
    senses = list(entry.all_senses())
    examples = [example for sense in senses for example in sense.examples]
    return [entry.origin, *(sense.origin for sense in senses), *(each.origin for each in examples)]
