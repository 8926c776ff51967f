"""Slow calls, off the thread that answers keys."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_background(call: Callable[[], T]) -> Future[T]:
    """Run on a daemon thread. Those of an executor or a Textual worker would hold up quitting."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


async def off_thread(call: Callable[[], T], *, after: float = 0) -> T:
    """With `after`, a caller that is cancelled within so many seconds has cost nothing."""
    await asyncio.sleep(after)
    return await asyncio.wrap_future(in_background(call))
