"""The corpus pane, and what an editor does with the selected line and its drafts."""

from dataclasses import dataclass
from typing import ClassVar

from textual.binding import BindingType
from textual.message import Message

from lexiplug.dictionary import EditError, StoredDraft
from lexiplug.references import ReferenceSense
from lexiplug.senses.citations import Citation

from .. import keymap
from ..actions import corpus, lines, references, senses
from ..flows import ask, flow, post
from ..forms import definition
from ..listings import Concordance, Listing, ReviewQueue
from ..messages import Announced, DictionaryChanged, WordChosen
from ..processes.threads import off_thread
from ..typesetting.entries import Part
from ..user_keys import key_name
from ..widgets.key_bar import Hint, hint, hints
from .lines_and_drafts import LinesAndDrafts


class CorpusPane(LinesAndDrafts):
    """Its keys are `keymap.CORPUS`."""

    BINDINGS: ClassVar[list[BindingType]] = [*keymap.CORPUS]

    marked: Part | None = None
    """The part under the entry pane's cursor."""

    @dataclass
    class SenseStepped(Message):
        """The user wants the entry pane's cursor on the next sense, or with -1 the one before."""

        step: int

    def hints(self) -> list[Hint]:
        """The keys that are of most use just now."""
        if not self.selection:
            return []
        if self.screen.focused is self.drafts.list or isinstance(self.listing, ReviewQueue):
            hidden = {"word", "drafts", "group", "sort", "filter"}
        else:
            hidden = {"draft", "reject all", "back"}
        if self.is_drafting:
            hidden.add("back")
        stop = hint("corpus.back", "stop") if self.is_drafting else []
        return stop + hints(each for each in keymap.CORPUS if each.description not in hidden)

    @property
    def _entry_id(self) -> str:
        return self.marked.entry.id if self.marked else ""

    def _line(self) -> Citation:
        if not self.selection:
            advice = f"Search for a word, or press {key_name('main.paste')} to paste a sentence."
            raise EditError(f"No line is selected. {advice}")
        return self.selection

    def _draft(self) -> StoredDraft:
        self._line()
        if not (draft := self.drafts.list.current):
            advice = f"Press {key_name('corpus.write')} to write your own definition."
            raise EditError(f"There is no draft yet. {advice}")
        if draft.state in ("accepted", "edited"):
            advice = f"Press {key_name('main.undo')} to undo that."
            raise EditError(f"This draft is already in the entry. {advice}")
        return draft

    def _word_lines(self) -> Concordance:
        if not self.concordance.word:
            raise EditError("Search for a word first.")
        return self.concordance

    def _relist(self, listing: Listing) -> None:
        self.show(listing)
        self.screen.set_focus(self.lines)

    # The selection

    def action_previous_word(self) -> None:
        self.lines.step_word(-1)

    def action_next_word(self) -> None:
        self.lines.step_word(1)

    def action_extend_left(self) -> None:
        self.lines.step_word(-1, extend=True)

    def action_extend_right(self) -> None:
        self.lines.step_word(1, extend=True)

    def action_previous_sense(self) -> None:
        self.post_message(self.SenseStepped(-1))

    def action_next_sense(self) -> None:
        self.post_message(self.SenseStepped(1))

    def action_back(self) -> None:
        """Undo the innermost thing that is going on."""
        unfiltered = Concordance(
            self.workspace.corpus, self.concordance.word, self.concordance.order
        )
        if self.is_drafting:
            self.cancel()
        elif self.screen.focused is self.drafts.list:
            self.screen.set_focus(self.lines)
        elif self.selection != self.lines.current:
            self.lines.reset_selection()
        elif self.listing is not self.concordance:
            word = self.selection.headword if self.selection else self.concordance.word
            self.post_message(WordChosen(word))
        elif self.listing != unfiltered:
            self.show(unfiltered)

    @flow
    async def action_file_under(self) -> None:
        self.lines.rename(await lines.choose_headword(self._line()))

    @flow
    async def action_open_word(self) -> None:
        post(WordChosen(self._line().headword))

    @flow
    async def action_attach(self) -> None:
        line = self._line()
        fit = self.matcher.fits.get(line.usage)
        await lines.attach(self.workspace, line, fit, marked=self.marked)

    @flow
    async def action_attach_to(self) -> None:
        line = self._line()
        await lines.attach(self.workspace, line, self.matcher.fits.get(line.usage), always_ask=True)

    @flow
    async def action_context(self) -> None:
        await corpus.wider_context(self.workspace, self._line())

    @flow
    async def action_synonyms(self) -> None:
        await senses.synonyms(self.workspace, self._line().usage)

    @flow
    async def action_copy(self) -> None:
        draft = self.drafts.list.current if self.screen.focused is self.drafts.list else None
        self.app.copy_to_clipboard(draft.text if draft else self._line().line.text)
        post(Announced("Copied the draft" if draft else "Copied the sentence"))

    # The drafts

    @flow
    async def action_enter(self) -> None:
        if self.screen.focused is self.drafts.list:
            return self.action_accept()
        self._line()
        self.resume()
        self.screen.set_focus(self.drafts.list)

    def action_mark_draft(self, number: int) -> None:
        self.drafts.list.go_to(number - 1)
        self.screen.set_focus(self.drafts.list)

    @flow
    async def action_accept(self) -> None:
        draft = self._draft()
        post(await off_thread(definition.accept, self.workspace, draft, prefer_id=self._entry_id))
        self.screen.set_focus(self.lines)

    @flow
    async def action_edit(self) -> None:
        form = definition.DefinitionForm(
            self.workspace, self._line(), self._draft(), self._entry_id
        )
        self.screen.set_focus(self.lines)
        post(await ask(form))

    @flow
    async def action_write(self) -> None:
        form = definition.DefinitionForm(self.workspace, self._line(), None, self._entry_id)
        post(await ask(form))

    @flow
    async def action_reject(self) -> None:
        await off_thread(self.workspace.dictionary.reject_drafts, [self._draft()])
        post(DictionaryChanged("Rejected the draft"))

    @flow
    async def action_reject_all(self) -> None:
        drafts = self.workspace.drafts.of(self._line())
        if not (waiting := [draft for draft in drafts if draft.state == "pending"]):
            raise EditError("This line has no draft to reject.")
        await off_thread(self.workspace.dictionary.reject_drafts, waiting)
        post(DictionaryChanged("Rejected the line’s drafts"))

    @flow
    async def action_more(self) -> None:
        self.workspace.drafts.ask_for_more(self._line())
        self.resume()
        self.drafts.show_drafts()
        self.drafts.list.action_end(1)

    # The references

    def _draft_again(self, line: Citation, chosen: ReferenceSense | None = None) -> None:
        self.workspace.drafts.ask_again(line, chosen)
        self.resume()
        self.drafts.show_selection()

    @flow
    async def action_references(self) -> None:
        line = self._line()
        if chosen := await references.choose_sense(self.workspace, line, self._entry_id):
            self._draft_again(line, chosen)

    @flow
    async def action_other_sense(self) -> None:
        line = self._line()
        self._draft_again(line, await references.next_sense(self.workspace, line))

    @flow
    async def action_hint(self) -> None:
        line = self._line()
        self.workspace.drafts.hint = await references.ask_hint(self.workspace, line)
        self.workspace.drafts.forget()
        self._draft_again(line)
        self.follow_dictionary()

    # All the lines

    @flow
    async def action_sort(self) -> None:
        self._relist(await corpus.sorted_lines(self._word_lines()))

    @flow
    async def action_filter(self) -> None:
        self._relist(await corpus.filtered_lines(self._word_lines()))

    @flow
    async def action_sample(self) -> None:
        self._relist(corpus.sampled_lines(self._word_lines()))

    @flow
    async def action_collocates(self) -> None:
        self._relist(await corpus.lines_with_collocate(self._word_lines()))

    @flow
    async def action_group(self) -> None:
        self.matcher.failure = ""
        await senses.whole_entry(self.workspace, self._word_lines())

    @flow
    async def action_worst_fits(self) -> None:
        self.matcher.failure = ""
        listing, fits = await senses.worst_fits(self.workspace, self._word_lines())
        self.matcher.fits |= fits
        self._relist(listing)
