"""The child process that holds the model, so that nothing it does can stall or end the app.

The app sends an opener, then a `Request` to draft or None to cancel. Each request is answered by
any number of `Partial` messages and then one `Result` or `Failure`.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue
from typing import IO, Any

from lexiplug.drafting import Drafter, Request
from lexiplug.errors import LexiplugError

Opener = Callable[..., Drafter]
"""Takes `lang`, `db` and `on_status`, like `open_drafter`. It must be picklable."""

LENGTH_BYTES = 4


@dataclass(frozen=True, slots=True)
class Loading:
    text: str
    share: float | None = None


@dataclass(frozen=True, slots=True)
class Ready:
    name: str


@dataclass(frozen=True, slots=True)
class Partial:
    texts: list[str]


@dataclass(frozen=True, slots=True)
class Failure:
    text: str


def frame(message: object) -> bytes:
    body = pickle.dumps(message)
    return len(body).to_bytes(LENGTH_BYTES) + body


def child_command(module: str) -> tuple[str, ...]:
    # -P keeps a stray module in the user's folder from being imported.
    return sys.executable, "-P", "-c", f"from {module} import serve; serve()"


def receive(pipe: IO[bytes]) -> Any:
    """Raises `EOFError` once the other side is gone."""
    return pickle.loads(pipe.read(int.from_bytes(pipe.read(LENGTH_BYTES))))


def open_outbox() -> Callable[[object], None]:
    outbox = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Libraries print; the app has pointed stderr at nothing.
    sending = threading.Lock()  # Downloads report from several threads.

    def send(message: object) -> None:
        with sending:
            outbox.write(frame(message))
            outbox.flush()

    return send


def failure(error: Exception) -> Failure:
    if isinstance(error, LexiplugError):
        return Failure(str(error))
    return Failure(f"The model failed. {type(error).__name__}: {error}")


def _from_the_app() -> Any:
    try:
        return receive(sys.stdin.buffer)
    except EOFError:
        os._exit(0)  # The app is gone, perhaps killed: do not hold on to gigabytes.


def serve() -> None:
    send = open_outbox()
    requests: SimpleQueue[Request] = SimpleQueue()
    cancel = threading.Event()

    def listen() -> None:
        while True:
            if (request := _from_the_app()) is None:
                cancel.set()
            else:
                cancel.clear()
                requests.put(request)

    opener: Opener = _from_the_app()
    threading.Thread(target=listen, daemon=True).start()
    try:
        drafter = opener(on_status=lambda text, share: send(Loading(text, share)))
    except Exception as error:
        send(failure(error))
        os._exit(1)
    send(Ready(drafter.name))
    while True:
        try:
            (result,) = drafter.draft(
                [requests.get()],
                on_partial=lambda _, texts: send(Partial(texts)),
                cancelled=lambda _: cancel.is_set(),
            )
            send(result)
        except Exception as error:
            send(failure(error))
