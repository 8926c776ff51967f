"""The lines and the drafts together: it keeps the model working on what the editor looks at."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.timer import Timer

from lexiplug.corpus.locate import headwords_at

from ..processes.matcher import Matcher
from ..processes.senses import SenseProcess
from ..processes.threads import in_background
from ..processes.worker import Failure, Loading
from ..widgets.text import MUTED, entitle, literal
from . import sense_marks
from .concordance import ConcordanceLines
from .drafts import DraftsPane
from .entry import EntryPane
from .listings import Concordance, Listing
from .proposals import Citation, Proposals

_DWELL = 0.3
"""Seconds that the cursor rests on a word before the model starts on it."""


class Desk(Vertical):
    def __init__(
        self,
        proposals: Proposals,
        concordance: Concordance,
        entry: EntryPane,
        senses: SenseProcess | None,
        on_select: Callable[[], object],
    ) -> None:
        super().__init__()
        self.proposals, self.assistant = proposals, proposals.assistant
        self.lines = ConcordanceLines(self._selected, id="lines", classes="pane")
        self.drafts = DraftsPane(self.lines, proposals, classes="pane")
        self.matcher, self._entry = Matcher(senses, self.show_fits), entry
        self._homographs = 0
        """The open word's entries that have senses."""
        self.concordance = concordance
        self.listing: Listing = concordance
        self.model_off = False
        """Set when the user stops the model, so that moving about does not start it again."""
        self._on_select = on_select
        self._warmed: set[str] = set()
        self._dwell: Timer | None = None

    def compose(self) -> ComposeResult:
        yield self.lines
        yield self.drafts

    @property
    def selection(self) -> Citation | None:
        return self.lines.selection

    @property
    def is_drafting(self) -> bool:
        waiting = self.selection and self.proposals.unanswered(self.selection)
        return bool(waiting) and not (
            self.drafts.stopped or isinstance(self.assistant.state, Failure)
        )

    def show(self, listing: Listing, cursor: int = 0) -> None:
        self.listing = listing
        if isinstance(listing, Concordance):
            self.concordance = listing
        self.lines.show(listing.fetch, lambda: literal(listing.when_empty(), MUTED), cursor)
        self.lines.reset_selection()

    def reload(self) -> None:
        self.show(self.listing, self.lines.cursor)

    def _selected(self) -> None:
        entitle(self.lines, self.listing.title(self.lines.total), self.listing.caption())
        self.drafts.stopped = self.model_off
        self.drafts.show_selection()
        self.prepare_soon()
        self._on_select()
        self.show_fits()

    def rematch(self) -> None:
        """After a change to the dictionary."""
        self.matcher.invalidate()
        self.prepare_soon()

    def show_fits(self) -> None:
        line, matcher = self.selection, self.matcher
        self.drafts.show_title(sense_marks.verdict(matcher.fits.get(line.usage)) if line else "")
        near = sense_marks.nearest(matcher.near.get(line.usage, []) if line else [])
        self._entry.show_note(literal(matcher.failure, "$warning") or near)
        has_senses = self._entry.entry and any(True for _ in self._entry.entry.all_senses())
        is_shown = matcher.process and (has_senses or self._homographs)
        self.lines.margin_of = self._margin if is_shown else None
        self.lines.refresh()

    def _margin(self, line: Citation) -> Content:
        return sense_marks.margin(self.matcher.fits.get(line.usage), with_pos=self._homographs > 1)

    def _match_lines(self, line: Citation) -> None:
        entries = self.proposals.dictionary.lookup(line.headword, exact=True)
        self._homographs = sum(bool(entry.senses) for entry in entries)
        reach = self.lines.size.height
        in_reach = range(max(self.lines.cursor - reach, 0), self.lines.cursor + reach)
        lines = [line, *filter(None, map(self.lines.item, in_reach))] if self._homographs else []
        usages = [each.usage for each in lines if each.usage.form]
        self.matcher.want(usages, None if self._homographs else line.usage)
        self.show_fits()

    def prepare_soon(self) -> None:
        if self._dwell:
            self._dwell.stop()
        self._dwell = self.set_timer(_DWELL, self.prepare)

    def prepare(self) -> None:
        """Draft for the selection, and then for the line below."""
        if (line := self.selection) and line.lang not in self._warmed:
            self._warmed.add(line.lang)  # Selecting a word needs lists that take a second to load.
            in_background(partial(headwords_at, line.line.text, line.span, line.lang))
        if not self.screen.is_active:
            return
        if line and line.usage.form and not self.model_off:
            self._match_lines(line)
        if self.drafts.stopped:
            return
        wanted = filter(None, [self.selection, self.lines.item(self.lines.cursor + 1)])
        self.assistant.want(*(each for line in wanted for each in self.proposals.unanswered(line)))

    def resume(self) -> None:
        self.assistant.forget_failure()
        self.model_off = self.drafts.stopped = False
        self.prepare()

    def cancel(self) -> None:
        self.drafts.stopped = True
        if isinstance(self.assistant.state, Loading):
            self.stop_model()
        self.assistant.want()

    def stop_model(self) -> None:
        self.model_off = self.drafts.stopped = True
        self.assistant.stop()
        self.matcher.stop()
