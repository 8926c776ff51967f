"""The fields of a form, and reading what is typed in them."""

import glob
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from textual.suggester import Suggester

from lexiplug.dictionary import EditError
from lexiplug.errors import InputError

from ..widgets.editors import Choice, Line, Prose
from ..widgets.text import inert, typed


@dataclass(frozen=True)
class Field:
    """A row of a form. `help` shows while the cursor is in it."""

    name: str
    label: str
    help: str = ""
    kind: Literal["line", "prose", "path"] = "line"
    choices: Mapping[str, str] = field(default_factory=dict)
    """Values and their captions, where the value must be one of them."""
    known: tuple[str, ...] = ()
    """Values to suggest, also after a comma."""

    def widget(self) -> Line | Prose | Choice:
        """A new editor for the field."""
        if self.choices:
            return Choice(self.choices)
        if self.kind == "prose":
            return Prose(compact=True, highlight_cursor_line=False)
        suggest = _paths if self.kind == "path" else partial(_last_of_list, self.known)
        return Line(compact=True, select_on_focus=False, suggester=_Completer(suggest))


def typed_list(text: str, separator: str = ",") -> tuple[str, ...]:
    """The items of a list, each once."""
    return tuple(dict.fromkeys(filter(None, map(typed, text.split(separator)))))


def typed_path(text: str, *, must_exist: bool = False) -> Path:
    """A file name as typed or dropped on the terminal."""
    if not text:
        raise EditError("Type the name of a file.")
    # Dropping a file on a terminal quotes its name.
    path = Path(os.path.expanduser(text.strip("'\"")))  # noqa: PTH111 (Path raises on ~nobody)
    if must_exist and not path.exists():
        raise InputError(path, "there is no such file or folder.")
    return path


def whole_number(text: str, what: str) -> int:
    """0 for an empty field. `what` names the field in the error."""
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


ENCODING = Field("encoding", "Encoding", "Such as cp1252. Leave it empty unless letters go wrong.")
