"""The three panes and the two bars, kept in step by their messages."""

from contextlib import suppress
from dataclasses import replace

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from lexiplug.dictionary import ConflictError, EditError, Entry
from lexiplug.errors import LexiplugError
from lexiplug.senses.citations import Citation

from .. import keymap
from ..flows import is_flow_at_work
from ..listings import FixedLines, ReviewQueue
from ..messages import (
    Announced,
    CorpusChanged,
    DictionaryChanged,
    Failed,
    Pane,
    ReferencesChanged,
    SentenceChosen,
    WordChosen,
)
from ..panes.corpus import CorpusPane
from ..panes.entry import EntryPane
from ..panes.headwords import HeadwordsPane
from ..panes.top_bar import TopBar
from ..type_ahead import LoadingScreen
from ..widgets.key_bar import Hint, KeyBar, hint, hints
from ..workspace import Workspace

_POLL_SECONDS = 2.0
_ALWAYS_HINTED = ("main.palette", "main.help", "main.quit")


class PanesScreen(LoadingScreen):
    """The panes know nothing of each other: all that passes between them passes through here."""

    AUTO_FOCUS = ""

    def __init__(self, workspace: Workspace, first_entry_id: str) -> None:
        super().__init__()
        self.workspace = workspace
        self.top_bar = TopBar(workspace)
        self.headwords = HeadwordsPane(workspace, classes="pane")
        self.entry_pane = EntryPane(workspace, classes="pane")
        self.corpus_pane = CorpusPane(workspace)
        answers = [*hint("main.wiktionary", "get it"), Hint("esc", "no thanks", "escape")]
        offer = "The English Wiktionary would make better drafts."
        self.offer = KeyBar(answers, lead=offer, id="offer")
        self.key_bar = KeyBar(id="keys")
        self._first_entry_id = first_entry_id
        self._revision = 0
        self._settings = workspace.dictionary.settings
        self._seeks_lines = False
        """Whether the focus is to go on to the entry, should there turn out to be no lines."""

    def compose(self) -> ComposeResult:
        self._fit()
        yield self.top_bar
        yield Container(self.headwords, self.entry_pane, self.corpus_pane, id="panes")
        yield self.offer
        yield self.key_bar

    def on_mount(self) -> None:
        dictionary = self.workspace.dictionary
        self._take_stock()
        if entry := dictionary.get(self._first_entry_id):
            self._open(entry.headword, entry)
        else:
            self.headwords.reload(browse=True)
        self._focus_pane("lines")
        if backup := dictionary.migration_backup:
            self.top_bar.say(f"Upgraded the file. The old one is {backup.name}")
        self.set_interval(_POLL_SECONDS, self._poll)

    def is_ready_for(self, event: events.Key | events.Paste) -> bool:
        """A key that acts on the lines waits for them. Others wait only while that is quick."""
        lines = self.corpus_pane.lines
        if self.headwords.rows.is_fetching:
            return False
        if not lines.is_fetching or self.focused not in (lines, self.corpus_pane.drafts.list):
            return True
        if not lines.is_slow:
            return False
        active = self.active_bindings.get(event.key) if isinstance(event, events.Key) else None
        return not active or active.node not in (lines, self.corpus_pane)

    # What the panes and flows report

    @on(WordChosen)
    def _word_chosen(self, message: WordChosen) -> None:
        shown = self.entry_pane.entry if self.entry_pane.word == message.word else None
        self._open(message.word, message.entry or shown, message.sense_id)
        self._focus_pane(message.focus)

    @on(SentenceChosen)
    def _sentence_chosen(self, message: SentenceChosen) -> None:
        self.corpus_pane.show(FixedLines(message.heading, [message.line]))
        self.set_focus(self.corpus_pane.lines)

    @on(HeadwordsPane.Browsed)
    def _browsed(self, message: HeadwordsPane.Browsed) -> None:
        heading = message.heading
        entry = self.workspace.dictionary.get(heading.id) if heading and heading.id else None
        self.entry_pane.open(heading.headword if heading else "", entry)
        self.corpus_pane.show_word(self.entry_pane.word)

    @on(HeadwordsPane.Left)
    def _search_left(self) -> None:
        self._focus_pane("lines")

    @on(EntryPane.Marked)
    def _part_marked(self) -> None:
        self.corpus_pane.marked = self.entry_pane.current

    @on(CorpusPane.LineSelected)
    def _line_selected(self, message: CorpusPane.LineSelected) -> None:
        line = self.entry_pane.picked_line = message.line
        if line and (line.headword != self.entry_pane.word or line.sense_id):
            self.entry_pane.open(line.headword, self._entry_for(line), line.sense_id)
        self._settle_focus()
        self._show_keys()

    @on(CorpusPane.NoteFound)
    def _note_found(self, message: CorpusPane.NoteFound) -> None:
        self.entry_pane.show_note(message.note)

    @on(CorpusPane.SenseStepped)
    def _sense_stepped(self, message: CorpusPane.SenseStepped) -> None:
        self.entry_pane.step_sense(message.step)

    @on(DictionaryChanged)
    def _dictionary_changed(self, message: DictionaryChanged) -> None:
        self._take_stock()
        self.corpus_pane.follow_dictionary()
        entry, sense_id = self._entry_to_show(message)
        word = entry.headword if entry else self.entry_pane.word
        self.entry_pane.open(word, entry, sense_id)
        self._relist(word, entry)
        self._focus_pane(message.focus)
        if message.label:
            self.top_bar.say(f"✓ {message.label}")

    @on(CorpusChanged)
    def _corpus_changed(self) -> None:
        self.corpus_pane.show(replace(self.corpus_pane.concordance, source_id=None))

    @on(ReferencesChanged)
    def _references_changed(self) -> None:
        self.offer.display = False
        self.workspace.drafts.forget()
        self.corpus_pane.follow_dictionary()

    def on_announced(self, message: Announced) -> None:
        self.top_bar.say(message.text, message.style)

    def on_failed(self, message: Failed) -> None:
        """A slip needs only a line. Anything else goes on to the app, which shows a notice."""
        if isinstance(message.error, EditError):
            message.stop()
            self.top_bar.say(message.text, "$warning")
        elif isinstance(message.error, ConflictError):
            self.post_message(DictionaryChanged())

    def on_drafter_updated(self) -> None:
        self.corpus_pane.drafts.show_drafts()
        self.top_bar.redraw()
        self._show_keys()

    def on_screen_resume(self) -> None:
        """A dialog may have had the model."""
        if self.corpus_pane.selection:
            self.corpus_pane.prepare_soon()

    # Keeping the panes in step

    def _open(self, word: str, entry: Entry | None, sense_id: str = "") -> None:
        entry = entry or self._first_entry_of(word)
        self.headwords.point_at(word, entry.id if entry else "")
        self.entry_pane.open(word, entry, sense_id)
        self.corpus_pane.show_word(self.entry_pane.word)

    def _first_entry_of(self, word: str) -> Entry | None:
        return next(iter(self.workspace.entries_of(word)), None)

    def _entry_for(self, line: Citation) -> Entry | None:
        """Among homographs, the one with the line's sense, or else the one marked in the list."""
        marked = self.headwords.rows.current
        return max(
            self.workspace.entries_of(line.headword),
            key=lambda entry: (
                any(sense.id == line.sense_id for sense in entry.all_senses()),
                marked is not None and marked.id == entry.id,
            ),
            default=None,
        )

    def _entry_to_show(self, change: DictionaryChanged) -> tuple[Entry | None, str]:
        """The entry, and the place for its cursor. A subentry stays under the parent on show."""
        pane, entry = self.entry_pane, change.entry
        shown = pane.entry and self.workspace.dictionary.get(pane.entry.id)
        if entry and shown and entry.parent_id == shown.id:
            is_within = pane.current and pane.current.entry.id == entry.id
            return shown, change.sense_id or ("" if is_within else entry.id)
        return entry or shown or self._first_entry_of(pane.word), change.sense_id

    def _relist(self, word: str, entry: Entry | None) -> None:
        """After a change, move the headword list and the lines as little as possible."""
        pane = self.corpus_pane
        entry_id = entry.id if entry else ""
        if isinstance(pane.listing, ReviewQueue):
            self.headwords.reload()
            pane.show(pane.listing, pane.lines.cursor)
        elif not word:
            self.headwords.reload(browse=True)
        elif word != (pane.selection.headword if pane.selection else pane.concordance.word):
            self.headwords.point_at(word, entry_id)
            pane.show_word(word)
        elif word == pane.concordance.word:
            self.headwords.point_at(word, entry_id)
        else:
            self.headwords.reload()

    def _take_stock(self) -> None:
        self._revision = self.workspace.dictionary.revision()
        before, now = self._settings, self.workspace.dictionary.settings
        self._settings = now
        # Whoever changed them, and however: an undo or a command can make a clean room too.
        if (now.references, now.clean_room) != (before.references, before.clean_room):
            self.post_message(ReferencesChanged())
        self.workspace.drafts.reload()
        self.top_bar.follow_dictionary()

    def _poll(self) -> None:
        if self.is_active and not is_flow_at_work(self.app):
            with suppress(LexiplugError):  # The next action will report it.
                if self.workspace.dictionary.revision() != self._revision:
                    self.post_message(DictionaryChanged("Updated with changes made elsewhere"))

    # Focus, layout and the footer

    def step_focus(self, step: int) -> None:
        """Go to the next pane, or with -1 to the one before, even if the layout hides it now."""
        order: list[Widget] = [
            self.headwords.search,
            self.entry_pane,
            self.corpus_pane.lines,
            self.corpus_pane.drafts.list,
        ]
        at = order.index(self.focused) if self.focused in order else 0
        self.set_focus(order[(at + step) % len(order)])

    def _focus_pane(self, pane: Pane | None) -> None:
        if pane:
            self.set_focus(self.entry_pane if pane == "entry" else self.corpus_pane.lines)
            self._seeks_lines = pane == "lines"
            self._settle_focus()

    def _settle_focus(self) -> None:
        lines = self.corpus_pane.lines
        is_browsing = self.headwords.rows.is_fetching and not self.entry_pane.word
        if self._seeks_lines and not lines.is_fetching and not is_browsing:
            self._seeks_lines = False
            if self.focused is lines and not lines.total and self.entry_pane.entry:
                self.set_focus(self.entry_pane)

    def on_descendant_focus(self) -> None:
        self._fit()
        self._show_keys()

    def on_resize(self) -> None:
        self._fit()
        self.top_bar.redraw()
        self._show_keys()

    def _fit(self) -> None:
        """Set the classes that the stylesheet lays the panes out by. A change restyles them all."""
        width, height = self.app.size
        classes = {
            "-narrow" if width < 100 else "-medium" if width < 140 else "-wide",
            "-short" if height < 30 else "-tall",
        }
        if height < 30 and width < 140 and self.focused in (self.headwords.search, self.entry_pane):
            classes.add("-browsing")
        if classes != self.classes:
            self.set_classes(classes)

    def _show_keys(self) -> None:
        typing = self.focused is self.headwords.search
        if typing:
            own = hints(keymap.HEADWORDS)
        elif self.focused is self.entry_pane:
            own = hints(keymap.ENTRY)
        else:
            own = self.corpus_pane.hints()
        general = hints((b for b in keymap.MAIN if b.id not in _ALWAYS_HINTED), typing=typing)
        always = hints((b for b in keymap.MAIN if b.id in _ALWAYS_HINTED), typing=typing)
        self.key_bar.show_hints(own + general, always, self.app.size.width - 2)
