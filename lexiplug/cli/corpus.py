"""`lexiplug corpus`: add, list, search and count."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..corpus.types import ORDERS, Collocate, Line, Source, WordCount
from ..files.terminal import printable
from ..language.pos import OPEN_CLASSES, pos_name
from . import options
from .dictionary import removed_on_failure
from .output import open_rows

if TYPE_CHECKING:
    from rich.console import RenderableType

    from ..corpus.store import Corpus, CorpusReader
    from ..dictionary import Dictionary

_LINE_COLUMNS = ["context", "span", "source", "left", "keyword", "right", "author", "title", "date"]


def _results(command: Callable[..., None]) -> Callable[..., None]:
    return options.db(options.output_format(options.output(command)))


def _limit(default: int, what: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    kind = click.IntRange(1, 10**9)
    return click.option(
        "--limit", type=kind, metavar="N", default=default, show_default=True, help=what
    )


@contextmanager
def _opened(db: Path | None, *, create: bool = False) -> Iterator[tuple["Dictionary", "Corpus"]]:
    from ..corpus.store import Corpus
    from ..dictionary import Dictionary

    if db is None:
        raise click.UsageError("Name the dictionary with --db FILE, or set LEXIPLUG_DB.")
    is_new = not db.exists()
    with Dictionary.open(db, create=create) as opened, removed_on_failure(opened, is_new=is_new):
        yield opened, Corpus(opened)


@contextmanager
def _reader(db: Path | None) -> Iterator["CorpusReader"]:
    from ..corpus.direct import is_directly_readable, snapshot
    from ..corpus.store import CorpusReader

    if db and is_directly_readable(db):
        yield CorpusReader(partial(snapshot, db))
    else:
        with _opened(db) as (_, store):
            yield store


def _say(message: str) -> None:
    click.echo(printable(message), err=True)


def _write(kind: type, items: Iterable[Any], db: Path | None, **output: Any) -> None:
    columns, records = [field.name for field in fields(kind)], list(map(asdict, items))
    with open_rows(**output, columns=columns, protect=[db]) as out:
        if out.format == "table" and records:
            out.write({}, rich=partial(_table, records))
        else:
            for record in records:
                out.write(record)


def _table(records: list[dict[str, Any]]) -> "RenderableType":
    from rich.table import Column, Table
    from rich.text import Text

    shown = [name for name in records[0] if name != "path" and any(r[name] != "" for r in records)]
    columns = (
        Column(
            name, overflow="fold", justify="left" if isinstance(records[0][name], str) else "right"
        )
        for name in shown
    )
    table = Table(*columns, box=None, pad_edge=False)
    for record in records:
        table.add_row(*(Text(printable(str(record[name]))) for name in shown))
    return table


@click.group()
def corpus() -> None:
    """Index texts and read their concordances."""


@corpus.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@options.db
@options.lang
@click.option("--title", default="", help="Cited with examples, unless the file gives its own.")
@click.option("--author", default="", help="Likewise.")
@click.option("--date", default="", help="Likewise.")
@click.option("--pipeline", metavar="NAME|DIR", help="Tag with this trained spaCy pipeline.")
def add(files: tuple[Path, ...], db: Path | None, **settings: Any) -> None:
    """Index files or folders: text, CoNLL-U, vertical, concordances or usages.

    Example: lexiplug corpus add emma.txt --author "Jane Austen" --db words.db
    """
    from rich.console import Console
    from rich.text import Text

    from ..corpus.readers.formats import corpus_files
    from ..files.binary import open_binary

    # Indexing makes no cycles, and each full collection would walk every word list.
    gc.set_threshold(200_000)
    paths = list(corpus_files(files))
    for path in paths:
        with open_binary(path):  # a mistyped name fails before anything is created or added
            pass
    with _opened(db, create=True) as (_, store):
        for path in paths:
            with Console(stderr=True).status(Text(printable(path.name))) as status:

                def show(path: Path, tokens: int) -> None:
                    status.update(Text(printable(f"{path.name}: {tokens:,} tokens")))

                [added] = store.add([path], on_progress=show, **settings)
            source = added.source
            if added.is_new:
                verb = "Updated" if added.replaced else "Added"
                size = f"{source.sentences:,} sentences, {source.tokens:,} tokens"
                click.echo(printable(f"{verb} {source.name}: {size}, language {source.lang}."))
            else:
                click.echo(printable(f"{path} is already in the corpus, as number {source.id}."))


@corpus.command("list")
@_results
def list_(db: Path | None, **output: Any) -> None:
    """List the corpus's files."""
    with _reader(db) as store:
        sources = store.sources()
    _write(Source, sources, db, **output)
    if not sources:
        _say("The corpus is empty. Add to it with `lexiplug corpus add FILE`.")


@corpus.command()
@click.argument("files", nargs=-1, required=True)
@options.db
def remove(files: tuple[str, ...], db: Path | None) -> None:
    """Take files out, by name or number. Saved examples stay."""
    with _opened(db) as (_, store):
        for source in dict.fromkeys(map(store.find_source, files)):
            store.remove(source.id)
            click.echo(printable(f"Removed {source.name}: {source.sentences:,} sentences."))


@corpus.command()
@click.argument("word")
@_limit(50, "Lines to show.")
@click.option(
    "--offset", type=click.IntRange(0, 10**9), metavar="N", default=0, help="Lines to skip."
)
@click.option(
    "--sort",
    "order",
    type=click.Choice(ORDERS, case_sensitive=False),
    default="text",
    show_default=True,
    help="good puts the best examples first; left and right go by the neighbouring words.",
)
@click.option(
    "--pos",
    type=click.Choice(list(map(pos_name, OPEN_CLASSES)), case_sensitive=False),
    help="Only this word class.",
)
@click.option("--with", "containing", metavar="WORD", help="Only sentences that also have WORD.")
@click.option("--exact", is_flag=True, help="Only this form, not its inflections.")
@click.option("--source", metavar="NAME|NUMBER", help="Only this file.")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Only N hits, drawn at random.")
@click.option("--seed", type=click.IntRange(0), metavar="N", default=0, help="For another draw.")
@click.option(
    "--context",
    type=click.IntRange(0, 100),
    metavar="N",
    default=0,
    help="Add N sentences on each side.",
)
@options.lang
@_results
def search(
    word: str,
    source: str | None,
    context: int,
    db: Path | None,
    output_format: str | None,
    output: Path | None,
    **query: Any,
) -> None:
    """Show the lines of a word or phrase, in all its forms.

    Example: lexiplug corpus search "give up" --sort good
    """
    columns = _LINE_COLUMNS + (["before", "after"] if context else [])
    with _reader(db) as store:
        page = store.search(
            word, source_id=store.find_source(source).id if source else None, **query
        )
        with open_rows(output_format, output, columns=columns, protect=[db]) as out:
            for line in page.lines:
                record = {name: getattr(line, name) for name in _LINE_COLUMNS}
                if context:
                    around = store.context(line.sentence_id, before=context, after=context)
                    record["before"], record["after"] = map(" ".join, around)
                out.write(record, rich=partial(_passage if context else _aligned, line, record))
    counted = f"{len(page.lines):,} of {page.total:,} {'sampled ' * bool(query['sample'])}lines."
    _say(counted if page.total else f"No line has “{word}”.")


def _aligned(line: Line, record: dict[str, Any]) -> "RenderableType":
    from shutil import get_terminal_size

    from rich.cells import cell_len, set_cell_size
    from rich.text import Text

    width = max(40, get_terminal_size().columns)
    cited = min(22, width // 5)
    side = (width - cited - 12) // 2
    left = printable(line.left)[-side:]
    while cell_len(left) > side:
        left = left[1:]
    source = printable(line.source)
    text = Text.assemble(
        (
            set_cell_size(source if len(source) <= cited else "…" + source[1 - cited :], cited),
            "dim",
        ),
        " " * (side + 2 - cell_len(left)) + left,
        (printable(line.keyword), "bold cyan"),
        printable(line.right),
    )
    text.truncate(width)
    return text


def _passage(line: Line, record: dict[str, Any]) -> "RenderableType":
    from rich.text import Text

    return Text.assemble(
        (printable(line.source) + "\n", "bold"),
        (printable(record["before"] + " ").lstrip(), "dim"),
        printable(line.left),
        (printable(line.keyword), "bold cyan"),
        printable(line.right),
        (printable(" " + record["after"]) + "\n", "dim"),
    )


@corpus.command()
@click.argument("word")
@options.lang
@_results
def frequency(word: str, lang: str | None, db: Path | None, **output: Any) -> None:
    """Count a word, in all, by form and by file."""
    with _reader(db) as store:
        counts = store.frequency(word, lang=lang)
    rows = [{"by": "word", "value": word, "hits": counts.hits}]
    rows[0]["per_million"] = round(counts.per_million, 2)
    if counts.doubtful:
        rows.append({"by": "doubtful", "value": "likelier another word", "hits": counts.doubtful})
    for by, values in (("form", counts.forms), ("source", counts.sources)):
        rows += [{"by": by, "value": value, "hits": hits} for value, hits in values]
    with open_rows(**output, columns=["by", "value", "hits", "per_million"], protect=[db]) as out:
        table = [row | {"per_million": row.get("per_million", "")} for row in rows]
        out.write({"word": word, **asdict(counts)}, flat=rows, rich=partial(_table, table))


@corpus.command()
@click.argument("word")
@_limit(20, "Collocates to show.")
@click.option(
    "--window",
    type=click.IntRange(1, 10),
    default=4,
    show_default=True,
    help="Tokens on each side.",
)
@options.lang
@_results
def collocates(
    word: str, limit: int, window: int, lang: str | None, db: Path | None, **output: Any
) -> None:
    """List the words that keep a word company, by logDice."""
    with _reader(db) as store:
        found = store.collocates(word, lang=lang, window=window, limit=limit)
    _write(Collocate, found, db, **output)
    if not found:
        _say(f"“{word}” has no collocates in the corpus.")


@corpus.command()
@_limit(50, "Words to show.")
@click.option(
    "--by",
    type=click.Choice(["frequency", "keyness"], case_sensitive=False),
    default="frequency",
    show_default=True,
    help="keyness favours words that are commoner here than in the language at large.",
)
@options.lang
@_results
def worklist(limit: int, by: str, lang: str | None, db: Path | None, **output: Any) -> None:
    """List frequent words that have no entry."""
    from ..language.folding import fold

    with _opened(db) as (dictionary, store):
        known = set(map(fold, dictionary.headwords()))
        found = store.worklist(lambda word: fold(word) in known, lang=lang, limit=limit, by=by)
    _write(WordCount, found, db, **output)
