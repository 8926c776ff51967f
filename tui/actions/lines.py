"""Flows on one line: attaching it to a sense, filing it, or bringing it in from outside."""

from lexiplug.corpus.locate import headwords_at
from lexiplug.dictionary import EditError, Example, editing
from lexiplug.senses.citations import Citation
from lexiplug.senses.types import SenseMatch

from ..flows import ask
from ..forms.base import Form
from ..forms.fields import Field
from ..messages import SentenceChosen
from ..processes.threads import off_thread
from ..typesetting.entries import Part, sense_choices
from ..user_keys import key_name
from ..widgets.dialogs import Picker
from ..widgets.lists import Block
from ..widgets.text import literal, typed
from ..workspace import Workspace
from .dictionary import save_entry

_MAX_SENTENCE = 2000


async def attach(
    workspace: Workspace,
    line: Citation,
    fit: SenseMatch | None,
    *,
    marked: Part | None = None,
    always_ask: bool = False,
) -> None:
    """Make the line an example of the marked sense, the word's only one, or one that is chosen.

    The senses of the word's subentries can be chosen too. The picker starts at the line's `fit`.
    """
    entries = [
        each
        for entry in workspace.entries_of(line.headword)
        for each in (entry, *workspace.dictionary.subentries(entry.id))
    ]
    senses = [choice for entry in entries for choice in sense_choices(entry)]
    if not senses:
        advice = f"Accept a draft, or press {key_name('corpus.write')} to write one."
        raise EditError(f"An example needs a sense. {advice}")
    if marked and marked.sense and not always_ask:
        part = marked
    elif len(senses) == 1 and not always_ask:
        part = senses[0].value
    else:
        ids = [choice.value.place[1] for choice in senses]
        best = fit.match.sense_id if fit and fit.match else ""
        cursor = ids.index(best) if best in ids else 0
        heading = "Attach the line to which sense?"
        part = await ask(Picker(heading, senses, verb="attach", cursor=cursor))
    assert part.sense
    entry = editing.add_example(part.entry, part.sense.id, line.line)
    if entry == part.entry:
        raise EditError(f"This line is already an example of {part.name}.")
    await save_entry(workspace, entry, f"Add an example to {part.name}", part.sense.id)


async def choose_headword(line: Citation) -> str:
    """Ask which headword the selected word belongs under."""
    likely = await off_thread(headwords_at, line.line.text, line.span, line.lang)

    def choices(query: str) -> list[Block[str]]:
        return [Block(word, literal(word)) for word in ([query] if query else likely)]

    heading = f"File “{line.usage.form}” under"
    return await ask(Picker(heading, choices, note="Choose, or type a headword"))


def pasted(workspace: Workspace, word: str, text: str) -> SentenceChosen:
    """A sentence of the user's, with `word` selected if it is there."""
    text = " ".join(typed(text).split())
    if len(text) > _MAX_SENTENCE:
        advice = f"Press {key_name('main.texts')} to add it as a corpus file."
        raise EditError(f"That is too long for a sentence. {advice}")
    line = Citation.of_any_word(word, Example(text), workspace.lang)
    return SentenceChosen("Your sentence", line)


def sentence_form(workspace: Workspace, word: str) -> Form[SentenceChosen]:
    """Asks for a sentence to draft from."""
    return Form(
        "Draft from a sentence",
        [Field("sentence", "Sentence", "Paste or type it; then select any word in it.", "prose")],
        lambda values: pasted(workspace, word, values["sentence"]),
        verb="use it",
    )
