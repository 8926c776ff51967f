"""The application: it owns the open dictionary and the model, and reports every failure."""

import asyncio
import gc
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from lexiplug.dictionary import ConflictError, Dictionary, EditError
from lexiplug.errors import LexiplugError

from .forms.base import describe
from .panes.proposals import Proposals
from .preferences import Preferences
from .processes.drafter import Assistant
from .processes.senses import SenseProcess
from .processes.worker import Opener
from .screens.main import Workbench
from .screens.training import Training
from .screens.welcome import Welcome
from .themes import DARK, LIGHT
from .widgets.dialogs import Notice, Step
from .widgets.text import inert


class LexiplugApp(App[None]):
    """`start` is the first step. Unless it opens a dictionary, the welcome screen shows.

    `sense_options` are for `open_senses`; without them, lines are not matched to senses.
    """

    TITLE = "lexiplug"
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False)]

    def __init__(
        self,
        opener: Opener,
        start: Callable[["LexiplugApp"], object] | None = None,
        *,
        lang: str | None = None,
        count: int = 3,
        training_options: Sequence[str] = (),
        sense_options: dict[str, Any] | None = None,
    ) -> None:
        super().__init__()
        self.assistant = Assistant(opener)
        self.preferences = Preferences.load()
        self.lang, self.count = lang or "", count
        self.bench: Workbench | None = None
        self.training: Training | None = None
        self.training_options = training_options
        self._sense_options = sense_options
        self._start = start
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = DARK.name if self.preferences.dark else LIGHT.name
        self.animation_level = "none"

    async def on_mount(self) -> None:
        await self.perform(self._first_screen)

    def _first_screen(self) -> object:
        try:
            first = self._start(self) if self._start else None
        except (LexiplugError, OSError) as error:
            first = self._report(error)
        if not isinstance(first, Workbench):
            self.push_screen(Welcome())
        return first

    def on_ready(self) -> None:
        if not gc.isenabled():
            gc.freeze()  # Or each full collection would search the modules while a key waits.
            gc.enable()

    async def on_unmount(self) -> None:
        await self.assistant.close()
        if self.training:
            await self.training.stop()
        self._close_dictionary()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Paste):
            event.text = inert(event.text)
        elif isinstance(event, events.Key) and not event.is_forwarded and self.focused:
            # Keys that come in a burst: let a field take in its letters before Enter reads it.
            caught_up = asyncio.Event()
            if self.focused.check_consume_key("a", "a") and self.focused.call_later(caught_up.set):
                with suppress(TimeoutError):
                    await asyncio.wait_for(caught_up.wait(), 1)
        await super().on_event(event)

    async def perform(self, step: Step) -> None:
        """Take a step, and show the screen that it returns or the reason that it failed."""
        try:
            following = step()
        except (LexiplugError, OSError) as error:
            following = self._report(error)
        if isinstance(following, Screen):
            with self.batch_update():  # Nothing is drawn half filled.
                await self.push_screen(following)
                if isinstance(following, Workbench):
                    await self.perform(following.start)

    def _report(self, error: LexiplugError | OSError) -> Notice | None:
        if self.bench and isinstance(error, EditError):
            self.bench.say(str(error), "$warning")
            return None
        if self.bench and isinstance(error, ConflictError):
            self.bench.changed()
        return Notice(getattr(error, "title", "Cannot use the file"), describe(error))

    def _handle_exception(self, error: Exception) -> None:
        """A file that fails while it is only being shown ends the app, with a message."""
        if isinstance(error, LexiplugError):
            self.exit(return_code=1, message=Text(inert(str(error))))
        else:
            super()._handle_exception(error)

    def open(self, dictionary: Dictionary, entry_id: str = "") -> Workbench:
        if self.bench:
            self._leave_workbench()
        entry_id = self.preferences.place(dictionary.path) or entry_id
        self.preferences.remember(dictionary.path, entry_id)
        self.assistant.use(dictionary.path)
        proposals = Proposals(dictionary, self.assistant, self.count)
        options = self._sense_options
        senses = None if options is None else SenseProcess(dictionary.path, options)
        self.bench = Workbench(dictionary, proposals, senses, entry_id)
        return self.bench

    def close(self) -> Welcome:
        """The model stays loaded until another dictionary is opened."""
        self._leave_workbench()
        return Welcome()

    def _leave_workbench(self) -> None:
        self.assistant.listeners.clear()
        self.assistant.want()
        self.assistant.forget_failure()
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self._close_dictionary()

    def _close_dictionary(self) -> None:
        if bench := self.bench:
            self.bench, entry = None, bench.entry.entry
            self.preferences.remember(bench.dictionary.path, entry.id if entry else "")
            bench.desk.matcher.stop()
            bench.dictionary.close()

    def switch_theme(self) -> None:
        self.preferences.dark = not self.preferences.dark
        self.preferences.save()
        self.theme = DARK.name if self.preferences.dark else LIGHT.name
