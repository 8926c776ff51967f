"""The lines and the drafts together. It keeps the models working on what the editor looks at."""

from dataclasses import dataclass
from typing import Any

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.timer import Timer

from lexiplug.senses.citations import Citation

from ..listings import Concordance, Listing
from ..processes.drafter import Unavailable
from ..processes.matcher import LineMatcher, LinesMatched
from ..processes.protocol import Loading
from ..processes.threads import off_thread
from ..typesetting import sense_marks
from ..widgets.text import entitle, literal
from ..workspace import Workspace
from .concordance import ConcordanceLines
from .drafts import DraftsPane

_DWELL_SECONDS = 0.3
"""How long the cursor rests on a word before the model starts on it."""


class LinesAndDrafts(Vertical):
    """Shows a `listing`. `concordance` is the last one of corpus lines, to which Esc returns."""

    @dataclass
    class LineSelected(Message):
        """Another line or word is selected, or none."""

        line: Citation | None

    @dataclass
    class NoteFound(Message):
        """What to show under the entry: the nearest definitions, or why matching has failed."""

        note: Content

    def __init__(self, workspace: Workspace, **options: Any) -> None:
        super().__init__(**options)
        self.workspace = workspace
        self.lines = ConcordanceLines(id="lines", classes="pane")
        self.drafts = DraftsPane(self.lines, workspace.drafts, classes="pane")
        self.matcher = LineMatcher(self, workspace.finder if workspace.matches else None)
        self.concordance = Concordance(workspace.corpus, "")
        self.listing: Listing = self.concordance
        self._homographs = 0
        """How many of the selected word's entries have senses."""
        self._note = Content()
        self._warmed: set[str] = set()
        self._dwell: Timer | None = None

    def compose(self) -> ComposeResult:
        yield self.lines
        yield self.drafts

    @property
    def selection(self) -> Citation | None:
        """The selected word in its line."""
        return self.lines.selection

    @property
    def is_drafting(self) -> bool:
        """Whether drafts for the selection are on their way."""
        if self.drafts.stopped or isinstance(self.workspace.drafter.state, Unavailable):
            return False
        return bool(self.selection and self.workspace.drafts.unanswered(self.selection))

    def show(self, listing: Listing, cursor: int = 0) -> None:
        """List other lines. `LineSelected` follows when they have come."""
        self.listing = listing
        if isinstance(listing, Concordance):
            self.concordance = listing
        self.lines.show(listing.fetch, listing.when_empty, cursor)

    def show_word(self, word: str) -> None:
        """List a word's corpus lines, unless they are listed already."""
        listed = self.concordance
        if self.listing is not listed or listed.word != word or not word:
            self.show(Concordance(self.workspace.corpus, word, listed.order))

    def follow_dictionary(self) -> None:
        """Catch up with a change to the dictionary."""
        self.matcher.invalidate()
        self.drafts.show_drafts()
        self._count_homographs()
        self._show_fits()
        self.prepare_soon()

    def prepare_soon(self) -> None:
        """Set the models to work on the selection, if the cursor stays on it."""
        if self._dwell:
            self._dwell.stop()
        self._dwell = self.set_timer(_DWELL_SECONDS, self._prepare)

    def resume(self) -> None:
        """Draft now, even if the model was stopped or has failed."""
        self.workspace.drafter.turn_on()
        self.drafts.stopped = False
        self._prepare()

    def cancel(self) -> None:
        """Stop drafting for this selection. A model that is still loading is stopped too."""
        self.drafts.stopped = True
        if isinstance(self.workspace.drafter.state, Loading):
            self.stop_models()
        self.workspace.drafter.want()

    def stop_models(self) -> None:
        """Free their memory, until the user asks for drafts."""
        self.drafts.stopped = True
        self.workspace.drafter.turn_off()
        self.matcher.stop()

    @on(ConcordanceLines.Selected)
    def _selected(self) -> None:
        entitle(self.lines, self.listing.title(self.lines.total), self.listing.caption())
        self.drafts.stopped = self.workspace.drafter.is_off
        self.drafts.show_selection()
        self._count_homographs()
        self._show_fits()
        self.prepare_soon()
        self.post_message(self.LineSelected(self.selection))

    def _count_homographs(self) -> None:
        line = self.selection if self.workspace.matches else None
        entries = self.workspace.entries_of(line.headword) if line else []
        self._homographs = sum(bool(entry.senses) for entry in entries)

    @on(LinesMatched)
    def _show_fits(self) -> None:
        line, matcher = self.selection, self.matcher
        self.drafts.show_title(sense_marks.verdict(matcher.fits.get(line.usage)) if line else "")
        self.lines.margin_of = self._margin if self._homographs else None
        width = sense_marks.margin_width(with_pos=self._homographs > 1)
        self.lines.margin_width = width if self._homographs else 0
        self.lines.refresh()
        nearest = matcher.nearest.get(line.usage, []) if line else []
        note = literal(matcher.failure, "$warning") or sense_marks.nearest(nearest)
        if not note.is_same(self._note):
            self._note = note
            self.post_message(self.NoteFound(note))

    def _margin(self, line: Citation) -> Content:
        return sense_marks.margin(self.matcher.fits.get(line.usage), with_pos=self._homographs > 1)

    def _prepare(self) -> None:
        """Match the lines in reach, and draft for the selection and then for the line below."""
        line, drafter = self.selection, self.workspace.drafter
        if line and line.usage.form and line.lang not in self._warmed:
            self._warmed.add(line.lang)  # Selecting a word needs lists that take a second to load.
            self.run_worker(off_thread(line.at, line.span), exit_on_error=False)
        if not self.screen.is_active:
            return
        if line and line.usage.form and not drafter.is_off:
            self._match_round(line)
        if not self.drafts.stopped:
            wanted = filter(None, [line, self.lines.item(self.lines.cursor + 1)])
            unanswered = self.workspace.drafts.unanswered
            drafter.want(*(request for each in wanted for request in unanswered(each)))

    def _match_round(self, line: Citation) -> None:
        if not self._homographs:
            return self.matcher.want([], undefined=line.usage)
        reach = self.lines.size.height
        in_reach = range(max(self.lines.cursor - reach, 0), self.lines.cursor + reach)
        lines = [line, *filter(None, map(self.lines.item, in_reach))]
        self.matcher.want([each.usage for each in lines if each.usage.form], undefined=None)
