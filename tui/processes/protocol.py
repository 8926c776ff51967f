"""What the app and a child process say to each other, and the child's side of it.

A child holds a `Project` and its models, so that nothing they do can stall or end the app. Each
message is a pickle behind its length. The app sends an `Opener`, and then one `Task` at a time,
which it may follow with `Interrupt`. The child answers a task with any number of `Loading` and
`Partial` notes, and then with `Returned` or `Raised`.
"""

import os
import pickle
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from queue import SimpleQueue
from typing import IO, TYPE_CHECKING, Any

from lexiplug.errors import LexiplugError, ModelError

if TYPE_CHECKING:
    from lexiplug.project import Project

LENGTH_BYTES = 4

Opener = Callable[..., "Project"]
"""Takes `db` and `on_status`, like `Project`. It must be picklable."""
Task = Callable[["Session"], object]
"""One of the functions in `tasks`, with its arguments."""


@dataclass(frozen=True, slots=True)
class Interrupt:
    """Asks the running task to return early."""


@dataclass(frozen=True, slots=True)
class Loading:
    """What the child is busy with, and the share done if that is known."""

    text: str
    share: float | None = None


@dataclass(frozen=True, slots=True)
class Partial:
    """Drafts as far as they are written."""

    texts: list[str]


@dataclass(frozen=True, slots=True)
class Returned:
    """The task's result."""

    value: Any


@dataclass(frozen=True, slots=True)
class Raised:
    """Why the task failed, in words for the user."""

    title: str
    text: str


Note = Loading | Partial


def frame(message: object) -> bytes:
    """A message as it goes through the pipe."""
    body = pickle.dumps(message)
    return len(body).to_bytes(LENGTH_BYTES) + body


class Session:
    """What a task has to work with in the child."""

    def __init__(self, opener: Opener, outbox: IO[bytes]) -> None:
        self.interrupted = threading.Event()
        self._opener = opener
        self._outbox = outbox
        self._sending = threading.Lock()  # Downloads report from several threads.

    @cached_property
    def project(self) -> Project:
        """Opened by the first task, so that a failure to open it is that task's."""
        return self._opener(on_status=lambda text, share: self.send(Loading(text, share)))

    def send(self, message: Note | Returned | Raised) -> None:
        """Tell the app."""
        with self._sending:
            self._outbox.write(frame(message))
            self._outbox.flush()

    def run(self, task: Task) -> None:
        """Do a task and send its outcome."""
        try:
            self.send(Returned(task(self)))
        except LexiplugError as error:
            self.send(Raised(error.title, str(error)))
        except Exception as error:
            cause = f"The model failed. {type(error).__name__}: {error}"
            self.send(Raised(ModelError.title, cause))


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes off standard input and output.

    Libraries print. And on Windows, loading numpy hangs while a thread reads standard input.
    """
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    return inbox, outbox


def _receive(inbox: IO[bytes]) -> Any:
    return pickle.loads(inbox.read(int.from_bytes(inbox.read(LENGTH_BYTES))))


def serve() -> None:
    """Be the child, until the app closes the pipe."""
    inbox, outbox = _take_pipes()
    session = Session(_receive(inbox), outbox)
    tasks: SimpleQueue[Task] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                message = _receive(inbox)
                if isinstance(message, Interrupt):
                    session.interrupted.set()
                else:
                    session.interrupted.clear()
                    tasks.put(message)
        finally:
            os._exit(0)  # The app is gone, perhaps killed: do not hold on to gigabytes.

    threading.Thread(target=listen, daemon=True).start()
    while True:
        session.run(tasks.get())
