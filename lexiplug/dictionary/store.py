"""`Dictionary`, the one way in to a dictionary file.

Each method opens a snapshot or a change and hands it to `reading`, `writing` or `review`.
"""

import getpass
import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property
from pathlib import Path, PurePath
from typing import Self

from sqlalchemy import Connection, select

from ..files.terminal import printable
from . import reading, review, writing
from .errors import EditError
from .files import FileRecord
from .history import History
from .importing import exports, states
from .importing.run import Import
from .reading import EntryOrder
from .storage import backups, opening, rows, schema
from .storage.database import Database
from .types import (
    Change,
    Entry,
    Example,
    Heading,
    Provenance,
    Reference,
    Sense,
    Settings,
    Source,
    Stats,
    Status,
    StoredDraft,
)
from .unsaved import Unsaved


def _log_upgrade(message: str) -> None:
    logging.getLogger("lexiplug").warning(printable(message))


class Dictionary:
    """Entries, drafts and their history in one file. Get one from `open`; any thread may use it.

    Every change is one transaction and one step of undo, and is on disk when its method returns.
    """

    def __init__(self, database: Database, author: str, cleanup: ExitStack) -> None:
        self.path = database.path
        self.author = author
        self.database = database
        self.migration_backup: Path | None = None
        """The copy made before upgrading, if opening had to."""
        self._history = History(database, author)
        self._cleanup = cleanup

    # The file

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str],
        *,
        create: bool = False,
        lang: str | None = "",
        title: str = "",
        author: str | None = None,
        on_upgrade: Callable[[str], object] = _log_upgrade,
    ) -> Self:
        """Open, or with `create` make, a dictionary. `lang` and `title` fill empty settings.

        An older file is backed up and upgraded, and `on_upgrade` is told; by default that is a
        warning on the `lexiplug` logger.
        """
        cleanup = ExitStack()
        try:
            database, backup = opening.open_database(Path(path), cleanup, create=create)
            dictionary = cls(database, author or _user_name(), cleanup)
            dictionary.migration_backup = backup
            if backup:
                on_upgrade(f"Upgraded {path}; the old version is in {backup}.")
            dictionary._fill_settings(lang or "", title)
        except BaseException:
            cleanup.close()
            raise
        return dictionary

    def _fill_settings(self, lang: str, title: str) -> None:
        if (lang or title) and not self.read_only:
            settings = self.settings
            if settings.filled(lang, title) != settings:
                with self._history.changing("Set up the dictionary") as work:
                    work.undoable = work.version > 1  # undo stops at a new, empty dictionary
                    work.settings = work.settings.filled(lang, title)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the file. Every change is already saved."""
        self.database.close()
        self._cleanup.close()

    def remove_if_unused(self) -> None:
        """Delete the file, if nothing was ever stored in it and no other program has it open."""
        opening.remove_if_unused(self.database)

    @property
    def read_only(self) -> bool:
        """Whether changes are refused, because of the file's permissions or a full disk."""
        return bool(self.database.refusal)

    def backup(self, target: Path | None = None) -> Path:
        """Copy the file and its trained models, by default beside it. Never replaces anything."""
        return backups.back_up(self.database, target)

    def reading(self) -> AbstractContextManager[Connection]:
        """A snapshot for SQL queries, which never waits for a writer."""
        return self.database.reading()

    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction outside history, for tables such as the corpus index."""
        return self.database.writing()

    @cached_property
    def unsaved(self) -> Unsaved:
        """What this author was typing into this file and has not saved."""
        with self.reading() as connection:
            identity = connection.scalar(select(schema.state.c.identity))
        return Unsaved(f"{identity} {self.path.resolve()}", self.author)

    # History

    def revision(self) -> int:
        """A number that grows with every change, undo and redo, by anyone."""
        return self._history.revision()

    def history(self, entry_id: str | None = None, *, limit: int = 100) -> list[Change]:
        """Everyone's changes, or those to one entry, latest first."""
        return self._history.changes(entry_id, limit=limit)

    def undo(self) -> Change | None:
        """Take back this author's last change; None if there is none."""
        return self._history.undo()

    def redo(self) -> Change | None:
        """Make this author's last undone change again; None if there is none."""
        return self._history.redo()

    # Finding entries

    @property
    def settings(self) -> Settings:
        """The language, title, labels and rules, as they are now."""
        with self.reading() as connection:
            return rows.read_settings(connection)

    def stats(self) -> Stats:
        """How much the dictionary holds."""
        with self.reading() as connection:
            return reading.stats(connection)

    def search(
        self, query: str = "", *, status: Status | None = None, offset: int = 0, limit: int = 100
    ) -> list[Heading]:
        """Entries with a spelling that starts with `query`: whole words first, then in order."""
        with self.reading() as connection:
            return reading.search(connection, query, status=status, offset=offset, limit=limit)

    def count(self, query: str = "", *, status: Status | None = None) -> int:
        """How many entries `search` would give with no limit."""
        with self.reading() as connection:
            return reading.count(connection, query, status=status)

    def position(self, entry_id: str) -> int:
        """The entry's row in the unfiltered list; 0 if it is not there."""
        with self.reading() as connection:
            return reading.position(connection, entry_id)

    def search_definitions(self, query: str, *, limit: int = 100) -> list[tuple[Heading, Sense]]:
        """Senses whose definition or gloss has every word of `query`, the last as a prefix."""
        with self.reading() as connection:
            return reading.search_definitions(connection, query, limit=limit)

    def get(self, entry_id: str) -> Entry | None:
        """The entry with this id; None if there is none, or it was deleted."""
        with self.reading() as connection:
            return next(iter(reading.find_entries(connection, schema.entry.c.id == entry_id)), None)

    def get_all(self, entry_ids: Iterable[str]) -> Iterator[Entry]:
        """Those of these entries that exist, in no set order."""
        with self.reading() as connection:
            yield from reading.get_all(connection, entry_ids)

    def versions(self) -> dict[str, int]:
        """Every entry's version, by its id."""
        with self.reading() as connection:
            return reading.versions(connection)

    def lookup(self, word: str, *, exact: bool = False) -> list[Entry]:
        """Entries spelt `word`, or else those that match it as `search` would match it whole."""
        with self.reading() as connection:
            return reading.find_spelt(connection, word, exact=exact)

    def headwords(self) -> set[str]:
        """Every entry's headword."""
        with self.reading() as connection:
            return reading.headwords(connection)

    def subentries(self, entry_id: str) -> list[Entry]:
        """The idioms and other entries that stand under this one."""
        with self.reading() as connection:
            return reading.find_entries(connection, schema.entry.c.parent_id == entry_id)

    def resolve(self, reference: Reference) -> tuple[Entry, str] | None:
        """The entry that `reference` points at, and the sense's present number if it names one."""
        with self.reading() as connection:
            return reading.resolve(connection, reference)

    def undefined_senses(self) -> Iterator[tuple[Entry, Sense]]:
        """Senses that have examples and no definition."""
        with self.reading() as connection:
            yield from reading.undefined_senses(connection)

    def sample_definitions(self, entries: int = 300) -> list[tuple[str, str]]:
        """(Part of speech, definition) from across the dictionary, in its own editors' wording."""
        with self.reading() as connection:
            return reading.sample_definitions(connection, entries)

    def entries(
        self, *, order: EntryOrder = "alphabet", with_drafts: bool = False
    ) -> Iterator[Entry]:
        """Every entry, from one snapshot."""
        pairs = self.entries_with_baselines(order=order, with_drafts=with_drafts)
        return (entry for entry, _ in pairs)

    def entries_with_baselines(
        self, *, order: EntryOrder = "file", with_drafts: bool = False
    ) -> Iterator[tuple[Entry, Entry | None]]:
        """Every entry with its `baseline`.

        `with_drafts` puts in each usage's best waiting draft, marked as unreviewed.
        """
        with self.reading() as connection:
            yield from (review.previews if with_drafts else reading.stream)(connection, order)

    # Changing entries

    def save_settings(self, settings: Settings) -> None:
        """Store the settings, unless someone has changed them since they were read."""
        with self._history.changing("Change the settings") as work:
            writing.save_settings(work, settings)

    def save(self, entry: Entry, label: str = "") -> Entry:
        """Store a new or changed entry, and return it with its new version."""
        label = label or f"{'Edit' if entry.version else 'Add'} “{entry.headword}”"
        return self.save_all([entry], label)[0]

    def save_all(self, entries: Iterable[Entry], label: str) -> list[Entry]:
        """Store several entries as one change, which history lists as `label`."""
        with self._history.changing(label) as work:
            return [writing.store(work, entry) for entry in entries]

    def delete(self, entry: Entry) -> None:
        """Delete an entry. Its subentries become main entries."""
        with self._history.changing(f"Delete “{entry.headword}”") as work:
            writing.remove(work, entry)

    def merge_entries(self, keep: Entry, other: Entry) -> Entry:
        """Make one entry of two, under the headword of `keep`."""
        with self._history.changing(f"Merge “{other.headword}” into “{keep.headword}”") as work:
            return writing.merge_entries(work, keep, other)

    def split_entry(self, entry: Entry, sense_ids: Collection[str]) -> tuple[Entry, Entry]:
        """Move these senses, with their subsenses, to a new homograph. Returns both entries."""
        with self._history.changing(f"Split “{entry.headword}”") as work:
            return writing.split_entry(work, entry, sense_ids)

    def write_definition(
        self,
        entry: Entry,
        text: str,
        *,
        sense_id: str = "",
        line: Example | None = None,
        instead_of: Iterable[StoredDraft] = (),
    ) -> tuple[Entry, Sense]:
        """Store an editor's own wording in the sense `sense_id`, or else in a new sense.

        `line` becomes an example, and the drafts `instead_of` leave the review queue.
        """
        with self._history.changing("") as work:
            review.pass_over(work, instead_of)
            return review.define(work, entry, text, provenance=None, sense_id=sense_id, line=line)

    def take_definition(
        self,
        entry: Entry,
        text: str,
        *,
        source: str,
        licence: str = "",
        sense_id: str = "",
        line: Example | None = None,
        instead_of: Iterable[StoredDraft] = (),
    ) -> tuple[Entry, Sense]:
        """Like `write_definition`, for the very words of the reference dictionary `source`."""
        if not source.strip():
            raise EditError("A definition taken from a reference must name it.")
        credit = Provenance("looked-up", source=source, licence=licence)
        with self._history.changing("") as work:
            review.pass_over(work, instead_of)
            return review.define(work, entry, text, provenance=credit, sense_id=sense_id, line=line)

    # Drafts

    def save_drafts(self, drafts: Iterable[StoredDraft]) -> int:
        """Queue drafts for review and return how many were new. A decided one stays decided."""
        drafts = list(drafts)  # a model may still be writing them, and others would wait
        with self._history.changing("") as work:
            return review.save_drafts(work, drafts)

    def drafts(self, headword: str) -> list[StoredDraft]:
        """A word's drafts, whether decided or not, in the order they were saved."""
        with self.reading() as connection:
            return review.drafts_of(connection, headword)

    def review_count(self) -> int:
        """How many usages have drafts waiting."""
        with self.reading() as connection:
            return review.count_waiting(connection)

    def review_queue(
        self, *, headword: str | None = None, offset: int = 0, limit: int = 100
    ) -> list[tuple[StoredDraft, ...]]:
        """The waiting drafts of each usage, best first; usages in the order they were saved."""
        with self.reading() as connection:
            return review.queue(connection, headword=headword, offset=offset, limit=limit)

    def accept_draft(
        self,
        draft: StoredDraft,
        *,
        text: str | None = None,
        entry: Entry | None = None,
        sense_id: str | None = None,
        prefer_id: str = "",
    ) -> tuple[Entry, Sense]:
        """Make a draft, or the editor's wording of it, a definition with its line as an example.

        Only an explicit `sense_id` replaces a definition that is already there. `prefer_id`
        chooses between homographs that fit the draft.
        """
        with self._history.changing(f"Accept a draft for “{draft.headword}”") as work:
            return review.accept(
                work, draft, text=text, entry=entry, sense_id=sense_id, prefer_id=prefer_id
            )

    def accept_drafts(self, drafts: Sequence[tuple[StoredDraft, str]]) -> Entry:
        """A word's drafts with their final wordings, as one change. Returns the first's entry."""
        with self._history.changing(f"Accept an entry for “{drafts[0][0].headword}”") as work:
            saved = [review.accept(work, draft, text=text)[0] for draft, text in drafts]
        return next(entry for entry in reversed(saved) if entry.id == saved[0].id)

    def reject_drafts(self, drafts: Iterable[StoredDraft]) -> None:
        """Take drafts out of the queue for good."""
        drafts = list(drafts)
        if drafts:
            what = "a draft" if len(drafts) == 1 else f"{len(drafts)} drafts"
            with self._history.changing(f"Reject {what} for “{drafts[0].headword}”") as work:
                review.reject(work, drafts)

    # Files

    def sources(self) -> list[Source]:
        """Imported files, oldest first, less those whose entries all moved to a later one."""
        with self.reading() as connection:
            return reading.sources(connection)

    def baseline(self, entry_id: str) -> Entry | None:
        """The entry as its original record reads; None if it was made here."""
        with self.reading() as connection:
            return reading.baseline(connection, entry_id)

    @contextmanager
    def importing(
        self,
        name: str,
        format: str,
        *,
        dry_run: bool = False,
        prefer_file: bool = False,
        replacing: bool = False,
    ) -> Iterator[Import]:
        """Take in the entries of the file `name` as one change. `exchange.import_file` calls this.

        Where the file and an editor changed the same thing, the editor wins unless `prefer_file`.
        Another file only adds to an entry, unless it is `replacing` it.
        """
        with ExitStack() as stack:
            work = None
            if not dry_run:
                work = stack.enter_context(self._history.changing(f"Import {PurePath(name).name}"))
            connection = work.connection if work else stack.enter_context(self.reading())
            run = Import(
                connection, work, name, format, prefer_file=prefer_file, replacing=replacing
            )
            yield run
            run.finish()

    def note_export(
        self,
        record: FileRecord,
        *,
        read_back: Sequence[Entry] | None = None,
        written: Sequence[Entry] = (),
        stored: Sequence[Entry] = (),
    ) -> None:
        """Remember an export. It is not a step of undo.

        With `read_back`, what its format reads in the file, it becomes the base of the file's next
        import. The file was `written` from the `stored` entries.
        """
        entries = None if read_back is None else exports.filed(read_back, written, stored)
        with self.writing() as connection:
            revision = connection.execute(select(schema.state.c.revision)).scalar_one()
            states.store_state(connection, record, entries, revision)

    def file_records(self) -> Sequence[FileRecord]:
        """Every import and export, the latest first, less the imports that were undone."""
        with self.reading() as connection:
            return states.file_states(connection)

    def deleted_entries(self, format: str) -> list[Entry]:
        """Entries deleted or merged away here, which a file of this format has held."""
        with self.reading() as connection:
            return exports.deleted_entries(connection, format)

    def first_unknown_text(self, entries: Iterable[Entry]) -> str | None:
        """A wording in `entries` that this dictionary has never held; None if there is none."""
        with self.reading() as connection:
            return exports.first_unknown_text(connection, entries)


def _user_name() -> str:
    try:
        return os.environ.get("LEXIPLUG_AUTHOR") or getpass.getuser()
    except KeyError, OSError:  # a container's user may have no name
        return "editor"
