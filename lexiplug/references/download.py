"""Downloads a full Wiktionary, as kaikki.org publishes it, and indexes its definitions."""

import gzip
import os
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from urllib.parse import quote

from ..errors import LexiplugError
from ..language.tags import language_name
from .index import sole_writer, write_index
from .transfer import DownloadError, PartialCopy, find_remote
from .wiktextract import WiktextractReader
from .wiktionary import Wiktionary

_SITE = "https://kaikki.org"
_FILED_UNDER = {
    **dict.fromkeys(("bs", "hr", "sr"), ("sh", "Serbo-Croatian")),
    "fil": ("tl", "Tagalog"),
}
"""Languages for which the English edition has a code and a name of its own."""
_WHOLE_EDITION = "raw-wiktextract-data.jsonl.gz"

Progress = Callable[[str, int, int], None]
"""Takes the stage ("Downloading" or "Indexing"), the bytes done and the total, or 0 if unknown."""


@dataclass(frozen=True, slots=True)
class DownloadSize:
    """In bytes. Both are 0 if the server does not say."""

    total: int
    remaining: int
    """Less than `total` if an earlier download was stopped."""


@dataclass(frozen=True, slots=True)
class DownloadReport:
    """What a finished download holds, and what had to be passed over."""

    senses: int
    unreadable_lines: int


def download_size(wiktionary: Wiktionary) -> DownloadSize:
    """Ask the server how much `download` would fetch."""
    remote = find_remote(_urls(wiktionary))
    total = remote.size or 0
    return DownloadSize(total, total - _partial_copy(wiktionary).bytes_of(remote))


def download(wiktionary: Wiktionary, on_progress: Progress | None = None) -> DownloadReport:
    """Fetch and index `wiktionary`. An older copy stays in use until the new one is whole.

    An exception from `on_progress` stops it. However it was stopped, the next call resumes.
    """

    def report(stage: str, done: int, total: int | None) -> None:
        if on_progress:
            on_progress(stage, done, total or 0)

    copy = _partial_copy(wiktionary)
    reader = WiktextractReader(_code_and_name(wiktionary)[0])
    with sole_writer(wiktionary.path, wait=False):
        remote = find_remote(_urls(wiktionary))
        copy.complete(remote, lambda done, total: report("Downloading", done, total))
        try:
            write_index(wiktionary.path, _records(copy, reader, report))
        except DownloadError as error:
            copy.discard()
            raise DownloadError(f"{remote.url}: {error}") from error
        copy.discard()
    return DownloadReport(reader.senses, reader.unreadable_lines)


def delete(wiktionary: Wiktionary) -> None:
    """Remove `wiktionary` from this machine, and any part of it that a stopped download left."""
    copy = _partial_copy(wiktionary)
    if not wiktionary.is_downloaded and not copy.path.exists():
        raise LexiplugError(f"The reference {wiktionary.name} is not on this machine.")
    with sole_writer(wiktionary.path, wait=False):
        copy.discard()
        wiktionary.path.unlink(missing_ok=True)


def _urls(wiktionary: Wiktionary) -> list[str]:
    """Where it may be, the smallest file first."""
    site = (os.environ.get("LEXIPLUG_WIKTIONARY_URL") or _SITE).rstrip("/")
    if wiktionary.edition != "en":
        return [f"{site}/{wiktionary.edition}wiktionary/{_WHOLE_EDITION}"]
    # The English edition is also offered a language at a time, but not under every name.
    _, name = _code_and_name(wiktionary)
    one_language = f"{name}/kaikki.org-dictionary-{re.sub(r'[ -]', '', name)}.jsonl.gz"
    return [f"{site}/dictionary/{quote(one_language)}", f"{site}/dictionary/{_WHOLE_EDITION}"]


def _code_and_name(wiktionary: Wiktionary) -> tuple[str, str]:
    return _FILED_UNDER.get(wiktionary.lang) or (wiktionary.lang, language_name(wiktionary.lang))


def _partial_copy(wiktionary: Wiktionary) -> PartialCopy:
    return PartialCopy(wiktionary.path.with_suffix(".download"))


def _records(
    copy: PartialCopy, reader: WiktextractReader, report: Progress
) -> Iterator[tuple[str, str]]:
    if copy.path.exists():  # not if the server sent nothing
        total = copy.path.stat().st_size
        reported = 0
        with copy.path.open("rb") as packed, gzip.open(packed) as stream:

            def report_position() -> None:
                nonlocal reported
                if packed.tell() > reported:
                    reported = packed.tell()
                    report("Indexing", reported, total)

            try:
                yield from reader.records(stream, report_position)
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise DownloadError(f"the file is damaged ({error}). Try again.") from error
    if not reader.senses:
        raise DownloadError(f"it defines no {language_name(reader.lang)} words.")
