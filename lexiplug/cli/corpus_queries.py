"""`lexiplug corpus search`, `frequency`, `collocates` and `worklist`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..corpus.types import ORDERS, RANKINGS, Collocate, WordCount
from ..language.pos import OPEN_CLASSES, pos_name
from . import options
from .corpus_views import aligned, passage, table
from .dictionary import open_dictionary
from .output import open_rows, say

if TYPE_CHECKING:
    from ..corpus.store import Corpus

_LINE_COLUMNS = ["context", "span", "source", "left", "keyword", "right", "author", "title", "date"]


def results(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --db, --format and -o."""
    return options.db(options.output_format(options.output(command)))


def _limit(default: int, what: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    kind = click.IntRange(1, 10**9)
    return click.option(
        "--limit", type=kind, metavar="N", default=default, show_default=True, help=what
    )


@contextmanager
def open_store(db: Path | None) -> Iterator[Corpus]:
    """The corpus of the dictionary that --db names."""
    from ..corpus.store import Corpus

    with open_dictionary(db) as dictionary:
        yield Corpus(dictionary)


def write_records(kind: type, items: Iterable[Any], db: Path | None, **output: Any) -> None:
    """Write instances of the dataclass `kind`, a row each, as --format and -o ask."""
    columns = [field.name for field in fields(kind)]
    records = [asdict(item) for item in items]
    with open_rows(**output, columns=columns, protect=[db]) as out:
        if out.format == "table" and records:
            out.write({}, rich=partial(table, records))
        else:
            for record in records:
                out.write(record)


@click.command()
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
@results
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
    with open_store(db) as store:
        page = store.search(
            word, source_id=store.find_source(source).id if source else None, **query
        )
        with open_rows(output_format, output, columns=columns, protect=[db]) as out:
            for line in page.lines:
                record = {name: getattr(line, name) for name in _LINE_COLUMNS}
                view = partial(aligned, line)
                if context:
                    around = store.context(line.sentence_id, before=context, after=context)
                    before, after = map(" ".join, around)
                    record |= {"before": before, "after": after}
                    view = partial(passage, line, before, after)
                out.write(record, rich=view)
    lines = "sampled lines" if query["sample"] else "lines"
    counted = f"{len(page.lines):,} of {page.total:,} {lines}."
    say(counted if page.total else f"No line has “{word}”.")


@click.command()
@click.argument("word")
@options.lang
@results
def frequency(word: str, lang: str | None, db: Path | None, **output: Any) -> None:
    """Count a word, in all, by form and by file."""
    with open_store(db) as store:
        counts = store.frequency(word, lang=lang)
    rows = [{"by": "word", "value": word, "hits": counts.hits}]
    rows[0]["per_million"] = round(counts.per_million, 2)
    if counts.doubtful:
        rows.append({"by": "doubtful", "value": "likelier another word", "hits": counts.doubtful})
    for by, values in (("form", counts.forms), ("source", counts.sources)):
        rows += [{"by": by, "value": value, "hits": hits} for value, hits in values]
    with open_rows(**output, columns=["by", "value", "hits", "per_million"], protect=[db]) as out:
        shown = [row | {"per_million": row.get("per_million", "")} for row in rows]
        out.write({"word": word, **asdict(counts)}, flat=rows, rich=partial(table, shown))


@click.command()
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
@results
def collocates(
    word: str, limit: int, window: int, lang: str | None, db: Path | None, **output: Any
) -> None:
    """List the words that keep a word company, by logDice."""
    with open_store(db) as store:
        found = store.collocates(word, lang=lang, window=window, limit=limit)
    write_records(Collocate, found, db, **output)
    if not found:
        say(f"“{word}” has no collocates in the corpus.")


@click.command()
@_limit(50, "Words to show.")
@click.option(
    "--by",
    type=click.Choice(RANKINGS, case_sensitive=False),
    default="frequency",
    show_default=True,
    help="keyness favours words that are commoner here than in the language at large.",
)
@options.lang
@results
def worklist(limit: int, by: str, lang: str | None, db: Path | None, **output: Any) -> None:
    """List frequent words that have no entry."""
    with open_store(db) as store:
        found = store.worklist(lang=lang, limit=limit, by=by)
    write_records(WordCount, found, db, **output)
