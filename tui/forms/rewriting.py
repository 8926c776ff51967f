"""Has the model rewrite the definition being typed, in the dictionary's style."""

from collections.abc import Callable, Iterable
from typing import ClassVar, Self

from textual import on
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Static, TextArea

from lexiplug.dictionary import StoredDraft
from lexiplug.drafting import Request
from lexiplug.drafting.limits import check_request
from lexiplug.errors import LexiplugError

from ..panes.drafts import caption, pending
from ..panes.proposals import Citation
from ..panes.typesetting import marked
from ..processes.drafter import Assistant
from ..widgets.dialogs import Dialog
from ..widgets.lists import Block, Blocks
from ..widgets.text import MUTED, literal, typed
from .fields import Prose
from .house_style import CheckedForm

_NO_SENTENCE = (
    "Rewriting needs a sentence with the word in it. "
    "Pick a corpus line, or give the sense an example."
)


class Rewrites(Dialog):
    def __init__(
        self,
        assistant: Assistant,
        citation: Citation,
        request: Request,
        then: Callable[[StoredDraft], object],
    ) -> None:
        super().__init__(f"Rewrite “{request.gloss}”", "use it")
        self.assistant, self.citation, self.request, self.then = assistant, citation, request, then
        self.list = Blocks[StoredDraft]()

    def body(self) -> Iterable[Widget]:
        return Static(marked(self.citation.line, f"italic {MUTED}"), classes="note"), self.list

    def on_mount(self) -> None:
        if (last := self.assistant.results.get(self.request)) and not last.drafts:
            del self.assistant.results[self.request]  # It may have been a passing failure.
        self.assistant.listeners.append(self._show)
        self.assistant.forget_failure()
        self.assistant.want(self.request)

    def on_unmount(self) -> None:
        self.assistant.unsubscribe(self._show)

    def _show(self) -> None:
        result = self.assistant.results.get(self.request)
        note = result and literal(result.note or "No draft passed the checks.", "$warning")
        self.list.placeholder = note or pending(self.assistant.state)
        drafts = self.citation.drafts_in(result) if result else []
        blocks = [Block(draft, caption(draft), literal("· ", MUTED)) for draft in drafts]
        self.list.show(blocks, self.list.cursor)

    def action_submit(self) -> None:
        if draft := self.list.current:
            self.leave()
            self.then(draft)

    def action_cancel(self) -> None:
        self.assistant.want()
        self.leave()


class RewritingForm(CheckedForm):
    """Ctrl+R offers rewrites of its `definition` field. Ctrl+Z undoes the one that was taken."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+r", "rewrite", priority=True)]
    draft: StoredDraft | None = None
    """The model's draft that the wording comes from, if any."""

    def rewriting(self, sentences: Callable[[], Iterable[Citation]]) -> Self:
        """The model reads the first of `sentences` that has the word."""
        self._sentences = sentences
        self._sources: dict[str, StoredDraft | None] = {}
        return self

    @property
    def prose(self) -> Prose:
        return self.query(Prose).first()

    def hints(self) -> list[tuple[str, str, str]]:
        return [*super().hints(), ("ctrl+r", "rewrite", "screen.rewrite")]

    def credit(self, draft: StoredDraft | None) -> None:
        self.draft = draft

    @on(TextArea.Changed)
    def _follow_undo(self) -> None:
        if (source := self._sources.get(self.prose.text, self.draft)) != self.draft:
            self.credit(source)

    def action_submit(self) -> None:
        self._follow_undo()  # Enter can overtake the news of a change.
        super().action_submit()

    def action_rewrite(self) -> None:
        proposals = self._checked[0].proposals
        if not (gloss := " ".join(typed(self.prose.text).split())):
            return self.alert("Type a rough definition first; Ctrl+R then rewrites it.", "$warning")
        try:
            if not (line := next((each for each in self._sentences() if each.usage.form), None)):
                return self.alert(_NO_SENTENCE, "$warning")
            check_request(request := Request(line.usage, proposals.count, gloss=gloss))
        except LexiplugError as error:
            return self.alert(str(error), "$warning")
        self.app.push_screen(Rewrites(proposals.assistant, line, request, self._take))

    def _take(self, draft: StoredDraft) -> None:
        prose = self.prose
        self._sources |= {prose.text: self.draft, draft.text: draft}
        self.credit(draft)
        prose.history.checkpoint()
        prose.replace(draft.text, (0, 0), prose.document.end, maintain_selection_offset=False)
        prose.history.checkpoint()
        self.set_focus(prose)
        self.alert("Ctrl+Z brings back your words. The sentence becomes an example.", MUTED)
