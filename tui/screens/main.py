"""The main screen. It keeps the panes in step; what the keys do is in `keymap`."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen
from textual.timer import Timer
from textual.widget import Widget

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary, Entry
from lexiplug.dictionary.references import title_of
from lexiplug.errors import LexiplugError

from .. import keymap
from ..actions.lines import draft_sentence
from ..forms.recovery import recover
from ..panes.corpus import Desk
from ..panes.entry import EntryPane
from ..panes.headwords import HeadwordsPane
from ..panes.listings import Concordance, ReviewQueue
from ..panes.proposals import Citation, Proposals
from ..processes.senses import SenseProcess
from ..processes.worker import Failure, Loading, Ready
from ..widgets.dialogs import KeyBar, Step
from ..widgets.text import MUTED, joined, literal, spread

if TYPE_CHECKING:
    from ..app import LexiplugApp

_POLL_SECONDS = 2.0
_MESSAGE_SECONDS = 6.0


class Workbench(Screen[None]):
    app: "LexiplugApp"
    BINDINGS: ClassVar[list[BindingType]] = keymap.bindings()
    words: HeadwordsPane
    entry: EntryPane
    desk: Desk
    AUTO_FOCUS = ""

    def __init__(
        self,
        dictionary: Dictionary,
        proposals: Proposals,
        senses: SenseProcess | None,
        first_entry: str,
    ) -> None:
        super().__init__()
        self.dictionary, self.corpus, self.proposals = dictionary, Corpus(dictionary), proposals
        self.words = HeadwordsPane(dictionary, self.corpus, self.browse, classes="pane")
        self.entry = EntryPane(dictionary, self._show_keys, classes="pane")
        self.desk = Desk(
            proposals, Concordance(self.corpus, ""), self.entry, senses, self._follow_selection
        )
        self.top, self.keys = KeyBar(id="top"), KeyBar(id="keys")
        self.first_step: Step = partial(recover, self)
        self._first_entry = first_entry
        self._revision, self._title, self._waiting = 0, "", 0
        self._message = Content()
        self._message_timer: Timer | None = None

    def compose(self) -> ComposeResult:
        self._fit()
        yield self.top
        yield Container(self.words, self.entry, self.desk, id="panes")
        yield self.keys

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self._poll)

    def on_unmount(self) -> None:
        self.proposals.assistant.unsubscribe(self._model_changed)

    def _model_changed(self) -> None:
        self.desk.drafts.show_drafts()
        self._show_top()
        self._show_keys()

    def start(self) -> object:
        """Fill the mounted panes, and take the first step."""
        self._take_stock()
        self.proposals.assistant.listeners.append(self._model_changed)
        if entry := self.dictionary.get(self._first_entry):
            self.open(entry.headword, entry)
        else:
            self.words.reload()
            self.browse()
        self.focus_lines()
        if backup := self.dictionary.migration_backup:
            self.say(f"Upgraded the file. The old one is {backup.name}")
        return self.first_step()

    @property
    def lang(self) -> str:
        """As models and word lists name it; empty while unknown."""
        return self.app.lang or self.dictionary.settings.language

    # Keeping the panes in step

    def open(self, word: str, entry: Entry | None = None, sense_id: str = "") -> None:
        """Show a word, or one of its entries, in every pane."""
        entry = entry or self.entry_of(word)
        self.words.point_at(word, entry.id if entry else "")
        self.entry.open(word, entry, sense_id)
        self._list_lines()

    def entry_of(self, word: str) -> Entry | None:
        return next(iter(self.dictionary.lookup(word, exact=True)), None)

    def browse(self) -> None:
        heading = self.words.rows.current
        entry = self.dictionary.get(heading.id) if heading and heading.id else None
        self.entry.open(heading.headword if heading else "", entry)
        self._list_lines()

    def _list_lines(self) -> None:
        listed = self.desk.concordance
        if self.desk.listing is not listed or listed.word != self.entry.word or not listed.word:
            self.desk.show(Concordance(self.corpus, self.entry.word, listed.order))

    def _follow_selection(self) -> None:
        line = self.desk.selection
        if line and (line.headword != self.entry.word or line.sense_id):
            self.entry.open(line.headword, self._entry_for(line), line.sense_id)
        self._show_keys()

    def _entry_for(self, line: Citation) -> Entry | None:
        """Among homographs, the one with the line's sense, or else the one marked in the list."""
        marked = self.words.rows.current
        return max(
            self.dictionary.lookup(line.headword, exact=True),
            key=lambda entry: (
                any(sense.id == line.sense_id for sense in entry.all_senses()),
                marked is not None and marked.id == entry.id,
            ),
            default=None,
        )

    def changed(self, message: str = "", entry: Entry | None = None, sense_id: str = "") -> None:
        """Redraw after a change to the dictionary, showing `entry` if it is about one."""
        self._take_stock()
        self.desk.rematch()
        shown = self.entry.entry and self.dictionary.get(self.entry.entry.id)
        if entry and shown and entry.parent_id == shown.id and not self.desk.has_focus_within:
            within = self.entry.current and self.entry.current.entry.id == entry.id
            entry, sense_id = shown, sense_id or ("" if within else entry.id)
        entry = entry or shown or self.entry_of(self.entry.word)
        word = entry.headword if entry else self.entry.word
        self.entry.open(word, entry, sense_id)
        selection = self.desk.selection
        if isinstance(self.desk.listing, ReviewQueue):
            self.words.reload()
            self.desk.reload()
        elif word != (selection.headword if selection else self.desk.concordance.word):
            self.open(word, entry, sense_id)
        else:
            if word == self.desk.concordance.word:
                self.words.point_at(word, entry.id if entry else "")
            else:
                self.words.reload()
            self.desk.drafts.show_drafts()
        if message:
            self.say(f"✓ {message}")

    def save(self, entry: Entry, label: str, sense_id: str = "") -> None:
        self.changed(label, self.dictionary.save(entry, label), sense_id)

    def corpus_changed(self, message: str) -> None:
        self.desk.show(replace(self.desk.concordance, source_id=None))
        self.say(message)

    def _take_stock(self) -> None:
        self.proposals.reload()
        self._revision, self._waiting = self.dictionary.revision(), self.dictionary.review_count()
        self._title = title_of(self.dictionary)
        self._show_top()

    def _poll(self) -> None:
        if self.is_active:
            with suppress(LexiplugError):  # The next action will report it.
                if self.dictionary.revision() != self._revision:
                    self.changed("Updated with changes made elsewhere")

    def on_screen_resume(self) -> None:
        if self.desk.selection:
            self.desk.prepare_soon()

    # Focus, and the two bars

    def focus_on(self, widget: Widget) -> None:
        self.set_focus(widget)
        self._fit()
        self._show_keys()

    def step_focus(self, step: int) -> None:
        order: list[Widget] = [
            self.words.search,
            self.entry,
            self.desk.lines,
            self.desk.drafts.list,
        ]
        at = order.index(self.focused) if self.focused in order else 0
        self.focus_on(order[(at + step) % len(order)])

    def focus_lines(self) -> None:
        empty = not self.desk.lines.total and not self.desk.lines.loading_page
        self.focus_on(self.entry if empty and self.entry.entry else self.desk.lines)

    def on_descendant_focus(self) -> None:
        if self.focused:
            self.focus_on(self.focused)

    def _fit(self) -> None:
        """Set the classes that the stylesheet lays the panes out by. A change restyles them all."""
        width, height = self.app.size
        classes = {
            "-narrow" if width < 100 else "-medium" if width < 140 else "-wide",
            "-short" if height < 30 else "-tall",
        }
        if height < 30 and width < 140 and self.focused in (self.words.search, self.entry):
            classes.add("-browsing")
        if classes != self.classes:
            self.set_classes(classes)

    def on_resize(self) -> None:
        self._fit()
        self._show_top()
        self._show_keys()

    def on_paste(self, event: events.Paste) -> None:
        self.app.call_next(self.app.perform, partial(draft_sentence, self, event.text))

    def say(self, message: str, style: str = "$success") -> None:
        self._message = literal(message, style)
        if self._message_timer:
            self._message_timer.stop()
        if message:
            self._message_timer = self.set_timer(_MESSAGE_SECONDS, partial(self.say, ""))
        self._show_top()

    def _model_state(self) -> Content:
        match self.proposals.assistant.state:
            case Ready(name):
                return joined(literal("●", "$success"), literal(name, MUTED))
            case Loading(_, share):
                return literal("◌ loading" + ("" if share is None else f" {share:.0%}"), "$accent")
            case Failure():
                return literal("× no model", "$error")
        return literal("○ model off" if self.desk.model_off else "", MUTED)

    def _show_top(self) -> None:
        name = joined(
            literal("lexiplug", "bold $primary"),
            literal(self._title),
            literal("read-only" if self.dictionary.read_only else "", "$warning"),
            by="  ",
        )
        waiting = literal(f"{self._waiting:,} to review (R)" if self._waiting else "", "$accent")
        state = joined(waiting, self._model_state(), by="  ")
        self.top.show(spread(self._message or name, state, self.app.size.width - 2))

    def _show_keys(self) -> None:
        self.keys.show(keymap.footer(self, self.app.size.width - 2))

    def check_action(self, action: str, parameters: tuple[Any, ...]) -> bool:
        return action != "key" or keymap.applies(self, *parameters)

    async def action_key(self, index: int, is_character: bool) -> None:
        await self.app.perform(partial(keymap.COMMANDS[index].run, self))
        if self.is_attached:
            self._show_keys()
