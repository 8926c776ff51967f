"""What came of adding files to the corpus, and the words in which every interface tells it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from .types import Source


@dataclass(frozen=True, slots=True)
class EarlierVersion:
    """A text of the corpus that came from the same path as a new one."""

    source: Source
    dropped: int
    """Its sentences that the new one does not have."""
    is_removed: bool


@dataclass(frozen=True, slots=True)
class Added:
    """One file that is now in the corpus."""

    path: Path
    source: Source
    is_new: bool
    """False if the corpus had the same content already, under any name."""
    earlier: tuple[EarlierVersion, ...] = ()

    @property
    def replaced(self) -> bool:
        """Whether an earlier version was taken out."""
        return any(version.is_removed for version in self.earlier)

    def lines(self) -> list[str]:
        """What happened, a sentence a line."""
        source = self.source
        if not self.is_new:
            known = f"as number {source.id}, language {source.lang}"
            return [f"{self.path} is already in the corpus, {known}."]
        size = f"{_counted(source.sentences, 'sentence')}, {_counted(source.tokens, 'token')}"
        verb = "Updated" if self.replaced else "Added"
        lines = [f"{verb} {source.name}: {size}, language {source.lang}."]
        for version in (each for each in self.earlier if each.dropped):
            fate = "Removed" if version.is_removed else "Kept"
            lines.append(
                f"{fate} number {version.source.id}, from the same path: the new file lacks "
                f"{version.dropped:,} of its {version.source.sentences:,} sentences."
            )
        return lines


@dataclass
class AddReport:
    """What `Corpus.add` did with each file."""

    added: list[Added] = field(default_factory=list)
    passed_over: list[InputError] = field(default_factory=list)
    """Files that were not read."""
    bad_rows: list[InputError] = field(default_factory=list)
    """Rows that were left out of files that were read."""
    notes: list[str] = field(default_factory=list)
    """Encodings other than Unicode, doubts about a language, and columns that were not read."""
    is_complete: bool = True
    """False if a row, or a file that was given by name, could not be read."""

    def remarks(self) -> list[str]:
        """The notes and all that was passed over, a sentence a line."""
        return [*self.notes, *bad_row_lines(self.bad_rows), *passed_over_lines(self.passed_over)]

    def lines(self) -> list[str]:
        """The whole report, a sentence a line."""
        return [line for each in self.added for line in each.lines()] + self.remarks()


def passed_over_lines(errors: Iterable[InputError]) -> list[str]:
    """A line for each cause, which counts and names its files."""
    by_cause = defaultdict(list)
    for error in errors:
        place = f" (line {error.line})" if error.line else ""
        by_cause[error.cause.rstrip(".")].append(f"{error.file}{place}")
    return [
        f"Passed over {_counted(len(files), 'file')} ({cause}): {', '.join(files)}"
        for cause, files in by_cause.items()
    ]


def bad_row_lines(errors: list[InputError]) -> list[str]:
    """A count of the rows, and then a line for each."""
    return [f"Passed over {_counted(len(errors), 'row')}:", *map(str, errors)] if errors else []


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
