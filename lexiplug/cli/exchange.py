"""`lexiplug import` and `lexiplug export`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from ..errors import LexiplugError
from ..files.terminal import printable
from . import options
from .dictionary import open_dictionary, removed_on_failure
from .output import say

if TYPE_CHECKING:
    from ..dictionary import Dictionary
    from ..exchange import Report

_file = click.argument("file", type=click.Path(path_type=Path))
_as_format = click.option(
    "--as",
    "format_name",
    metavar="FORMAT",
    help="lift, tei, dmlex-xml, dmlex-json, nvh, lexonomy-xml, sfm, csv, tsv, xlsx, jsonl, "
    "wn-lmf, wiktextract, html, or one that another package adds.",
)


def _field_map(
    ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    from ..exchange import parse_field_map

    try:
        return parse_field_map(pairs)
    except LexiplugError as error:
        raise click.BadParameter(str(error)) from None


@contextmanager
def _destination(db: Path | None, dry_run: bool) -> Iterator[Dictionary]:
    """A dry run or a failed import leaves no new file behind."""
    is_new = db is not None and not db.exists()
    with ExitStack() as stack:
        if is_new and dry_run:
            db = Path(stack.enter_context(TemporaryDirectory()), "trial.db")
        dictionary = stack.enter_context(open_dictionary(db, create=True))
        with removed_on_failure(dictionary, is_new=is_new):
            yield dictionary


@contextmanager
def _progress(verb: str) -> Iterator[Callable[[int, int | None], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (verb, BarColumn(), MofNCompleteColumn(), "entries", TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(verb, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@click.command("import")
@_file
@options.db
@options.lang
@_as_format
@click.option(
    "--map",
    "fields",
    metavar="FIELD=NAME",
    multiple=True,
    callback=_field_map,
    help="The column, marker or element that holds a field, such as headword=term. Repeatable, "
    "and remembered.",
)
@click.option(
    "--encoding", metavar="NAME", help="The file's encoding, such as cp1250, if it is misjudged."
)
@click.option("--dry-run", is_flag=True, help="List what would change, and change nothing.")
@click.option(
    "--prefer-file",
    is_flag=True,
    help="Where a field changed both here and in the file, take the file's.",
)
@click.option(
    "--replace",
    is_flag=True,
    help="Make the entries that the file has as it has them. Without this, another file only adds.",
)
@click.option("-y", "--yes", is_flag=True, help="Remove senses and examples without asking.")
def import_(
    file: Path,
    db: Path | None,
    lang: str | None,
    format_name: str | None,
    fields: dict[str, str],
    encoding: str | None,
    dry_run: bool,
    prefer_file: bool,
    replace: bool,
    yes: bool,
) -> None:
    """Import a dictionary file, or take the edits made in one.

    It asks before anything is removed. `lexiplug undo` takes the whole import back.

    \b
      lexiplug import Sena.lift --db sena.db
      lexiplug import terms.xlsx --db terms.db --map headword=Term --map definition=Scope
    """
    from ..exchange import import_file

    with _destination(db, dry_run) as dictionary, ExitStack() as progress:
        tell = progress.enter_context(_progress("Importing"))

        def ask(report: Report) -> bool:
            progress.close()
            for line in report.lines():
                say(line)
            if not sys.stdin or not sys.stdin.isatty():
                return False
            return click.confirm(f"Import it, and remove {report.removed}?", abort=True, err=True)

        report = import_file(
            dictionary,
            file,
            format=format_name,
            lang=lang,
            fields=fields,
            encoding=encoding,
            dry_run=dry_run,
            on_conflict="replace" if prefer_file else "keep",
            replace=replace,
            confirm=yes or ask,
            on_progress=tell,
        )
    for line in report.lines(None):
        click.echo(printable(line))
    if report.options:
        flags = ", ".join(f"--{option}" for option in report.options)
        click.echo(f"See {flags} in `lexiplug import --help`.")
    if dry_run:
        click.echo("Dry run: nothing was changed.")


@click.command()
@_file
@options.db
@_as_format
@click.option("--drafts", is_flag=True, help="Include unreviewed drafts, marked as such.")
@click.option("-y", "--yes", "--force", is_flag=True, help="Replace FILE without asking.")
def export(file: Path, db: Path | None, format_name: str | None, drafts: bool, yes: bool) -> None:
    """Export the dictionary. What was imported comes back as it was, but for your edits.

    A file with changes that were never imported is not replaced, even with --yes.

    \b
      lexiplug export Sena.lift --db sena.db
      lexiplug export proof.html --db sena.db --drafts
    """
    from ..exchange import export_file

    with open_dictionary(db) as dictionary:

        def run(overwrite: bool) -> Report:
            with _progress("Exporting") as tell:
                return export_file(
                    dictionary,
                    file,
                    format=format_name,
                    drafts=drafts,
                    overwrite=overwrite,
                    on_progress=tell,
                )

        try:
            report = run(yes)
        except FileExistsError:
            question = f"{printable(str(file))} exists. Replace it (--yes skips this question)?"
            report = run(click.confirm(question, abort=True, err=True))
    for line in report.lines(None):
        click.echo(printable(line))
