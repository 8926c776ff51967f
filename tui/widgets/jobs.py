"""Slow work within a flow: it shows its progress, and Esc cancels it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from textual import work
from textual.widget import Widget

from ..flows import Cancelled, ask
from ..processes.child import ChildProcess
from ..processes.protocol import Loading, Note, Session
from ..processes.threads import off_thread
from .dialogs import Dialog
from .key_bar import Bar, Hint, hint
from .text import literal

Report = Callable[[str], None]
"""Takes a line of progress. Once the user has cancelled, it raises, which ends the work."""

UNSEEN_SECONDS = 0.1
"""Work that ends within so long shows no dialog. Until then, later keys wait their turn."""
_REFRESH_SECONDS = 0.1


class _Progress:
    """Written by the work, on any thread, and read by the dialog."""

    text = "Working…"
    is_cancelled = False

    def report(self, text: str) -> None:
        if self.is_cancelled:
            raise Cancelled
        self.text = text


class JobDialog(Dialog[bool]):
    """Stays until the work ends. Work that only reads is not waited for after Esc."""

    def __init__(
        self, heading: str, outcome: asyncio.Future[Any], progress: _Progress, *, writes: bool
    ) -> None:
        super().__init__(heading)
        self._outcome = outcome
        self._progress = progress
        self._writes = writes
        self._line = Bar(literal(progress.text))

    def body(self) -> Iterable[Widget]:
        yield self._line

    def hints(self) -> list[Hint]:
        return hint("dialog.cancel", "cancel")

    def on_mount(self) -> None:
        self._follow()

    @work
    async def _follow(self) -> None:
        while not self._outcome.done():
            await asyncio.wait([self._outcome], timeout=_REFRESH_SECONDS)
            self._line.show(literal(self._progress.text))
        self.answer(True)

    def on_screen_resume(self) -> None:
        """The work may have ended while a notice covered this."""
        if self._outcome.done():
            self.answer(True)

    def action_cancel(self) -> None:
        self._progress.is_cancelled = True
        self._progress.text = "Cancelling…"
        if not self._writes:
            self.answer(None)

    def action_submit(self) -> None:
        """Enter does not close it."""


async def _run[T](
    heading: str, start: Callable[[Report], Awaitable[T]], *, writes: bool, unseen_for: float
) -> T:
    progress = _Progress()
    outcome = asyncio.ensure_future(start(progress.report))
    try:
        await asyncio.wait([outcome], timeout=max(unseen_for, UNSEEN_SECONDS))
        if not outcome.done():
            await ask(JobDialog(heading, outcome, progress, writes=writes))
        return outcome.result()
    finally:
        outcome.cancel()


async def in_thread[T](
    heading: str, work: Callable[[Report], T], *, writes: bool = False, unseen_for: float = 0
) -> T:
    """Do `work` on a thread. If it `writes`, the user always learns whether it took effect.

    `unseen_for` holds the dialog back for more seconds than is usual.
    """
    return await _run(
        heading, lambda report: off_thread(work, report), writes=writes, unseen_for=unseen_for
    )


async def in_child[T](heading: str, child: ChildProcess, task: Callable[[Session], T]) -> T:
    """Run a task in a child process. Cancelling ends the process; its caches stay."""

    def start(report: Report) -> Awaitable[T]:
        def hear(note: Note) -> None:
            if isinstance(note, Loading):
                report(note.text if note.share is None else f"{note.text} {note.share:.0%}")

        return child.run(task, hear)

    return await _run(heading, start, writes=False, unseen_for=0)
