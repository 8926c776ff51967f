"""All of a file but its records, and the way to put records back into it."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import PurePath
from typing import Any

from ..dictionary import Source
from .types import Reading, Writing

ROOM = "\0"
"""In the text of a file without records, the place where they would go."""

_NAMES_SHOWN = 20


def _digest(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(), digest_size=6).digest())


@dataclass(slots=True)
class Frame:
    """An imported file less its records, from which an export rebuilds it.

    It is stored as a source's header: add fields only with defaults, and rename none.
    """

    gaps: list[str] = field(default_factory=lambda: [""])
    """The text before, between and after the records: one more than there are slots."""
    slots: list[int] = field(default_factory=list)
    """For each record, a digest of the key by which it finds its place again."""
    encoding: str = "utf-8"
    newline: str = "\n"
    settings: dict[str, Any] = field(default_factory=dict)
    """What the format learnt about the file, such as its columns or markers."""
    unread: dict[str, int] = field(default_factory=dict)
    """What the import passed over, and how often: only an export to this format keeps it."""
    edition: int = 2
    """Of the readers. Records are patched as they were read: to a reader that sees more in them,
    whatever the import missed would look like something that an editor had deleted."""

    def add_gap(self, text: str) -> None:
        """Add text that is no record."""
        gap = self.gaps.pop()  # with no other reference to it, a string grows without a copy
        gap += text
        self.gaps.append(gap)

    def add_slot(self, key: str) -> None:
        """Add the place of the record that is known by `key`."""
        self.slots.append(_digest(key))
        self.gaps.append("")

    def open_room(self, text: str) -> None:
        """Become `text`, with one unclaimed slot where it has `ROOM`."""
        head, _, tail = text.partition(ROOM)
        self.gaps, self.slots = [head, tail], [-1]

    def store(self, job: Reading) -> None:
        """Become the header of an import that has read all its records."""
        passed_over = job.report.passed_over.most_common()
        self.unread = {f"{kind} {name}": count for (kind, name), count in passed_over}
        job.header = self.dumps()

    def dumps(self) -> str:
        """The frame as a source's header."""
        values = {name: getattr(self, name) for name in self.__slots__}
        return json.dumps(values, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def loads(cls, header: str) -> Frame:
        """The frame that `dumps` wrote."""
        return cls(**{"edition": 1, **json.loads(header)})


def frame_of(source: Source) -> Frame | None:
    """The frame of an imported file of any format; None if its format keeps none."""
    try:
        return Frame.loads(source.header)
    except TypeError, ValueError:
        return None


def earlier_frame(job: Reading) -> Frame | None:
    """The frame from the last import of the same file, if there was one."""
    return Frame.loads(job.earlier_header) if job.earlier_header else None


def left_behind(sources: Iterable[Source]) -> list[str]:
    """Warnings that name what these imported files hold and an export to another format lacks."""
    warnings = []
    for source in sources:
        frame = frame_of(source)
        if frame and frame.edition > 1:
            names = [f"{name} ({count:,})" for name, count in frame.unread.items()]
        else:
            names = ["any fields that lexiplug does not show"] if source.header else []
        if len(names) > _NAMES_SHOWN:
            names[_NAMES_SHOWN:] = [f"and {len(names) - _NAMES_SHOWN:,} more"]
        if names:
            warnings.append(
                f"these parts of {PurePath(source.name).name} are written only to "
                f"{source.format}: {', '.join(names)}"
            )
    return warnings


class Assembly:
    """Records on their way back into a frame's slots."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.end = len(frame.slots)
        """The slot after the file's last, for records that had none."""
        self.filled: dict[int, list[str]] = defaultdict(list)
        self._free: dict[int, deque[int]] = defaultdict(deque)
        for slot, digest in enumerate(frame.slots):
            self._free[digest].append(slot)

    def claim(self, key: str) -> int | None:
        """The next free slot of a record known by `key`, if the file had one."""
        free = self._free.get(_digest(key))
        return free.popleft() if free else None

    def put(self, slot: int | None, text: str) -> None:
        """Put a record in a slot, after any that are there; with None, at the end."""
        self.filled[self.end if slot is None else slot].append(text)

    def pieces(self, separator: str) -> Iterator[str]:
        """The file's text. A gap that only separates two records goes when one of them does."""
        head, *between, tail = self.frame.gaps
        plain = Counter(gap for gap in between if gap.strip() == separator.strip())
        usual = max(plain, key=plain.__getitem__, default=separator)
        yield head
        owes_separator = False
        for slot, gap in enumerate([usual, *between, usual]):
            if gap != usual and gap not in plain:
                yield gap
                owes_separator = False
            for text in self.filled.get(slot, ()):
                if owes_separator:
                    yield gap
                yield text
                gap, owes_separator = usual, True
        yield tail


def write_text(job: Writing, pieces: Iterable[str], encoding: str) -> None:
    """Write the file in its own encoding, unless an edit has outgrown it."""
    text = "".join(pieces)
    try:
        job.out.write(text.encode(encoding))
    except UnicodeEncodeError as error:
        job.out.write(text.encode("utf-8-sig"))
        job.report.warnings.append(
            f"written as UTF-8, because the original {encoding} has no “{text[error.start]}”"
        )


def newline_of(text: str) -> str:
    """The line end that `text` mostly uses."""
    start = text[: 1 << 16]
    return max(("\r\n", "\n", "\r"), key=start.count) if "\r" in start else "\n"
