"""The line of key hints at the foot of a screen or dialog.

Textual's own footer mounts a widget for each key at every change of focus. This one is one line.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from textual.binding import Binding
from textual.content import Content
from textual.style import Style
from textual.widgets import Static

from ..user_keys import BINDINGS, is_character, keys_of, shown
from .text import KEY, MUTED, joined, literal, spread


class Hint(NamedTuple):
    """The keys as printed, what they do in a word, and the key that a click stands for."""

    keys: str
    word: str
    pressed: str


def hint(binding_id: str, word: str) -> list[Hint]:
    """One binding under another word than its own; nothing if it has no key."""
    return [Hint(shown(key), word, key) for key in keys_of(BINDINGS[binding_id])[:1]]


def hints(bindings: Iterable[Binding], *, typing: bool = False) -> list[Hint]:
    """Those of `bindings` that have a footer word. While `typing`, letters are no commands."""
    found = []
    for word, alike in groupby(bindings, lambda binding: binding.description):
        keys = []
        for binding in alike if word else ():
            keys += [key for key in keys_of(binding) if not (typing and is_character(key))][:1]
        names = [shown(key) for key in keys]
        if len(names) > 2:
            found.append(Hint(f"{names[0]}-{names[-1]}", word, keys[0]))
        elif names:
            separator = "" if set(names) <= set("←→↑↓") else " "
            found.append(Hint(separator.join(names), word, keys[-1]))
    return found


def _line(hints: Iterable[Hint]) -> Content:
    parts = (
        Content.assemble((each.keys, KEY), " ", (each.word, MUTED)).stylize(
            Style.from_meta({"@click": f"app.simulate_key({each.pressed!r})"})
        )
        for each in hints
    )
    return joined(*parts, by="  ")


@lru_cache(maxsize=32)
def _fitted(left: tuple[Hint, ...], right: tuple[Hint, ...], width: int) -> Content:
    while left and _line(left + right).cell_length > width:
        left = left[:-1]
    return spread(_line(left), _line(right), width)


class Bar(Static):
    """One line that is redrawn only when it differs."""

    ALLOW_SELECT = False
    _shown = Content()

    def on_mount(self) -> None:
        self.auto_links = False

    def show(self, line: Content) -> None:
        """Replace the line."""
        if not line.is_same(self._shown):
            self._shown = line
            self.update(line, layout=False)


class KeyBar(Bar):
    """Hints that can be clicked, after a few words of `lead`."""

    def __init__(
        self, hints: Iterable[Hint] = (), *, lead: str = "", id: str | None = None
    ) -> None:
        super().__init__(joined(literal(lead, "$secondary"), _line(hints), by="  "), id=id)

    def show_hints(self, left: Iterable[Hint], right: Iterable[Hint], width: int) -> None:
        """All of `right`, and as many of `left` as fit."""
        self.show(_fitted(tuple(left), tuple(right), width))
