"""Occurrences of a word, packed into integers so that a million are ranked in milliseconds.

A stored posting has 32 bits. From the top: the token's place in its segment (18), its quality as
an example (7), the tokens after it that a phrase may skip (3), its cue (3), and a capital (1).
In memory the segment's number goes in front, and the verdict on the lemma sought goes behind.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

SEGMENT_BITS = 18
SEGMENT_SIZE = 1 << SEGMENT_BITS
STORED = np.dtype("<u4")
NOTHING: Ints = np.zeros(0, np.int64)


def pack_postings(quality: Ints, room: Ints, cue: Ints, capital: Ints) -> Ints:
    """One posting for each token of a segment."""
    return np.arange(len(cue)) << 14 | quality << 7 | room << 4 | cue << 1 | capital


def judge_postings(stored: NDArray, likelihood: bytes, pos: bytes) -> Ints:
    """Append to each stored posting the verdict for its cue."""
    verdicts = [a << 3 | b for a, b in zip(likelihood, pos, strict=True)]
    judged = stored.astype(np.int64)
    judged <<= 10
    if len(set(verdicts)) == 1:
        judged |= verdicts[0]
    else:
        judged |= np.array(verdicts, np.uint16).take(stored >> 1 & 7)
    return judged


def place_in_segments(judged: Ints, segments: Sequence[int], counts: Sequence[int]) -> Ints:
    """Put in front of each run of judged postings the number of its segment."""
    start = 0
    for segment, count in zip(segments, counts, strict=True):
        judged[start : start + count] |= segment << 42
        start += count
    return judged


@dataclass(frozen=True, slots=True)
class Hits:
    """In the order of the text. Of a phrase, the details are those of its leading word."""

    packed: Ints
    ends: Ints | None = None
    """The position of each phrase's last token."""

    def __len__(self) -> int:
        return len(self.packed)

    def __getitem__(self, which: NDArray | slice) -> Hits:
        return Hits(self.packed[which], None if self.ends is None else self.ends[which])

    @property
    def first(self) -> Ints:
        return self.packed >> 24

    @property
    def last(self) -> Ints:
        return self.first if self.ends is None else self.ends

    @property
    def quality(self) -> Ints:
        return self.packed >> 17 & 127

    @property
    def room(self) -> Ints:
        return self.packed >> 14 & 7

    @property
    def cue(self) -> Ints:
        return self.packed >> 11 & 7

    @property
    def capital(self) -> Ints:
        return self.packed >> 10 & 1

    @property
    def likelihood(self) -> Ints:
        return self.packed >> 3 & 127

    @property
    def pos(self) -> Ints:
        return self.packed & 7

    @staticmethod
    def union(parts: list[Hits]) -> Hits:
        """Where two start on the same token, the earlier part's is kept."""
        if len(parts) == 1:
            return parts[0]
        hits = Hits(
            np.concatenate([NOTHING, *(part.packed for part in parts)]),
            np.concatenate([NOTHING, *(part.last for part in parts)]),
        )
        return hits[np.unique(hits.first, return_index=True)[1]]

    def next_after(self, positions: Ints) -> Hits:
        """For each position, the first hit after it, or else the last of all."""
        return Hits(self.packed.take(self.packed.searchsorted(positions + 1 << 24), mode="clip"))

    def stretched(self, first: Ints, last: Ints) -> Hits:
        return Hits(first << 24 | self.packed & 0xFFFFFF, last)


def merged(parts: list[Ints]) -> Hits:
    """Sorted runs of packed hits as one."""
    if len(parts) == 1:
        return Hits(parts[0])
    return Hits(np.sort(np.concatenate([NOTHING, *parts]), kind="stable"))
