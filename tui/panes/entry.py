"""The pane that shows the open entry."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from textual.content import Content

from lexiplug.dictionary import Dictionary, Entry

from ..widgets.lists import Blocks
from ..widgets.text import MUTED, joined, literal
from .typesetting import Part, history_of, status_mark, typeset


class EntryPane(Blocks[Part]):
    def __init__(
        self, dictionary: Dictionary, on_move: Callable[[], object], **options: Any
    ) -> None:
        super().__init__(self._caption, **options)
        self.dictionary, self._on_move = dictionary, on_move
        self.entry: Entry | None = None
        self.word, self._note = "", Content()

    def open(self, word: str, entry: Entry | None, at: str = "") -> None:
        """The cursor goes to the sense or subentry `at`, or stays if the entry is the same."""
        before = self.current if entry and self.entry and entry.id == self.entry.id else None
        self.word, self.entry = entry.headword if entry else word, entry
        blocks = list(typeset(self.dictionary, entry)) if entry else []
        if blocks and self._note:
            blocks[-1] = replace(blocks[-1], body=blocks[-1].body + "\n" + self._note)
        places = [block.value.place for block in blocks]
        cursor = self.cursor if before else 0
        if at:
            cursor = next((index for index, place in enumerate(places) if at in place), cursor)
        elif before and before.place in places:
            cursor = places.index(before.place)
        self.placeholder = self._invitation()
        self.show(blocks, cursor)
        self._caption()

    def show_note(self, note: Content) -> None:
        """Under the entry, or under the invitation to start one."""
        if not note.is_same(self._note):
            self._note = note
            self.open(self.word, self.entry)

    def step_sense(self, step: int) -> None:
        parts = [block.value for block in self.blocks]
        for index in range(self.cursor + step, len(parts) if step > 0 else -1, step):
            if parts[index].sense and parts[index].place[2:] == (None, None):
                return self.go_to(index)

    def _invitation(self) -> Content:
        if not self.word:
            return literal("Press n for a new entry, or I to import a dictionary.", MUTED)
        advice = "No entry yet. Accept a draft to start one, or press n."
        return joined(
            literal(self.word, "bold $primary"), literal(advice, MUTED), self._note, by="\n"
        )

    def _caption(self) -> None:
        self.border_title, self.border_subtitle = "Entry", ""
        if part := self.current:
            history = history_of(part.sense.provenance) if part.sense else ""
            status = joined(status_mark(part.entry.status), literal(part.entry.status))
            self.border_subtitle = literal(history) or status
        self._on_move()
