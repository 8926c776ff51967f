"""Editing a draft before accepting it, or writing a definition that the model completes."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

from rich.cells import cell_len
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Static

from lexiplug.dictionary import EditError, Entry, Sense, StoredDraft
from lexiplug.drafting import Request
from lexiplug.language.pos import PARTS_OF_SPEECH
from lexiplug.references import ReferenceSense
from lexiplug.senses.citations import Citation

from ..messages import DictionaryChanged
from ..typesetting.entries import marked, sense_name, with_pos
from ..typesetting.sense_marks import reference_sense
from ..widgets.text import MUTED, joined, literal, typed
from ..workspace import Workspace
from .base import Form, Memory, Values
from .fields import Field
from .targets import AUTOMATIC, Targets
from .wording import Subject, WordingForm

_COMPLETE_AFTER_SECONDS = 0.35


def examples_of(entry: Entry, sense: Sense, lang: str) -> Iterator[Citation]:
    """A sense's examples, as lines to draft its definition from."""
    for example in sense.examples:
        yield Citation.of(entry.headword, example, lang, sense.id)


def saved(entry: Entry, sense: Sense) -> DictionaryChanged:
    """The news that a sense has got its definition."""
    label = with_pos(f"Saved {sense_name(entry, sense.id)}", entry)
    return DictionaryChanged(label, entry, sense.id)


def accept(
    workspace: Workspace,
    draft: StoredDraft,
    *,
    text: str | None = None,
    entry: Entry | None = None,
    sense_id: str | None = None,
    prefer_id: str = "",
) -> DictionaryChanged:
    """Store a draft, with the options of `Dictionary.accept_draft`."""
    entry, sense = workspace.dictionary.accept_draft(
        draft, text=text, entry=entry, sense_id=sense_id, prefer_id=prefer_id
    )
    return saved(entry, sense)


def _place_fields(targets: Targets) -> list[Field]:
    return [
        Field("target", "Save as", "The sentence becomes its example.", choices=targets.captions),
        Field("pos", "Part of speech", "Unless you chose an entry.", known=PARTS_OF_SPEECH),
    ]


def verbatim_form(
    workspace: Workspace, citation: Citation, sense: ReferenceSense, prefer_id: str
) -> Form[DictionaryChanged]:
    """Asks where a reference's own words are to go, and says under what licence they come."""
    targets = Targets(workspace, citation, automatic=False)
    line_drafts = workspace.drafts.of(citation)

    def save(values: Values) -> DictionaryChanged:
        entry, sense_id = targets.as_stored(values["target"], values["pos"])
        entry, taken = workspace.dictionary.take_definition(
            entry,
            sense.definition,
            source=sense.source,
            licence=sense.licence,
            sense_id=sense_id,
            line=citation.line,
            instead_of=line_drafts,
        )
        return saved(entry, taken)

    terms = f"under {sense.licence}" if sense.licence else "whose licence is not known"
    notice = f"The entry will record that this is from {sense.source}, {terms}."
    start = {"target": targets.likeliest(prefer_id, sense.pos or ""), "pos": sense.pos or ""}
    return Form(
        f"Take a definition of “{citation.headword}” word for word",
        _place_fields(targets),
        save,
        read=lambda: start,
        verb="take it",
        preface=joined(literal(notice, "$warning"), reference_sense(sense), by="\n\n"),
    )


def _memory(workspace: Workspace, citation: Citation, draft: StoredDraft | None) -> Memory:
    recipe = ["definition", asdict(citation), asdict(draft) if draft else None]
    return Memory(workspace.dictionary, recipe)


class DefinitionForm(WordingForm[DictionaryChanged]):
    """Defines the word of one line. Among homographs, the entry `prefer_id` is offered first."""

    def __init__(
        self,
        workspace: Workspace,
        citation: Citation,
        draft: StoredDraft | None,
        prefer_id: str = "",
    ) -> None:
        self._citation = citation
        self._prefer_id = prefer_id
        self._targets = Targets(workspace, citation, automatic=draft is not None)
        self._line_drafts = workspace.drafts.of(citation)
        self._request: Request | None = None
        self._completion: StoredDraft | None = None
        self._pause: Timer | None = None
        self._offer = Static(classes="findings")
        self._offer.display = False
        likeliest = [draft] if draft else self._line_drafts
        start = {
            "definition": draft.text if draft else "",
            "target": self._targets.likeliest("" if draft else prefer_id),
            "pos": likeliest[0].pos if likeliest else "",
        }
        advice = "Stop after a space and the model completes it; → takes its words."
        super().__init__(
            f"Define “{citation.headword}”",
            [
                Field("definition", "Definition", advice, "prose"),
                *_place_fields(self._targets),
            ],
            self._store,
            workspace=workspace,
            subject=self._subject_of,
            sentences=self._sentences_of,
            read=lambda: start,
            draft=draft,
            preface=marked(citation.line, f"italic {MUTED}"),
            memory=_memory(workspace, citation, draft),
        )

    def _subject_of(self, values: Values) -> Subject:
        entry, sense = self._targets.as_seen(values["target"])
        pos = entry.pos if entry else values["pos"]
        return Subject(self._citation.headword, pos, sense.id if sense else "")

    def _sentences_of(self, values: Values) -> Iterator[Citation]:
        yield self._citation
        entry, sense = self._targets.as_seen(values["target"])
        if entry and sense:
            yield from examples_of(entry, sense, self.workspace.lang)

    def credit(self, draft: StoredDraft | None) -> None:
        """The draft is part of the key under which the typing is kept."""
        if self.memory:
            self.forget()
            self.draft = draft
            self.memory = _memory(self.workspace, self._citation, draft)
            self.keep()

    def _store(self, values: Values, draft: StoredDraft | None) -> DictionaryChanged:
        if not (text := values["definition"]):
            raise EditError("Type a definition, or press Esc.")
        draft = draft and replace(draft, pos=values["pos"])
        if draft and values["target"] == AUTOMATIC:
            return accept(self.workspace, draft, text=text, prefer_id=self._prefer_id)
        entry, sense_id = self._targets.as_stored(values["target"], values["pos"])
        if draft:
            return accept(self.workspace, draft, text=text, entry=entry, sense_id=sense_id)
        entry, sense = self.workspace.dictionary.write_definition(
            entry, text, sense_id=sense_id, line=self._citation.line, instead_of=self._line_drafts
        )
        return saved(entry, sense)

    # Completion

    def body(self) -> Iterable[Widget]:
        preface, fields, *notes = super().body()
        return preface, fields, self._offer, *notes

    def draft_on_show(self) -> StoredDraft | None:
        return self._completion if self.prose.suggestion else self.draft

    def on_text_area_changed(self) -> None:
        if not self.draft and self._completion and self.prose.text == self._completion.text:
            self.credit(self._completion)  # From here on the model has a share in the wording.
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(_COMPLETE_AFTER_SECONDS, self._ask_for_completion)

    def on_text_area_selection_changed(self) -> None:
        self._offer_completion()

    def on_drafter_updated(self) -> None:
        self._offer_completion()

    def _ask_for_completion(self) -> None:
        drafter, usage, start = self.workspace.drafter, self._citation.usage, self.prose.text
        if not self.is_active or drafter.is_off or not usage.form:
            return
        if typed(start) and start.endswith(" ") and not self.prose.suggestion:
            self._request = Request(
                usage,
                1,
                start=typed(start) + " ",
                chosen=self.workspace.drafts.chosen_sense(self._citation),
                hint=self.workspace.drafts.hint,
            )
            drafter.want(self._request)

    def _offer_completion(self) -> None:
        results = self.workspace.drafter.results
        if self._request in results:
            drafts = self._citation.drafts_in(results[self._request])
            self._completion = drafts[0] if drafts else None
        if not self.is_active:
            return
        prose = self.prose
        whole = self._completion.text if self._completion else ""
        fits = prose.text and prose.cursor_at_end_of_text and whole.startswith(prose.text)
        prose.suggestion = whole[len(prose.text) :] if fits else ""
        self.name_guide()
        # The field does not wrap what it offers.
        room = prose.wrap_width - prose.wrapped_document.location_to_offset(prose.cursor_location).x
        self._offer.display = cell_len(prose.suggestion) > room
        if self._offer.display:
            self._offer.update(literal(f"→ {whole}", MUTED))
