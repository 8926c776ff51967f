"""The first screen when no dictionary is named."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from lexiplug.dictionary import Dictionary, EditError

from ..actions.exchange import start_import
from ..demo import LANGUAGES, open_demo
from ..forms.base import Form, Values
from ..forms.fields import Field, typed_path
from ..widgets.dialogs import KeyBar, Step
from ..widgets.lists import Block, Blocks
from ..widgets.text import MUTED, joined, key_hints, literal

if TYPE_CHECKING:
    from ..app import LexiplugApp

LANGUAGE = Field("lang", "Language", "A code such as en or fr. It sets the sorting and the drafts.")
_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]+)*")
_MASTHEAD = Content.assemble(
    ("lexiplug", "bold $primary"),
    (" /ˈlɛksɪplʌɡ/ ", MUTED),
    ("noun", "italic $secondary"),
    "\na workbench that drafts definitions from corpus sentences, on your own machine",
)


def language_tag(text: str) -> str:
    tag = text.replace("_", "-")
    if tag and not _TAG.fullmatch(tag):
        raise EditError(f"“{text}” is not a language code. Type one such as en or fr.")
    primary, dash, rest = tag.partition("-")
    return primary.lower() + dash + rest


def _create(path: Path, lang: str, title: str = "") -> Dictionary:
    if path.exists():
        raise EditError(f"{path} already exists. Choose another name, or open that file.")
    return Dictionary.open(path, create=True, lang=language_tag(lang), title=title)


def _dictionary_path(text: str) -> Path:
    path = typed_path(text)
    return path if path.suffix else path.with_suffix(".db")


def new_dictionary(app: "LexiplugApp", path: Path | None = None) -> Form:
    """`path` is one that the user named, and that does not exist."""
    start = {"path": str(path or ""), "lang": app.lang}

    def create(values: Values) -> object:
        name = values["path"] or "dictionary.db"
        chosen = path if path and name == str(path) else _dictionary_path(name)
        return app.open(_create(chosen, values["lang"], values["title"]))

    where = Field("path", "File", f"dictionary.db if empty. Relative to {Path.cwd()}", "path")
    return Form(
        "New dictionary",
        [where, LANGUAGE, Field("title", "Title")],
        create,
        read=lambda: start,
        verb="create",
        preface=literal(f"{path} does not exist yet.") if path else None,
    )


def open_file(app: "LexiplugApp") -> Form:
    return Form(
        "Open a dictionary",
        [Field("path", "File", "→ completes the name.", "path")],
        lambda values: _open(app, typed_path(values["path"], must_exist=True)),
        verb="open",
    )


def _open(app: "LexiplugApp", path: Path) -> object:
    return app.open(Dictionary.open(path))


def import_new(app: "LexiplugApp") -> Form:
    def start(values: Values) -> object:
        source = typed_path(values["path"], must_exist=True)
        target = (
            _dictionary_path(values["target"]) if values["target"] else Path(source.stem + ".db")
        )
        bench = app.open(_create(target, app.lang))
        bench.first_step = partial(start_import, bench, values)
        return bench

    fields = [
        Field("path", "File", "LIFT, TEI, DMLex, Lexonomy, SFM, CSV, XLSX, JSONL…", "path"),
        Field("target", "Save as", "The new dictionary; by default, named after the file."),
    ]
    return Form("Import a dictionary", fields, start, verb="import")


class Welcome(Screen[None]):
    app: "LexiplugApp"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", priority=True),
        Binding("q", "app.quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.menu = Blocks[Step]()

    def compose(self) -> ComposeResult:
        hints = [
            ("↑↓", "move", ""),
            ("enter", "choose", "screen.choose"),
            ("q", "quit", "app.quit"),
        ]
        yield Vertical(Static(_MASTHEAD), self.menu, KeyBar(key_hints(hints)))

    def on_mount(self) -> None:
        self.on_screen_resume()
        self.set_focus(self.menu)

    def on_screen_resume(self) -> None:
        app = self.app
        demos = [
            (f"Try the {name} demo", "a small sample to practise on", partial(open_demo, app, lang))
            for lang, name in LANGUAGES.items()
        ]
        choices: list[tuple[str, str, Step]] = [
            *((p.name, str(p.parent), partial(_open, app, p)) for p in app.preferences.recent()),
            *demos,
            ("New dictionary", "start from your own corpus", partial(new_dictionary, app)),
            ("Import a dictionary", "LIFT, TEI, DMLex, spreadsheet…", partial(import_new, app)),
            ("Open a dictionary", "a lexiplug file", partial(open_file, app)),
        ]
        self.menu.show(
            [Block(step, _row(name, about)) for name, about, step in choices], self.menu.cursor
        )

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.menu:
            self.action_choose()

    def action_choose(self) -> None:
        if step := self.menu.current:
            self.app.call_next(self.app.perform, step)


def _row(name: str, about: str) -> Content:
    about = about if len(about) <= 34 else "…" + about[-33:]
    return joined(literal(f" {name}").truncate(24, ellipsis=True, pad=True), literal(about, MUTED))
