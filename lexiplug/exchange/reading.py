"""Reads a file in the way that it, or the file that it came from, was read before."""

import gc
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from ..dictionary import Entry, Source
from ..dictionary.files import FileRecord, ReadOptions, same_file
from ..errors import InputError
from ..files.text import encoding_of, legacy_name
from .types import Format, Reading, Report, stored_name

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


def digest_of(path: Path) -> str:
    """The SHA-256 of a file's bytes."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(path, f"cannot read it ({error.strerror})") from error


def start_reading(
    dictionary: Dictionary,
    reader: Format,
    path: Path,
    *,
    lang: str = "",
    fields: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> tuple[Reading, Iterable[Entry]]:
    """The job and its entries. The job is complete once they have all been taken."""
    given = dict(fields or {})
    records = [record for record in dictionary.file_records() if record.format == reader.name]
    sources = [source for source in dictionary.sources() if source.format == reader.name]
    name = same_file(stored_name(path), [*(r.path for r in records), *(s.name for s in sources)])
    last = next((record for record in records if record.path == name), None)

    def new_job(fields: Mapping[str, str]) -> Reading:
        job = Reading(path, fields, Report(reader.title), lang, encoding=encoding)
        job.dictionary_lang = dictionary.settings.lang
        return job

    job = new_job(given)
    reader.check_fields(job)
    job.earlier_header = _header(sources, name, last)
    if last:
        recall(job, last.options)
    elif not given and not job.earlier_header:
        mapped = next((record for record in records if record.options.fields), None)
        if mapped and (fitted := _try_map(reader, new_job(mapped.options.fields), mapped)):
            return fitted
    return job, reader.read(job)


def recall(job: Reading, options: ReadOptions) -> None:
    """Fill in the map and the encoding from an earlier reading, where the user has named none."""
    remembered = {
        field: name
        for field, name in options.fields.items()
        if field not in job.fields and name not in job.fields.values()
    }
    job.fields = {**remembered, **job.fields}
    job.remembered = set(remembered)
    if options.encoding and not job.encoding and not _is_unicode(job.path):
        job.encoding = options.encoding


def options_of(job: Reading) -> ReadOptions:
    """What to remember of a finished reading."""
    encoding = job.encoding or job.report.encoding
    unread: Counter[str] = Counter()
    for (kind, name), count in job.report.passed_over.items():
        unread[f"{kind} {name}"] += count
    return ReadOptions(
        fields=dict(job.fields),
        encoding=encoding if encoding and legacy_name(encoding) else None,
        unread=dict(unread),
    )


def _header(sources: Sequence[Source], name: str, last: FileRecord | None) -> str:
    """The header of the file itself, or of the one in whose frame it was exported."""
    if last and last.direction == "export":
        return next((s.header for s in sources if s.id == last.options.frame_source), "")
    return next((source.header for source in sources if source.name == name), "")


def _try_map(
    reader: Format, job: Reading, mapped: FileRecord
) -> tuple[Reading, list[Entry]] | None:
    """Read a new file with another's map, if it has all that the map names."""
    try:
        entries = list(reader.read(job))
    except InputError:
        return None
    senses = (sense for entry in entries for sense in entry.all_senses())
    if "definition" in job.fields and not any(sense.definition for sense in senses):
        return None
    pairs = ", ".join(f"{field}={name}" for field, name in job.fields.items())
    job.report.notes.append(f"Read with the map of {PurePath(mapped.path).name}: {pairs}")
    return job, entries


def _is_unicode(path: Path) -> bool:
    with suppress(InputError):
        return legacy_name(encoding_of(path)) is None
    return False
