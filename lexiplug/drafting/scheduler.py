"""Decides what the model works on next. Any thread may submit; one thread takes the turns."""

import threading
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..model.hardware import NotEnoughMemoryError, memory_errors_explained
from .types import Request, Result

if TYPE_CHECKING:
    from ..model.base import DecodingBatch
    from .local import LocalDrafter
    from .task import DraftTask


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
class _Queue:
    waiting: deque[Ticket] = field(default_factory=deque)
    running: dict[Ticket, DraftTask | None] = field(default_factory=dict)
    batch: DecodingBatch | None = None


class Scheduler:
    """People and bulk work have a batch each, and the bulk one stands still while a person waits.

    Sharing a batch would make each of the person's steps as slow as the whole batch's.
    """

    def __init__(self, engine: LocalDrafter) -> None:
        self._engine = engine
        self.batch_size = engine.batch_size
        """Lower than the engine's for a while after memory ran out."""
        self._queues = {False: _Queue(), True: _Queue()}
        self._changed = threading.Condition()

    def waiting(self, *, bulk: bool) -> int:
        """How many bulk requests, or how many of people's, have not started."""
        return len(self._queues[bulk].waiting)

    def running(self) -> int:
        """How many requests are in the two batches."""
        return sum(len(queue.running) for queue in self._queues.values())

    def submit(self, ticket: Ticket) -> None:
        """Queue a request. Its result or its error arrives in `ticket.outcome`."""
        with self._changed:
            self._queues[ticket.bulk].waiting.append(ticket)
            self._changed.notify()

    def wait(self, seconds: float) -> None:
        """Return when there is work, or after `seconds`."""
        with self._changed:
            self._changed.wait_for(self._first_queue, seconds)

    def turn(self) -> None:
        """Read one prompt or take one step. Turns are short, so a newcomer is noticed soon."""
        for each in self._queues.values():
            self._drop_cancelled(each)
        queue = self._first_queue()
        if queue is None:
            return
        try:
            with memory_errors_explained():
                self._advance(queue)
        except Exception as error:
            # The frames of a traceback would keep the dropped batch's cache in memory.
            traceback.clear_frames((error.__cause__ or error).__traceback__)
            if isinstance(error, NotEnoughMemoryError) and self.running() > 1:
                self._shrink()
            else:
                self._fail(queue, error)
        if not queue.running and not queue.waiting:
            self.batch_size = min(self.batch_size + 1, self._engine.batch_size)

    def abandon(self, error: Exception) -> None:
        """Fail everything that is unfinished."""
        with self._changed:
            for queue in self._queues.values():
                while queue.waiting:
                    queue.running[queue.waiting.popleft()] = None
                self._fail(queue, error)

    def _first_queue(self) -> _Queue | None:
        return next(
            (queue for queue in self._queues.values() if queue.waiting or queue.running), None
        )

    def _advance(self, queue: _Queue) -> None:
        if queue.batch is None:
            queue.batch = self._engine.new_batch()
        if queue.waiting and len(queue.running) < self.batch_size:
            self._admit(queue, queue.batch)
        else:
            queue.batch.step()
        batch = queue.batch
        for ticket, task in list(queue.running.items()):
            while task and task.done and (another := self._engine.try_again(task)):
                batch.add(another)
            if task and task.done:
                ticket.outcome.set_result(self._engine.result(task))
                self._release(queue, ticket)
            elif task and ticket.on_partial:
                ticket.on_partial(self._engine.partial(task))

    def _admit(self, queue: _Queue, batch: DecodingBatch) -> None:
        ticket = queue.waiting[0]
        queue.running[ticket] = None
        queue.waiting.popleft()
        try:
            with memory_errors_explained():
                queue.running[ticket] = task = self._engine.prepare(ticket.request)
        except NotEnoughMemoryError:
            raise
        except Exception as error:
            # The batch is untouched, so one bad request need not fail its neighbours.
            ticket.outcome.set_exception(error)
            self._release(queue, ticket)
        else:
            for attempt in task.attempts:
                batch.add(attempt.generation)

    def _release(self, queue: _Queue, ticket: Ticket) -> None:
        task = queue.running.pop(ticket)
        if task and queue.batch is not None:
            for attempt in task.attempts:
                queue.batch.remove(attempt.generation)
        if not queue.running:
            queue.batch = None  # frees its cache

    def _drop_cancelled(self, queue: _Queue) -> None:
        with self._changed:
            tickets = (*queue.running, *queue.waiting)
            gone = [each for each in tickets if each.cancelled and each.cancelled()]
            for ticket in gone:
                if ticket in queue.running:
                    self._release(queue, ticket)
                else:
                    queue.waiting.remove(ticket)
        for ticket in gone:
            usage = ticket.request.usage
            ticket.outcome.set_result(Result(usage, (), self._engine.name, "Cancelled."))

    def _shrink(self) -> None:
        """Give back all memory and start over in smaller batches; searches repeat exactly."""
        self.batch_size = max(1, min(self.batch_size, self.running()) // 2)
        with self._changed:
            for queue in self._queues.values():
                queue.waiting.extendleft(reversed(queue.running))
                queue.running = {}
                queue.batch = None

    def _fail(self, queue: _Queue, error: Exception) -> None:
        failed = queue.running
        queue.running = {}
        queue.batch = None
        for ticket in failed:
            if not ticket.outcome.done():
                ticket.outcome.set_exception(error)
