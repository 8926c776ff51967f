"""An entry as `lexiplug show` gives it: a nested record, flat rows, or print."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ..files.terminal import printable
from .types import Entry, Example, Form, Heading, Provenance, Reference, Sense

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

    from .store import Dictionary

COLUMNS = ("headword", "homograph", "pos", "sense", "definition", "gloss", "labels", "examples")
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SHOWN_AS_STORED = (
    "headword pos homograph gender pronunciations inflections variants etymology labels notes "
    "status kind id"
)


def titled(entry: Entry | Heading) -> str:
    """The headword with its homograph number."""
    return entry.headword + str(entry.homograph or "").translate(_SUPERSCRIPT)


def citation(example: Example) -> str:
    """An example's author, title and date, or else its place in the corpus."""
    return ", ".join(filter(None, (example.author, example.title, example.date))) or example.source


def provenance_text(provenance: Provenance | None) -> str:
    """How a definition came to be, in one line: "drafted by standard · accepted by ann · date"."""
    if provenance is None:
        return ""
    start = {
        "typed": f"typed by {provenance.author}",
        "imported": f"imported from {provenance.source}",
        "drafted": f"drafted by {provenance.model or 'a model'}",
    }.get(provenance.kind, "")
    editor = provenance.editor or provenance.author
    outcome = f"{provenance.outcome} by {editor}" if provenance.outcome else ""
    return " · ".join(filter(None, (start, provenance.credit, outcome, provenance.at[:10])))


def reference_text(dictionary: Dictionary, reference: Reference) -> str:
    """Where a cross-reference leads today, such as "bank² 1.2"."""
    if found := dictionary.resolve(reference):
        return f"{titled(found[0])} {found[1]}".rstrip()
    return reference.text or "(missing)"


class ShownEntry:
    """One entry in each of the shapes that output takes."""

    def __init__(self, dictionary: Dictionary, entry: Entry) -> None:
        self._dictionary, self._entry = dictionary, entry

    def record(self) -> dict[str, Any]:
        """Subsenses follow their parent in `senses`; `number` tells them apart."""
        entry, stored = self._entry, asdict(self._entry)
        return {name: stored[name] for name in _SHOWN_AS_STORED.split()} | {
            "senses": [self._sense_record(*numbered) for numbered in entry.numbered_senses()],
            "references": self._references(entry),
            "subentries": [each.headword for each in self._dictionary.subentries(entry.id)],
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        """A flat row for each sense, with the `COLUMNS`."""
        entry = self._entry
        head = {"headword": entry.headword, "homograph": entry.homograph or "", "pos": entry.pos}
        if not entry.senses:
            yield head
        for number, sense in entry.numbered_senses():
            yield self._sense_record(number, sense) | head | {"sense": number}

    def printed(self) -> RenderableType:
        """The entry typeset for a terminal."""
        from rich.console import Group
        from rich.table import Column, Table

        entry = self._entry
        head = _line(
            (titled(entry), "bold"),
            (" ".join(f"/{each.strip('/')}/" for each in entry.pronunciations), ""),
            (" ".join(filter(None, (entry.pos, entry.gender, entry.kind))), "italic"),
            (_bracketed(entry.labels), "cyan"),
            (f"({entry.status})", "dim"),
        )
        senses = Table.grid(Column(style="bold"), Column(overflow="fold"), padding=(0, 1))
        for number, sense in entry.numbered_senses():
            senses.add_row(f"  {number}", Group(*self._sense_lines(sense)))
        above = _details(forms=_forms(entry.inflections), also=_forms(entry.variants))
        below = _details(
            origin=[entry.etymology],
            note=entry.notes,
            see=self._references(entry),
            phrases=[each.headword for each in self._dictionary.subentries(entry.id)],
        )
        return Group(head, *above, *([senses] if entry.senses else []), *below, "")

    def _sense_lines(self, sense: Sense) -> Iterator[Text]:
        yield _line(
            (sense.pos, "italic"),
            (_bracketed(sense.labels), "cyan"),
            (sense.construction, "bold"),
            (sense.definition or ("" if sense.gloss or sense.translations else "(undefined)"), ""),
            (sense.gloss and f"‘{sense.gloss}’", ""),
            (", ".join(translation.text for translation in sense.translations), "green"),
            (sense.provenance.credit if sense.provenance else "", "dim"),
        )
        for example in sense.examples:
            yield _line(("•", "dim"), (example.text, "italic"), (citation(example), "dim"))
        yield from _details(note=sense.notes, see=self._references(sense))

    def _sense_record(self, number: str, sense: Sense) -> dict[str, Any]:
        provenance = asdict(sense.provenance) if sense.provenance else {}
        provenance["lines"] = [line["text"] for line in provenance.get("lines", ())]
        return {
            "definition": sense.definition,
            "examples": [example.text for example in sense.examples],
            "citations": [citation(example) for example in sense.examples],
            "number": number,
            "gloss": sense.gloss,
            "construction": sense.construction,
            "pos": sense.pos or self._entry.pos,
            "labels": sense.labels,
            "notes": sense.notes,
            "translations": [asdict(translation) for translation in sense.translations],
            "references": self._references(sense),
            "provenance": {name: value for name, value in provenance.items() if value} or None,
            "id": sense.id,
        }

    def _references(self, item: Entry | Sense) -> list[str]:
        return [
            reference_text(self._dictionary, each)
            + ("" if each.kind in ("", "see") else f" ({each.kind})")
            for each in item.references
        ]


def _line(*parts: tuple[str, str]) -> Text:
    from rich.text import Text

    return Text(" ").join(Text(printable(text), style) for text, style in parts if text)


def _details(**lists: Iterable[str]) -> list[Text]:
    joined = {name: "; ".join(items) for name, items in lists.items()}
    return [_line((f"{name}:", "dim"), (text, "")) for name, text in joined.items() if text]


def _bracketed(labels: tuple[str, ...]) -> str:
    return f"[{', '.join(labels)}]" if labels else ""


def _forms(forms: tuple[Form, ...]) -> list[str]:
    return [f"{form.text} ({form.tag})" if form.tag else form.text for form in forms]
