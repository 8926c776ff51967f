"""Runs a format's reader inside one transaction of the dictionary."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ..dictionary import EditError
from ..errors import InputError
from ..files.text import legacy_name
from ..language.tags import language_code
from . import unreviewed
from .reading import PROGRESS_STEP, digest_of, options_of, rare_collections, start_reading
from .registry import format_to_read, installed_formats
from .types import NO_HEADWORD, Format, Progress, Reading, RemovalRefused, Report, stored_name

if TYPE_CHECKING:
    from ..dictionary import Dictionary
    from ..dictionary.importing.run import ImportReport, IncomingFile


def import_file(
    dictionary: Dictionary,
    path: Path | str,
    *,
    format: str | None = None,
    lang: str | None = None,
    fields: Mapping[str, str] | None = None,
    encoding: str | None = None,
    dry_run: bool = False,
    on_conflict: Literal["keep", "replace"] = "keep",
    replace: bool = False,
    confirm: Callable[[Report], bool] | bool | None = None,
    on_progress: Progress | None = None,
) -> Report:
    """Add the file's entries, and take its edits to those imported or exported before.

    It is all or nothing, and one step of undo. `fields` maps lexiplug's field names to the file's
    columns or markers; it is remembered, as is `encoding`. Where a field changed both here and in
    the file, `on_conflict` keeps or replaces the local edit; both are reported. Another file only
    adds to an entry, unless `replace` makes the entry as that file has it.

    If senses, examples or other wording would go, `confirm` must be true, or return true when given
    the report. Otherwise `RemovalRefused` is raised and nothing changes.
    """
    path = Path(path)
    attempt = _Attempt(
        dictionary=dictionary,
        path=path,
        reader=format_to_read(path, format),
        lang=lang or "",
        fields=fields or {},
        encoding=encoding,
        dry_run=dry_run,
        prefer_file=on_conflict == "replace",
        replacing=replace,
        on_progress=on_progress,
    )
    agreed: list[str] = []
    while True:
        try:
            return attempt.run(lambda report: confirm is True or report.removals == agreed)
        except RemovalRefused as refusal:
            # Asked outside the transaction, so that other editors need not wait for the answer.
            if not callable(confirm) or not confirm(refusal.report):
                raise
            agreed[:] = refusal.report.removals


@dataclass(frozen=True, kw_only=True)
class _Attempt:
    dictionary: Dictionary
    path: Path
    reader: Format
    lang: str
    fields: Mapping[str, str]
    encoding: str | None
    dry_run: bool
    prefer_file: bool
    replacing: bool
    on_progress: Progress | None

    @rare_collections()
    def run(self, may_remove: Callable[[Report], bool]) -> Report:
        digest = digest_of(self.path)
        job, entries = start_reading(
            self.dictionary,
            self.reader,
            self.path,
            lang=self.lang,
            fields=self.fields,
            encoding=self.encoding,
        )
        report = job.report
        nameless = 0
        has_wording = False
        with self.dictionary.importing(
            stored_name(self.path),
            self.reader.name,
            dry_run=self.dry_run,
            prefer_file=self.prefer_file,
            replacing=self.replacing,
        ) as run:
            try:
                for entry in entries:
                    report.count(entry)
                    nameless += entry.headword == NO_HEADWORD
                    has_wording = has_wording or any(
                        s.definition or s.gloss or s.translations for s in entry.all_senses()
                    )
                    run.add(unreviewed.recognised(entry))
                    if self.on_progress and report.entries % PROGRESS_STEP == 0:
                        self.on_progress(report.entries, None)
                if self.on_progress:
                    self.on_progress(report.entries, report.entries)
                self._describe(run.file, job, digest)
                run.finish()
            except EditError as error:
                raise InputError(self.path, str(error)) from error
            self._complete(report, run.report)
            _warn_of_gaps(report, nameless=nameless, has_wording=has_wording)
            if report.removals and not self.dry_run and not may_remove(report):
                raise RemovalRefused(self.path, report).see("yes")
        report.is_done = not self.dry_run
        return report

    def _describe(self, file: IncomingFile, job: Reading, digest: str) -> None:
        file.header = job.header
        file.title = job.title
        file.lang = self.lang or language_code(job.lang)
        file.digest = digest
        file.modified = self.path.stat().st_mtime
        file.options = options_of(job)
        file.stated = job.stated or ()
        if "sense_id" in self.reader.mappable:  # the tables
            formats = installed_formats().values()
            file.kindred = [each.name for each in formats if each.mappable == self.reader.mappable]

    def _complete(self, report: Report, done: ImportReport) -> None:
        report.added = done.added
        report.updated = done.updated
        report.unchanged = done.unchanged
        report.removed_senses = done.losses.senses
        report.removed_examples = done.losses.examples
        report.removed_fields = done.losses.fields
        report.removals = done.losses.items
        report.skipped["entries that were deleted here"] += done.deleted_here
        report.skipped = +report.skipped
        report.warnings += done.warnings
        if done.edited_from and done.updated:
            report.notes.append(f"Read as an edited copy of {done.edited_from}")
        if done.extended:
            report.warnings.append(
                f"entries to which this file added senses beside their own: {done.extended:,}. "
                "If it was meant to replace them, import it again as a replacement"
            )
            report.options.append("replace")
        outcome = "took the file's" if self.prefer_file else "kept yours"
        report.conflicts = [f"{conflict}; {outcome}" for conflict in done.conflicts]
        if self.dry_run:
            verbs = {"added": "add", "updated": "update"}
            report.changes = [f"{verbs[what]} {headword}" for what, headword in done.changes]


def _warn_of_gaps(report: Report, *, nameless: int, has_wording: bool) -> None:
    if not report.entries:
        report.warnings.append("the file holds no entries")
    elif not has_wording and report.passed_over:
        unread = " or ".join(name for (_, name), _ in report.passed_over.most_common(5))
        report.warnings.append(
            f"no definition or gloss was read. If they are in {unread}, say so in a map"
        )
        report.options.append("map")
    if report.encoding and legacy_name(report.encoding):
        report.options.append("encoding")
    if nameless:
        report.warnings.append(f"entries with no headword, listed as {NO_HEADWORD}: {nameless:,}")
