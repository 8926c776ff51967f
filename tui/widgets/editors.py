"""The widgets that edit a field of a form. Enter is left to the form or pane that holds them."""

from collections.abc import Mapping
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, TextArea

from .. import keymap
from .text import MUTED, inert, literal, spread


class Line(Input):
    """One line of text."""

    BINDINGS: ClassVar[list[BindingType]] = [*keymap.FIELD]

    def read(self) -> str:
        """What the field holds."""
        return self.value

    def write(self, text: str) -> None:
        """Replace what the field holds, and put the cursor at its end."""
        self.value = literal(text).plain
        self.cursor_position = len(self.value)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("submit", "new_line")

    def action_clear_all(self) -> None:
        self.clear()


class Prose(TextArea):
    """Text that wraps. The arrows lead out of it at its first and last rows."""

    BINDINGS: ClassVar[list[BindingType]] = [*keymap.FIELD]

    def read(self) -> str:
        """What the field holds."""
        return self.text

    def write(self, text: str) -> None:
        """Replace what the field holds, and put the cursor at its end."""
        self.text = inert(text)
        self.move_cursor(self.document.end)

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.prevent_default()

    def action_new_line(self) -> None:
        self.insert("\n")

    def action_clear_all(self) -> None:
        self.history.checkpoint()
        self.clear()

    def action_cursor_up(self, select: bool = False) -> None:
        if select or not self.navigator.is_first_wrapped_line(self.cursor_location):
            super().action_cursor_up(select)
        else:
            self.screen.focus_previous()

    def action_cursor_down(self, select: bool = False) -> None:
        if select or not self.navigator.is_last_wrapped_line(self.cursor_location):
            super().action_cursor_down(select)
        else:
            self.screen.focus_next()


class Choice(Widget, can_focus=True):
    """One of a few values, each shown by its caption."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1)"),
        Binding("right,l,space", "step(1)"),
    ]

    def __init__(self, choices: Mapping[str, str]) -> None:
        super().__init__()
        self.choices = choices
        self.value = next(iter(choices))

    def read(self) -> str:
        """The chosen value."""
        return self.value

    def write(self, text: str) -> None:
        """Choose this value, if it is on offer."""
        if text in self.choices:
            self.value = text
            self.refresh()

    def action_step(self, step: int) -> None:
        values = list(self.choices)
        self.write(values[(values.index(self.value) + step) % len(values)])

    def on_click(self) -> None:
        self.action_step(1)

    def render(self) -> Content:
        return spread(literal(self.choices[self.value]), literal("← →", MUTED), self.size.width)
