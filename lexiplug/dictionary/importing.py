"""Takes in a file's entries as one change, updating those that the dictionary already has."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from sqlalchemy import select

from . import rows, schema
from .documents import dump, load
from .editing import map_senses
from .history import Transaction
from .reconciling import Conflict, Merge, aligned, guid_in, outside_id
from .rows import Row
from .types import Entry, Origin, Provenance, Sense, new_id
from .writing import check

MAX_WARNINGS = 20


@dataclass
class ImportReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    deleted_here: int = 0
    """Entries of the file that an editor deleted or merged away, and that stay so."""
    conflicts: list[Conflict] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    changes: list[tuple[str, str]] = field(default_factory=list)
    """("added" or "updated", headword)"""


class _Matcher:
    """Finds the stored entry that a read one stands for. Each is given out once."""

    def __init__(self, work: Transaction, source_id: str, same_format: set[str]) -> None:
        self._source_id, self._same_format = source_id, same_format
        self._taken: set[str] = set()
        self._from_source: set[str] = set()
        self._by_id: dict[str, list[Any]] = defaultdict(list)
        self._by_key: dict[str, list[Any]] = defaultdict(list)
        entry = schema.entry.c
        query = select(
            *entry["id", "outside_id", "source_id", "imported_as", "headword", "homograph", "pos"],
            entry.sort_key.is_not(None).label("live"),
        )
        query = query.order_by(entry.source_id.is_distinct_from(source_id), entry.position)
        for row in work.connection.execute(query):
            for name in {row.id, row.outside_id} - {""}:
                self._by_id[name].append(row)
            if row.live and row.source_id == source_id:
                self._from_source.add(row.id)
            if row.live or row.source_id in same_format:
                for key in _keys(row):
                    self._by_key[key].append(row)

    def take(self, entry: Entry) -> str | None:
        if not self._by_id:
            return None
        name, key = outside_id(entry), rows.match_key(entry.headword, entry.homograph, entry.pos)
        guid = guid_in(name)
        named = self._by_id.get(name, []) + self._by_id.get(guid, [])
        spelling = key.partition("\t")[0] + "\t"
        candidates = [
            *self._by_id.get(entry.id, ()),
            *(row for row in named if any(known.startswith(spelling) for known in _keys(row))),
            # An id such as "e1" means something only in its own file.
            *(row for row in named if guid or row.source_id == self._source_id),
        ]
        found = next((row for row in candidates if row.id not in self._taken), None)
        namesakes = self._by_key.get(key, [])
        while namesakes and namesakes[0].id in self._taken:
            del namesakes[0]
        found = found or next((row for row in namesakes if self._may_be(row, name)), None)
        if found is None:
            return None
        self._taken.add(found.id)
        return found.id

    def left_over(self) -> int:
        """Entries from an earlier import of this file that it no longer has."""
        return len(self._from_source - self._taken)

    def _may_be(self, row: Any, name: str) -> bool:
        has_own_id = row.outside_id and (name or row.source_id == self._source_id)
        return not has_own_id and row.id not in self._taken


def _keys(row: Any) -> set[str]:
    return {row.imported_as, rows.match_key(row.headword, row.homograph, row.pos)}


class Import:
    """Made by `Dictionary.importing`. `header`, `lang` and `title` may be set until it ends."""

    def __init__(self, work: Transaction, name: str, format: str, *, prefer_file: bool) -> None:
        self.report = ImportReport()
        self.header = self.lang = self.title = ""
        self._work, self._name, self._format, self._prefer_file = work, name, format, prefer_file
        source = schema.source.c
        query = select(source.id, source.name).where(source.format == format)
        names = {row.id: row.name for row in work.connection.execute(query)}
        self._same_format = set(names)
        self._source_id = next((key for key in names if names[key] == name), None) or new_id()
        self._matcher = _Matcher(work, self._source_id, self._same_format)
        self._provenance = Provenance("imported", work.author, work.at, PurePath(name).name)
        self._waiting: list[tuple[Entry, int, str | None]] = []
        self._count = self._repeats = self._taken_over = 0
        self._ids: set[str] = set()
        self._stored_ids: dict[str, str] = {}
        self._seen: dict[type, set[str]] = {Entry: set(), Sense: set()}

    def add(self, entry: Entry) -> None:
        """A parent must come before its subentries."""
        check(entry)
        self._note_repeats(entry)
        if stored_id := self._matcher.take(entry):
            self._stored_ids[entry.id] = stored_id
        elif entry.id in self._ids:
            entry = replace(entry, id=new_id())
        self._ids.add(stored_id or entry.id)
        entry = replace(
            entry,
            senses=map_senses(entry.senses, self._credited),
            parent_id=self._stored_ids.get(entry.parent_id, entry.parent_id),
            origin=entry.origin or Origin(self._format),
        )
        self._count += 1
        self._waiting.append((entry, self._count, stored_id))
        if len(self._waiting) == rows.BATCH:
            self._flush()

    def finish(self) -> None:
        self._flush()
        work, warnings = self._work, self.report.warnings
        source = {"id": self._source_id, "name": self._name, "format": self._format}
        source["header"] = self.header
        stored = work.fetch(schema.source, [self._source_id]).get(self._source_id)
        # Writing it whenever an entry changed stops an earlier import from being undone under us.
        if work.wrote or not stored or stored["header"] != self.header:
            work.put(schema.source, [source])
        work.settings = work.settings.filled(self.lang, self.title)
        if self._repeats > MAX_WARNINGS:
            warnings.append(f"{self._repeats - MAX_WARNINGS} more ids are repeated.")
        if left_over := self._matcher.left_over():
            warnings.append(f"Entries that are no longer in the file, and were kept: {left_over}.")
        if self._taken_over:
            warnings.append(
                f"Entries that came from another file and were updated from this one: "
                f"{self._taken_over}. If it is not a version of that file, undo the import."
            )

    def _credited(self, sense: Sense) -> Sense:
        if sense.definition and sense.provenance is None:
            return replace(sense, provenance=self._provenance)
        return sense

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
        stored = self._work.fetch(schema.entry, [key for _, _, key in self._waiting if key])
        changed = []
        for entry, position, stored_id in self._waiting:
            place = {"source_id": self._source_id, "position": position}
            if stored_id is None:
                self._tell("added", entry)
                changed.append({"id": entry.id, "baseline": None} | place | self._content(entry))
            elif (row := self._reconciled(stored[stored_id], entry, place)) != stored[stored_id]:
                changed.append(row)
        self._work.put(schema.entry, changed)
        self._waiting.clear()

    def _reconciled(self, row: Row, theirs: Entry, place: Row) -> Row:
        ours = load(Entry, row["document"]) if row["document"] else None
        # Another format says nothing of what it leaves out, so it can only add to an entry.
        foreign = bool(row["source_id"]) and row["source_id"] not in self._same_format
        base = None if foreign else rows.baseline_of(row) if row["baseline"] else ours
        if base is None or not row["source_id"]:
            base = Entry(ours.headword if ours else theirs.headword, id=row["id"])
        theirs = aligned(theirs, base, ours)
        merge = Merge(theirs.headword, prefer_file=self._prefer_file, keep_origins=foreign)
        merged: Entry | None
        if ours is None:
            merged = theirs if not foreign and merge.revives(base, theirs) else None
        else:
            merged = theirs if ours == base else merge.entry(base, ours, theirs)
        self.report.conflicts += merge.conflicts
        if merged is None:
            self.report.deleted_here += 1
            return row
        if merged == ours:
            self.report.unchanged += 1
        else:
            self._tell("updated", merged)
            row = row | self._content(merged)
            if row["source_id"] != self._source_id and ours:
                self._taken_over += not _definitions(ours) <= _definitions(merged)
        if foreign:
            return row if merged == ours else row | {"baseline": row["baseline"] or dump(ours)}
        # An unsettled conflict keeps the old baseline, so that the next import meets it again.
        baseline = base if merge.conflicts and not self._prefer_file else theirs
        return row | place | {"baseline": None if baseline == merged else dump(baseline)}

    def _content(self, entry: Entry) -> Row:
        self._work.learn_labels(entry)
        return {"document": dump(entry), "entry": entry}

    def _tell(self, what: str, entry: Entry) -> None:
        setattr(self.report, what, getattr(self.report, what) + 1)
        self.report.changes.append((what, entry.headword))


def _definitions(entry: Entry) -> set[str]:
    return {sense.definition for sense in entry.all_senses()} - {""}
