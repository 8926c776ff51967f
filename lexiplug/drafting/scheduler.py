"""Decides what the model works on next. Any thread may submit; one thread takes the turns."""

import threading
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..errors import ModelError
from ..model.hardware import memory_errors_explained
from .types import Request, Result

if TYPE_CHECKING:
    from ..model.base import AnyBatch
    from .local import LocalDrafter, Task


@dataclass(eq=False)
class Ticket:
    """A request, and the way back to whoever asked."""

    request: Request
    bulk: bool = False
    on_partial: Callable[[list[str]], object] | None = None
    cancelled: Callable[[], bool] | None = None
    outcome: Future[Result] = field(default_factory=Future, init=False)

    def __post_init__(self) -> None:
        self.outcome.set_running_or_notify_cancel()  # so that only the scheduler can settle it


@dataclass
class _Line:
    waiting: deque[Ticket] = field(default_factory=deque)
    running: "dict[Ticket, Task | None]" = field(default_factory=dict)
    batch: "AnyBatch | None" = None


class Scheduler:
    """People and bulk work have a batch each, and the bulk one stands still while a person waits.

    Sharing a batch would make each of the person's steps as slow as the whole batch's.
    """

    def __init__(self, engine: "LocalDrafter") -> None:
        self._engine = engine
        self.batch_size = engine.batch_size
        """Lower than the engine's for a while after memory ran out."""
        self._lines = {False: _Line(), True: _Line()}
        self._changed = threading.Condition()

    def waiting(self, *, bulk: bool) -> int:
        return len(self._lines[bulk].waiting)

    def running(self) -> int:
        return sum(len(line.running) for line in self._lines.values())

    def submit(self, ticket: Ticket) -> None:
        with self._changed:
            self._lines[ticket.bulk].waiting.append(ticket)
            self._changed.notify()

    def wait(self, seconds: float) -> None:
        """Return when there is work, or after `seconds`."""
        with self._changed:
            self._changed.wait_for(self._first_line, seconds)

    def turn(self) -> None:
        """Read one prompt or take one step. Turns are short, so a newcomer is noticed soon."""
        for each in self._lines.values():
            self._drop_cancelled(each)
        if not (line := self._first_line()):
            return
        try:
            with memory_errors_explained():
                self._advance(line)
        except Exception as error:
            # The frames of a traceback would keep the dropped batch's cache in memory.
            traceback.clear_frames((error.__cause__ or error).__traceback__)
            if _is_lack_of_memory(error) and self.running() > 1:
                self._shrink()
            else:
                self._fail(line, error)
        if not line.running and not line.waiting:
            self.batch_size = min(self.batch_size + 1, self._engine.batch_size)

    def abandon(self, error: Exception) -> None:
        """Fail everything that is unfinished."""
        with self._changed:
            for line in self._lines.values():
                while line.waiting:
                    line.running[line.waiting.popleft()] = None
                self._fail(line, error)

    def _first_line(self) -> _Line | None:
        return next((line for line in self._lines.values() if line.waiting or line.running), None)

    def _advance(self, line: _Line) -> None:
        if line.batch is None:
            line.batch = self._engine.new_batch()
        if line.waiting and len(line.running) < self.batch_size:
            self._admit(line, line.batch)
        else:
            line.batch.step()
        for ticket, task in list(line.running.items()):
            if task and task.job.search.done:
                ticket.outcome.set_result(self._engine.result(task))
                self._release(line, ticket)
            elif task and ticket.on_partial:
                ticket.on_partial(self._engine.partial(task))

    def _admit(self, line: _Line, batch: "AnyBatch") -> None:
        ticket = line.waiting[0]
        line.running[ticket] = None
        line.waiting.popleft()
        try:
            with memory_errors_explained():
                line.running[ticket] = task = self._engine.prepare(ticket.request)
        except Exception as error:
            if _is_lack_of_memory(error):
                raise
            # The batch is untouched, so one bad request need not fail its neighbours.
            ticket.outcome.set_exception(error)
            self._release(line, ticket)
        else:
            batch.add(task.job)

    def _release(self, line: _Line, ticket: Ticket) -> None:
        task = line.running.pop(ticket)
        if task and line.batch is not None:
            line.batch.remove(task.job)
        if not line.running:
            line.batch = None  # frees its cache

    def _drop_cancelled(self, line: _Line) -> None:
        with self._changed:
            tickets = (*line.running, *line.waiting)
            gone = [each for each in tickets if each.cancelled and each.cancelled()]
            for ticket in gone:
                if ticket in line.running:
                    self._release(line, ticket)
                else:
                    line.waiting.remove(ticket)
        for ticket in gone:
            usage = ticket.request.usage
            ticket.outcome.set_result(Result(usage, (), self._engine.name, "Cancelled."))

    def _shrink(self) -> None:
        """Give back all memory and start over in smaller batches; searches repeat exactly."""
        self.batch_size = max(1, min(self.batch_size, self.running()) // 2)
        with self._changed:
            for line in self._lines.values():
                line.waiting.extendleft(reversed(line.running))
                line.running, line.batch = {}, None

    def _fail(self, line: _Line, error: Exception) -> None:
        failed, line.running, line.batch = line.running, {}, None
        for ticket in failed:
            if not ticket.outcome.done():
                ticket.outcome.set_exception(error)


def _is_lack_of_memory(error: Exception) -> bool:
    """Of the model's errors in a turn, only `memory_errors_explained` gives one a cause."""
    return isinstance(error, ModelError) and error.__cause__ is not None
