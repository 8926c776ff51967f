"""Takes in a file's entries as one change, updating those that the dictionary already has."""

from dataclasses import dataclass, field, replace
from pathlib import PurePath

from sqlalchemy import select

from ..history import Transaction
from ..storage import rows, schema
from ..storage.documents import dump, load
from ..storage.rows import Row
from ..types import Entry, Origin, Provenance, Sense, new_id
from ..writing import check
from .matching import Matcher
from .merge import Conflict, Merge, aligned, outside_id, wording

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
        self._matcher = Matcher(work, self._source_id, self._same_format)
        self._provenance = Provenance("imported", work.author, work.at, PurePath(name).name)
        self._is_first = not work.connection.scalar(select(schema.entry.c.number).limit(1))
        self._origin = Origin(format)
        self._waiting: list[tuple[Entry, int, str | None]] = []
        self._doubtful: list[tuple[Entry, int, str | None]] = []
        self._count = self._repeats = self._taken_over = 0
        self._ids: set[str] = set()
        self._stored_ids: dict[str, str] = {}
        self._seen: dict[type, set[str]] = {Entry: set(), Sense: set()}

    def add(self, entry: Entry) -> None:
        """Takes over `entry`, filling in its provenance. Add a parent before its subentries."""
        check(entry)
        self._note_repeats(entry)
        self._credit(entry)
        if stored_id := self._matcher.take(entry):
            self._stored_ids[entry.id] = stored_id
        elif entry.id in self._ids:
            entry = replace(entry, id=new_id())
        self._ids.add(stored_id or entry.id)
        if entry.parent_id in self._stored_ids:
            entry = replace(entry, parent_id=self._stored_ids[entry.parent_id])
        self._count += 1
        self._waiting.append((entry, self._count, stored_id))
        if len(self._waiting) == rows.BATCH:
            self._flush()

    def finish(self) -> None:
        self._flush()
        for batch in rows.batches(self._doubtful):
            self._waiting = batch
            self._flush(last=True)
        work, warnings = self._work, self.report.warnings
        source = {"id": self._source_id, "name": self._name, "format": self._format}
        source["header"] = self.header
        stored = work.fetch(schema.source, [self._source_id]).get(self._source_id)
        # Writing it whenever an entry changed stops an earlier import from being undone under us.
        if work.wrote or not stored or stored["header"] != self.header:
            work.put(schema.source, [source])
        work.settings = work.settings.filled(self.lang, self.title if self._is_first else "")
        if self._repeats > MAX_WARNINGS:
            warnings.append(f"{self._repeats - MAX_WARNINGS} more ids are repeated.")
        if left_over := self._matcher.left_over():
            warnings.append(f"Entries that are no longer in the file, and were kept: {left_over}.")
        if self._taken_over:
            warnings.append(
                "This looks like a version of a file imported under another name. "
                f"Entries whose definitions it replaced: {self._taken_over}."
            )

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

    def _flush(self, *, last: bool = False) -> None:
        stored = self._work.fetch(schema.entry, [key for _, _, key in self._waiting if key])
        changed = []
        for item in self._waiting:
            entry, position, stored_id = item
            place = {"source_id": self._source_id, "position": position}
            if stored_id is None:
                self._tell("added", entry)
                changed.append({"id": entry.id, "baseline": None} | place | self._content(entry))
                continue
            row = stored[stored_id]
            # Another format says nothing of what it leaves out, so it can only add to an entry.
            adding = bool(row["source_id"]) and row["source_id"] not in self._same_format
            if not adding and self._is_doubtful(row, entry):
                if not last:
                    self._doubtful.append(item)
                    continue
                adding = not self._matcher.is_version_of(row["source_id"], self._count)
                self._taken_over += not adding
            if (new := self._reconciled(row, entry, place, adding=adding)) != row:
                changed.append(new)
        self._work.put(schema.entry, changed, stored)
        self._waiting = []

    def _is_doubtful(self, row: Row, entry: Entry) -> bool:
        """Whether only a shared headword would have this file replace another's definitions."""
        if row["source_id"] in (None, self._source_id) or outside_id(entry):
            return False
        return not _meanings(load(Entry, row["baseline"] or row["document"])) <= _meanings(entry)

    def _reconciled(self, row: Row, theirs: Entry, place: Row, *, adding: bool) -> Row:
        ours = load(Entry, row["document"]) if row["document"] else None
        base = rows.baseline_of(row) if row["baseline"] else ours
        if adding or base is None or not row["source_id"]:
            base = Entry(ours.headword if ours else theirs.headword, id=row["id"])
        theirs = aligned(theirs, base, ours)
        merge = Merge(theirs.headword, prefer_file=self._prefer_file, keep_origins=adding)
        merged: Entry | None
        if ours is None:
            merged = theirs if not adding and merge.revives(base, theirs) else None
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
            row = row | {"baseline": row["baseline"] or row["document"]} | self._content(merged)
        if adding:
            return row
        # An unsettled conflict keeps the old baseline, so that the next import meets it again.
        baseline = base if merge.conflicts and not self._prefer_file else theirs
        return row | place | {"baseline": None if baseline == merged else dump(baseline)}

    def _content(self, entry: Entry) -> Row:
        self._work.learn_labels(entry)
        return {"document": dump(entry), "entry": entry}

    def _tell(self, what: str, entry: Entry) -> None:
        setattr(self.report, what, getattr(self.report, what) + 1)
        self.report.changes.append((what, entry.headword))


def _meanings(entry: Entry) -> set[str]:
    return set(map(wording, entry.all_senses())) - {""}
