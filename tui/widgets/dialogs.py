"""Small dialogs, each with a typed answer for `flows.ask`."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from .. import keymap
from ..flows import Cancelled, Question, ask
from .editors import Line
from .key_bar import Hint, KeyBar, hint
from .lists import Block, Blocks
from .text import MUTED, inert, literal, typed


class Dialog[T](Question[T]):
    """A framed box with a heading. `verb` says what Enter does; without it, the box only shows."""

    BINDINGS: ClassVar[list[BindingType]] = [*keymap.DIALOG]
    AUTO_FOCUS = ""

    def __init__(self, heading: str, verb: str = "") -> None:
        super().__init__()
        self.heading = heading
        self.verb = verb

    def body(self) -> Iterable[Widget]:
        """The widgets between the heading and the key hints."""
        return ()

    def hints(self) -> list[Hint]:
        """The keys to show at the foot."""
        if not self.verb:
            return hint("dialog.cancel", "close")
        return hint("dialog.submit", self.verb) + hint("dialog.cancel", "cancel")

    def first_focus(self) -> Widget | None:
        """The widget that has the focus at first."""
        return next((each for each in self.query("*") if each.focusable), None)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as frame:
            frame.border_title = literal(self.heading)
            yield from self.body()
            yield KeyBar(self.hints())

    def on_mount(self) -> None:
        self.set_focus(self.first_focus())

    def answer(self, value: T | None) -> None:
        """Close the dialog, unless a second click finds it closed already."""
        if self.app.screen is self:
            self.dismiss(value)

    def action_cancel(self) -> None:
        self.answer(None)

    def action_submit(self) -> None:
        self.action_cancel()


class Notice(Dialog[bool]):
    """Something to read; with a `verb`, something to confirm."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q,question_mark", "cancel"),
        Binding("j", "focused.scroll_down"),
        Binding("k", "focused.scroll_up"),
    ]

    def __init__(self, heading: str, text: str | Content, verb: str = "") -> None:
        super().__init__(heading, verb)
        self.text = Content(inert(text)) if isinstance(text, str) else text

    def body(self) -> Iterable[Widget]:
        yield VerticalScroll(Static(self.text))

    def action_submit(self) -> None:
        self.answer(True)


async def tell(heading: str, text: str | Content) -> None:
    """Show a notice. The flow goes on however it is closed."""
    with suppress(Cancelled):
        await ask(Notice(heading, text))


class Picker[T](Dialog[T]):
    """Choose from a list, or from what a search finds as you type. No choice may be None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("up", "step(-1)"), Binding("down", "step(1)")]

    def __init__(
        self,
        heading: str,
        choices: Sequence[Block[T]] | Callable[[str], Sequence[Block[T]]],
        *,
        verb: str = "choose",
        note: str = "",
        cursor: int = 0,
    ) -> None:
        super().__init__(heading, verb)
        self.choices = Blocks[T]()
        self.choices.placeholder = literal("Nothing found.", MUTED)
        self._note = note
        self._search = choices if callable(choices) else None
        self._first_choices = choices("") if callable(choices) else choices
        self._first_cursor = cursor
        self.set_class(callable(choices), "searching")
        self.set_class(bool(note) and not self._search, "noted")

    def body(self) -> Iterable[Widget]:
        if self._search:
            yield Line(placeholder=self._note or "Type to search", compact=True)
        elif self._note:
            yield Static(Content.styled(inert(self._note), MUTED), classes="note")
        yield self.choices

    def on_mount(self) -> None:
        self.choices.show(self._first_choices, self._first_cursor)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._search:
            self.choices.show(self._search(typed(event.value)))

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.choices:
            self.action_submit()

    def action_step(self, step: int) -> None:
        self.choices.action_step(step)

    def action_submit(self) -> None:
        if self.choices.blocks:
            self.answer(self.choices.current)
