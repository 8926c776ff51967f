"""The selected sentence in full, and its drafts as they arrive."""

from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.content import Span as Styled
from textual.style import Style
from textual.widget import Widget

from lexiplug.dictionary import StoredDraft, display
from lexiplug.files.terminal import printable
from lexiplug.language.tokens import word_spans
from lexiplug.senses.citations import Citation

from ..line_drafts import LineDrafts
from ..processes.drafter import Unavailable
from ..typesetting.drafts import pending, remarks
from ..typesetting.sense_marks import source_of
from ..user_keys import key_name
from ..widgets.key_bar import Bar
from ..widgets.lists import Block, Blocks
from ..widgets.text import KEY, KEYWORD, MUTED, counted, entitle, inert, joined, literal, spread
from .concordance import ConcordanceLines


class Sentence(Widget):
    """Shows as much round the selection as fits. A click or a drag selects words."""

    ALLOW_SELECT = False

    def __init__(self, lines: ConcordanceLines) -> None:
        super().__init__()
        self.lines = lines
        self.auto_links = False

    def render(self) -> Content:
        if not (citation := self.lines.selection):
            return Content()
        text, (first, last) = printable(citation.line.text), citation.span
        rows = int(self.styles.max_height.value) if self.styles.max_height else 2
        room = max(rows * (self.lines.size.width - 10), last - first)
        start = max(min((first + last - room) // 2, len(text) - room), 0)
        words = [
            word
            for word in word_spans(citation.line.text, citation.lang)
            if start <= word[0] < start + room
        ]
        start = words[0][0] if words and start else start
        spans = [
            Styled(word[0] - start, word[1] - start, Style.from_meta({"word": word}))
            for word in words
        ]
        end = words[-1][1] if words and start + room < len(text) else start + room
        content = Content(text[start:end], spans)
        content = content.stylize(KEYWORD, max(first - start, 0), last - start)
        return Content.assemble("…" if start else "", content, "…" if end < len(text) else "")

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pick(event, extend=event.shift)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._pick(event, extend=True)

    def _pick(self, event: events.MouseEvent, *, extend: bool) -> None:
        if word := event.style.meta.get("word"):
            self.lines.select((word[0], word[1]), extend=extend)


def _block(number: int, draft: StoredDraft) -> Block[StoredDraft | None]:
    verdict = draft.state if draft.state in ("accepted", "edited") else ""
    body = literal(draft.text, MUTED if draft.state == "passed" else "")
    lead = literal("✓ ", "bold $success") if verdict else literal(f"{number} ", "bold $primary")
    return Block(draft, body, lead, remarks(draft, verdict))


class DraftsPane(Vertical):
    """Shows the drafts of whatever is selected in `lines`."""

    def __init__(self, lines: ConcordanceLines, drafts: LineDrafts, **options: Any) -> None:
        super().__init__(**options)
        self.lines = lines
        self.drafts = drafts
        self.sentence = Sentence(lines)
        self.list = Blocks[StoredDraft | None](id="draft-list")
        self.guidance = Bar(id="guidance")
        self.stopped = False
        """Whether the user has cancelled drafting for this selection."""

    def compose(self) -> ComposeResult:
        yield self.sentence
        yield self.list
        yield self.guidance

    def show_title(self, verdict: str) -> None:
        """`verdict` says which sense the line fits."""
        citation = self.lines.selection
        title = " · ".join(filter(None, ("Drafts", citation.headword if citation else "", verdict)))
        hint = f"hint: {self.drafts.hint}" if self.drafts.hint else ""
        source = display.citation(citation.line) if citation else ""
        entitle(self, title, " · ".join(filter(None, (hint, source))))

    def show_selection(self) -> None:
        """Start afresh, for another line or word."""
        self.sentence.refresh(layout=True)
        self.list.cursor = 0
        self.show_drafts()

    def show_drafts(self) -> None:
        """Bring the list up to date, leaving the cursor where it is."""
        if not (citation := self.lines.selection):
            self.list.placeholder = literal("Drafts for the selected word appear here.", MUTED)
            self.list.show([])
            self.guidance.show(Content())
            return
        drafts = self.drafts.of(citation)
        blocks = [_block(number, draft) for number, draft in enumerate(drafts, 1)]
        drafter = self.drafts.drafter
        if drafter.running in self.drafts.unanswered(citation):
            lead = literal("· ", MUTED)
            blocks += [Block(None, literal(text, MUTED), lead) for text in drafter.partial if text]
        self.list.placeholder = status = self._status(citation, bool(drafts))
        if status and drafts and len(blocks) == len(drafts):
            blocks.append(Block(None, status))
        self.list.show(blocks, self.list.cursor)
        self.guidance.show(self._guidance(citation))

    def on_resize(self) -> None:
        self.show_drafts()

    def _guidance(self, citation: Citation) -> Content:
        """The looked-up sense behind the drafts. It is outside their list: it is not one."""
        senses = self.drafts.ranked_senses(citation)
        if sense := self.drafts.guiding_sense(citation):
            source = literal(f"In {source_of(sense)}: ", "$secondary")
            said = source + literal(sense.definition, MUTED)
        elif senses:
            said = literal("No sense in the references fits.", MUTED)
        else:
            return Content()
        how_many = counted(len(senses), "sense") if senses else "senses"
        others = joined(literal(key_name("corpus.references"), KEY), literal(how_many, MUTED))
        return spread(said, others, self.size.width - 1)

    def _status(self, citation: Citation, has_drafts: bool) -> Content:
        state = self.drafts.drafter.state
        more = f"Press {key_name('corpus.more')}"
        or_write = f"or {key_name('corpus.write')} to write your own."
        if not self.drafts.unanswered(citation):
            note = self.drafts.note(citation)
            advice = "" if has_drafts else f"{more} for more drafts, {or_write}"
            return joined(literal(note, "$warning"), literal(advice, MUTED))
        if isinstance(state, Unavailable):
            advice = f"{more} to try again, {or_write}"
            return joined(Content.styled(inert(state.text), "$error"), literal(advice, MUTED))
        if self.stopped:
            return literal(f"Stopped. {more} for drafts, {or_write}", MUTED)
        return pending(state)
