"""A form that loses nothing: not to a crash, a failed save, a stray Esc or another editor."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

import click
from textual import on
from textual.app import SuspendNotSupported
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static, TextArea

from lexiplug.dictionary import Dictionary
from lexiplug.errors import LexiplugError

from .. import keymap
from ..flows import flow
from ..messages import Failed
from ..processes.threads import off_thread
from ..widgets.dialogs import Dialog
from ..widgets.editors import Line, Prose
from ..widgets.key_bar import Hint, hints
from ..widgets.text import MUTED, inert, literal, typed
from .fields import Field

Values = dict[str, str]
ON_CLASH = "Enter puts yours in its place; Esc keeps theirs."


def clash(label: str, theirs: str) -> str:
    """Tells the user what another editor has put in the field that they are changing."""
    return f"Another editor has changed the {label.lower()} to “{theirs}”."


@dataclass(frozen=True)
class Memory:
    """Where a form keeps each keystroke until it is left.

    `recipe` is the form's kind and arguments, from which `actions.recovery` makes it again.
    """

    dictionary: Dictionary
    recipe: Sequence[object]

    @property
    def key(self) -> str:
        """Its key among the dictionary's unsaved texts."""
        return json.dumps(self.recipe)


class Form[T](Dialog[T]):
    """`read` gives the stored values. `save` gets them with the user's changes laid over them.

    `save` runs off the app's thread. What it returns is the form's answer; if it raises, the form
    stays open and shows why. `first` names the field that has the cursor at first.
    """

    BINDINGS: ClassVar[list[BindingType]] = [*keymap.FORM]

    def __init__(
        self,
        heading: str,
        fields: Sequence[Field],
        save: Callable[[Values], T | None],
        *,
        read: Callable[[], Values] = dict,
        verb: str = "save",
        preface: Content | None = None,
        memory: Memory | None = None,
        first: str = "",
    ) -> None:
        super().__init__(heading, verb)
        self.fields = {each.name: each for each in fields}
        self.editors = {each.name: each.widget() for each in fields}
        self.message = Static(classes="message")
        self.memory = memory
        self._save = save
        self._read = read
        self._preface = preface
        self._first = first
        self._stored = read()
        self._labels: dict[str, Static] = {}
        self._shown: Values = {}
        self._warned_of: Values | None = None
        self._has_alert = False

    def body(self) -> Iterable[Widget]:
        if self._preface:
            yield Static(self._preface, classes="note preface")
        width = max(len(each.label) for each in self.fields.values()) + 2
        for name, each in self.fields.items():
            self._labels[name] = Static(each.label.ljust(width), classes="label")
        rows = [Horizontal(label, self.editors[name]) for name, label in self._labels.items()]
        yield Vertical(*rows, classes="fields")
        yield self.message

    def hints(self) -> list[Hint]:
        is_useful = {
            "form.next_field": len(self.fields) > 1,
            "form.external_editor": any(each.kind == "prose" for each in self.fields.values()),
        }
        own = hints(each for each in keymap.FORM if is_useful.get(str(each.id), True))
        return super().hints() + own

    def first_focus(self) -> Widget | None:
        return self.editors[self._first] if self._first else super().first_focus()

    def on_mount(self) -> None:
        for name, editor in self.editors.items():
            editor.write(self._stored.get(name, ""))
            self._shown[name] = editor.read()
        if self.memory and (kept := self.memory.dictionary.unsaved.get(self.memory.key)):
            recovered = json.loads(kept)
            self._stored |= recovered["stored"]
            for name, text in recovered["typed"].items():
                if name in self.editors:
                    self.editors[name].write(text)
            self.alert("This is what you were typing when the app last closed.", "$success")

    def values(self) -> Values:
        """What each field holds."""
        return {name: editor.read() for name, editor in self.editors.items()}

    def changes(self) -> Values:
        """What the fields hold that the user has changed."""
        now = self.values()
        return {name: text for name, text in now.items() if text != self._shown.get(name, text)}

    def alert(self, text: str, style: str = "$error") -> None:
        """Show a message in place of the fields' help."""
        self._has_alert = True
        self.message.update(Content.styled(inert(text), style))

    def on_descendant_focus(self) -> None:
        for name, label in self._labels.items():
            label.set_class(self.editors[name] is self.focused, "-current")
        if not self._has_alert:
            self._explain()

    def _explain(self) -> None:
        for name, editor in self.editors.items():
            if editor is self.focused:
                self.message.update(literal(self.fields[name].help, MUTED))

    @on(Input.Changed)
    @on(TextArea.Changed)
    def keep(self) -> None:
        """Put what has been typed where a crash cannot reach it."""
        if not self.memory:
            return
        dictionary, key = self.memory.dictionary, self.memory.key
        try:
            if changes := self.changes():
                stored = {name: self._stored.get(name, "") for name in changes}
                dictionary.unsaved.put(key, json.dumps({"typed": changes, "stored": stored}))
            else:
                dictionary.unsaved.drop(key)
        except (LexiplugError, OSError) as error:
            self.alert(f"This text would not survive a crash. {Failed(error).text}")

    def forget(self) -> None:
        """Drop the kept typing, and keep no more."""
        if self.memory:
            with suppress(LexiplugError, OSError):
                self.memory.dictionary.unsaved.drop(self.memory.key)
        self.memory = None

    def action_cancel(self) -> None:
        if self.memory and (changes := self.changes()) and changes != self._warned_of:
            self._warned_of = changes
            self.alert("Not saved. Press Esc again to discard what you typed.", "$warning")
        else:
            self.forget()
            self.answer(None)

    @flow
    async def action_submit(self) -> None:
        changes = {name: typed(text) for name, text in self.changes().items()}
        before = self._stored
        self._stored = self._read()
        if clashes := self._clashes(before, changes):
            self.alert(f"{clashes}\n{ON_CLASH}")
            return
        answer = await off_thread(self._save, self._shown | self._stored | changes)
        self.forget()
        self.answer(answer)

    def on_failed(self, message: Failed) -> None:
        message.stop()
        self.alert(message.text)

    def _clashes(self, before: Values, changes: Values) -> str:
        return "\n".join(
            clash(self.fields[name].label, theirs)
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
