"""The list of a word's senses in the references, to draft from or to take as they are."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Static

from lexiplug.references import ReferenceSense
from lexiplug.senses.citations import Citation

from .. import keymap
from ..typesetting.entries import marked
from ..typesetting.sense_marks import reference_sense, source_of
from ..widgets.dialogs import Dialog
from ..widgets.key_bar import Hint, hint, hints
from ..widgets.lists import Block, Blocks
from ..widgets.text import MUTED, joined, literal


class SenseChoice(NamedTuple):
    """A sense, and whether its very words are wanted and not drafts from it."""

    sense: ReferenceSense
    verbatim: bool


class ReferenceSensesScreen(Dialog[SenseChoice]):
    """Its keys are `keymap.SENSES`. `guiding` is the sense that the present drafts come from."""

    BINDINGS: ClassVar[list[BindingType]] = [*keymap.SENSES]

    def __init__(
        self,
        line: Citation,
        senses: Sequence[ReferenceSense],
        *,
        guiding: ReferenceSense | None,
        is_ranked: bool,
    ) -> None:
        order = "best fit first" if is_ranked else "in their own order"
        super().__init__(f"“{line.headword}” in the references · {order}", "draft from it")
        self._line = line
        self._senses = senses
        self._guiding = guiding
        self._list = Blocks[ReferenceSense]()

    def body(self) -> Iterable[Widget]:
        return Static(marked(self._line.line, f"italic {MUTED}"), classes="note"), self._list

    def hints(self) -> list[Hint]:
        own = hint("dialog.submit", self.verb) + hints(keymap.SENSES)
        return own + hint("dialog.cancel", "close")

    def on_mount(self) -> None:
        width = len(str(len(self._senses)))
        blocks = []
        for number, sense in enumerate(self._senses, 1):
            note = literal("✓ guides the drafts" if sense == self._guiding else "", "$success")
            lead = literal(f"{number:>{width}} ", "bold $primary")
            tail = joined(literal(f"— {source_of(sense)}", MUTED), note, by="  ")
            blocks.append(Block(sense, reference_sense(sense), lead, tail))
        self._list.show(blocks)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._list and event.chain > 1:
            self.action_submit()

    def action_submit(self) -> None:
        self.action_draft_from(self._list.cursor + 1)

    def action_draft_from(self, number: int) -> None:
        if number <= len(self._senses):
            self.answer(SenseChoice(self._senses[number - 1], verbatim=False))

    def action_take(self) -> None:
        self.answer(SenseChoice(self._senses[self._list.cursor], verbatim=True))
