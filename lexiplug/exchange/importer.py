"""Runs a format's reader inside one transaction of the dictionary."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ..dictionary import EditError
from ..errors import InputError
from . import unreviewed
from .registry import format_to_read
from .types import NO_HEADWORD, Progress, Reading, Report

if TYPE_CHECKING:
    from ..dictionary import Dictionary

PROGRESS_STEP = 200


@contextmanager
def rare_collections() -> Iterator[None]:
    """Entries hold no cycles, and looking for some among millions of new objects is slow."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, 100, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def import_file(
    dictionary: "Dictionary",
    path: Path | str,
    *,
    format: str | None = None,
    lang: str | None = None,
    fields: Mapping[str, str] | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
    on_conflict: Literal["keep", "replace"] = "keep",
    on_progress: Progress | None = None,
) -> Report:
    """Add the file's entries, and update those that were imported before. All or nothing.

    `fields` maps lexiplug's field names to the file's columns or markers. Where a field changed
    both here and in the file, `on_conflict` keeps or replaces the local edit; both are reported.
    """
    path = Path(path)
    reader = format_to_read(path, format)
    report = Report(reader.title)
    job = Reading(path, fields or {}, report, lang or "", encoding=encoding)
    job.dictionary_lang = dictionary.settings.lang
    for source in dictionary.sources():
        if (source.name, source.format) == (str(path.resolve()), reader.name):
            job.earlier_header = source.header
    reader.check_fields(job)
    prefer_file = on_conflict == "replace"
    nameless = 0
    name = str(path.resolve())
    with (
        rare_collections(),
        dictionary.importing(name, reader.name, dry_run=dry_run, prefer_file=prefer_file) as run,
    ):
        for entry in reader.read(job):
            report.count(entry)
            nameless += entry.headword == NO_HEADWORD
            try:
                run.add(unreviewed.recognised(entry))
            except EditError as error:
                raise InputError(path, str(error)) from error
            if on_progress and report.entries % PROGRESS_STEP == 0:
                on_progress(report.entries, None)
        if on_progress:
            on_progress(report.entries, report.entries)
        run.header, run.title = job.header, job.title
        run.lang = lang or ("" if job.lang == "und" else job.lang.lower().partition("-")[0])

    done = run.report
    report.added, report.updated, report.unchanged = done.added, done.updated, done.unchanged
    report.skipped["entries that were deleted here"] += done.deleted_here
    report.skipped = +report.skipped
    report.warnings += done.warnings
    if not report.entries:
        report.warnings.append("the file holds no entries")
    if nameless:
        report.warnings.append(f"entries with no headword, listed as {NO_HEADWORD}: {nameless:,}")
    outcome = "took the file's" if prefer_file else "kept yours"
    report.conflicts = [f"{conflict}; {outcome}" for conflict in done.conflicts]
    if dry_run:
        verbs = {"added": "add", "updated": "update"}
        report.changes = [f"{verbs[what]} {headword}" for what, headword in done.changes]
    return report
