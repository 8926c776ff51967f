"""A `SenseFinder` in a child process, so that its encoder never holds up a key.

The app sends the arguments of `open_senses`, then a method's name and arguments at a time. Each is
answered by any number of `Loading` messages and then the method's value or a `Failure`.
"""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

from lexiplug.errors import ModelError

from .worker import Failure, Loading, child_command, failure, frame, open_outbox, receive

_STOPPED = "Sense matching stopped, perhaps for lack of memory."


class SenseProcess:
    """Calls block, so they are made off the app's thread. The child starts at the first."""

    def __init__(self, db: Path, options: dict[str, Any]) -> None:
        self._opening = {"db": db, **options}
        self._process: Popen[bytes] | None = None
        self._turn = threading.Lock()

    def call(self, method: str, *arguments: Any, report: Callable[[str], object] = str) -> Any:
        """If `report` raises, the work ends there; what was encoded so far stays cached."""
        with self._turn:
            try:
                answer = self._exchange((method, arguments), report)
            except BaseException as error:
                self.stop()
                if isinstance(error, EOFError | OSError):
                    raise ModelError(_STOPPED) from error
                raise
        if isinstance(answer, Failure):
            raise ModelError(answer.text)
        return answer

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()

    def _exchange(self, message: object, report: Callable[[str], object]) -> Any:
        sent = frame(message)
        if not (process := self._process):
            process = self._process = Popen(
                child_command(__name__),
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL,
                start_new_session=True,
            )
            sent = frame(self._opening) + sent
        assert process.stdin and process.stdout
        process.stdin.write(sent)
        process.stdin.flush()
        while isinstance(answer := receive(process.stdout), Loading):
            report(answer.text + ("" if answer.share is None else f" {answer.share:.0%}"))
        return answer


def serve() -> None:
    from lexiplug.api import open_senses

    inbox, send = sys.stdin.buffer, open_outbox()
    try:
        opening, finder, stack = receive(inbox), None, ExitStack()
        opening["on_status"] = lambda text, share: send(Loading(text, share))
        while True:
            method, arguments = receive(inbox)
            try:
                finder = finder or stack.enter_context(open_senses(**opening))
                send(getattr(finder, method)(*arguments))
            except Exception as error:
                send(failure(error))
    except EOFError:
        os._exit(0)
