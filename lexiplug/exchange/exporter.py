"""Runs a format's writer on a snapshot of the dictionary, and puts the file in place whole."""

import errno
import gzip
import lzma
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from ..corpus.store import Corpus
from ..dictionary import Entry, Reference, Sense, Source, new_id
from ..errors import InputError
from ..rules.languages import language_of
from . import unreviewed
from .importer import PROGRESS_STEP, rare_collections
from .registry import format_to_write
from .types import Progress, Report, Writing

if TYPE_CHECKING:
    from ..dictionary import Dictionary

_PACKERS: dict[str, Callable[..., Any]] = {
    ".gz": lambda raw: gzip.GzipFile("", "wb", fileobj=raw),
    ".xz": partial(lzma.LZMAFile, mode="wb"),
}


@rare_collections()
def export_file(
    dictionary: "Dictionary",
    path: Path | str,
    *,
    format: str | None = None,
    drafts: bool = False,
    overwrite: bool = False,
    on_progress: Progress | None = None,
) -> Report:
    """Write the whole dictionary. Raises `FileExistsError` unless `overwrite` allows that.

    Entries that came from this format are their original records, patched where they were edited.
    """
    path = Path(path)
    sources = dictionary.sources()
    writer = format_to_write(path, format, [source.format for source in sources])
    _check_target(path, dictionary.path, overwrite)
    sources = [source for source in sources if source.format == writer.name]
    report = Report(writer.title)
    entries, baselines = _snapshot(dictionary, report, drafts, in_file_order=bool(sources))
    written = count(1)
    origins = {entry.origin.format for entry in entries if entry.origin and entry.origin.record}
    if others := sorted(origins - {writer.name}):
        report.warnings.append(
            f"fields of the imported {' and '.join(others)} that lexiplug does not show are "
            "written only to that format"
        )

    def advance() -> None:
        done = next(written)
        if on_progress and (done % PROGRESS_STEP == 0 or done == len(entries)):
            on_progress(done, len(entries))

    def resolve(reference: Reference) -> tuple[Entry, Sense | None] | None:
        found = dictionary.resolve(reference)
        return found and (found[0], dict(found[0].numbered_senses()).get(found[1]))

    settings = dictionary.settings
    with _atomic(path) as out:
        writer.write(
            Writing(
                out,
                entries,
                baselines,
                _main_first(sources, entries),
                settings.lang or _evident_language(dictionary),
                settings.title or dictionary.path.stem,
                report,
                resolve,
                advance,
                other_sources=[each for each in dictionary.sources() if each.format != writer.name],
            )
        )
    report.skipped = +report.skipped
    return report


def _evident_language(dictionary: "Dictionary") -> str:
    """Definitions alone would not do: a bilingual dictionary's are in its other language."""
    of_corpus = {source.lang for source in Corpus(dictionary).sources()}
    return of_corpus.pop() if of_corpus and of_corpus == {language_of(dictionary)} else "und"


def _check_target(path: Path, database: Path, overwrite: bool) -> None:
    if not path.parent.is_dir():
        raise InputError(path, "its folder does not exist")
    if not path.exists():
        return
    if path.samefile(database):
        raise InputError(path, "this is the dictionary itself; export to another name")
    if not path.is_file():
        raise InputError(path, "this is a folder or a device; name an ordinary file")
    if not os.access(path, os.W_OK):  # replacing it would need only the folder's permission
        raise InputError(path, "this file is read-only; export to another name")
    if not overwrite:
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))


def _snapshot(
    dictionary: "Dictionary", report: Report, drafts: bool, *, in_file_order: bool
) -> tuple[list[Entry], dict[str, Entry]]:
    entries, baselines = [], {}
    left_out = 0 if drafts else dictionary.review_count()
    order: Any = "file" if in_file_order else "alphabet"
    for stored, baseline in dictionary.entries_with_baselines(order=order, with_drafts=drafts):
        entry = unreviewed.marked(stored) if drafts else unreviewed.withheld(stored)
        if not drafts and entry is not stored:
            left_out += sum(sense.is_unreviewed for sense in stored.all_senses())
        if baseline:
            baselines[entry.id] = entry if baseline == entry else baseline
        entries.append(entry)
        report.count(entry)
    report.skipped["unreviewed drafts"] += left_out
    return entries, baselines


def _main_first(sources: Sequence[Source], entries: Sequence[Entry]) -> list[Source]:
    """The newest file comes first, unless it is a small update to a much larger one."""
    sizes = Counter(entry.source_id for entry in entries)
    largest = max((sizes[source.id] for source in sources), default=0)
    newest_first = sources[::-1]
    return sorted(newest_first, key=lambda source: 2 * sizes[source.id] < largest)


@contextmanager
def _atomic(path: Path) -> Iterator[IO[bytes]]:
    target = path.resolve()
    unfinished = target.with_name(f".{new_id()}.part")
    try:
        with unfinished.open("xb") as raw:
            if target.exists():
                shutil.copymode(target, unfinished)
            with _PACKERS.get(path.suffix.lower(), nullcontext)(raw) as out:
                yield out
            raw.flush()
            os.fsync(raw.fileno())
        unfinished.replace(target)
    except OSError as error:
        raise InputError(path, f"cannot write it ({error.strerror or error})") from error
    finally:
        unfinished.unlink(missing_ok=True)
