"""Keeps the senses of the lines in view matched, in the background and as the entry changes."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from lexiplug.errors import LexiplugError
from lexiplug.senses.types import LookedUp, SenseMatch
from lexiplug.usage import Usage

from .senses import SenseProcess
from .threads import off_thread


class Matcher:
    def __init__(self, process: SenseProcess | None, on_change: Callable[[], object]) -> None:
        self.process, self._on_change = process, on_change
        self.fits: dict[Usage, SenseMatch] = {}
        """Those from before an edit stay until they are replaced, so that nothing flickers."""
        self.near: dict[Usage, list[LookedUp]] = {}
        self.failure = ""
        self._fresh: set[Usage] = set()
        self._lines: Sequence[Usage] = ()
        self._unknown: Usage | None = None
        self._task: asyncio.Task[None] | None = None

    def want(self, lines: Sequence[Usage], unknown: Usage | None) -> None:
        """Match `lines`, and look up the nearest definitions to a word without senses."""
        self._lines, self._unknown = lines, unknown
        if self.process and not self.failure and (not self._task or self._task.done()):
            self._task = asyncio.create_task(self._work())

    def invalidate(self) -> None:
        self._fresh, self.near = set(), {}

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._task, self.failure = None, ""
        if self.process:
            self.process.stop()

    async def _work(self) -> None:
        try:
            while await self._step():
                self._on_change()
        except LexiplugError as error:
            self.failure = str(error)
            self._on_change()

    async def _step(self) -> bool:
        fresh, near = self._fresh, self.near  # an edit meanwhile replaces them
        if stale := [line for line in self._lines if line not in fresh]:
            self.fits.update(zip(stale, await self._call("match", stale), strict=True))
            fresh.update(stale)
        elif (unknown := self._unknown) and unknown not in near:
            near[unknown] = await self._call("nearest", unknown, 3, True)
        else:
            return False
        return True

    async def _call(self, method: str, *arguments: object) -> Any:
        assert self.process
        return await off_thread(partial(self.process.call, method, *arguments))
