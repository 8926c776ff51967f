"""The app's side of the `protocol`."""

import asyncio
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable
from contextlib import suppress

from lexiplug.errors import LexiplugError, ModelError

from . import protocol
from .protocol import LENGTH_BYTES, Interrupt, Note, Opener, Raised, Returned, Session, frame

# -P keeps a stray module in the user's folder from being imported.
_COMMAND = (sys.executable, "-P", "-c", f"from {protocol.__name__} import serve; serve()")
_EXIT_SECONDS = 0.3


class TaskFailed(LexiplugError):
    """A task raised an error. The child lives on."""

    def __init__(self, outcome: Raised) -> None:
        super().__init__(outcome.text)
        self.title = outcome.title


class ChildProcess:
    """Runs tasks one at a time in a process that starts when it is first needed."""

    def __init__(self, opener: Opener) -> None:
        self._opener = opener
        self._process: Process | None = None
        self._killed: Process | None = None
        self._turn = asyncio.Lock()

    async def run[T](
        self, task: Callable[[Session], T], on_note: Callable[[Note], object] | None = None
    ) -> T:
        """The task's result. Cancelling this call ends the process, and so the task."""
        async with self._turn:
            try:
                outcome = await self._exchange(task, on_note)
            except (asyncio.IncompleteReadError, OSError) as error:
                self.stop()
                advice = "Free some, or use the compact model."
                cause = f"The model stopped, perhaps for lack of memory. {advice}"
                raise ModelError(cause) from error
            except BaseException:
                self.stop()
                raise
        if isinstance(outcome, Raised):
            raise TaskFailed(outcome)
        return outcome.value

    def interrupt(self) -> None:
        """Ask the running task to return early."""
        self._send(Interrupt())

    def stop(self) -> None:
        """End the process at once. The next task starts another."""
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            self._killed = self._process
            self._process = None

    async def close(self) -> None:
        """Stop, and give the system a moment to take the process away."""
        self.stop()
        if self._killed:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._killed.wait(), _EXIT_SECONDS)

    def _send(self, message: object) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.write(frame(message))

    async def _exchange(
        self, task: protocol.Task, on_note: Callable[[Note], object] | None
    ) -> Returned | Raised:
        if not self._process:
            # In a session of its own, Ctrl-C in $EDITOR does not reach it.
            self._process = await asyncio.create_subprocess_exec(
                *_COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True
            )
            self._send(self._opener)
        self._send(task)
        pipe = self._process.stdout
        assert pipe
        while True:
            length = int.from_bytes(await pipe.readexactly(LENGTH_BYTES))
            message = pickle.loads(await pipe.readexactly(length))
            if isinstance(message, Returned | Raised):
                return message
            if on_note:
                on_note(message)
