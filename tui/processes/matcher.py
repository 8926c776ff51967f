"""Keeps the senses of the lines in view matched, in the background and as the entry changes."""

from collections.abc import Sequence
from functools import partial

from textual.message import Message
from textual.widget import Widget
from textual.worker import Worker

from lexiplug.errors import LexiplugError
from lexiplug.senses.types import LookedUp, SenseMatch
from lexiplug.usage import Usage

from . import tasks
from .child import ChildProcess


class LinesMatched(Message, bubble=False):
    """The matcher has new answers, or has failed."""


class LineMatcher:
    """Works as a worker of `owner`, and posts `LinesMatched` to it."""

    def __init__(self, owner: Widget, finder: ChildProcess | None) -> None:
        self.fits: dict[Usage, SenseMatch] = {}
        """Those from before an edit stay until they are replaced, so that nothing flickers."""
        self.nearest: dict[Usage, list[LookedUp]] = {}
        self.failure = ""
        self._owner = owner
        self._finder = finder
        self._fresh: set[Usage] = set()
        self._lines: Sequence[Usage] = ()
        self._undefined: Usage | None = None
        self._worker: Worker[None] | None = None

    def want(self, lines: Sequence[Usage], undefined: Usage | None) -> None:
        """Match `lines`, and look up the definitions nearest to a word that has no senses."""
        self._lines = lines
        self._undefined = undefined
        if self._finder and not self.failure and (not self._worker or self._worker.is_finished):
            self._worker = self._owner.run_worker(partial(self._work, self._finder), group="match")

    def invalidate(self) -> None:
        """Ask again about every line: the dictionary has changed."""
        self._fresh = set()
        self.nearest = {}

    def stop(self) -> None:
        """Free the encoder's memory."""
        if self._worker:
            self._worker.cancel()
        self._worker = None
        self.failure = ""
        if self._finder:
            self._finder.stop()

    async def _work(self, finder: ChildProcess) -> None:
        try:
            while await self._step(finder):
                self._owner.post_message(LinesMatched())
        except LexiplugError as error:
            self.failure = str(error)
            self._owner.post_message(LinesMatched())

    async def _step(self, finder: ChildProcess) -> bool:
        fresh, nearest = self._fresh, self.nearest  # an edit meanwhile replaces them
        undefined = self._undefined
        if stale := [line for line in self._lines if line not in fresh]:
            fits = await finder.run(partial(tasks.match, usages=stale))
            self.fits.update(zip(stale, fits, strict=True))
            fresh.update(stale)
        elif undefined and undefined not in nearest:
            nearest[undefined] = await finder.run(partial(tasks.nearest, usage=undefined))
        else:
            return False
        return True
