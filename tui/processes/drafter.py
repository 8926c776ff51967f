"""The drafting process as the screens see it: what is wanted, running and come back."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App
from textual.worker import Worker

from lexiplug.drafting import Request, Result
from lexiplug.errors import LexiplugError

from ..messages import DrafterUpdated
from . import tasks
from .child import ChildProcess, TaskFailed
from .protocol import Loading, Note, Opener


@dataclass(frozen=True, slots=True)
class Ready:
    """The model of this name is loaded."""

    name: str


@dataclass(frozen=True, slots=True)
class Unavailable:
    """Why the model could not be loaded, or has stopped."""

    text: str


DrafterState = Loading | Ready | Unavailable | None
"""None while no model is running and none has failed."""


class DrafterProcess:
    """Drafts one request at a time, and posts `DrafterUpdated` to the app's screens."""

    def __init__(self, app: App[Any], opener: Opener) -> None:
        self.state: DrafterState = None
        self.running: Request | None = None
        self.partial: list[str] = []
        """The running request's drafts so far."""
        self.results: dict[Request, Result] = {}
        self.is_off = False
        """Set when the user stops the model, so that moving about does not start it again."""
        self._app = app
        self._opener = opener
        self._db: Path | None = None
        self._child = ChildProcess(opener)
        self._worker: Worker[None] | None = None
        self._ready: Ready | None = None
        self._wanted: list[Request] = []
        self._is_interrupted = False

    def use(self, db: Path) -> None:
        """Draft for this dictionary, which has its own model and style."""
        if db != self._db:
            self.reload()
            self._db = db
            self._child = ChildProcess(partial(self._opener, db=db))

    def reload(self) -> None:
        """Forget the model and its drafts: the dictionary's model or references have changed."""
        self.results.clear()
        self._end(None)

    def want(self, *requests: Request) -> None:
        """Draft these, most urgent first, and drop whatever was wanted before."""
        if isinstance(self.state, Unavailable):
            return
        self._wanted = [each for each in dict.fromkeys(requests) if each not in self.results]
        if self.running and self._wanted[:1] != [self.running] and not self._is_interrupted:
            self._is_interrupted = True
            self.partial = []
            self._child.interrupt()
        if self._wanted and (not self._worker or self._worker.is_finished):
            self.state = self._ready or Loading("Starting the model")
            work = partial(self._work, self._wanted[0].usage.lang)
            self._worker = self._app.run_worker(work, group="drafting")
        self._announce()

    def turn_on(self) -> None:
        """Let the next request start the model, though it was stopped or has failed."""
        self.is_off = False
        if isinstance(self.state, Unavailable):
            self._end(None)

    def turn_off(self) -> None:
        """Free the model's memory."""
        self.is_off = True
        self._end(None)

    async def close(self) -> None:
        """End the process, as the app ends."""
        self._end(None)
        await self._child.close()

    def _end(self, state: Unavailable | None) -> None:
        if self._worker:
            self._worker.cancel()
        self._child.stop()
        self._worker = self._ready = self.running = None
        self.state = state
        self._wanted = []
        self.partial = []
        self._announce()

    def _announce(self) -> None:
        for screen in self._app.screen_stack:
            screen.post_message(DrafterUpdated())

    async def _work(self, lang: str) -> None:
        try:
            if not self._ready:
                name = await self._child.run(partial(tasks.load_model, lang=lang), self._hear)
                self.state = self._ready = Ready(name)
                self._announce()
            while self._wanted:
                await self._draft(self._wanted[0])
        except LexiplugError as error:
            self._worker = None
            self._end(Unavailable(str(error)))

    async def _draft(self, request: Request) -> None:
        self.running = request
        self._is_interrupted = False
        try:
            result = await self._child.run(partial(tasks.draft, request=request), self._hear)
        except TaskFailed as error:
            result = Result(request.usage, (), "", str(error))
        if not self._is_interrupted:
            self._wanted.remove(request)
            self.results[request] = result
        self.state = self._ready
        self.running = None
        self.partial = []
        self._announce()

    def _hear(self, note: Note) -> None:
        if isinstance(note, Loading):
            self.state = note
        else:
            self.state = self._ready
            self.partial = [] if self._is_interrupted else note.texts
        self._announce()
