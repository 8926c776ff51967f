"""An entry as it would print, in parts that the cursor can rest on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from textual.content import Content

from lexiplug.dictionary import Dictionary, Entry, Example, Form, Heading, Reference, Sense, editing
from lexiplug.dictionary.display import citation, reference_text, titled

from ..widgets.lists import Block
from ..widgets.text import MUTED, joined, literal

_GRAMMAR = "italic $secondary"
_MARKS = {"new": ("○", MUTED), "drafted": ("◔", "$accent"), "reviewed": ("◕", "$primary")}


@dataclass(frozen=True)
class Part:
    """The head of an entry, unless a sense, an example or a reference is named."""

    entry: Entry
    sense: Sense | None = None
    number: str = ""
    example: int | None = None
    reference: int | None = None

    @property
    def place(self) -> tuple[str, str, int | None, int | None]:
        """Identifies the part across edits of its entry."""
        return self.entry.id, self.sense.id if self.sense else "", self.example, self.reference

    @property
    def references(self) -> tuple[Reference, ...]:
        """The cross-references of the part's sense, or else of its entry."""
        return (self.sense or self.entry).references

    def with_references(self, references: tuple[Reference, ...]) -> Entry:
        """The entry, with these in place of the part's `references`."""
        if self.sense:
            return editing.update_sense(self.entry, self.sense.id, references=references)
        return replace(self.entry, references=references)

    @property
    def name(self) -> str:
        """Such as "sense 2 of bank"."""
        word = titled(self.entry)
        return f"sense {self.number} of {word}" if self.sense else word


def sense_name(entry: Entry, sense_id: str) -> str:
    """Such as "sense 2 of bank"."""
    number, sense = next(pair for pair in entry.numbered_senses() if pair[1].id == sense_id)
    return Part(entry, sense, number).name


def with_pos(name: str, entry: Entry) -> str:
    """Such as "but (conjunction)"; only the name if the entry has no part of speech."""
    return f"{name} ({entry.pos})" if entry.pos else name


def status_mark(status: str) -> Content:
    """A circle that fills as an entry goes from new to final."""
    return literal(*_MARKS.get(status, ("●", "$success")))


def marked(example: Example, style: str = "") -> Content:
    """A sentence with its headword in bold."""
    content = literal(example.text, style)
    return content.stylize("bold", *example.span) if example.span else content


def _labels(labels: Sequence[str]) -> Content:
    return literal(f"({', '.join(labels)})" if labels else "", _GRAMMAR)


def _forms(forms: Sequence[Form], before: str = "") -> Content:
    each = (joined(literal(form.tag, _GRAMMAR), literal(form.text, "bold")) for form in forms)
    return Content.assemble("(", before, joined(*each, by=", "), ")") if forms else Content()


def _notes(notes: Sequence[str]) -> Iterator[Content]:
    return (literal(f"Note: {note}", MUTED) for note in notes)


@lru_cache(maxsize=1024)
def caption(heading: Heading) -> Content:
    """A headword with its homograph number and part of speech."""
    word = literal(titled(heading))
    return joined(word, literal(heading.pos, f"italic {MUTED}"))


def head(entry: Entry) -> Content:
    """The headword with its pronunciation, grammar and labels."""
    return joined(
        literal(titled(entry), "bold $primary"),
        *(literal(f"/{each.strip('/')}/", MUTED) for each in entry.pronunciations),
        literal(" ".join(filter(None, (entry.pos, entry.gender, entry.kind))), _GRAMMAR),
        _forms(entry.inflections),
        _forms(entry.variants, "also "),
        _labels(entry.labels),
    )


def wording(sense: Sense) -> Content:
    """A sense without its number and examples."""
    text = joined(
        literal(sense.definition),
        literal(f"‘{sense.gloss}’" if sense.gloss else ""),
        literal(", ".join(each.text for each in sense.translations), "$primary"),
    )
    return joined(
        literal(sense.pos, _GRAMMAR),
        _labels(sense.labels),
        literal(f"[{sense.construction}]" if sense.construction else "", MUTED),
        text or literal("no definition yet", f"italic {MUTED}"),
    )


def sense_choices(entry: Entry) -> list[Block[Part]]:
    """An entry's senses, for a picker."""
    name = f"{titled(entry)} {entry.pos}".strip()
    return [
        Block(Part(entry, sense, number), wording(sense), literal(f"{name} {number}  ", "$primary"))
        for number, sense in entry.numbered_senses()
    ]


def _example(example: Example) -> Content:
    credit = citation(example) if example.author or example.date else ""
    return joined(
        marked(example, f"italic {MUTED}"),
        *(literal(f"= {each.text}", MUTED) for each in example.translations),
        literal(f"— {credit}" if credit else "", MUTED),
    )


def _references(dictionary: Dictionary, owner: Part, indent: int) -> Iterator[Block[Part]]:
    for index, reference in enumerate(owner.references):
        target = literal(reference_text(dictionary, reference), "$primary")
        part = Part(owner.entry, owner.sense, owner.number, reference=index)
        lead = literal(" " * indent + "→ ", MUTED)
        yield Block(part, joined(literal(reference.kind, _GRAMMAR), target), lead)


def typeset(dictionary: Dictionary, entry: Entry, indent: int = 0) -> Iterator[Block[Part]]:
    """The whole entry, followed by its subentries."""
    etymology = literal(f"Origin: {entry.etymology}" if entry.etymology else "", MUTED)
    bare = literal("" if entry.senses or entry.references else "no senses yet", f"italic {MUTED}")
    body = joined(head(entry), etymology, *_notes(entry.notes), bare, by="\n")
    yield Block(Part(entry), body, literal("▪ " if indent else "", "$primary"))
    for number, sense in entry.numbered_senses():
        part = Part(entry, sense, number)
        lead = literal(" " * (indent + 2 * number.count(".")) + number + " ", "bold $primary")
        yield Block(part, joined(wording(sense), *_notes(sense.notes), by="\n"), lead)
        for index, example in enumerate(sense.examples):
            margin = Content(" " * lead.cell_length)
            yield Block(Part(entry, sense, number, example=index), _example(example), margin)
        yield from _references(dictionary, part, lead.cell_length)
    yield from _references(dictionary, Part(entry), indent)
    if not indent:
        for subentry in dictionary.subentries(entry.id):
            yield from typeset(dictionary, subentry, 2)
