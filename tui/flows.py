"""Actions that ask questions, wait for the disk or can fail, written as straight-line code.

    @flow
    async def action_status(self) -> None:
        status = await ask(Picker(...))
        entry = await off_thread(dictionary.save, ...)
        post(DictionaryChanged("Marked it", entry))

A flow runs as a Textual worker, so the screen stays alive. Later keys wait for it, unless it is
itself waiting in `ask`. Esc in a dialog ends it quietly, and an error is shown to the user.
"""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, Concatenate

from textual.app import App
from textual.dom import DOMNode
from textual.message import Message
from textual.screen import ModalScreen
from textual.worker import Worker, get_current_worker

from lexiplug.errors import LexiplugError

from .messages import Failed

_GROUP = "flows"


class Cancelled(Exception):
    """The user has backed out of the flow."""


class Question[T](ModalScreen[T | None]):
    """A screen that a flow can `ask`. It is dismissed with its answer, or None if cancelled."""

    asker: Worker[Any] | None = None


def flow[Node: DOMNode, **P](
    method: Callable[Concatenate[Node, P], Awaitable[object]],
) -> Callable[Concatenate[Node, P], None]:
    """Make calling this method start it as a flow of its widget."""

    @wraps(method)
    def start(node: Node, /, *args: P.args, **kwargs: P.kwargs) -> None:
        async def run() -> None:
            try:
                await method(node, *args, **kwargs)
            except Cancelled:
                pass
            except (LexiplugError, OSError) as error:
                node.post_message(Failed(error))

        node.run_worker(run, name=method.__name__, group=_GROUP)  # type: ignore[arg-type]

    return start


async def ask[T](question: Question[T]) -> T:
    """Show a dialog and return its answer. If the user cancels it, the flow ends here."""
    question.asker = get_current_worker()
    answer = await question.asker.node.app.push_screen_wait(question)
    if answer is None:
        raise Cancelled
    return answer


def post(message: Message) -> None:
    """Post a message from the widget whose flow is running."""
    get_current_worker().node.post_message(message)


def is_flow_at_work(app: App[Any]) -> bool:
    """Whether a flow is running that is not waiting for a dialog's answer."""
    asking = [screen.asker for screen in app.screen_stack if isinstance(screen, Question)]
    return any(
        worker.group == _GROUP and not worker.is_finished and worker not in asking
        for worker in app.workers
    )
