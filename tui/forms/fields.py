"""The fields of a form, and the widgets that edit them."""

import glob
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import ClassVar, Literal

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, TextArea

from lexiplug.dictionary import EditError
from lexiplug.errors import InputError

from ..widgets.text import MUTED, inert, literal, spread

PARTS_OF_SPEECH = (
    "noun",
    "verb",
    "adj",
    "adv",
    "preposition",
    "pronoun",
    "conjunction",
    "interjection",
)


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    help: str = ""
    kind: Literal["line", "prose", "path"] = "line"
    choices: Mapping[str, str] = field(default_factory=dict)
    """Values and their captions, where the value must be one of them."""
    known: tuple[str, ...] = ()
    """Values to suggest, also after a comma."""

    def widget(self) -> "Line | Prose | Choice":
        if self.choices:
            return Choice(self.choices)
        if self.kind == "prose":
            return Prose(compact=True, highlight_cursor_line=False)
        suggest = _paths if self.kind == "path" else partial(_last_of_list, self.known)
        return Line(compact=True, select_on_focus=False, suggester=_Completer(suggest))


def typed_path(text: str, *, must_exist: bool = False) -> Path:
    if not text:
        raise EditError("Type the name of a file.")
    # Dropping a file on a terminal quotes its name.
    path = Path(os.path.expanduser(text.strip("'\"")))  # noqa: PTH111 (Path raises on ~nobody)
    if must_exist and not path.exists():
        raise InputError(path, "there is no such file or folder.")
    return path


def whole_number(text: str, what: str) -> int:
    if text and not (text.isdecimal() and len(text) < 10):
        raise EditError(f"The {what} must be a whole number, or empty.")
    return int(text or 0)


def _paths(start: str) -> Iterable[str]:
    whole = os.path.expanduser(start)  # noqa: PTH111 (a Path would drop the last slash)
    for path in sorted(glob.glob(glob.escape(whole) + "*")):  # noqa: PTH207
        yield start + path[len(whole) :] + os.sep * os.path.isdir(path)  # noqa: PTH112


def _last_of_list(known: Iterable[str], text: str) -> Iterable[str]:
    last = text.rpartition(",")[2].lstrip()
    return (text + each[len(last) :] for each in known if last and each.startswith(last))


class _Completer(Suggester):
    def __init__(self, suggest: Callable[[str], Iterable[str]]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.suggest = suggest

    async def get_suggestion(self, value: str) -> str | None:
        return next(map(inert, self.suggest(value)), None)


def _in_turn(bindings: Iterable[BindingType]) -> list[BindingType]:
    """Without priority, letters and Enter would overtake an editing key in a burst."""
    return [replace(each, priority=True) for each in Binding.make_bindings(bindings)]


class Line(Input):
    BINDINGS: ClassVar[list[BindingType]] = _in_turn(Input.BINDINGS)

    def read(self) -> str:
        return self.value

    def write(self, text: str) -> None:
        self.value = literal(text).plain
        self.cursor_position = len(self.value)


class Prose(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = _in_turn(
        [*TextArea.BINDINGS, Binding("ctrl+j,shift+enter", "new_line")]
    )

    def read(self) -> str:
        return self.text

    def write(self, text: str) -> None:
        self.text = inert(text)
        self.move_cursor(self.document.end)

    def action_new_line(self) -> None:
        self.insert("\n")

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
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1)", priority=True),
        Binding("right,l,space", "step(1)", priority=True),
    ]

    def __init__(self, choices: Mapping[str, str]) -> None:
        super().__init__()
        self.choices, self.value = choices, next(iter(choices))

    def read(self) -> str:
        return self.value

    def write(self, text: str) -> None:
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
