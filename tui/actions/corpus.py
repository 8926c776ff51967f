"""Ways of looking at a word's lines, and at the corpus's texts."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.content import Content

from lexiplug.corpus.reports import Added
from lexiplug.corpus.types import Collocate, Frequency, Source, WordCount
from lexiplug.dictionary import EditError, display
from lexiplug.language.pos import OPEN_CLASSES

from ..forms.base import Form, Values
from ..forms.fields import Field, typed_path, whole_number
from ..panes.concordance import KEYWORD
from ..panes.listings import ORDERS, Concordance
from ..widgets.dialogs import Dialog, Job, Notice, Picker, Report
from ..widgets.lists import Block
from ..widgets.text import MUTED, counted, joined, literal
from .lines import selected

if TYPE_CHECKING:
    from ..screens.main import Workbench

_SAMPLE_SIZE = 20


def _listed(bench: "Workbench") -> Concordance:
    if not bench.desk.concordance.word:
        raise EditError("Search for a word first.")
    return bench.desk.concordance


def _relist(bench: "Workbench", **changes: Any) -> None:
    bench.desk.show(replace(bench.desk.concordance, **changes))
    bench.focus_on(bench.desk.lines)


def sort(bench: "Workbench") -> Picker[str]:
    choices = [Block(order, literal(caption)) for order, caption in ORDERS.items()]
    cursor = list(ORDERS).index(_listed(bench).order)
    return Picker(
        "Sort the lines", choices, lambda order: _relist(bench, order=order), cursor=cursor
    )


def sample(bench: "Workbench") -> None:
    listed = _listed(bench)
    _relist(bench, sample=listed.sample or _SAMPLE_SIZE, seed=listed.seed + 1)


def filter_lines(bench: "Workbench") -> Form:
    listed = _listed(bench)
    texts = {"": "all"} | {str(source.id): source.name for source in bench.corpus.sources()}
    forms = {"": "all inflections", "exact": f"“{listed.word}” only"}
    fields = [
        Field("containing", "With the word", "Anywhere in the same sentence, in any inflection."),
        Field("pos", "Part of speech", choices={"": "any"} | {pos: pos for pos in OPEN_CLASSES}),
        Field("exact", "Forms", choices=forms),
        Field("source", "Text", choices=texts),
        Field("sample", "Sample size", "So many lines, drawn at random; empty for all."),
    ]
    start = {
        "containing": listed.containing,
        "pos": listed.pos,
        "exact": "exact" * listed.exact,
        "source": str(listed.source_id or ""),
        "sample": str(listed.sample or ""),
    }

    def apply(values: Values) -> None:
        _relist(
            bench,
            containing=values["containing"],
            pos=values["pos"],
            exact=bool(values["exact"]),
            source_id=int(values["source"]) if values["source"] else None,
            sample=whole_number(values["sample"], "sample size") or None,
        )

    return Form(
        f"Filter the lines of “{listed.word}”", fields, apply, read=lambda: start, verb="filter"
    )


def wider_context(bench: "Workbench") -> Notice:
    line = selected(bench)
    before: list[str] = []
    after: list[str] = []
    if line.sentence_id is not None:
        before, after = bench.corpus.context(line.sentence_id, before=3, after=3)
    passage = joined(
        literal(" ".join(before), MUTED),
        literal(line.line.text).stylize(KEYWORD, *line.span),
        literal(" ".join(after), MUTED),
    )
    source = " · ".join(
        dict.fromkeys(filter(None, (display.citation(line.line), line.line.source)))
    )
    return Notice("In context", joined(passage, literal(source, "italic $secondary"), by="\n\n"))


def _count(number: int) -> Content:
    return literal(f"{number:>9,}  ", MUTED)


def collocates(bench: "Workbench") -> Dialog:
    word = _listed(bench).word

    def find(_: Report) -> tuple[Frequency, list[Collocate]]:
        return bench.corpus.frequency(word), bench.corpus.collocates(word, limit=50)

    def show(found: tuple[Frequency, list[Collocate]]) -> Picker[str]:
        frequency, words = found
        forms = ", ".join(f"{form} {count:,}" for form, count in frequency.forms[:8])
        note = (
            f"{counted(frequency.hits, 'hit')}, {frequency.per_million:,.1f} per million: {forms}"
            "\n\n    lines  logDice"
        )
        choices = [
            Block(each.word, literal(each.word), _count(each.count) + f"{each.score:>7.1f}  ")
            for each in words
        ]
        narrow = lambda other: _relist(bench, containing=other)  # noqa: E731
        return Picker(f"Collocates of “{word}”", choices, narrow, note=note, verb="show its lines")

    return Job(f"Finding the collocates of “{word}”", find, show, writes=False)


def worklist(bench: "Workbench") -> Dialog:
    def find(_: Report) -> list[WordCount]:
        return bench.corpus.worklist(limit=200)

    def open_word(word: str) -> None:
        bench.open(word)
        bench.focus_lines()

    def show(words: list[WordCount]) -> Picker[str]:
        choices = [Block(each.word, literal(each.word), _count(each.count)) for each in words]
        note = "The corpus’s most frequent words that have no entry."
        return Picker("Worklist", choices, open_word, note=note, verb="show its lines")

    return Job("Making the worklist", find, show, writes=False)


def texts(bench: "Workbench") -> Dialog:
    if not (sources := bench.corpus.sources()):
        return add_texts(bench)
    choices: list[Block[Source | None]] = [
        Block(None, literal("Add a file or a folder…", "$accent"))
    ]
    for source in sources:
        about = [source.title, source.author, source.date, source.lang]
        facts = " · ".join(filter(None, [*about, counted(source.tokens, "token")]))
        choices.append(Block(source, joined(literal(source.name), literal(facts, MUTED), by="  ")))

    def chosen(source: Source | None) -> Dialog:
        if source is None:
            return add_texts(bench)
        question = f"Remove {source.name} from the corpus? Examples saved from it stay."
        return Notice("Remove a text", question, "remove", partial(_remove, bench, source))

    return Picker("Corpus", choices, chosen, note="Choose a text to remove it.")


def _remove(bench: "Workbench", source: Source) -> Job[None]:
    return Job(
        f"Removing {source.name}",
        lambda _: bench.corpus.remove(source.id),
        lambda _: bench.corpus_changed(f"Removed {source.name}"),
    )


def add_texts(bench: "Workbench") -> Form:
    formats = "A file or folder: text, CoNLL-U, vertical, concordance, CSV, XLSX, JSONL."
    fields = [
        Field("path", "File", formats, "path"),
        *(
            Field(name, name.capitalize(), "Cited with examples.")
            for name in ("author", "title", "date")
        ),
    ]

    def start(values: Values) -> Job[list[Added]]:
        path = typed_path(values.pop("path"), must_exist=True)

        def add(report: Report) -> list[Added]:
            def on_progress(file: Path, tokens: int) -> None:
                report(f"{file.name}: {counted(tokens, 'token')}")

            return bench.corpus.add(
                [path],
                lang=bench.lang or None,
                author=values["author"],
                title=values["title"],
                date=values["date"],
                on_progress=on_progress,
            ).added

        return Job("Adding to the corpus", add, done, after=lambda: bench.corpus_changed(""))

    def done(added: list[Added]) -> Dialog | None:
        if not (new := [each.source for each in added if each.is_new]):
            raise EditError("That is already in the corpus.")
        tokens = counted(sum(source.tokens for source in new), "token")
        bench.say(f"Added {counted(len(new), 'text')}, {tokens}")
        return None if bench.entry.word else worklist(bench)

    return Form("Add texts to the corpus", fields, start, verb="add")
