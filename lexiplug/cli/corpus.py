"""`lexiplug corpus`, with the commands that change it: `add`, `list` and `remove`."""

import gc
import sys
from pathlib import Path
from typing import Any

import click

from ..corpus.reports import Added
from ..corpus.types import Source
from ..files.terminal import printable
from . import options
from .corpus_queries import (
    collocates,
    frequency,
    open_store,
    results,
    search,
    worklist,
    write_records,
)
from .dictionary import open_dictionary, removed_on_failure
from .output import say
from .project import require_db


@click.group(commands=[search, frequency, collocates, worklist])
def corpus() -> None:
    """Index texts and read their concordances."""


@corpus.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@options.db
@options.lang
@click.option("--title", default="", help="Cited with examples, unless the file gives its own.")
@click.option("--author", default="", help="Likewise.")
@click.option("--date", default="", help="Likewise.")
@click.option("--encoding", metavar="NAME", help="Such as windows-1250; by default it is detected.")
@click.option("--pipeline", metavar="NAME|DIR", help="Tag with this trained spaCy pipeline.")
@click.option("--replace", is_flag=True, help="Take out what was added earlier from the same file.")
def add(files: tuple[Path, ...], db: Path | None, **settings: Any) -> None:
    """Index files or folders: text, web pages, subtitles, tagged text, concordances or usages.

    Example: lexiplug corpus add emma.txt --author "Jane Austen" --db words.db
    """
    from ..corpus.store import Corpus
    from .progress import StatusLine

    # Indexing makes no cycles, and each full collection would walk every word list.
    gc.set_threshold(200_000)
    is_new = not require_db(db).exists()
    with (
        open_dictionary(db, create=True) as dictionary,
        removed_on_failure(dictionary, is_new=is_new),
        StatusLine() as status,
    ):

        def show_progress(path: Path, tokens: int) -> None:
            if sys.stderr.isatty():  # a log has a line for each file as it is
                status(path.name, detail=f"{tokens:,} tokens")

        def show_added(added: Added) -> None:
            status.hide()
            for line in added.lines():
                click.echo(printable(line))
            if not added.is_new and settings["lang"] not in (None, added.source.lang):
                say("To change its language, add it again with --replace.")
            if not all(version.is_removed for version in added.earlier):
                say("To keep only the new one, add it again with --replace.")

        report = Corpus(dictionary).add(
            files, on_progress=show_progress, on_added=show_added, **settings
        )
    # Only now, because a dictionary that has a setting is no longer removed on failure.
    if is_new and report.added and settings["lang"]:
        open_dictionary(db, lang=settings["lang"]).close()
    for line in report.remarks():
        say(line)
    if not report.is_complete:
        raise click.exceptions.Exit(1)


@corpus.command("list")
@results
def list_(db: Path | None, **output: Any) -> None:
    """List the corpus's files."""
    with open_store(db) as store:
        sources = store.sources()
    write_records(Source, sources, db, **output)
    if not sources:
        say("The corpus is empty. Add to it with `lexiplug corpus add FILE`.")


@corpus.command()
@click.argument("files", nargs=-1, required=True)
@options.db
def remove(files: tuple[str, ...], db: Path | None) -> None:
    """Take files out, by name or number. Saved examples stay."""
    with open_store(db) as store:
        for source in dict.fromkeys(map(store.find_source, files)):
            store.remove(source.id)
            click.echo(printable(f"Removed {source.name}: {source.sentences:,} sentences."))
