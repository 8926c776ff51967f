"""`lexiplug show`, `stats`, `backup`, `undo` and `redo`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import LexiplugError
from ..files.terminal import printable
from . import options
from .output import open_rows, say

if TYPE_CHECKING:
    from ..dictionary import Dictionary


@contextmanager
def removed_on_failure(dictionary: Dictionary, *, is_new: bool) -> Iterator[None]:
    """A command that fails before storing anything leaves no new file behind."""
    try:
        yield
    except BaseException:
        if is_new:
            dictionary.remove_if_unused()
        raise


def open_dictionary(
    db: Path | None, *, create: bool = False, lang: str | None = None
) -> Dictionary:
    """The dictionary that `--db` names, telling the user if it had to be upgraded."""
    if db is None:
        raise click.UsageError("Name the dictionary with --db FILE, or set LEXIPLUG_DB.")

    from ..dictionary import Dictionary

    return Dictionary.open(db, create=create, lang=lang, on_upgrade=say)


@click.command()
@click.argument("word")
@options.db
@options.output_format
@options.output
def show(word: str, db: Path | None, output_format: str | None, output: Path | None) -> None:
    """Print the entries for a word.

    Example: lexiplug show bank --db mine.db
    """
    from ..dictionary import display

    with (
        open_dictionary(db) as dictionary,
        open_rows(output_format, output, columns=display.COLUMNS, protect=[db]) as out,
    ):
        if not (entries := dictionary.lookup(word)):
            near = dict.fromkeys(row.headword for row in dictionary.search(word, limit=5))
            hint = f" It has: {', '.join(near)}." if near else ""
            raise LexiplugError(f"{db} has no entry for “{word}”.{hint}")
        for entry in entries:
            shown = display.ShownEntry(dictionary, entry)
            out.write(shown.record(), flat=shown.rows(), rich=shown.printed)


@click.command()
@options.db
@options.output_format
@options.output
def stats(db: Path | None, output_format: str | None, output: Path | None) -> None:
    """Count what a dictionary holds.

    Example: lexiplug stats --db mine.db --format jsonl
    """
    with open_dictionary(db) as dictionary:
        counts = asdict(dictionary.stats())
    with open_rows(output_format, output, columns=list(counts), protect=[db]) as out:
        out.write(counts, rich=lambda: "\n".join(f"{k:<12}{n:>12,}" for k, n in counts.items()))


@click.command()
@click.argument("target", required=False, type=click.Path(path_type=Path))
@options.db
@click.option("-o", "--output", type=click.Path(path_type=Path), help="The same as TARGET.")
def backup(target: Path | None, db: Path | None, output: Path | None) -> None:
    """Copy a dictionary and its trained models, even while it is being edited.

    TARGET is a new file or a folder; by default a dated copy goes beside the dictionary.

    Example: lexiplug backup --db mine.db
    """
    if target and output:
        raise click.UsageError("Give TARGET or -o, not both.")
    with open_dictionary(db) as dictionary:
        click.echo(printable(str(dictionary.backup(target or output))))


@click.command()
@options.db
def undo(db: Path | None) -> None:
    """Take back your last change to the entries, drafts or settings; an import is one change.

    Run it again to go further back. `lexiplug redo` makes the change again. Corpus files are not
    covered: take one out with `lexiplug corpus remove`.

    Example: lexiplug undo --db mine.db
    """
    with open_dictionary(db) as dictionary:
        change = dictionary.undo()
        if change is None:
            raise LexiplugError(f"{db} has no change by {dictionary.author} to undo.")
    click.echo(printable(f"Undid: {change.label} ({change.at[:16].replace('T', ' ')} UTC)"))


@click.command()
@options.db
def redo(db: Path | None) -> None:
    """Make the change that you last undid again.

    Example: lexiplug redo --db mine.db
    """
    with open_dictionary(db) as dictionary:
        change = dictionary.redo()
        if change is None:
            raise LexiplugError(f"{db} has no undone change by {dictionary.author} to redo.")
    click.echo(printable(f"Redid: {change.label}"))
