"""The main screen's first line: the title or a passing message, and the model's state."""

from functools import partial

from textual.content import Content
from textual.timer import Timer

from lexiplug.dictionary.references import title_of

from ..processes.drafter import Ready, Unavailable
from ..processes.protocol import Loading
from ..user_keys import key_name
from ..widgets.key_bar import Bar
from ..widgets.text import MUTED, joined, literal, spread
from ..workspace import Workspace

MESSAGE_SECONDS = 6.0


class TopBar(Bar):
    """Also counts the lines that wait for review."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(id="top")
        self._workspace = workspace
        self._title = Content()
        self._waiting = 0
        self._download = Content()
        self._message = Content()
        self._message_timer: Timer | None = None

    def follow_dictionary(self) -> None:
        """Catch up with a change to the dictionary."""
        dictionary = self._workspace.dictionary
        self._waiting = dictionary.review_count()
        self._title = joined(
            literal("lexiplug", "bold $primary"),
            literal(title_of(dictionary)),
            literal("clean room" if dictionary.settings.clean_room else "", "$secondary"),
            literal("read-only" if dictionary.read_only else "", "$warning"),
            by="  ",
        )
        self.redraw()

    def say(self, text: str, style: str = "$success") -> None:
        """Show a message in place of the title, for a few seconds."""
        self._message = literal(text, style)
        if self._message_timer:
            self._message_timer.stop()
        if text:
            self._message_timer = self.set_timer(MESSAGE_SECONDS, partial(self.say, ""))
        self.redraw()

    def show_download(self, note: Loading | None) -> None:
        """Show how far a Wiktionary has come; None when it is no longer coming."""
        share = "" if not note or note.share is None else f" {note.share:.0%}"
        self._download = literal(f"↓ {note.text} Wiktionary{share}" if note else "", "$accent")
        self.redraw()

    def redraw(self) -> None:
        """Catch up with the model and the window's width."""
        waiting = f"{self._waiting:,} to review ({key_name('main.review')})"
        state = joined(
            self._download,
            literal(waiting if self._waiting else "", "$accent"),
            self._model(),
            by="  ",
        )
        self.show(spread(self._message or self._title, state, self.app.size.width - 2))

    def _model(self) -> Content:
        drafter = self._workspace.drafter
        match drafter.state:
            case Ready(name):
                return joined(literal("●", "$success"), literal(name, MUTED))
            case Loading(_, share):
                return literal("◌ loading" + ("" if share is None else f" {share:.0%}"), "$accent")
            case Unavailable():
                return literal("× no model", "$error")
        return literal("○ model off" if drafter.is_off else "", MUTED)
