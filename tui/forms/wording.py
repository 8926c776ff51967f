"""The form for any definition: it checks the house style as you type, and offers rewrites."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple

from textual import on, work
from textual.binding import BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static, TextArea

from lexiplug.dictionary import StoredDraft
from lexiplug.drafting import Request
from lexiplug.drafting.limits import check_request
from lexiplug.errors import LexiplugError
from lexiplug.senses.citations import Citation

from .. import keymap
from ..flows import ask, flow
from ..processes.drafter import DrafterProcess
from ..processes.threads import off_thread
from ..typesetting.drafts import pending, remarks
from ..typesetting.entries import marked
from ..user_keys import key_name
from ..widgets.dialogs import Dialog
from ..widgets.editors import Prose
from ..widgets.key_bar import Hint, hints
from ..widgets.lists import Block, Blocks
from ..widgets.text import MUTED, joined, literal, typed
from ..workspace import Workspace
from .base import Form, Memory, Values
from .fields import Field

_CHECK_AFTER_SECONDS = 0.25
_NO_SENTENCE = (
    "Rewriting needs a sentence with the word in it. "
    "Pick a corpus line, or give the sense an example."
)


class Subject(NamedTuple):
    """What is being defined. `sense_id` is empty for a new sense."""

    headword: str
    pos: str
    sense_id: str = ""


class RewritePicker(Dialog[StoredDraft]):
    """The model's rewrites of a rough wording, as they arrive."""

    def __init__(self, drafter: DrafterProcess, citation: Citation, request: Request) -> None:
        super().__init__(f"Rewrite “{request.gloss}”", "use it")
        self._drafter = drafter
        self._citation = citation
        self._request = request
        self._list = Blocks[StoredDraft]()

    def body(self) -> Iterable[Widget]:
        return Static(marked(self._citation.line, f"italic {MUTED}"), classes="note"), self._list

    def on_mount(self) -> None:
        last = self._drafter.results.get(self._request)
        if last and not last.drafts:
            del self._drafter.results[self._request]  # It may have been a passing failure.
        self._drafter.turn_on()
        self._drafter.want(self._request)
        self.on_drafter_updated()

    def on_drafter_updated(self) -> None:
        result = self._drafter.results.get(self._request)
        note = result and literal(result.note or "No draft passed the checks.", "$warning")
        self._list.placeholder = note or pending(self._drafter.state)
        drafts = self._citation.drafts_in(result) if result else []
        lead = literal("· ", MUTED)
        blocks = [Block(draft, literal(draft.text), lead, remarks(draft)) for draft in drafts]
        self._list.show(blocks, self._list.cursor)

    def action_submit(self) -> None:
        if self._list.current:
            self.answer(self._list.current)

    def action_cancel(self) -> None:
        self._drafter.want()
        self.answer(None)


class WordingForm[T](Form[T]):
    """A form whose first field is `definition`. A fault of house style never stops it saving.

    `save` also gets the draft that the wording comes from, if any: `draft`, or a rewrite.
    `subject` and `sentences` get the fields' values. A rewrite reads the first of the sentences
    that has the word.
    """

    BINDINGS: ClassVar[list[BindingType]] = [*keymap.WORDING]

    def __init__(
        self,
        heading: str,
        fields: Sequence[Field],
        save: Callable[[Values, StoredDraft | None], T | None],
        *,
        workspace: Workspace,
        subject: Callable[[Values], Subject],
        sentences: Callable[[Values], Iterable[Citation]],
        read: Callable[[], Values],
        draft: StoredDraft | None = None,
        verb: str = "save",
        preface: Content | None = None,
        memory: Memory | None = None,
    ) -> None:
        super().__init__(
            heading,
            fields,
            lambda values: save(values, self.draft),
            read=read,
            verb=verb,
            preface=preface,
            memory=memory,
        )
        prose = self.editors["definition"]
        assert isinstance(prose, Prose)
        self.prose = prose
        self.workspace = workspace
        self.draft = draft
        self._subject = subject
        self._sentences = sentences
        self._guide = Static(classes="findings")
        self._findings = Static(classes="findings")
        self._sources: dict[str, StoredDraft | None] = {}
        """The draft behind each wording that undo and redo can bring back."""

    def body(self) -> Iterable[Widget]:
        *fields, message = super().body()
        return *fields, self._guide, self._findings, message

    def hints(self) -> list[Hint]:
        return super().hints() + hints(keymap.WORDING)

    def credit(self, draft: StoredDraft | None) -> None:
        """Note which draft the wording now comes from."""
        self.draft = draft

    def draft_on_show(self) -> StoredDraft | None:
        """The draft whose words are in the field, or on offer there."""
        return self.draft

    def name_guide(self) -> None:
        """Say which reference guided the `draft_on_show`, if one did."""
        draft = self.draft_on_show()
        source = draft.guided_by if draft else None
        self._guide.display = bool(source)
        self._guide.update(literal(f"The draft was guided by {source}." if source else "", MUTED))

    def on_mount(self) -> None:
        self.name_guide()

    @on(TextArea.Changed)
    def _wording_changed(self) -> None:
        source = self._sources.get(self.prose.text, self.draft)
        if source != self.draft:
            self.credit(source)
        self.name_guide()
        self._check()

    @work(exclusive=True, group="checks")
    async def _check(self) -> None:
        await asyncio.sleep(_CHECK_AFTER_SECONDS)
        subject = self._subject(self.values())
        try:
            findings = await off_thread(
                self.workspace.project.check_definition,
                typed(self.prose.text),
                subject.headword,
                pos=subject.pos,
                in_place_of=subject.sense_id,
            )
            notes = [each.message for each in findings]
        except LexiplugError as error:
            notes = [str(error)]
        self._findings.update(joined(*(literal(f"! {n}", "$warning") for n in notes), by="\n"))

    @flow
    async def action_rewrite(self) -> None:
        gloss = " ".join(typed(self.prose.text).split())
        if not gloss:
            advice = (
                f"Type a rough definition first; {key_name('wording.rewrite')} then rewrites it."
            )
            return self.alert(advice, "$warning")
        line = next((each for each in self._sentences(self.values()) if each.usage.form), None)
        if not line:
            return self.alert(_NO_SENTENCE, "$warning")
        request = Request(line.usage, self.workspace.drafts.count, gloss=gloss)
        check_request(request)
        self._take(await ask(RewritePicker(self.workspace.drafter, line, request)))

    def _take(self, draft: StoredDraft) -> None:
        prose = self.prose
        self._sources |= {prose.text: self.draft, draft.text: draft}
        self.credit(draft)
        prose.history.checkpoint()
        prose.replace(draft.text, (0, 0), prose.document.end, maintain_selection_offset=False)
        prose.history.checkpoint()
        self.set_focus(prose)
        self.alert("Ctrl+Z brings back your words. The sentence becomes an example.", MUTED)
