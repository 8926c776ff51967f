"""`lexiplug synonyms` and `lookup`."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import click

from ..errors import LexiplugError
from ..files.terminal import printable
from . import options
from .output import open_rows
from .project import open_project, require_db

_limit = click.option("--limit", type=click.IntRange(1, 100), default=10, show_default=True)


@click.command()
@click.argument("word")
@click.argument("sentence")
@options.span
@_limit
@options.db
@options.lang
@options.model
@options.device
@options.server
@options.output_format
@options.output
def synonyms(
    word: str,
    sentence: str,
    span: tuple[int, int] | None,
    limit: int,
    output_format: str | None,
    output: Path | None,
    **settings: Any,
) -> None:
    """List words that could stand for WORD in this sentence.

    Example: lexiplug synonyms run "She ran the shop for years."
    """
    with (
        open_rows(output_format, output, columns=["word", "score"]) as out,
        open_project(**settings) as (project, status),
    ):
        found = project.synonyms(project.usage_of(word, sentence, span), limit)
        status.hide()
        for each in found:
            out.write(asdict(each))


@click.command()
@click.argument("meaning")
@_limit
@options.db
@options.lang
@options.device
@options.server
@options.output_format
@options.output
def lookup(
    meaning: str, limit: int, output_format: str | None, output: Path | None, **settings: Any
) -> None:
    """Find a word from its meaning, in a dictionary and its references.

    Example: lexiplug lookup "edge of a river" --db mine.db
    """
    from rich.text import Text

    db = require_db(settings["db"])
    columns = ["headword", "pos", "definition", "source", "score"]
    with (
        open_rows(output_format, output, columns=columns) as out,
        open_project(**settings) as (project, status),
    ):
        found = project.lookup(meaning, limit)
        if not found:
            raise LexiplugError(f"{db} has no definitions. Import some, or attach a reference.")
        status.hide()
        for each in found:
            line = printable(f"{each.headword} {each.pos}".strip() + f": {each.definition}")
            about = printable(f"  ({each.source}, {each.score:.2f})")
            out.write(asdict(each), rich=partial(Text.assemble, line, (about, "dim")))
