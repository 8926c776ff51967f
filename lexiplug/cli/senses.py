"""`lexiplug synonyms` and `lookup`."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from ..errors import LexiplugError
from ..files.terminal import printable
from . import options
from .dictionary import open_dictionary
from .output import open_rows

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
@options.output_format
@options.output
def synonyms(
    word: str,
    sentence: str,
    span: tuple[int, int] | None,
    limit: int,
    db: Path | None,
    lang: str | None,
    model: str | None,
    device: str | None,
    output_format: str | None,
    output: Path | None,
) -> None:
    """List words that could stand for WORD in this sentence.

    Example: lexiplug synonyms run "She ran the shop for years."
    """
    from ..api import open_senses
    from .define import typed_usage
    from .progress import StatusLine

    usage = typed_usage(word, sentence, span, lang, db)
    with (
        open_rows(output_format, output, columns=["word", "score"], protect=[db]) as out,
        StatusLine() as status,
        open_senses(db, model=model, device=device, on_status=status) as finder,
    ):
        found = finder.synonyms(usage, limit)
        status.hide()
        for each in found:
            out.write(asdict(each))


@click.command()
@click.argument("meaning")
@_limit
@options.db
@options.lang
@options.device
@options.output_format
@options.output
def lookup(
    meaning: str,
    limit: int,
    db: Path | None,
    lang: str | None,
    device: str | None,
    output_format: str | None,
    output: Path | None,
) -> None:
    """Find a word from its meaning, in a dictionary and its references.

    Example: lexiplug lookup "edge of a river" --db mine.db
    """
    from rich.text import Text

    from ..api import open_senses
    from .progress import StatusLine

    open_dictionary(db).close()
    columns = ["headword", "pos", "definition", "source", "score"]
    with (
        open_rows(output_format, output, columns=columns, protect=[db]) as out,
        StatusLine() as status,
        open_senses(db, device=device, on_status=status) as finder,
    ):
        if not (found := finder.find(meaning, limit, lang)):
            raise LexiplugError(f"{db} has no definitions. Import some, or attach a reference.")
        status.hide()
        for each in found:
            line = printable(f"{each.headword} {each.pos}".strip() + f": {each.definition}")
            about = printable(f"  ({each.source}, {each.score:.2f})")
            out.write(asdict(each), rich=partial(Text.assemble, line, (about, "dim")))
