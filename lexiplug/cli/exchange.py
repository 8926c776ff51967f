"""`lexiplug import` and `lexiplug export`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from ..files.terminal import printable
from . import options
from .dictionary import open_dictionary, removed_on_failure

if TYPE_CHECKING:
    from ..dictionary import Dictionary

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
    fields = {}
    for pair in pairs:
        field, _, name = pair.partition("=")
        if not field.strip() or not name.strip():
            raise click.BadParameter(f"{pair!r} is not FIELD=NAME, such as headword=term")
        fields[field.strip().lower()] = name.strip()
    return fields


@contextmanager
def _destination(db: Path | None, dry_run: bool) -> Iterator["Dictionary"]:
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
    help="The column, marker or element that holds a field, such as headword=term. Repeatable.",
)
@click.option("--dry-run", is_flag=True, help="List what would change, and change nothing.")
@click.option(
    "--prefer-file",
    is_flag=True,
    help="Where a field changed both here and in the file, take the file's.",
)
def import_(
    file: Path,
    db: Path | None,
    lang: str | None,
    format_name: str | None,
    fields: dict[str, str],
    dry_run: bool,
    prefer_file: bool,
) -> None:
    """Import a dictionary file, or update from a newer one.

    \b
      lexiplug import Sena.lift --db sena.db
      lexiplug import terms.xlsx --db terms.db --map headword=Term --map definition=Scope
    """
    from ..exchange import import_file

    with _destination(db, dry_run) as dictionary, _progress("Importing") as tell:
        report = import_file(
            dictionary,
            file,
            format=format_name,
            lang=lang,
            fields=fields,
            dry_run=dry_run,
            on_conflict="replace" if prefer_file else "keep",
            on_progress=tell,
        )
    for line in report.lines(None):
        click.echo(printable(line))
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

    \b
      lexiplug export Sena.lift --db sena.db
      lexiplug export proof.html --db sena.db --drafts
    """
    from ..exchange import Report, export_file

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
