"""Slow calls, off the thread that answers keys."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future


def off_thread[**P, T](
    call: Callable[P, T], *args: P.args, **kwargs: P.kwargs
) -> asyncio.Future[T]:
    """Start a call on a daemon thread. Those of an executor or a worker would hold up quitting."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(call(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(future)
