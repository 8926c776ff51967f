"""The first screen when no dictionary is named."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from ..actions import opening
from ..demo import LANGUAGES, open_demo
from ..flows import flow
from ..preferences import Preferences
from ..user_keys import BINDINGS
from ..widgets.key_bar import Hint, KeyBar, hint
from ..widgets.lists import Block, Blocks
from ..widgets.text import MUTED, joined, literal

Start = Callable[[], Awaitable[object]]
"""A flow that opens a dictionary."""

_MASTHEAD = Content.assemble(
    ("lexiplug", "bold $primary"),
    (" /ˈlɛksɪplʌɡ/ ", MUTED),
    ("noun", "italic $secondary"),
    "\na workbench that drafts definitions from corpus sentences, on your own machine",
)


def _row(name: str, about: str, start: Start) -> Block[Start]:
    about = about if len(about) <= 34 else "…" + about[-33:]
    column = literal(f" {name}").truncate(24, ellipsis=True, pad=True)
    return Block(start, joined(column, literal(about, MUTED)))


class WelcomeScreen(Screen[None]):
    """A menu of recent dictionaries and ways to start one. `lang` is the default for a new one."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose"), BINDINGS["main.quit"]]

    def __init__(self, preferences: Preferences, lang: str) -> None:
        super().__init__()
        self._menu = Blocks[Start]()
        self._preferences = preferences
        self._lang = lang

    def compose(self) -> ComposeResult:
        keys = [Hint("↑↓", "move", "down"), Hint("enter", "choose", "enter")]
        yield Vertical(Static(_MASTHEAD), self._menu, KeyBar(keys + hint("main.quit", "quit")))

    def on_mount(self) -> None:
        recent = [
            _row(path.name, str(path.parent), partial(opening.open_path, path))
            for path in self._preferences.recent()
        ]
        demos = [
            _row(f"Try the {name} demo", "a small sample to practise on", partial(open_demo, lang))
            for lang, name in LANGUAGES.items()
        ]
        new = partial(opening.new_dictionary, self._lang)
        import_new = partial(opening.import_new, self._lang)
        others = [
            _row("New dictionary", "start from your own corpus", new),
            _row("Import a dictionary", "LIFT, TEI, DMLex, spreadsheet…", import_new),
            _row("Open a dictionary", "a lexiplug file", opening.open_file),
        ]
        self._menu.show(recent + demos + others)
        self.set_focus(self._menu)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._menu:
            self.app.simulate_key("enter")

    @flow
    async def action_choose(self) -> None:
        if start := self._menu.current:
            await start()
