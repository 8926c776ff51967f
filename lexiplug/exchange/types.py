"""The contract between lexiplug and a dictionary format."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from ..dictionary import Entry, Reference, Sense, Source
from ..errors import InputError, LexiplugError
from ..files.text import legacy_name
from ..language.tags import same_language

Progress = Callable[[int, int | None], None]
"""Hears the entries done and, where known, their total. Raising from it cancels the job."""

NO_HEADWORD = "???"
"""Stands for a missing headword, as in FLEx, so that the entry's senses can still be seen."""

_LINES_SHOWN = 20
_COUNTED = {
    "entries": "entry",
    "senses": "sense",
    "definitions": "definition",
    "examples": "example",
}


@dataclass(slots=True)
class Report:
    """What a file held, and what importing or exporting it did."""

    format: str
    entries: int = 0
    senses: int = 0
    definitions: int = 0
    examples: int = 0
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    """What a dry run would add or update."""
    passed_over: Counter[tuple[str, str]] = field(default_factory=Counter)
    """What an import did not read, by kind and name, such as ("column", "Remarks")."""
    encoding: str = ""
    """The encoding that a text file was read in."""
    notes: list[str] = field(default_factory=list)
    """Sentences on how the file was read or written."""
    removed_senses: int = 0
    removed_examples: int = 0
    removed_fields: int = 0
    """Definitions, notes and the like, of the senses and entries that stay."""
    removals: list[str] = field(default_factory=list)
    """A phrase for each thing removed, such as "bank: the sense “a slope”"."""
    options: list[str] = field(default_factory=list)
    """The settings that its warnings speak of, by name. A command points to its own flags."""
    is_done: bool = False
    """False while an import is only proposed: in a dry run, or in the question before it."""

    @property
    def removed(self) -> str:
        """The counts of what an import removes, such as "2 senses and 1 example"."""
        counts = {"sense": self.removed_senses, "example": self.removed_examples}
        if self.removed_fields:
            counts["other field"] = self.removed_fields
        parts = [f"{n:,} {noun}{'' if n == 1 else 's'}" for noun, n in counts.items()]
        return f"{', '.join(parts[:-1])} and {parts[-1]}"

    def count(self, entry: Entry) -> None:
        """Add an entry, with its senses and examples, to the totals."""
        self.entries += 1
        for sense in entry.all_senses():
            self.senses += 1
            self.definitions += bool(sense.definition)
            self.examples += len(sense.examples)

    def lines(self, limit: int | None = _LINES_SHOWN) -> list[str]:
        """A summary for people, with at most `limit` items in each of its lists."""
        counts = ((getattr(self, many), one, many) for many, one in _COUNTED.items())
        held = ", ".join(f"{n:,} {one if n == 1 else many}" for n, one, many in counts)
        lines = []
        if self.removals:
            lines.append(f"{'Removed' if self.is_done else 'Would remove'} {self.removed}")
            lines += _listed(" ", self.removals, limit)
        lines.append(f"{self.format}: {held}")
        if self.added or self.updated or self.unchanged:
            lines.append(
                f"{self.added:,} added, {self.updated:,} updated, {self.unchanged:,} unchanged"
            )
        if self.encoding and (encoding := legacy_name(self.encoding)):
            lines.append(f"Read as {encoding}. If letters look wrong, name the encoding.")
        lines += self.notes
        lines += [f"Skipped {reason}: {n:,}" for reason, n in self.skipped.items() if n]
        lines += self._passed_over_lines(limit)
        lines += _listed("Would", self.changes, limit)
        lines += _listed("Conflict:", self.conflicts, limit)
        lines += _listed("Warning:", self.warnings, limit)
        return lines

    def _passed_over_lines(self, limit: int | None) -> list[str]:
        by_kind: dict[str, list[str]] = {}
        for (kind, name), count in self.passed_over.most_common():
            by_kind.setdefault(kind, []).append(f"{name} ({count:,})")
        lines = []
        for kind, names in by_kind.items():
            more = f" and {len(names) - limit:,} more" if limit and len(names) > limit else ""
            plural = "s" if len(names) > 1 else ""
            lines.append(f"Did not read the {kind}{plural} {', '.join(names[:limit])}{more}")
        return lines


def _listed(title: str, items: Sequence[str], limit: int | None) -> list[str]:
    lines = [f"{title} {item}" for item in items[:limit]]
    if limit and len(items) > limit:
        lines.append(f"... and {len(items) - limit:,} more")
    return lines


class RemovalRefused(LexiplugError):
    """An import would remove something, and nobody agreed. `report` lists what would go."""

    title = "Nothing was imported"

    def __init__(self, path: Path, report: Report) -> None:
        super().__init__(path, report)
        self.path = path
        self.report = report

    def __str__(self) -> str:
        return (
            f"{self.path}: importing it would remove {self.report.removed}, which needs your "
            "consent. Nothing was changed."
        )


def stored_name(path: Path) -> str:
    """The name by which a dictionary remembers a file."""
    return as_text(str(path.resolve()))


def as_text(name: str) -> str:
    """A file's name as text that can be stored and written, though its bytes are not UTF-8."""
    return name.encode(errors="backslashreplace").decode()


@dataclass(slots=True)
class Reading:
    """One import. A format may set `lang` (at first the user's choice), `title` and `header`."""

    path: Path
    fields: Mapping[str, str]
    """The user's map from lexiplug's field names to the file's columns or markers."""
    report: Report
    lang: str = ""
    title: str = ""
    header: str = ""
    """Whatever the format needs, besides the records, to write the file again."""
    encoding: str | None = None
    """The encoding that the user named, which overrides detection."""
    stated: set[str] | None = None
    """The fields that the file has a place for, if its header tells: "sense.definition",
    "entry.etymology", "example.author"... Emptying one of these in the file empties it here.
    Any other field that is empty throughout the file is left as it is in the dictionary."""
    dictionary_lang: str = ""
    """The dictionary's language, which wins where the file gives a field in several."""
    earlier_header: str = ""
    """The `header` of this file's last import. A field is still read from the place it had then."""
    remembered: Collection[str] = ()
    """The keys of `fields` that come from an earlier import. It is no error if one is gone."""

    def pass_over(self, kind: str, name: str, count: int = 1) -> None:
        """Report `count` values that were not read, such as those of the "column" "Remarks"."""
        if count:
            self.report.passed_over[kind, name] += count

    def note_encoding(self, encoding: str) -> None:
        """Report the encoding that the file was read in. Users hear of any but Unicode."""
        self.report.encoding = encoding


@dataclass(slots=True)
class Writing:
    """One export."""

    out: IO[bytes]
    entries: Sequence[Entry]
    baselines: Mapping[str, Entry]
    """By entry id, the entry as it was imported; the same object if it has not changed since."""
    sources: Sequence[Source]
    """The imported files of this format; the first is the one to write again."""
    lang: str
    title: str
    report: Report
    resolve: Callable[[Reference], tuple[Entry, Sense | None] | None]
    advance: Callable[[], None]
    """Call it once for each entry written."""
    deleted: Sequence[Entry] = ()
    """Entries that were deleted or merged away here, and that other tools may still hold: each as
    it was imported from this format, or else as it was when a file of this format last had it."""
    other_sources: Sequence[Source] = ()
    """The imported files of other formats."""
    replaces: Path | None = None
    """The file that the export will replace, if there is one."""

    def is_untouched(self, entry: Entry) -> bool:
        """Whether the entry is as it was imported, so that its record can be written as it is."""
        return self.baselines.get(entry.id) is entry

    def leave_out(self, what: str, count: int = 1) -> None:
        """Report values that the format cannot carry; `what` is plural, such as "etymologies"."""
        self.report.skipped[f"{what} that this format has no place for"] += count


class Format:
    """A dictionary format. Override `read`, `write` or both, and register an instance."""

    name = ""
    """As users type it, and the same as its entry point's name."""
    title = ""
    extensions: tuple[str, ...] = ()
    also_reads: tuple[str, ...] = ()
    """Extensions that it takes on import, but does not write."""
    mappable: Collection[str] = ()
    """The field names that a field map may give."""

    def recognises(self, start: str) -> bool:
        """Whether a file that starts with this text is of this format, whatever its name."""
        return False

    def read(self, job: Reading) -> Iterable[Entry]:
        """Yield the file's entries in order, a parent before its subentries."""
        raise NotImplementedError

    def write(self, job: Writing) -> None:
        """Write the entries to `job.out`, so that `read`, if there is one, can read them."""
        raise NotImplementedError

    @property
    def can_read(self) -> bool:
        """Whether files of this format can be imported."""
        return type(self).read is not Format.read

    @property
    def can_write(self) -> bool:
        """Whether a dictionary can be exported in this format."""
        return type(self).write is not Format.write

    def check_fields(self, job: Reading) -> None:
        """Refuse a map that names a field which this format cannot map."""
        for name in job.fields:
            if name not in self.mappable:
                choices = f"choose from {', '.join(self.mappable)}" if self.mappable else ""
                cause = f"{self.title} has no field {name!r} to map; {choices or 'it needs no map'}"
                raise InputError(job.path, cause).see("map")

    def record_of(self, item: object) -> str:
        """The original text of an entry, sense or example, if it came from this format."""
        origin = getattr(item, "origin", None)
        return origin.record if origin and origin.format == self.name else ""


def absorbed(item: Entry | Sense) -> Iterator[Entry | Sense]:
    """Everything that was merged into `item`, however long ago."""
    for other in item.merged:
        yield other
        yield from absorbed(other)


def is_wanted(job: Reading, lang: str) -> bool:
    """For files of several languages: whether an entry is in the one asked for, if any was."""
    if job.lang and lang and not same_language(lang, job.lang):
        job.report.skipped["entries in other languages"] += 1
        return False
    return True


def note_languages(job: Reading, entries: Counter[str]) -> None:
    """Take the commonest language as the file's, and say so if there were more."""
    languages = [lang for lang, _ in entries.most_common() if lang]
    if len(languages) > 1 and not job.lang:
        listed = ", ".join(languages[:_LINES_SHOWN])
        job.report.warnings.append(
            f"the file mixes languages ({listed}); name one to import just that"
        )
    job.lang = next(iter(languages), "")


def parse_field_map(pairs: Iterable[str]) -> dict[str, str]:
    """Read pairs such as "Headword=Term": lexiplug's field, in any case, and the file's name."""
    fields = {}
    for pair in pairs:
        ours, _, theirs = pair.partition("=")
        if not ours.strip() or not theirs.strip():
            raise LexiplugError(f"“{pair}” is not FIELD=NAME, such as headword=term.")
        fields[ours.strip().lower()] = theirs.strip()
    return fields
