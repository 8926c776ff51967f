"""SubRip, WebVTT and SBV subtitles: what is said, without times, styles or sound effects."""

import html
import re
from collections.abc import Iterator
from itertools import groupby

from .base import Document, NumberedLine, ReadJob, Sentence
from .plain import paragraph_sentences

_TIME = r"(?:(\d+):)?(\d+):(\d\d)[,.]\d+"
_TIMES = re.compile(rf"(?m)^\s*{_TIME}(?: *--> *|,){_TIME}")
_UNSPOKEN = re.compile(r"<[^<>]*>|\{\\[^{}]*\}|\[[^][]*\]|\([A-Z ]+\)|[♪♫]")
_NEW_SPEAKER = re.compile(r"(?:[-–—] ?|>> ?|[A-Z][A-Z .]+: )+")
_PAUSE = 3
"""Seconds of silence after which a sentence is over, even if nothing has ended it."""


def is_subtitles(start: str) -> bool:
    """Whether a file that starts so has the times of cues."""
    return bool(_TIMES.search(start[:2_000]))


def read(job: ReadJob) -> Iterator[Sentence]:
    """A sentence may run over several cues."""
    for turn in _turns(job):
        yield from paragraph_sentences(turn, job.lang, Document())


def _turns(job: ReadJob) -> Iterator[list[NumberedLine]]:
    """The lines that one speaker says without a pause."""
    turn: list[NumberedLine] = []
    last_end = 0
    for start, end, lines in _cues(job):
        is_new_turn = start - last_end > _PAUSE
        last_end = end
        for number, raw in lines:
            text = html.unescape(_UNSPOKEN.sub("", raw)).strip()
            speaker = _NEW_SPEAKER.match(text)
            if is_new_turn or speaker:
                yield turn
                turn = []
                is_new_turn = False
            turn.append((number, text[speaker.end() :] if speaker else text))
    yield turn


def _cues(job: ReadJob) -> Iterator[tuple[int, int, list[NumberedLine]]]:
    """Each cue's start and end in seconds, and its lines. Headers and notes have no times."""
    for _, group in groupby(job.lines(), key=lambda line: bool(line[1].strip())):
        block = list(group)
        timed = [(at, times) for at, line in enumerate(block) if (times := _TIMES.match(line[1]))]
        # Where the empty line between cues is missing, the next one's number ends the text.
        ends = [at - block[at - 1][1].strip().isdigit() for at, _ in timed[1:]] + [len(block)]
        for (at, times), end in zip(timed, ends, strict=False):
            yield (
                _seconds(*times.group(1, 2, 3)),
                _seconds(*times.group(4, 5, 6)),
                block[at + 1 : end],
            )


def _seconds(hours: str | None, minutes: str, seconds: str) -> int:
    return 3600 * int(hours or 0) + 60 * int(minutes) + int(seconds)
