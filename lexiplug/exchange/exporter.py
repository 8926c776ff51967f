"""Runs a format's writer on a snapshot of the dictionary, and puts the file in place whole."""

import gzip
import hashlib
import lzma
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from ..corpus.store import Corpus
from ..dictionary import Entry, Reference, Sense, Source, StorageError
from ..dictionary.files import FileRecord, ReadOptions
from ..dictionary.languages import language_of
from ..errors import InputError, LexiplugError
from ..files.atomic import atomic_write, permissions_of
from . import unreviewed
from .editions import holds_unimported
from .frame import left_behind
from .overwriting import check_target
from .reading import PROGRESS_STEP, options_of, rare_collections, recall
from .registry import format_to_write
from .types import Format, Progress, Reading, Report, Writing, as_text, stored_name

if TYPE_CHECKING:
    from ..dictionary import Dictionary

_PACKERS: dict[str, Callable[..., Any]] = {
    ".gz": lambda raw: gzip.GzipFile("", "wb", fileobj=raw),
    ".xz": partial(lzma.LZMAFile, mode="wb"),
}


@rare_collections()
def export_file(
    dictionary: Dictionary,
    path: Path | str,
    *,
    format: str | None = None,
    drafts: bool = False,
    overwrite: bool = False,
    on_progress: Progress | None = None,
) -> Report:
    """Write the whole dictionary, and remember the file as the base of its next import.

    Entries that came from this format are their original records, patched where they were edited.
    An existing file raises `FileExistsError` unless `overwrite` allows it to be replaced. One with
    changes that were never imported is not replaced even then: that raises `InputError`.
    """
    path = Path(path)
    imported = dictionary.sources()
    writer = format_to_write(path, format, [source.format for source in imported])
    check_target(dictionary, path, writer.name, overwrite=overwrite)
    replaced = _version_of(path)
    sources = [source for source in imported if source.format == writer.name]
    other_sources = [source for source in imported if source.format != writer.name]
    report = Report(writer.title, is_done=True)
    snapshot = _snapshot(dictionary, report, drafts=drafts, in_file_order=bool(sources))
    entries = snapshot.written
    sources = _main_first(sources, entries)
    written = count(1)
    report.warnings += left_behind(other_sources)

    def advance() -> None:
        done = next(written)
        if on_progress and (done % PROGRESS_STEP == 0 or done == len(entries)):
            on_progress(done, len(entries))

    def resolve(reference: Reference) -> tuple[Entry, Sense | None] | None:
        found = dictionary.resolve(reference)
        return found and (found[0], dict(found[0].numbered_senses()).get(found[1]))

    settings = dictionary.settings
    pack = _PACKERS.get(path.suffix.lower(), nullcontext)
    permissions = permissions_of(dictionary.path)
    is_noted = writer.can_read and not dictionary.read_only
    home = sources[0] if sources else None
    with atomic_write(path, permissions=permissions, overwrite=overwrite) as raw:
        with pack(raw) as out:
            job = Writing(
                out=out,
                entries=entries,
                baselines=snapshot.baselines,
                sources=sources,
                lang=settings.lang or _evident_language(dictionary),
                title=settings.title or as_text(dictionary.path.stem),
                report=report,
                resolve=resolve,
                advance=advance,
                deleted=dictionary.deleted_entries(writer.name),
                other_sources=other_sources,
                replaces=path if replaced else None,
            )
            writer.write(job)
        record = _record(dictionary, writer, path, raw, home)
        if is_noted:
            # Noted before the file appears, so that after a kill it is still known as our own.
            with suppress(StorageError):
                dictionary.note_export(record)
        if _version_of(path) != replaced:
            raise InputError(path, "it was changed during the export, and was left as it is")
    report.skipped = +report.skipped
    report.notes += _credits(entries)
    if is_noted:
        try:
            _read_back(dictionary, writer, path, record, snapshot, home)
        except LexiplugError as error:
            report.warnings.append(f"edits to this file may come back as conflicts: {error}")
    return report


@dataclass
class _Snapshot:
    written: list[Entry] = field(default_factory=list)
    """With unreviewed drafts marked or withheld."""
    stored: list[Entry] = field(default_factory=list)
    baselines: dict[str, Entry] = field(default_factory=dict)


def _record(
    dictionary: Dictionary, writer: Format, path: Path, written: BinaryIO, home: Source | None
) -> FileRecord:
    """An export in the frame of the imported file `home` is to be read as that one was."""
    options = ReadOptions(is_returned=True)
    if home:
        options.frame_source = home.id
        for record in dictionary.file_records():
            if (record.path, record.direction) == (home.name, "import"):
                options.fields = record.options.fields
                options.encoding = record.options.encoding
                break
    written.seek(0)
    return FileRecord(
        path=stored_name(path),
        format=writer.name,
        direction="export",
        digest=hashlib.file_digest(written, "sha256").hexdigest(),  # type: ignore[call-overload]
        options=options,
    )


def _read_back(
    dictionary: Dictionary,
    writer: Format,
    path: Path,
    record: FileRecord,
    snapshot: _Snapshot,
    home: Source | None,
) -> None:
    """Store the file as its reader sees it: only that shows how much of each entry it carries."""
    job = Reading(path, {}, Report(writer.title), dictionary_lang=dictionary.settings.lang)
    job.earlier_header = home.header if home else ""
    recall(job, record.options)
    read_back = [unreviewed.recognised(entry) for entry in writer.read(job)]
    record.options.unread = options_of(job).unread
    written = [unreviewed.recognised(entry) for entry in snapshot.written]
    sources = [source for source in dictionary.sources() if source.format == writer.name]
    if not holds_unimported(sources, read_back, written):
        dictionary.note_export(record, read_back=read_back, written=written, stored=snapshot.stored)


def _version_of(path: Path) -> tuple[int, int] | None:
    if not path.exists():
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def _credits(entries: Sequence[Entry]) -> list[str]:
    """A reference's licence may ask whoever publishes the file to name it."""
    owed = Counter(
        sense.provenance.credit
        for entry in entries
        for sense in entry.all_senses()
        if sense.definition and sense.provenance and sense.provenance.credit
    )
    return [f"Definitions {credit}: {number:,}" for credit, number in owed.most_common()]


def _evident_language(dictionary: Dictionary) -> str:
    """Definitions alone would not do: a bilingual dictionary's are in its other language."""
    of_corpus = {source.lang for source in Corpus(dictionary).sources()}
    return of_corpus.pop() if of_corpus and of_corpus == {language_of(dictionary)} else "und"


def _snapshot(
    dictionary: Dictionary, report: Report, *, drafts: bool, in_file_order: bool
) -> _Snapshot:
    snapshot = _Snapshot()
    left_out = 0 if drafts else dictionary.review_count()
    order: Any = "file" if in_file_order else "alphabet"
    for stored, baseline in dictionary.entries_with_baselines(order=order, with_drafts=drafts):
        entry = unreviewed.marked(stored) if drafts else unreviewed.withheld(stored)
        if not drafts and entry is not stored:
            left_out += sum(sense.is_unreviewed for sense in stored.all_senses())
        if baseline:
            snapshot.baselines[entry.id] = entry if baseline == entry else baseline
        snapshot.written.append(entry)
        snapshot.stored.append(stored)
        report.count(entry)
    if drafts:
        snapshot.stored = list(dictionary.entries())  # waiting drafts are no part of an entry yet
    report.skipped["unreviewed drafts"] += left_out
    return snapshot


def _main_first(sources: Sequence[Source], entries: Sequence[Entry]) -> list[Source]:
    """The newest file comes first, unless it is a small update to a much larger one."""
    sizes = Counter(entry.source_id for entry in entries)
    largest = max((sizes[source.id] for source in sources), default=0)
    newest_first = sources[::-1]
    return sorted(newest_first, key=lambda source: 2 * sizes[source.id] < largest)
