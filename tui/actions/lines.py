"""What an editor does with the selected line and its drafts."""

from dataclasses import replace
from typing import TYPE_CHECKING

from lexiplug.corpus.locate import headwords_at
from lexiplug.dictionary import EditError, Example, StoredDraft, editing
from lexiplug.language.tokens import word_spans

from ..forms import definition
from ..forms.base import Form
from ..forms.fields import Field
from ..panes.listings import Concordance, FixedLines, ReviewQueue
from ..panes.proposals import Citation
from ..panes.typesetting import Part, sense_choices
from ..widgets.dialogs import Picker
from ..widgets.lists import Block
from ..widgets.text import literal, typed

if TYPE_CHECKING:
    from ..screens.main import Workbench


_MAX_SENTENCE = 2000


def selected(bench: "Workbench") -> Citation:
    if not bench.desk.selection:
        raise EditError("No line is selected. Search for a word, or press p to paste a sentence.")
    return bench.desk.selection


def _draft(bench: "Workbench") -> StoredDraft:
    selected(bench)
    if not (draft := bench.desk.drafts.list.current):
        raise EditError("There is no draft yet. Press w to write your own definition.")
    if draft.state in ("accepted", "edited"):
        raise EditError("This draft is already in the entry. Press u to undo that.")
    return draft


def go_to_drafts(bench: "Workbench") -> None:
    selected(bench)
    bench.desk.resume()
    bench.focus_on(bench.desk.drafts.list)


def pick_draft(bench: "Workbench", number: int) -> None:
    bench.desk.drafts.list.go_to(number - 1)
    bench.focus_on(bench.desk.drafts.list)


def accept(bench: "Workbench") -> None:
    definition.accept(bench, _draft(bench))
    bench.focus_on(bench.desk.lines)


def edit(bench: "Workbench") -> Form:
    draft = _draft(bench)
    bench.focus_on(bench.desk.lines)
    return definition.DefinitionForm(bench, selected(bench), draft)


def write(bench: "Workbench") -> Form:
    return definition.DefinitionForm(bench, selected(bench), None)


def reject(bench: "Workbench") -> None:
    bench.dictionary.reject_drafts([_draft(bench)])
    bench.changed("Rejected the draft")


def reject_all(bench: "Workbench") -> None:
    drafts = bench.proposals.drafts(selected(bench))
    if not (waiting := [draft for draft in drafts if draft.state == "pending"]):
        raise EditError("This line has no draft to reject.")
    bench.dictionary.reject_drafts(waiting)
    bench.changed("Rejected the line’s drafts")


def more(bench: "Workbench") -> None:
    bench.proposals.ask_for_more(selected(bench))
    bench.desk.resume()
    bench.desk.drafts.list.action_end(1)


def back(bench: "Workbench") -> None:
    """Undo the innermost thing that is going on."""
    desk = bench.desk
    plain = Concordance(bench.corpus, desk.concordance.word, desk.concordance.order)
    if desk.is_drafting:
        desk.cancel()
    elif desk.drafts.list.has_focus:
        bench.focus_on(desk.lines)
    elif desk.selection != desk.lines.current:
        desk.lines.reset_selection()
    elif desk.listing is not desk.concordance:
        bench.open(bench.entry.word, bench.entry.entry)
    elif desk.listing != plain:
        desk.show(plain)


def attach(bench: "Workbench", *, ask: bool = False) -> Picker[Part] | None:
    line, marked = selected(bench), bench.entry.current
    namesakes = bench.dictionary.lookup(line.headword, exact=True)
    senses = [choice for entry in namesakes for choice in sense_choices(entry)]

    def add_to(part: Part) -> None:
        assert part.sense
        entry = editing.add_example(part.entry, part.sense.id, line.line)
        if entry == part.entry:
            raise EditError(f"This line is already an example of {part.name}.")
        bench.save(entry, f"Add an example to {part.name}", part.sense.id)

    if not senses:
        raise EditError("An example needs a sense. Accept a draft, or press w to write one.")
    if ask or (len(senses) > 1 and not (marked and marked.sense)):
        fit = bench.desk.matcher.fits.get(line.usage)
        ids = [choice.value.place[1] for choice in senses]
        likely = (
            ids.index(fit.match.sense_id) if fit and fit.match and fit.match.sense_id in ids else 0
        )
        return Picker(
            "Attach the line to which sense?", senses, add_to, verb="attach", cursor=likely
        )
    add_to(marked if marked and marked.sense else senses[0].value)
    return None


def choose_headword(bench: "Workbench") -> Picker[str]:
    line = selected(bench)
    likely = headwords_at(line.line.text, line.span, line.lang)

    def choices(query: str) -> list[Block[str]]:
        return [Block(word, literal(word)) for word in ([query] if query else likely)]

    heading = f"File “{line.usage.form}” under"
    return Picker(heading, choices, bench.desk.lines.rename, note="Choose, or type a headword")


def open_word(bench: "Workbench") -> None:
    bench.open(selected(bench).headword, bench.entry.entry)


def copy(bench: "Workbench") -> None:
    draft = bench.desk.drafts.list.current if bench.desk.drafts.list.has_focus else None
    bench.app.copy_to_clipboard(draft.text if draft else selected(bench).line.text)
    bench.say("Copied the draft" if draft else "Copied the sentence")


def review(bench: "Workbench") -> None:
    bench.desk.show(ReviewQueue(bench.dictionary, bench.lang))
    bench.focus_on(bench.desk.lines)


def paste(bench: "Workbench") -> Form:
    return Form(
        "Draft from a sentence",
        [Field("sentence", "Sentence", "Paste or type it; then select any word in it.", "prose")],
        lambda values: draft_sentence(bench, values["sentence"]),
        verb="use it",
    )


def draft_sentence(bench: "Workbench", text: str) -> None:
    text = " ".join(typed(text).split())
    if len(text) > _MAX_SENTENCE:
        raise EditError("That is too long for a sentence. Press C to add it as a corpus file.")
    draft_example(bench, "Your sentence", bench.entry.word, Example(text))


def draft_example(
    bench: "Workbench", heading: str, word: str, example: Example, sense_id: str = ""
) -> None:
    """List one sentence, with `word` selected if it is there and else the longest word."""
    line = Citation.of(word, example, bench.lang, sense_id)
    if not line.usage.form:
        if not (words := word_spans(example.text)):
            raise EditError("The sentence has no word in it.")
        span = max(words, key=lambda each: each[1] - each[0])
        word = headwords_at(example.text, span, line.lang)[0]
        line = Citation(word, replace(example, span=span), line.lang)
    bench.desk.show(FixedLines(heading, [line]))
    bench.focus_on(bench.desk.lines)
