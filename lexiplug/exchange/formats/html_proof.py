"""One self-contained page of the dictionary as it would print. Export only."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from lexiplug.dictionary import Entry, Example, Form, Reference, Sense
from lexiplug.dictionary.display import citation
from lexiplug.files.html import page_head

from ..links import Links
from ..types import Format, Writing
from ..unreviewed import MARK
from ..xml_format import xml_safe

_STYLE = """\
body { font: 1rem/1.45 Georgia, serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
main { columns: 26rem; column-gap: 2.5rem }
article { margin: 0 0 .8em; break-inside: avoid-column }
article article { margin: .3em 0 0 1.2em }
h2 { display: inline; font: bold 1.05em system-ui, sans-serif }
ol { margin: .1em 0; padding-left: 1.6em }
ol ol { list-style: lower-alpha }
ol:has(> li:only-child) { list-style: none }
a { color: inherit }
.grammar, .example { font-style: italic }
.label { font-variant: small-caps }
.example, .note { display: block }
.example b { font-weight: 600 }
.note, .credit, cite { font-size: .88em; font-style: normal; opacity: .75 }
:target { outline: 2px solid Highlight; outline-offset: .2em }
"""


def _span(kind: str, text: str, template: str = "{}") -> str:
    return f'<span class="{kind}">{template.format(escape(text))}</span>' if text else ""


def _joined(parts: Iterable[str]) -> str:
    return " ".join(filter(None, parts))


def _forms(forms: Sequence[Form]) -> str:
    return ", ".join(_joined((form.tag, form.text)) for form in forms)


def _example(example: Example) -> str:
    text, (start, end) = example.text, example.span or (0, 0)
    word = f"<b>{escape(text[start:end])}</b>" if example.span else ""
    parts = [escape(text[:start]) + word + escape(text[end:])]
    parts += (_span("translation", each.text, "— {}") for each in example.translations)
    if cited := citation(example):
        parts.append(f"<cite>({escape(cited)})</cite>")
    return f'<span class="example" dir="auto">{_joined(parts)}</span>'


class _Page:
    def __init__(self, job: Writing) -> None:
        self.job = job
        self.links = Links(job)
        known = {entry.id for entry in job.entries}
        self.under: dict[str, list[Entry]] = defaultdict(list)
        for entry in job.entries:
            self.under[entry.parent_id if entry.parent_id in known else ""].append(entry)

    def entry(self, entry: Entry) -> str:
        self.job.advance()
        number = f"<sup>{entry.homograph}</sup>" if entry.homograph else ""
        parts = (
            f"<h2>{escape(entry.headword)}{number}</h2>",
            _span("forms", _forms(entry.variants), "(also {})"),
            _span("pronunciation", ", ".join(entry.pronunciations)),
            _span("grammar", _joined((entry.pos, entry.gender, entry.kind))),
            _span("forms", _forms(entry.inflections), "({})"),
            _span("label", ", ".join(entry.labels)),
            self._senses(entry.senses),
            _span("note", entry.etymology, "[{}]"),
            *self._asides(entry),
            *map(self.entry, self.under.get(entry.id, ())),
        )
        return f'<article id="e-{escape(entry.id)}" dir="auto">{_joined(parts)}</article>\n'

    def _senses(self, senses: Sequence[Sense]) -> str:
        items = "".join(f"<li>{_joined(self._sense(sense))}</li>" for sense in senses)
        return items and f"<ol>{items}</ol>"

    def _sense(self, sense: Sense) -> Iterator[str]:
        yield _span("grammar", sense.pos)
        yield _span("grammar", sense.construction, "[{}]")
        yield _span("label", ", ".join(sense.labels))
        yield _span("gloss", sense.gloss, "({})" if sense.definition else "{}")
        definition = _span("definition", sense.definition)
        yield f"<mark>{definition}</mark>" if sense.definition.startswith(MARK) else definition
        if sense.provenance and sense.definition and not sense.definition.startswith(MARK):
            yield _span("credit", sense.provenance.credit, "[{}]")
        yield _span("translation", "; ".join(each.text for each in sense.translations))
        yield from map(_example, sense.examples)
        yield from self._asides(sense)
        yield self._senses(sense.subsenses)

    def _asides(self, item: Entry | Sense) -> Iterator[str]:
        yield from (_span("note", note) for note in item.notes)
        if item.references:
            yield f'<span class="note">→ {"; ".join(map(self._link, item.references))}</span>'

    def _link(self, reference: Reference) -> str:
        kind = "" if reference.kind == "see" else escape(reference.kind.strip("_"))
        if not (found := self.links.resolve(reference)):
            return _joined((kind, escape(reference.text or reference.target)))
        entry, target = found
        number = next((n for n, sense in entry.numbered_senses() if sense == target), "")
        text = escape(_joined((entry.headword, number if len(entry.senses) > 1 else "")))
        return _joined((kind, f'<a href="#e-{escape(entry.id)}">{text}</a>'))


class HtmlProof(Format):
    """A page to read or print, which loads nothing and runs nothing."""

    name = "html"
    title = "HTML proof"
    extensions = (".html", ".htm")

    def write(self, job: Writing) -> None:
        page = _Page(job)
        head = page_head(job.title, job.lang, _STYLE) + "<main>\n"
        body = "".join(map(page.entry, page.under[""]))
        job.out.write(xml_safe(f"{head}{body}</main>\n</body>\n</html>\n", job).encode())


FORMAT = HtmlProof()
