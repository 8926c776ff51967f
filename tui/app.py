"""The application: it owns the open dictionary and the child processes, and shows failures."""

import gc
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from lexiplug.errors import InputError

from .flows import flow
from .messages import Announced, DictionaryOpened, Failed, ReferencesChanged
from .preferences import Preferences
from .processes.child import ChildProcess
from .processes.download import DownloadEnded, DownloadProgressed, WiktionaryDownload
from .processes.drafter import DrafterProcess
from .processes.protocol import Opener
from .processes.training import Training, TrainingEnded
from .screens.main import MainScreen
from .screens.welcome import Start, WelcomeScreen
from .themes import DARK, LIGHT
from .type_ahead import TypeAheadApp
from .user_keys import load_keymap
from .widgets.dialogs import tell
from .workspace import Workspace


class LexiplugApp(TypeAheadApp):
    """Starts with a dictionary that is open already, a flow that opens one, or the welcome screen.

    `opener` makes the `Project` of the app and of each child process. Unless the app `matches`,
    it loads no encoder. `count` drafts are asked for at a time.
    """

    TITLE = "lexiplug"
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False)]

    def __init__(
        self,
        opener: Opener,
        start: DictionaryOpened | Start | None = None,
        *,
        lang: str | None = None,
        count: int = 3,
        matches: bool = True,
        training_options: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self.drafter = DrafterProcess(self, opener)
        self.training = Training(self, training_options)
        self.download = WiktionaryDownload(self, opener)
        self.preferences = Preferences.load()
        self.main_screen: MainScreen | None = None
        self._opener = opener
        self._start = start
        self._lang = lang or ""
        self._count = count
        self._matches = matches
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = DARK.name if self.preferences.dark else LIGHT.name
        self.animation_level = "none"

    async def on_mount(self) -> None:
        keys_fault = ""
        try:
            self.set_keymap(load_keymap())
        except InputError as error:
            keys_fault = str(error)
        if isinstance(self._start, DictionaryOpened):
            await self._open(self._start)
        else:
            await self.push_screen(WelcomeScreen(self.preferences, self._lang))
        self._begin(keys_fault)

    @flow
    async def _begin(self, keys_fault: str) -> None:
        if keys_fault:
            await tell("Your keys are not in use", keys_fault)
        if callable(self._start):
            await self._start()

    def on_ready(self) -> None:
        if not gc.isenabled():
            gc.freeze()  # Or each full collection would search the modules while a key waits.
            gc.enable()

    async def on_unmount(self) -> None:
        await self.drafter.close()
        await self.training.stop()
        await self.download.stop()
        await self._close_dictionary()

    @flow
    async def on_dictionary_opened(self, message: DictionaryOpened) -> None:
        await self._open(message)

    async def _open(self, message: DictionaryOpened) -> None:
        await self._close_dictionary()
        path = message.dictionary.path
        entry_id = self.preferences.place(path) or message.entry_id
        self.preferences.remember(path, entry_id)
        self.drafter.use(path)
        workspace = Workspace(
            self._opener(db=message.dictionary),
            self.drafter,
            ChildProcess(partial(self._opener, db=path)),
            matches=self._matches,
            count=self._count,
        )
        self.main_screen = MainScreen(
            workspace,
            training=self.training,
            download=self.download,
            first_entry_id=entry_id,
            first_import=message.first_import,
        )
        await self._show_only(self.main_screen)
        self.main_screen.begin()
        self.main_screen.offer_wiktionary(self.preferences)

    @flow
    async def on_dictionary_closed(self) -> None:
        """The model stays loaded until another dictionary is opened."""
        await self._close_dictionary()
        await self._show_only(WelcomeScreen(self.preferences, self._lang))

    @flow
    async def on_failed(self, message: Failed) -> None:
        title = getattr(message.error, "title", InputError.title)
        await tell(title, message.text)

    def on_training_ended(self, message: TrainingEnded) -> None:
        self.drafter.reload()
        if self.main_screen:
            self.main_screen.follow_training(succeeded=message.succeeded)

    def on_download_progressed(self, message: DownloadProgressed) -> None:
        if self.main_screen:
            self.main_screen.top_bar.show_download(message.note)

    @flow
    async def on_download_ended(self, message: DownloadEnded) -> None:
        if not message.succeeded:
            await tell("The download has failed", message.text)
        elif self.main_screen:
            self.main_screen.post_message(ReferencesChanged())
            self.main_screen.post_message(Announced(message.text))

    def action_switch_theme(self) -> None:
        self.preferences.dark = not self.preferences.dark
        self.preferences.save()
        self.theme = DARK.name if self.preferences.dark else LIGHT.name

    async def _show_only(self, screen: Screen[None]) -> None:
        with self.batch_update():
            await self._leave_screens()
            await self.push_screen(screen)

    async def _leave_screens(self) -> None:
        while self.is_running and len(self.screen_stack) > 1:
            await self.pop_screen()

    async def _close_dictionary(self) -> None:
        if not (screen := self.main_screen):
            return
        self.main_screen = None
        await self._leave_screens()  # Its timers and workers must not outlive the dictionary.
        self.drafter.want()
        self.drafter.turn_on()
        workspace, entry = screen.workspace, screen.entry_pane.entry
        self.preferences.remember(workspace.dictionary.path, entry.id if entry else "")
        await workspace.finder.close()
        workspace.project.close()
        workspace.dictionary.close()
