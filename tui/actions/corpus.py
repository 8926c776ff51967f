"""Flows on the corpus: ways of looking at a word's lines, the worklist, and the texts."""

from dataclasses import replace
from pathlib import Path

from textual.content import Content

from lexiplug.corpus.reports import AddReport
from lexiplug.corpus.types import Collocate, Frequency, Source
from lexiplug.dictionary import display
from lexiplug.language.pos import OPEN_CLASSES
from lexiplug.senses.citations import Citation

from ..flows import ask, post
from ..forms.base import Form, Values
from ..forms.fields import ENCODING, Field, typed_path, whole_number
from ..listings import ORDERS, Concordance
from ..messages import Announced, CorpusChanged, WordChosen
from ..processes.threads import off_thread
from ..widgets.dialogs import Notice, Picker, tell
from ..widgets.jobs import Report, in_thread
from ..widgets.lists import Block
from ..widgets.text import KEYWORD, MUTED, counted, joined, literal
from ..workspace import Workspace

_SAMPLE_SIZE = 20


async def sorted_lines(listed: Concordance) -> Concordance:
    """Ask for another order."""
    choices = [Block(order, literal(caption)) for order, caption in ORDERS.items()]
    picker = Picker("Sort the lines", choices, cursor=list(ORDERS).index(listed.order))
    return replace(listed, order=await ask(picker))


def sampled_lines(listed: Concordance) -> Concordance:
    """Another random sample."""
    return replace(listed, sample=listed.sample or _SAMPLE_SIZE, seed=listed.seed + 1)


async def filtered_lines(listed: Concordance) -> Concordance:
    """Ask for other filters."""
    texts = {"": "all"} | {str(source.id): source.name for source in listed.corpus.sources()}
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
        "exact": "exact" if listed.exact else "",
        "source": str(listed.source_id or ""),
        "sample": str(listed.sample or ""),
    }

    def filtered(values: Values) -> Concordance:
        return replace(
            listed,
            containing=values["containing"],
            pos=values["pos"],
            exact=bool(values["exact"]),
            source_id=int(values["source"]) if values["source"] else None,
            sample=whole_number(values["sample"], "sample size") or None,
        )

    heading = f"Filter the lines of “{listed.word}”"
    return await ask(Form(heading, fields, filtered, read=lambda: start, verb="filter"))


def _count(number: int) -> Content:
    return literal(f"{number:>9,}  ", MUTED)


async def lines_with_collocate(listed: Concordance) -> Concordance:
    """Show the word's frequency and collocates, and narrow the lines to the one chosen."""
    word = listed.word

    def find(_: Report) -> tuple[Frequency, list[Collocate]]:
        return listed.corpus.frequency(word), listed.corpus.collocates(word, limit=50)

    frequency, collocates = await in_thread(f"Finding the collocates of “{word}”", find)
    forms = ", ".join(f"{form} {count:,}" for form, count in frequency.forms[:8])
    note = (
        f"{counted(frequency.hits, 'hit')}, {frequency.per_million:,.1f} per million: {forms}"
        "\n\n    lines  logDice"
    )
    choices = [
        Block(each.word, literal(each.word), _count(each.count) + f"{each.score:>7.1f}  ")
        for each in collocates
    ]
    picker = Picker(f"Collocates of “{word}”", choices, note=note, verb="show its lines")
    return replace(listed, containing=await ask(picker))


async def wider_context(workspace: Workspace, line: Citation) -> None:
    """Show a line among the sentences round it."""
    before: list[str] = []
    after: list[str] = []
    if line.sentence_id is not None:
        context = workspace.corpus.context
        before, after = await off_thread(context, line.sentence_id, before=3, after=3)
    passage = joined(
        literal(" ".join(before), MUTED),
        literal(line.line.text).stylize(KEYWORD, *line.span),
        literal(" ".join(after), MUTED),
    )
    sources = dict.fromkeys(filter(None, (display.citation(line.line), line.line.source)))
    source = literal(" · ".join(sources), "italic $secondary")
    await tell("In context", joined(passage, source, by="\n\n"))


async def worklist(workspace: Workspace) -> None:
    """List the frequent words that have no entry, and open the one chosen."""
    words = await in_thread("Making the worklist", lambda _: workspace.project.worklist(limit=200))
    choices = [Block(each.word, literal(each.word), _count(each.count)) for each in words]
    note = "The corpus’s most frequent words that have no entry."
    word = await ask(Picker("Worklist", choices, note=note, verb="show its lines"))
    post(WordChosen(word, focus="lines"))


def _source_row(source: Source) -> Block[Source | str]:
    about = [source.title, source.author, source.date, source.lang, counted(source.tokens, "token")]
    facts = literal(" · ".join(filter(None, about)), MUTED)
    return Block(source, joined(literal(source.name), facts, by="  "))


async def texts(workspace: Workspace, *, then_worklist: bool) -> None:
    """List the corpus's texts, to add or remove one. `then_worklist` follows an addition."""
    if sources := workspace.corpus.sources():
        add = Block[Source | str]("add", literal("Add a file or a folder…", "$accent"))
        choices = [add, *map(_source_row, sources)]
        chosen = await ask(Picker("Corpus", choices, note="Choose a text to remove it."))
        if not isinstance(chosen, str):
            return await _remove_text(workspace, chosen)
    await _add_texts(workspace)
    if then_worklist:
        await worklist(workspace)


async def _remove_text(workspace: Workspace, source: Source) -> None:
    question = f"Remove {source.name} from the corpus? Examples saved from it stay."
    await ask(Notice("Remove a text", question, "remove"))
    heading = f"Removing {source.name}"
    await in_thread(heading, lambda _: workspace.corpus.remove(source.id), writes=True)
    post(CorpusChanged())
    post(Announced(f"Removed {source.name}"))


async def _add_texts(workspace: Workspace) -> None:
    formats = "A file or folder: text, CoNLL-U, vertical, concordance, CSV, XLSX, JSONL."
    earlier = {"": "keep it too", "yes": "replace it"}
    cited = ("author", "title", "date")
    fields = [
        Field("path", "File", formats, "path"),
        *(Field(name, name.capitalize(), "Cited with examples.") for name in cited),
        Field("replace", "Earlier version", "If the file was added before.", choices=earlier),
        ENCODING,
    ]

    def checked(values: Values) -> tuple[Path, Values]:
        return typed_path(values["path"], must_exist=True), values

    path, values = await ask(Form("Add texts to the corpus", fields, checked, verb="add"))

    def add(report: Report) -> AddReport:
        return workspace.corpus.add(
            [path],
            lang=workspace.project.lang,
            replace=bool(values["replace"]),
            author=values["author"],
            title=values["title"],
            date=values["date"],
            encoding=values["encoding"] or None,
            on_progress=lambda file, tokens: report(f"{file.name}: {counted(tokens, 'token')}"),
        )

    try:
        outcome = await in_thread("Reading the texts", add, writes=True)
    finally:
        post(CorpusChanged())  # A folder's first files stay, though a later one is cancelled.
    if outcome.remarks() or any(each.earlier or not each.is_new for each in outcome.added):
        await tell("Adding to the corpus", "\n".join(outcome.lines()))
    else:
        tokens = counted(sum(each.source.tokens for each in outcome.added), "token")
        post(Announced(f"Added {counted(len(outcome.added), 'text')}, {tokens}"))
