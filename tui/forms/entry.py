"""The forms for an entry, a sense and an example. Only fields that the user changed are stored."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from lexiplug.dictionary import STATUSES, EditError, Entry, Example, Sense, StoredDraft, editing
from lexiplug.dictionary import Form as WordForm
from lexiplug.language.pos import PARTS_OF_SPEECH
from lexiplug.senses.citations import Citation

from ..messages import DictionaryChanged
from ..typesetting.entries import sense_name
from ..workspace import Workspace
from .base import Form, Memory, Values
from .definition import accept, examples_of
from .fields import Field, typed_list, whole_number
from .wording import Subject, WordingForm

_TAGGED = re.compile(r"(.+?)(?:\s*\(([^()]*)\))?")
_NOTES = Field("notes", "Notes", "One note a line; Ctrl+J starts another.", "prose")


def _word_forms(text: str) -> tuple[WordForm, ...]:
    matches = filter(None, map(_TAGGED.fullmatch, typed_list(text, ";")))
    return tuple(WordForm(match[1], match[2] or "") for match in matches)


def _tagged(forms: Sequence[WordForm]) -> str:
    return "; ".join(f"{form.text} ({form.tag})" if form.tag else form.text for form in forms)


# How a field that is not plain text is shown, and read back.
_CODECS: dict[str, tuple[Callable[[Any], str], Callable[[str], Any]]] = {
    "homograph": (lambda number: str(number or ""), lambda text: whole_number(text, "homograph")),
    "labels": (", ".join, typed_list),
    "pronunciations": (", ".join, typed_list),
    "inflections": (_tagged, _word_forms),
    "variants": (_tagged, _word_forms),
    "notes": ("\n".join, lambda text: typed_list(text, "\n")),
}


def _shown[Item: (Entry, Sense, Example)](item: Item, fields: Sequence[Field]) -> Values:
    return {f.name: _CODECS.get(f.name, (str, str))[0](getattr(item, f.name)) for f in fields}


def _edited[Item: (Entry, Sense, Example)](
    item: Item, fields: Sequence[Field], values: Values
) -> Item:
    changes = {
        name: _CODECS.get(name, (str, str))[1](values[name])
        for name, text in _shown(item, fields).items()
        if values[name] != text
    }
    return replace(item, **changes)


def _labels(workspace: Workspace) -> Field:
    known = workspace.dictionary.settings.labels
    advice = f"Commas between them; → completes: {', '.join(known[:30])}"
    return Field("labels", "Labels", advice if known else "Commas between them.", known=known)


class _Stored[Item: (Entry, Sense, Example)]:
    """The entry and its item as last read.

    What is saved is thus the very version that was checked for another editor's changes.
    """

    def __init__(self, fields: Sequence[Field], load: Callable[[], tuple[Entry, Item]]) -> None:
        self._fields = fields
        self._load: Callable[[], tuple[Entry, Item]] = load
        self.entry: Entry
        self.item: Item
        self.entry, self.item = load()

    def read(self) -> Values:
        self.entry, self.item = self._load()
        return _shown(self.item, self._fields)

    def edited(self, values: Values) -> Item:
        return _edited(self.item, self._fields, values)


def entry_form(
    workspace: Workspace, entry_id: str, word: str = "", parent_id: str = ""
) -> Form[DictionaryChanged]:
    """The head of an entry. Without `entry_id`, a new entry or subentry."""
    blank = Entry(word, parent_id=parent_id)

    def load() -> tuple[Entry, Entry]:
        entry = workspace.entry(entry_id) if entry_id else blank
        return entry, entry

    def save(values: Values) -> DictionaryChanged | None:
        entry = stored.edited(values)
        if entry_id and entry == stored.entry:
            return None
        label = f"{'Edit' if entry_id else 'Add'} the entry {entry.headword}"
        return DictionaryChanged(label, workspace.dictionary.save(entry, label), focus="entry")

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
        _labels(workspace),
        Field("etymology", "Etymology", kind="prose"),
        _NOTES,
        Field("status", "Status", choices={status: status for status in STATUSES}),
    ]
    heading = "Edit the entry" if entry_id else "New subentry" if parent_id else "New entry"
    stored = _Stored(fields, load)
    memory = Memory(workspace.dictionary, ["entry", entry_id, word, parent_id])
    return Form(heading, fields, save, read=stored.read, memory=memory)


def sense_form(
    workspace: Workspace,
    entry_id: str,
    sense_id: str,
    after_id: str = "",
    parent_id: str = "",
    *,
    line: Citation | None = None,
) -> Form[DictionaryChanged]:
    """Without `sense_id`, a new sense or subsense. A rewrite reads its example, or else `line`."""

    def load() -> tuple[Entry, Sense]:
        entry = workspace.entry(entry_id)
        return entry, editing.find_sense(entry, sense_id) if sense_id else Sense()

    def save(values: Values, draft: StoredDraft | None) -> DictionaryChanged | None:
        sense = stored.edited(values)
        if sense_id:
            new = {field.name: getattr(sense, field.name) for field in fields}
            entry = editing.update_sense(stored.entry, sense_id, **new)
        elif sense.definition or sense.gloss:
            entry = editing.add_sense(stored.entry, sense, after_id=after_id, parent_id=parent_id)
        else:
            raise EditError("Type a definition or a gloss, or press Esc.")
        if draft and sense.definition:
            return accept(workspace, draft, text=sense.definition, entry=entry, sense_id=sense.id)
        if entry == stored.entry:
            return None
        label = f"{'Edit' if sense_id else 'Add'} {sense_name(entry, sense.id)}"
        return DictionaryChanged(label, workspace.dictionary.save(entry, label), sense.id)

    def subject(_: Values) -> Subject:
        return Subject(stored.entry.headword, stored.item.pos or stored.entry.pos, stored.item.id)

    def sentences(_: Values) -> Iterator[Citation]:
        # The examples first: the line under the cursor may be of another sense.
        yield from examples_of(stored.entry, stored.item, workspace.lang)
        if line and line.headword == stored.entry.headword:
            yield line

    fields = [
        Field("definition", "Definition", kind="prose"),
        Field("gloss", "Gloss", "A word or two that signposts the sense."),
        Field("construction", "Construction", "Such as: ~ sb with sth"),
        _labels(workspace),
        _NOTES,
    ]
    stored = _Stored(fields, load)
    entry = stored.entry
    kind = "subsense" if parent_id else "sense"
    heading = (
        f"Edit {sense_name(entry, sense_id)}" if sense_id else f"New {kind} of {entry.headword}"
    )
    memory = Memory(workspace.dictionary, ["sense", entry_id, sense_id, after_id, parent_id])
    return WordingForm(
        heading,
        fields,
        save,
        workspace=workspace,
        subject=subject,
        sentences=sentences,
        read=stored.read,
        memory=memory,
    )


def split_form(workspace: Workspace, entry_id: str, sense_id: str) -> Form[DictionaryChanged]:
    """Makes two senses of one, starting from the definition cut at its first semicolon."""
    entry = workspace.entry(entry_id)
    examples = editing.find_sense(entry, sense_id).examples

    def read() -> Values:
        nonlocal entry
        entry = workspace.entry(entry_id)
        first, _, second = editing.find_sense(entry, sense_id).definition.partition("; ")
        return {"first": first, "second": second}

    def save(values: Values) -> DictionaryChanged:
        going = [each for at, each in enumerate(examples) if values[str(at)]]
        now = editing.find_sense(entry, sense_id).examples
        moved = [at for at, each in enumerate(now) if each in going]
        halved = editing.update_sense(entry, sense_id, definition=values["first"])
        halved = editing.split_sense(halved, sense_id, definition=values["second"], examples=moved)
        return DictionaryChanged(heading, workspace.dictionary.save(halved, heading), sense_id)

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
    memory = Memory(workspace.dictionary, ["split", entry_id, sense_id])
    return Form(heading, fields, save, read=read, verb="split", memory=memory, first="second")


def example_form(
    workspace: Workspace, entry_id: str, sense_id: str, text: str = ""
) -> Form[DictionaryChanged]:
    """The example that reads `text`, or else a new one."""

    def examples(entry: Entry) -> tuple[Example, ...]:
        return editing.find_sense(entry, sense_id).examples

    def load() -> tuple[Entry, Example]:
        entry = workspace.entry(entry_id)
        if found := next((each for each in examples(entry) if each.text == text), None):
            return entry, found
        return entry, Example(text)

    def save(values: Values) -> DictionaryChanged | None:
        before, example = stored.entry, stored.edited(values)
        if not example.text:
            raise EditError("Type the example, or press Esc.")
        old = next((each for each in examples(before) if each.text == text), None)
        if old is None:
            entry = editing.add_example(before, sense_id, example)
        else:
            entry = editing.replace_example(before, sense_id, examples(before).index(old), example)
        if entry == before:
            return None
        label = (
            f"{'Edit an example of' if old else 'Add an example to'} {sense_name(entry, sense_id)}"
        )
        return DictionaryChanged(label, workspace.dictionary.save(entry, label))

    fields = [
        Field("text", "Example", kind="prose"),
        *(Field(name, name.capitalize()) for name in ("author", "title", "date")),
    ]
    heading = "Edit the example" if text else "New example"
    stored = _Stored(fields, load)
    memory = Memory(workspace.dictionary, ["example", entry_id, sense_id, text])
    return Form(heading, fields, save, read=stored.read, memory=memory)
