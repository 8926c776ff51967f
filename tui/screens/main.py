"""The main screen, and the commands that work in all of its panes."""

from pathlib import Path
from typing import ClassVar

from textual import events, work
from textual.binding import Binding, BindingType
from textual.widget import Widget

from .. import keymap
from ..actions import corpus, dictionary, exchange, house_style, lines, senses, settings, wiktionary
from ..actions.recovery import recover
from ..demo import open_demo
from ..flows import ask, flow, post
from ..forms.entry import entry_form
from ..listings import ReviewQueue
from ..messages import DictionaryClosed
from ..preferences import Preferences
from ..processes.download import WiktionaryDownload
from ..processes.threads import off_thread
from ..processes.training import Training
from ..user_keys import key_name
from ..widgets.help import help_notice, palette
from ..workspace import Workspace
from .panes import PanesScreen
from .training import TrainingLog, training_form


class MainScreen(PanesScreen):
    """Its keys are `keymap.MAIN`. It starts with `first_import`, or else with any unsaved work."""

    BINDINGS: ClassVar[list[BindingType]] = [*keymap.MAIN]

    def __init__(
        self,
        workspace: Workspace,
        *,
        training: Training,
        download: WiktionaryDownload,
        first_entry_id: str = "",
        first_import: Path | None = None,
    ) -> None:
        super().__init__(workspace, first_entry_id)
        self._training = training
        self._download = download
        self._first_import = first_import

    @flow
    async def begin(self) -> None:
        """Take the first step, once the screen is on show."""
        if self._first_import:
            await exchange.run_import(self.workspace, exchange.ImportOptions(self._first_import))
        else:
            await recover(self.app, self.workspace)

    @work(group="offer", exit_on_error=False)
    async def offer_wiktionary(self, preferences: Preferences) -> None:
        """Once only, and as a line: a dialog that came unasked would take the keys being typed."""
        if preferences.has_offered_wiktionary:
            return
        if await off_thread(wiktionary.is_worth_offering, self.workspace):
            preferences.has_offered_wiktionary = True
            preferences.save()
            self.offer.display = True

    def follow_training(self, *, succeeded: bool) -> None:
        """Draft again, with the model that is now the dictionary's."""
        self.corpus_pane.resume()
        outcome = "finished" if succeeded else "failed"
        advice = f"{key_name('main.retrain')} shows its log."
        self.top_bar.say(f"Retraining has {outcome}. {advice}", "$accent")

    def on_key(self, event: events.Key) -> None:
        """Esc declines the offer, besides whatever else it does."""
        if event.key == "escape":
            self.offer.display = False

    @flow
    async def on_paste(self, event: events.Paste) -> None:
        post(await off_thread(lines.pasted, self.workspace, self.entry_pane.word, event.text))

    # Moving about

    def action_search(self) -> None:
        self.set_focus(self.headwords.search)
        self.headwords.search.select_all()

    def action_next_pane(self) -> None:
        self.step_focus(1)

    def action_previous_pane(self) -> None:
        self.step_focus(-1)

    def action_next_headword(self) -> None:
        self.headwords.action_down()

    def action_previous_headword(self) -> None:
        self.headwords.action_up()

    def action_review(self) -> None:
        self.corpus_pane.show(ReviewQueue(self.workspace.dictionary, self.workspace.lang))
        self.set_focus(self.corpus_pane.lines)

    @flow
    async def action_search_definitions(self) -> None:
        await dictionary.search_definitions(self.workspace)

    @flow
    async def action_find_by_meaning(self) -> None:
        await senses.find_by_meaning(self.workspace)

    @flow
    async def action_by_status(self) -> None:
        self.headwords.list_by_status(await dictionary.choose_status(self.workspace))
        self.set_focus(self.headwords.search)

    @flow
    async def action_worklist(self) -> None:
        await corpus.worklist(self.workspace)

    # The dictionary and its corpus

    @flow
    async def action_undo(self) -> None:
        await dictionary.step_history(self.workspace, "Undo", self.workspace.dictionary.undo)

    @flow
    async def action_redo(self) -> None:
        await dictionary.step_history(self.workspace, "Redo", self.workspace.dictionary.redo)

    @flow
    async def action_new_entry(self) -> None:
        word = "" if self.entry_pane.entry else self.entry_pane.word
        post(await ask(entry_form(self.workspace, "", word)))

    @flow
    async def action_paste(self) -> None:
        post(await ask(lines.sentence_form(self.workspace, self.entry_pane.word)))

    @flow
    async def action_texts(self) -> None:
        await corpus.texts(self.workspace, then_worklist=not self.entry_pane.word)

    @flow
    async def action_import(self) -> None:
        await exchange.run_import(self.workspace, await exchange.ask_import_options())

    @flow
    async def action_export(self) -> None:
        await exchange.export(self.workspace)

    @flow
    async def action_verify(self) -> None:
        await house_style.verify(self.workspace)

    @flow
    async def action_history(self) -> None:
        await dictionary.history(self.workspace)

    @flow
    async def action_settings(self) -> None:
        await settings.edit_settings(self.workspace)

    @flow
    async def action_house_rules(self) -> None:
        await house_style.edit_rules(self.workspace)

    @flow
    async def action_statistics(self) -> None:
        await dictionary.statistics(self.workspace)

    @flow
    async def action_back_up(self) -> None:
        await dictionary.back_up(self.workspace)

    # The model

    @flow
    async def action_retrain(self) -> None:
        if not self._training.has_news:
            db = self.workspace.dictionary.path
            options = await ask(training_form(db))
            self.corpus_pane.stop_models()  # Training needs their memory.
            self._training.start(db, options)
        await ask(TrainingLog(self._training))

    @flow
    async def action_wiktionary(self) -> None:
        self.offer.display = False
        await wiktionary.fetch(self.workspace, self._download)

    def action_stop_model(self) -> None:
        self.corpus_pane.stop_models()

    # The app

    def action_close(self) -> None:
        self.post_message(DictionaryClosed())

    @flow
    async def action_demo(self, lang: str) -> None:
        await open_demo(lang)

    @flow
    async def action_change_keys(self) -> None:
        await settings.change_keys()

    @flow
    async def action_help(self) -> None:
        await ask(help_notice())

    @flow
    async def action_palette(self) -> None:
        tables: dict[Widget, list[Binding]] = {
            self: keymap.MAIN,
            self.corpus_pane: keymap.CORPUS,
            self.entry_pane: keymap.ENTRY,
        }
        in_use = self.focused.ancestors_with_self if self.focused else [self]
        owners = {
            binding: widget
            for widget in sorted(tables, key=lambda widget: widget not in in_use)
            for binding in sorted(tables[widget], key=keymap.has_own_key)
            if binding.action != "palette" and not binding.action.startswith("mark_draft")
        }
        chosen = await ask(palette(list(owners)))
        await self.app.run_action(chosen.action, owners[chosen])
