"""Editing a draft before accepting it, or writing a definition that the model completes."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from textual.timer import Timer

from lexiplug.dictionary import Dictionary, EditError, Entry, Sense, StoredDraft, editing
from lexiplug.dictionary.display import titled
from lexiplug.drafting import Request

from ..panes.proposals import Citation
from ..panes.typesetting import Part, marked
from ..widgets.text import MUTED, typed
from .base import Values
from .fields import PARTS_OF_SPEECH, Field
from .rewriting import RewritingForm

if TYPE_CHECKING:
    from ..screens.main import Workbench

_PAUSE = 0.35
_AUTOMATIC, _NEW_ENTRY = "automatic", "new"


def sense_name(entry: Entry, sense_id: str) -> str:
    number, sense = next(pair for pair in entry.numbered_senses() if pair[1].id == sense_id)
    return Part(entry, sense, number).name


def examples_of(bench: "Workbench", entry: Entry, sense_id: str) -> Iterator[Citation]:
    for example in editing.find_sense(entry, sense_id).examples:
        yield Citation.of(entry.headword, example, bench.lang, sense_id)


def accept(
    bench: "Workbench",
    draft: StoredDraft,
    *,
    text: str | None = None,
    entry: Entry | None = None,
    sense_id: str | None = None,
) -> None:
    shown = bench.entry.entry
    entry, sense = bench.dictionary.accept_draft(
        draft, text=text, entry=entry, sense_id=sense_id, prefer_id=shown.id if shown else ""
    )
    bench.changed(f"Saved {sense_name(entry, sense.id)} {entry.pos}".strip(), entry, sense.id)


class DefinitionForm(RewritingForm):
    def __init__(self, bench: "Workbench", citation: Citation, draft: StoredDraft | None) -> None:
        self.bench, self.citation, self.draft = bench, citation, draft
        self.assistant = bench.proposals.assistant
        self._entries = {e.id: e for e in bench.dictionary.lookup(citation.headword, exact=True)}
        self._request: Request | None = None
        self._offered: StoredDraft | None = None
        self._pause: Timer | None = None
        targets = self._targets()
        start = {"definition": draft.text if draft else "", "target": self._likely(targets)}
        likeliest = [draft] if draft else bench.proposals.drafts(citation)
        start["pos"] = likeliest[0].pos if likeliest else ""
        advice = "Stop after a space and the model completes it; → takes its words."
        super().__init__(
            f"Define “{citation.headword}”",
            [
                Field("definition", "Definition", advice, "prose"),
                Field("target", "Save as", "The sentence becomes its example.", choices=targets),
                Field("pos", "Part of speech", "Unless you chose an entry.", known=PARTS_OF_SPEECH),
            ],
            self._save,
            read=lambda: start,
            preface=marked(citation.line, f"italic {MUTED}"),
            memory=self._memory(),
        )
        self.checking(bench, self._subject).rewriting(self._lines)

    def _lines(self) -> Iterator[Citation]:
        yield self.citation
        entry_id, _, sense_id = self.editors["target"].read().partition(" ")
        if sense_id:
            yield from examples_of(self.bench, self._entries[entry_id], sense_id)

    def credit(self, draft: StoredDraft | None) -> None:
        """The draft is part of the key under which the typing is kept."""
        if self.memory:
            self.forget()
            self.draft = draft
            self.memory = self._memory()
            self.keep()

    def _subject(self) -> tuple[str, str, str]:
        entry_id, _, sense_id = self.editors["target"].read().partition(" ")
        known = self._entries.get(entry_id)
        return self.citation.headword, known.pos if known else self.editors["pos"].read(), sense_id

    def _memory(self) -> tuple[Dictionary, str]:
        recipe = ["definition", asdict(self.citation), asdict(self.draft) if self.draft else None]
        return self.bench.dictionary, json.dumps(recipe)

    def _targets(self) -> dict[str, str]:
        targets = {}
        if self.draft and self._entries:
            targets[_AUTOMATIC] = "a new sense, in the entry with its part of speech"
        for entry in self._entries.values():
            name = f"{titled(entry)} {entry.pos}".strip()
            targets[entry.id] = f"a new sense of {name}"
            for number, sense in entry.numbered_senses():
                what = (
                    f"in place of “{sense.definition}”" if sense.definition else "not yet defined"
                )
                targets[f"{entry.id} {sense.id}"] = f"sense {number} of {name}, {what}"
        return targets | {_NEW_ENTRY: "a new entry"}

    def _likely(self, targets: dict[str, str]) -> str:
        for entry in self._entries.values():
            if any(s.id == self.citation.sense_id and not s.definition for s in entry.all_senses()):
                return f"{entry.id} {self.citation.sense_id}"
        shown = self.bench.entry.entry
        return shown.id if shown and shown.id in targets and not self.draft else next(iter(targets))

    def _save(self, values: Values) -> None:
        text, (entry_id, _, sense_id) = values["definition"], values["target"].partition(" ")
        if not text:
            raise EditError("Type a definition, or press Esc.")
        draft = self.draft and replace(self.draft, pos=values["pos"])
        if entry_id == _AUTOMATIC and draft:
            return accept(self.bench, draft, text=text)
        entry = self._current(entry_id, sense_id, values["pos"])
        if draft:
            return accept(self.bench, draft, text=text, entry=entry, sense_id=sense_id)
        if sense_id:
            entry = editing.update_sense(entry, sense_id, definition=text)
        else:
            entry, sense_id = editing.add_sense(entry, sense := Sense(text)), sense.id
        entry = editing.add_example(entry, sense_id, self.citation.line)
        entry = replace(entry, status="drafted") if entry.status == "new" else entry
        name, passed = sense_name(entry, sense_id), self.bench.proposals.drafts(self.citation)
        entry = self.bench.dictionary.save_instead(entry, passed, f"Write {name}")
        self.bench.changed(f"Saved {name} {entry.pos}".strip(), entry, sense_id)

    def _current(self, entry_id: str, sense_id: str, pos: str) -> Entry:
        """The target entry as it is now, unless that would hide another editor's definition."""
        if entry_id == _NEW_ENTRY:
            return Entry(self.citation.headword, pos)
        if not (entry := self.bench.dictionary.get(entry_id)):
            raise EditError("That entry has been deleted. Save this as a new entry.")
        seen, self._entries[entry_id] = self._entries[entry_id], entry
        if sense_id:
            theirs = editing.find_sense(entry, sense_id).definition
            if theirs != editing.find_sense(seen, sense_id).definition:
                raise EditError(self.clash("definition", theirs) + "\n" + self.ON_CLASH)
        return entry

    # Completion

    def on_mount(self) -> None:
        self.assistant.listeners.append(self._offer)

    def on_unmount(self) -> None:
        self.assistant.unsubscribe(self._offer)

    def on_text_area_changed(self) -> None:
        if not self.draft and self._offered and self.prose.text == self._offered.text:
            self.credit(self._offered)  # From here on the model has a share in the wording.
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(_PAUSE, self._ask)

    def on_text_area_selection_changed(self) -> None:
        self._offer()

    def _ask(self) -> None:
        start, usable = self.prose.text, self.citation.usage.form and not self.bench.desk.model_off
        if not self.is_active:  # The model is busy with rewrites.
            return
        if usable and typed(start) and start.endswith(" ") and not self.prose.suggestion:
            self._request = Request(self.citation.usage, 1, start=typed(start) + " ")
            self.assistant.want(self._request)

    def _offer(self) -> None:
        if self._request in self.assistant.results:
            drafts = self.citation.drafts_in(self.assistant.results[self._request])
            self._offered = drafts[0] if drafts else None
        if not self.is_active:
            return
        prose, whole = self.prose, self._offered.text if self._offered else ""
        fits = prose.text and prose.cursor_at_end_of_text and whole.startswith(prose.text)
        prose.suggestion = whole[len(prose.text) :] if fits else ""
