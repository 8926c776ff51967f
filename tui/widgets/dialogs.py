"""Small dialogs. Each is given the step that follows it, which may return another dialog."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar, Generic, TypeVar

import textual
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static

from ..forms.fields import Line
from ..processes.threads import in_background
from .lists import Block, Blocks
from .text import MUTED, inert, key_hints, literal, typed

T = TypeVar("T")
Step = Callable[[], object]
Report = Callable[[str], None]


class KeyBar(Static):
    """One line that is redrawn only when it differs."""

    ALLOW_SELECT = False
    _line = Content()

    def on_mount(self) -> None:
        self.auto_links = False

    def show(self, line: Content) -> None:
        if not line.is_same(self._line):
            self._line = line
            self.update(line, layout=False)


class Dialog(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", priority=True),
        Binding("enter", "submit", priority=True),
    ]
    AUTO_FOCUS = ""

    def __init__(self, heading: str, verb: str = "") -> None:
        super().__init__()
        self.heading, self.verb = heading, verb
        self.keys = KeyBar()

    def body(self) -> Iterable[Widget]:
        return ()

    def hints(self) -> list[tuple[str, str, str]]:
        if not self.verb:
            return [("esc", "close", "screen.cancel")]
        return [("enter", self.verb, "screen.submit"), ("esc", "cancel", "screen.cancel")]

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as frame:
            frame.border_title = literal(self.heading)
            yield from self.body()
            self.keys.update(key_hints(self.hints()))
            yield self.keys

    def first_focus(self) -> Widget | None:
        return next((each for each in self.query("*") if each.focusable), None)

    def on_mount(self) -> None:
        self.set_focus(self.first_focus())

    def leave(self, then: Step | None = None) -> None:
        if self.app.screen is self:
            self.app.pop_screen()
            if then:
                self.app.call_next(self.app.perform, then)  # type: ignore[attr-defined]

    def action_cancel(self) -> None:
        self.leave()

    def action_submit(self) -> None:
        self.leave()


class Notice(Dialog):
    """Something to read; with `then`, something to confirm."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,question_mark", "cancel", priority=True),
        Binding("j", "focused.scroll_down"),
        Binding("k", "focused.scroll_up"),
    ]

    def __init__(
        self, heading: str, text: str | Content, verb: str = "", then: Step | None = None
    ) -> None:
        super().__init__(heading, verb)
        self.text = Content(inert(text)) if isinstance(text, str) else text
        self.then = then

    def body(self) -> Iterable[Widget]:
        yield VerticalScroll(Static(self.text))

    def action_submit(self) -> None:
        self.leave(self.then)


class Picker(Dialog, Generic[T]):
    """Choose from a list, or from what a search finds as you type."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", priority=True),
        Binding("down", "step(1)", priority=True),
    ]

    def __init__(
        self,
        heading: str,
        choices: Sequence[Block[T]] | Callable[[str], Sequence[Block[T]]],
        then: Callable[[T], object],
        *,
        verb: str = "choose",
        note: str = "",
        cursor: int = 0,
    ) -> None:
        super().__init__(heading, verb)
        self.then, self.note = then, note
        self.search = choices if callable(choices) else None
        self.choices = Blocks[T]()
        self.choices.placeholder = literal("Nothing found.", MUTED)
        self._first = partial(
            self.choices.show, choices("") if callable(choices) else choices, cursor
        )
        self._query = ""
        self.set_class(callable(choices), "searching")
        self.set_class(bool(note) and not self.search, "noted")

    def body(self) -> Iterable[Widget]:
        if self.search:
            yield Line(placeholder=self.note or "Type to search", compact=True)
        elif self.note:
            yield Static(Content.styled(inert(self.note), MUTED), classes="note")
        yield self.choices

    def on_mount(self) -> None:
        self._first()

    def on_input_changed(self) -> None:
        if self.search and (query := typed(self.query_one(Input).value)) != self._query:
            self._query = query
            self.choices.show(self.search(query))

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.choices:
            self.action_submit()

    def action_step(self, step: int) -> None:
        self.on_input_changed()
        self.choices.action_step(step)

    def action_submit(self) -> None:
        self.on_input_changed()
        if self.choices.blocks:
            self.leave(partial(self.then, self.choices.blocks[self.choices.cursor].value))


class _Cancelled(Exception):
    pass


class Job(Dialog, Generic[T]):
    """Slow work, with its progress. Cancelling raises from the work's next report.

    Work that `writes` is waited for, so that the user learns whether it took effect.
    `after` runs however the work ends, and `then` only if it succeeds.
    """

    def __init__(
        self,
        heading: str,
        work: Callable[[Report], T],
        then: Callable[[T], object],
        *,
        writes: bool = True,
        after: Step | None = None,
    ) -> None:
        super().__init__(heading)
        self.work, self.then, self.writes, self.after = work, then, writes, after
        self._progress, self._cancelled = "Working…", False

    def body(self) -> Iterable[Widget]:
        yield Static(self._progress, id="progress")

    def hints(self) -> list[tuple[str, str, str]]:
        return [("esc", "cancel", "screen.cancel")]

    def on_mount(self) -> None:
        self._run()

    def _report(self, progress: str) -> None:
        if self._cancelled:
            raise _Cancelled
        self._progress = progress

    @textual.work
    async def _run(self) -> None:
        outcome = asyncio.wrap_future(in_background(partial(self.work, self._report)))
        try:
            while not (await asyncio.wait([outcome], timeout=0.1))[0]:
                self.query_one("#progress", Static).update(literal(self._progress))
        finally:
            outcome.cancel()
        if self.after:
            self.after()
        if isinstance(outcome.exception(), _Cancelled):
            self.leave()
        else:
            self.leave(lambda: self.then(outcome.result()))

    def action_cancel(self) -> None:
        self._cancelled, self._progress = True, "Cancelling…"
        if not self.writes:
            self.leave()

    def action_submit(self) -> None:
        pass
