"""The entry pane, and what an editor does with the part that is under its cursor."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from textual.binding import BindingType

from lexiplug.dictionary import STATUSES, EditError, Entry, Reference, Sense, editing
from lexiplug.dictionary.display import provenance_text
from lexiplug.senses.citations import Citation

from .. import keymap
from ..actions import dictionary, linking
from ..flows import ask, flow, post
from ..forms.entry import entry_form, example_form, sense_form, split_form
from ..messages import Announced, DictionaryChanged, SentenceChosen, WordChosen
from ..processes.threads import off_thread
from ..typesetting.entries import Part, status_mark
from ..user_keys import key_name
from ..widgets.dialogs import Notice, Picker, tell
from ..widgets.lists import Block
from ..widgets.text import literal
from ..workspace import Workspace
from .entry_view import EntryView


class EntryPane(EntryView):
    """Its keys are `keymap.ENTRY`."""

    BINDINGS: ClassVar[list[BindingType]] = [*keymap.ENTRY]

    def __init__(self, workspace: Workspace, **options: Any) -> None:
        super().__init__(workspace.dictionary, **options)
        self.workspace = workspace
        self.picked_line: Citation | None = None
        """The corpus pane's selection, which a rewrite reads if the sense has no example."""

    def _part(self) -> Part:
        if not self.current:
            raise EditError(f"No entry is open. Press {key_name('main.new_entry')} to start one.")
        return self.current

    def _sense(self) -> tuple[Part, Sense]:
        part = self._part()
        if not part.sense:
            raise EditError("Move to a sense of the entry first.")
        return part, part.sense

    async def _save(self, entry: Entry, label: str, sense_id: str = "") -> None:
        await dictionary.save_entry(self.workspace, entry, label, sense_id)

    async def _sense_form(self, entry_id: str, sense_id: str = "", **place: str) -> None:
        form = sense_form(self.workspace, entry_id, sense_id, line=self.picked_line, **place)
        post(await ask(form))

    async def _rearrange(self, label: str, change: Callable[[Entry, str], Entry]) -> None:
        part, sense = self._sense()
        entry = change(part.entry, sense.id)
        if entry != part.entry:
            await self._save(entry, label.format(part.name), sense.id)

    def _follow(self, reference: Reference) -> None:
        if not (found := self.dictionary.resolve(reference)):
            raise EditError("The dictionary has no entry for this reference.")
        entry, number = found
        sense = dict(entry.numbered_senses()).get(number)
        post(WordChosen(entry.headword, entry, sense.id if sense else ""))

    @flow
    async def action_edit(self) -> None:
        part = self.current
        if not part:
            post(await ask(entry_form(self.workspace, "", self.word)))
        elif part.reference is not None:
            self._follow(part.references[part.reference])
        elif not part.sense:
            post(await ask(entry_form(self.workspace, part.entry.id)))
        elif part.example is None:
            await self._sense_form(part.entry.id, part.sense.id)
        else:
            text = part.sense.examples[part.example].text
            post(await ask(example_form(self.workspace, part.entry.id, part.sense.id, text)))

    @flow
    async def action_add_sense(self) -> None:
        if part := self.current:
            await self._sense_form(part.entry.id, after_id=part.sense.id if part.sense else "")
        else:
            post(await ask(entry_form(self.workspace, "", self.word)))

    @flow
    async def action_add_subsense(self) -> None:
        part, sense = self._sense()
        await self._sense_form(part.entry.id, parent_id=sense.id)

    @flow
    async def action_add_example(self) -> None:
        part, sense = self._sense()
        post(await ask(example_form(self.workspace, part.entry.id, sense.id)))

    @flow
    async def action_add_subentry(self) -> None:
        entry = self._part().entry
        post(await ask(entry_form(self.workspace, "", parent_id=entry.parent_id or entry.id)))

    @flow
    async def action_delete(self) -> None:
        part = self._part()
        if part.reference is not None:
            kept = part.references[: part.reference] + part.references[part.reference + 1 :]
            await self._save(part.with_references(kept), f"Delete a reference from {part.name}")
        elif part.sense and part.example is not None:
            entry = editing.remove_example(part.entry, part.sense.id, part.example)
            await self._save(entry, f"Delete an example of {part.name}")
        elif part.sense:
            await self._save(editing.remove_sense(part.entry, part.sense.id), f"Delete {part.name}")
        else:
            undo = key_name("main.undo")
            question = f"Delete “{part.name}” with all its senses? You can undo this with {undo}."
            await ask(Notice("Delete the entry", question, "delete"))
            await off_thread(self.dictionary.delete, part.entry)
            post(DictionaryChanged(f"Delete the entry {part.name}"))

    @flow
    async def action_status(self) -> None:
        entry = self._part().entry
        choices = [Block(status, literal(status), status_mark(status) + " ") for status in STATUSES]
        following = STATUSES.index(entry.status) + 1
        status = await ask(Picker(f"Status of {entry.headword}", choices, cursor=following))
        await self._save(replace(entry, status=status), f"Mark {entry.headword} as {status}")

    @flow
    async def action_move_up(self) -> None:
        await self._rearrange("Move {} up", partial(editing.move_sense, step=-1))

    @flow
    async def action_move_down(self) -> None:
        await self._rearrange("Move {} down", partial(editing.move_sense, step=1))

    @flow
    async def action_demote(self) -> None:
        await self._rearrange("Demote {}", editing.demote_sense)

    @flow
    async def action_promote(self) -> None:
        await self._rearrange("Promote {}", editing.promote_sense)

    @flow
    async def action_merge(self) -> None:
        part = self._part()
        if part.sense:
            await linking.merge_senses(self.workspace, part, part.sense)
        else:
            await linking.merge_entries(self.workspace, part.entry)

    @flow
    async def action_split(self) -> None:
        part, sense = self._sense()
        post(await ask(split_form(self.workspace, part.entry.id, sense.id)))

    @flow
    async def action_split_off(self) -> None:
        part, sense = self._sense()
        _, new = await off_thread(self.dictionary.split_entry, part.entry, [sense.id])
        post(DictionaryChanged(f"Move {part.name} to an entry of its own", new))

    @flow
    async def action_refer(self) -> None:
        await linking.refer(self.workspace, self._part())

    @flow
    async def action_set_parent(self) -> None:
        await linking.set_parent(self.workspace, self._part().entry)

    @flow
    async def action_draft(self) -> None:
        part, sense = self._sense()
        if not sense.examples:
            advice = f"Press {key_name('entry.add_example')} to give the sense an example."
            raise EditError(f"Drafting needs a sentence. {advice}")
        example = sense.examples[part.example or 0]
        line = await off_thread(
            Citation.of_any_word, part.entry.headword, example, self.workspace.lang, sense.id
        )
        post(SentenceChosen(f"Example of {part.name}", line))

    @flow
    async def action_provenance(self) -> None:
        part, sense = self._sense()
        if not (origin := sense.provenance):
            raise EditError("This sense has no definition yet.")
        story = [provenance_text(origin), *(f"From the line: {line.text}" for line in origin.lines)]
        if origin.original:
            story.append(f"First wording: {origin.original}")
        await tell(f"Provenance of {part.name}", "\n\n".join(story))

    @flow
    async def action_history(self) -> None:
        await dictionary.history(self.workspace, self.entry)

    @flow
    async def action_copy(self) -> None:
        part = self._part()
        if not part.sense:
            text = "\n".join(block.lead.plain + block.body.plain for block in self.blocks)
        elif part.example is None:
            text = part.sense.definition
        else:
            text = part.sense.examples[part.example].text
        self.app.copy_to_clipboard(text)
        post(Announced("Copied"))

    def action_back(self) -> None:
        self.screen.focus_next()
