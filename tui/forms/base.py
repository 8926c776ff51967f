"""A form that loses nothing: not to a crash, a failed save, a stray Esc or another editor."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import ClassVar

import click
from textual import on
from textual.app import SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static, TextArea

from lexiplug.dictionary import Dictionary
from lexiplug.errors import LexiplugError

from ..widgets.dialogs import Dialog
from ..widgets.text import MUTED, inert, literal, typed
from .fields import Field, Line, Prose

Values = dict[str, str]


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


class Form(Dialog):
    """`read` gives the stored values. `save` gets them with the user's changes laid over them.

    With `memory`, a dictionary and a key, every keystroke is kept there until the form is left.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "submit", priority=True),
        Binding("ctrl+g", "external_editor", priority=True),
        Binding("tab", "app.focus_next", priority=True),
        Binding("shift+tab", "app.focus_previous", priority=True),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    ON_CLASH = "Enter puts yours in its place; Esc keeps theirs."

    def __init__(
        self,
        heading: str,
        fields: Sequence[Field],
        save: Callable[[Values], object],
        *,
        read: Callable[[], Values] = dict,
        verb: str = "save",
        preface: Content | None = None,
        memory: tuple[Dictionary, str] | None = None,
        first: str = "",
    ) -> None:
        super().__init__(heading, verb)
        self.fields = {each.name: each for each in fields}
        self.save, self.read, self.preface, self.memory = save, read, preface, memory
        self.editors = {each.name: each.widget() for each in fields}
        self.message = Static(classes="message")
        self._first, self._stored = first, read()
        self._shown: Values = {}
        self._warned_of: Values | None = None
        self._alert = False

    def body(self) -> Iterable[Widget]:
        if self.preface:
            yield Static(self.preface, classes="note")
        width = max(len(each.label) for each in self.fields.values()) + 2
        rows = [
            Horizontal(Static(each.label.ljust(width), classes="label"), self.editors[name])
            for name, each in self.fields.items()
        ]
        yield VerticalScroll(*rows, can_focus=False)
        yield self.message

    def hints(self) -> list[tuple[str, str, str]]:
        hints = super().hints()
        if len(self.fields) > 1:
            hints.append(("tab", "next field", "app.focus_next"))
        if any(each.kind == "prose" for each in self.fields.values()):
            hints.append(("ctrl+g", "$EDITOR", "screen.external_editor"))
        return hints

    def first_focus(self) -> Widget | None:
        return self.editors[self._first] if self._first else super().first_focus()

    def on_mount(self) -> None:
        for name, editor in self.editors.items():
            editor.write(self._stored.get(name, ""))
            self._shown[name] = editor.read()
        if self.memory and (kept := self.memory[0].unsaved.get(self.memory[1])):
            recovered = json.loads(kept)
            self._stored |= recovered["stored"]
            for name, text in recovered["typed"].items():
                if name in self.editors:
                    self.editors[name].write(text)
            self.alert("This is what you were typing when the app last closed.", "$success")

    def changes(self) -> Values:
        now = {name: editor.read() for name, editor in self.editors.items()}
        return {name: text for name, text in now.items() if text != self._shown.get(name, text)}

    def alert(self, text: str, style: str = "$error") -> None:
        self._alert = True
        self.message.update(Content.styled(inert(text), style))

    def on_descendant_focus(self) -> None:
        if not self._alert:
            self._explain()

    def _explain(self) -> None:
        for name, editor in self.editors.items():
            if editor is self.focused:
                self.message.update(literal(self.fields[name].help, MUTED))

    @on(Input.Changed)
    @on(TextArea.Changed)
    def keep(self) -> None:
        if not self.memory:
            return
        dictionary, key = self.memory
        try:
            if changes := self.changes():
                stored = {name: self._stored.get(name, "") for name in changes}
                dictionary.unsaved.put(key, json.dumps({"typed": changes, "stored": stored}))
            else:
                dictionary.unsaved.drop(key)
        except (LexiplugError, OSError) as error:
            self.alert(f"This text would not survive a crash. {describe(error)}")

    def forget(self) -> None:
        if self.memory:
            with suppress(LexiplugError, OSError):
                self.memory[0].unsaved.drop(self.memory[1])
        self.memory = None

    def action_cancel(self) -> None:
        if self.memory and (changes := self.changes()) and changes != self._warned_of:
            self._warned_of = changes
            self.alert("Not saved. Press Esc again to discard what you typed.", "$warning")
        else:
            self.forget()
            self.leave()

    def action_submit(self) -> None:
        if self.app.screen is not self:
            return
        changes = {name: typed(text) for name, text in self.changes().items()}
        try:
            before, self._stored = self._stored, self.read()
            if clashes := self._clashes(before, changes):
                self.alert(f"{clashes}\n{self.ON_CLASH}")
                return
            following = self.save(self._shown | self._stored | changes)
        except (LexiplugError, OSError) as error:
            self.alert(describe(error))
        else:
            self.forget()
            self.leave(lambda: following)

    def clash(self, name: str, theirs: str) -> str:
        return f"Another editor has changed the {self.fields[name].label.lower()} to “{theirs}”."

    def _clashes(self, before: Values, changes: Values) -> str:
        return "\n".join(
            self.clash(name, theirs)
            for name, ours in changes.items()
            if (theirs := self._stored.get(name, "")) not in (before.get(name, ""), ours)
        )

    def action_external_editor(self) -> None:
        if not isinstance(editor := self.focused, Line | Prose):
            return
        try:
            with self.app.suspend():
                # Textual does not resume if an exception leaves this block.
                try:
                    text = click.edit(editor.read() + "\n", require_save=False) or ""
                    editor.write(typed(text))
                except (click.ClickException, OSError, UnicodeError) as error:
                    self.alert(f"{error}. Set $EDITOR to the command that opens your editor.")
        except SuspendNotSupported:
            self.alert("This terminal cannot open another editor.")
