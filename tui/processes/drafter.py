"""The app's side of the drafting process: what is wanted, what is running, what has come back."""

import asyncio
import pickle
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from lexiplug.drafting import Request, Result

from .worker import LENGTH_BYTES, Failure, Loading, Opener, Partial, Ready, child_command, frame

_COMMAND = child_command(f"{__package__}.worker")
_CRASHED = "The model stopped, perhaps for lack of memory. Free some, or use --model compact."


class Assistant:
    """Drafts one request at a time in a child process, which starts when first needed."""

    def __init__(self, opener: Opener) -> None:
        self.opener = opener
        self.db: Path | None = None
        self.state: Loading | Ready | Failure | None = None
        """None while no model is running and none has failed."""
        self.running: Request | None = None
        self.partial: list[str] = []
        self.results: dict[Request, Result] = {}
        self.listeners: list[Callable[[], object]] = []
        self._wanted: list[Request] = []
        self._cancelled = False
        self._ready: Ready | None = None
        self._process: Process | None = None
        self._task: asyncio.Task[None] | None = None

    def want(self, *requests: Request) -> None:
        """Draft these, most urgent first, and drop whatever was wanted before."""
        self._wanted = [each for each in dict.fromkeys(requests) if each not in self.results]
        if self.running and self._wanted[:1] != [self.running] and not self._cancelled:
            self._cancelled, self.partial = True, []
            self._send(None)
        if self._wanted and self.state is None:
            self.state = Loading("Starting the model")
            self._task = asyncio.create_task(self._run(self._wanted[0].usage.lang))
        if isinstance(self.state, Failure):
            self._wanted = []
        self._advance()
        self._announce()

    def use(self, db: Path | None, *, reload: bool = False) -> None:
        """A dictionary has its own model and style. With `reload`, its model may have changed."""
        if reload or db != self.db:
            self.db = db
            self.results.clear()
            self.stop()

    def unsubscribe(self, *listeners: Callable[[], object]) -> None:
        self.listeners = [each for each in self.listeners if each not in listeners]

    def stop(self) -> None:
        """End the process at once, and forget any failure; the next request starts another."""
        if self._task:
            self._task.cancel()
        self._end(None)

    def forget_failure(self) -> None:
        if isinstance(self.state, Failure):
            self.stop()

    async def close(self) -> None:
        process = self._process
        self.listeners.clear()
        self.stop()
        if process:
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), 0.3)

    def _end(self, state: Failure | None) -> None:
        if self._process and self._process.returncode is None:
            with suppress(ProcessLookupError):
                self._process.kill()
        self._process = self._task = self._ready = self.running = None
        self.state, self._wanted, self.partial = state, [], []
        self._announce()

    def _announce(self) -> None:
        for listener in self.listeners:
            listener()

    def _send(self, message: object) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.write(frame(message))

    def _advance(self) -> None:
        if isinstance(self.state, Ready) and self._wanted and not self.running:
            self.running, self._cancelled = self._wanted[0], False
            self._send(self.running)

    async def _run(self, lang: str) -> None:
        try:
            # In a session of its own, Ctrl-C in $EDITOR does not reach it.
            self._process = await asyncio.create_subprocess_exec(
                *_COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True
            )
            self._send(partial(self.opener, lang=lang, db=self.db))
            while self._process and (pipe := self._process.stdout):
                length = int.from_bytes(await pipe.readexactly(LENGTH_BYTES))
                self._hear(pickle.loads(await pipe.readexactly(length)))
        except (asyncio.IncompleteReadError, OSError):
            self._end(Failure(_CRASHED))

    def _hear(self, message: Loading | Ready | Partial | Failure | Result) -> None:
        if isinstance(message, Ready):
            self.state = self._ready = message
        elif isinstance(message, Loading):
            # Within a request, this means that a server has stopped and the model loads here.
            if self.running or not self._ready:
                self.state = message
        elif isinstance(message, Partial):
            self.state, self.partial = self._ready, [] if self._cancelled else message.texts
        elif request := self.running:
            self.state, self.running, self.partial = self._ready, None, []
            if isinstance(message, Failure):
                message = Result(request.usage, (), "", message.text)
            if not self._cancelled:
                self._wanted.remove(request)
                self.results[request] = message
        elif isinstance(message, Failure):
            self._end(message)
        self._advance()
        self._announce()
