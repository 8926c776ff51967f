"""All of a file but its records, and the way to put records back into it."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from .types import Writing

ROOM = "\0"
"""In the text of a file without records, the place where they would go."""


def _digest(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(), digest_size=6).digest())


@dataclass(slots=True)
class Frame:
    """Stored as a source's header: add fields only with defaults, and rename none."""

    gaps: list[str] = field(default_factory=lambda: [""])
    """The text before, between and after the records: one more than there are slots."""
    slots: list[int] = field(default_factory=list)
    """For each record, a digest of the key by which it finds its place again."""
    encoding: str = "utf-8"
    newline: str = "\n"
    settings: dict[str, Any] = field(default_factory=dict)

    def add_gap(self, text: str) -> None:
        gap = self.gaps.pop()  # with no other reference to it, a string grows without a copy
        gap += text
        self.gaps.append(gap)

    def add_slot(self, key: str) -> None:
        self.slots.append(_digest(key))
        self.gaps.append("")

    def open_room(self, text: str) -> None:
        """Become `text`, with one unclaimed slot where it has `ROOM`."""
        head, _, tail = text.partition(ROOM)
        self.gaps, self.slots = [head, tail], [-1]

    def dumps(self) -> str:
        values = {name: getattr(self, name) for name in self.__slots__}
        return json.dumps(values, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def loads(cls, header: str) -> "Frame":
        return cls(**json.loads(header))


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
        free = self._free.get(_digest(key))
        return free.popleft() if free else None

    def put(self, slot: int | None, text: str) -> None:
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
    """In the file's own encoding, unless an edit has outgrown it."""
    text = "".join(pieces)
    try:
        job.out.write(text.encode(encoding))
    except UnicodeEncodeError as error:
        job.out.write(text.encode("utf-8-sig"))
        job.report.warnings.append(
            f"written as UTF-8, because the original {encoding} has no “{text[error.start]}”"
        )


def newline_of(text: str) -> str:
    start = text[: 1 << 16]
    return max(("\r\n", "\n", "\r"), key=start.count) if "\r" in start else "\n"
