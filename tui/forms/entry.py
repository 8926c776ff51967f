"""The forms for an entry, a sense and an example. Only fields that the user changed are stored."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from lexiplug.dictionary import STATUSES, EditError, Entry, Example, Sense, editing
from lexiplug.dictionary import Form as WordForm

from ..panes.proposals import Citation
from ..widgets.text import typed
from .base import Form, Values
from .definition import accept, examples_of, sense_name
from .fields import PARTS_OF_SPEECH, Field, whole_number
from .rewriting import RewritingForm

if TYPE_CHECKING:
    from ..screens.main import Workbench

Item = TypeVar("Item", Entry, Sense, Example)
_TAGGED = re.compile(r"(.+?)(?:\s*\(([^()]*)\))?")
_NOTES = Field("notes", "Notes", "One note a line; Ctrl+J starts another.", "prose")


def split(text: str, separator: str = ",") -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(typed, text.split(separator)))))


def _word_forms(text: str) -> tuple[WordForm, ...]:
    matches = filter(None, map(_TAGGED.fullmatch, split(text, ";")))
    return tuple(WordForm(match[1], match[2] or "") for match in matches)


def _tagged(forms: Sequence[WordForm]) -> str:
    return "; ".join(f"{form.text} ({form.tag})" if form.tag else form.text for form in forms)


# How a field that is not plain text is shown, and read back.
_CODECS: dict[str, tuple[Callable[[Any], str], Callable[[str], Any]]] = {
    "homograph": (lambda number: str(number or ""), lambda text: whole_number(text, "homograph")),
    "labels": (", ".join, split),
    "pronunciations": (", ".join, split),
    "inflections": (_tagged, _word_forms),
    "variants": (_tagged, _word_forms),
    "notes": ("\n".join, lambda text: split(text, "\n")),
}


def _shown(item: Item, fields: Sequence[Field]) -> Values:
    return {f.name: _CODECS.get(f.name, (str, str))[0](getattr(item, f.name)) for f in fields}


def _edited(item: Item, fields: Sequence[Field], values: Values) -> Item:
    changes = {
        name: _CODECS.get(name, (str, str))[1](values[name])
        for name, text in _shown(item, fields).items()
        if values[name] != text
    }
    return replace(item, **changes)


def _labels(bench: "Workbench") -> Field:
    known = bench.dictionary.settings.labels
    advice = f"Commas between them; → completes: {', '.join(known[:30])}"
    return Field("labels", "Labels", advice if known else "Commas between them.", known=known)


def _stored(bench: "Workbench", entry_id: str) -> Entry:
    if not (entry := bench.dictionary.get(entry_id)):
        raise EditError("The entry has been deleted.")
    return entry


def _item_form(
    bench: "Workbench",
    heading: str,
    fields: Sequence[Field],
    recipe: list[object],
    load: Callable[[], tuple[Entry, Item]],
    store: Callable[[Entry, Item], None],
) -> Form:
    """What is saved is the very version that was checked for another editor's changes."""
    entry, item = load()

    def read() -> Values:
        nonlocal entry, item
        entry, item = load()
        return _shown(item, fields)

    def save(values: Values) -> None:
        store(entry, _edited(item, fields, values))

    memory = bench.dictionary, json.dumps(recipe)
    if not isinstance(sense := item, Sense):
        return Form(heading, fields, save, read=read, memory=memory)

    def sentences() -> Iterator[Citation]:
        # The examples first: the line under the cursor may be of another sense.
        yield from examples_of(bench, entry, sense.id) if sense.examples else ()
        if (line := bench.desk.selection) and line.headword == entry.headword:
            yield line

    form = RewritingForm(heading, fields, save, read=read, memory=memory).rewriting(sentences)
    return form.checking(bench, lambda: (entry.headword, sense.pos or entry.pos, sense.id))


def entry_form(bench: "Workbench", entry_id: str, word: str = "", parent_id: str = "") -> Form:
    """Without `entry_id`, a new entry or subentry."""
    blank = Entry(word, parent_id=parent_id)

    def load() -> tuple[Entry, Entry]:
        entry = _stored(bench, entry_id) if entry_id else blank
        return entry, entry

    def store(before: Entry, entry: Entry) -> None:
        if entry != before or not entry_id:
            bench.save(entry, f"{'Edit' if entry_id else 'Add'} the entry {entry.headword}")
            bench.focus_on(bench.entry)

    kinds = ("idiom", "phrasal verb", "pronominal verb", "compound", "derivative")
    kind = Field("kind", "Kind", ", ".join(kinds), known=kinds)
    fields = [
        Field("headword", "Headword"),
        *([kind] if load()[0].parent_id else []),
        Field(
            "pos", "Part of speech", "In your house style: noun, n., nom…", known=PARTS_OF_SPEECH
        ),
        Field("gender", "Gender"),
        Field("homograph", "Homograph", "A number that tells apart entries spelt alike."),
        Field("pronunciations", "Pronunciation", "Commas between several."),
        Field("inflections", "Inflections", "Such as: ran (past); running"),
        Field("variants", "Variants", "Such as: harbor (US); harbour"),
        _labels(bench),
        Field("etymology", "Etymology", kind="prose"),
        _NOTES,
        Field("status", "Status", choices={status: status for status in STATUSES}),
    ]
    heading = "Edit the entry" if entry_id else "New subentry" if parent_id else "New entry"
    return _item_form(bench, heading, fields, ["entry", entry_id, word, parent_id], load, store)


def sense_form(
    bench: "Workbench", entry_id: str, sense_id: str, after_id: str = "", parent_id: str = ""
) -> Form:
    """Without `sense_id`, a new sense or subsense."""

    def load() -> tuple[Entry, Sense]:
        entry = _stored(bench, entry_id)
        return entry, editing.find_sense(entry, sense_id) if sense_id else Sense()

    def store(before: Entry, sense: Sense) -> None:
        if sense_id:
            new = {field.name: getattr(sense, field.name) for field in fields}
            entry = editing.update_sense(before, sense_id, **new)
        elif sense.definition or sense.gloss:
            entry = editing.add_sense(before, sense, after_id=after_id, parent_id=parent_id)
        else:
            raise EditError("Type a definition or a gloss, or press Esc.")
        if isinstance(form, RewritingForm) and form.draft and sense.definition:
            accept(bench, form.draft, text=sense.definition, entry=entry, sense_id=sense.id)
        elif entry != before:
            verb = "Edit" if sense_id else "Add"
            bench.save(entry, f"{verb} {sense_name(entry, sense.id)}", sense.id)

    fields = [
        Field("definition", "Definition", kind="prose"),
        Field("gloss", "Gloss", "A word or two that signposts the sense."),
        Field("construction", "Construction", "Such as: ~ sb with sth"),
        _labels(bench),
        _NOTES,
    ]
    entry = load()[0]
    kind = "subsense" if parent_id else "sense"
    heading = (
        f"Edit {sense_name(entry, sense_id)}" if sense_id else f"New {kind} of {entry.headword}"
    )
    recipe: list[object] = ["sense", entry_id, sense_id, after_id, parent_id]
    form = _item_form(bench, heading, fields, recipe, load, store)
    return form


def split_form(bench: "Workbench", entry_id: str, sense_id: str) -> Form:
    """It starts from the definition cut at its first semicolon."""
    entry = _stored(bench, entry_id)
    examples = editing.find_sense(entry, sense_id).examples

    def read() -> Values:
        nonlocal entry
        entry = _stored(bench, entry_id)
        first, _, second = editing.find_sense(entry, sense_id).definition.partition("; ")
        return {"first": first, "second": second}

    def save(values: Values) -> None:
        going = [each for at, each in enumerate(examples) if values[str(at)]]
        now = editing.find_sense(entry, sense_id).examples
        moved = [at for at, each in enumerate(now) if each in going]
        halved = editing.update_sense(entry, sense_id, definition=values["first"])
        halved = editing.split_sense(halved, sense_id, definition=values["second"], examples=moved)
        bench.save(halved, heading, sense_id)

    sides = {"": "stays", "goes": "goes to the new sense"}
    fields = [
        Field("first", "This sense", kind="prose"),
        Field("second", "New sense", kind="prose"),
        *(
            Field(str(at), f"Example {at + 1}", each.text, choices=sides)
            for at, each in enumerate(examples)
        ),
    ]
    heading = f"Split {sense_name(entry, sense_id)}"
    memory = bench.dictionary, json.dumps(["split", entry_id, sense_id])
    return Form(heading, fields, save, read=read, verb="split", memory=memory, first="second")


def example_form(bench: "Workbench", entry_id: str, sense_id: str, text: str = "") -> Form:
    """The example that reads `text`, or else a new one."""

    def examples(entry: Entry) -> tuple[Example, ...]:
        return editing.find_sense(entry, sense_id).examples

    def load() -> tuple[Entry, Example]:
        entry = _stored(bench, entry_id)
        if found := next((each for each in examples(entry) if each.text == text), None):
            return entry, found
        return entry, Example(text)

    def store(before: Entry, example: Example) -> None:
        if not example.text:
            raise EditError("Type the example, or press Esc.")
        old = next((each for each in examples(before) if each.text == text), None)
        if old is None:
            entry = editing.add_example(before, sense_id, example)
        else:
            new = replace(example, span=_moved_span(old, example.text))
            kept = tuple(new if each is old else each for each in examples(before))
            entry = editing.update_sense(before, sense_id, examples=kept)
        if entry != before:
            verb = "Edit an example of" if old else "Add an example to"
            bench.save(entry, f"{verb} {sense_name(entry, sense_id)}")

    fields = [
        Field("text", "Example", kind="prose"),
        *(Field(name, name.capitalize()) for name in ("author", "title", "date")),
    ]
    heading = "Edit the example" if text else "New example"
    return _item_form(bench, heading, fields, ["example", entry_id, sense_id, text], load, store)


def _moved_span(old: Example, text: str) -> tuple[int, int] | None:
    """Where the marked word is after an edit; unmarked unless that is certain."""
    if text == old.text or not old.span:
        return old.span
    form = old.text[slice(*old.span)]
    matches = list(re.finditer(rf"(?<!\w){re.escape(form)}(?!\w)", text))
    return matches[0].span() if len(matches) == 1 else None
