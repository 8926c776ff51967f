"""The open entry as it would print, with a cursor on one of its parts."""

from dataclasses import replace
from typing import Any

from textual import on
from textual.content import Content
from textual.message import Message

from lexiplug.dictionary import Dictionary, Entry
from lexiplug.dictionary.display import provenance_text

from ..typesetting.entries import Part, status_mark, typeset
from ..user_keys import key_name
from ..widgets.lists import Blocks
from ..widgets.text import MUTED, joined, literal


class EntryView(Blocks[Part]):
    """Shows `entry`, or invites the user to start one for `word`."""

    class Marked(Message):
        """The cursor is on another part, or the entry has been shown afresh."""

    def __init__(self, dictionary: Dictionary, **options: Any) -> None:
        super().__init__(**options)
        self.dictionary = dictionary
        self.entry: Entry | None = None
        self.word = ""
        self._note = Content()

    def open(self, word: str, entry: Entry | None, at: str = "") -> None:
        """The cursor goes to the sense or subentry `at`, or stays if the entry is the same."""
        before = self.current if entry and self.entry and entry.id == self.entry.id else None
        self.word = entry.headword if entry else word
        self.entry = entry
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
        """Move the cursor to the next sense, or with -1 to the one before."""
        parts = [block.value for block in self.blocks]
        for index in range(self.cursor + step, len(parts) if step > 0 else -1, step):
            if parts[index].sense and parts[index].place[2:] == (None, None):
                return self.go_to(index)

    def _invitation(self) -> Content:
        new, import_ = key_name("main.new_entry"), key_name("main.import")
        if not self.word:
            advice = f"Press {new} for a new entry, or {import_} to import a dictionary."
            return literal(advice, MUTED)
        advice = f"No entry yet. Accept a draft to start one, or press {new}."
        return joined(
            literal(self.word, "bold $primary"), literal(advice, MUTED), self._note, by="\n"
        )

    @on(Blocks.Moved)
    def _caption(self) -> None:
        self.border_title = "Entry"
        self.border_subtitle = ""
        if part := self.current:
            history = provenance_text(part.sense.provenance) if part.sense else ""
            status = joined(status_mark(part.entry.status), literal(part.entry.status))
            self.border_subtitle = literal(history) or status
        self.post_message(self.Marked())
