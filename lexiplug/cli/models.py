"""`lexiplug models`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..files.terminal import printable
from . import options

if TYPE_CHECKING:
    from ..drafting.models import DictionaryModels


def _shelf(db: Path | None) -> "DictionaryModels":
    from ..dictionary import Dictionary
    from ..drafting.models import DictionaryModels

    parent = click.get_current_context().parent
    if not (db := db or (parent.params.get("db") if parent else None)):
        raise click.UsageError("Name the dictionary with --db FILE.")
    Dictionary.open(db).close()
    return DictionaryModels(db)


@click.group(invoke_without_command=True)
@options.db
@options.output_format
@options.output
def models(db: Path | None, output_format: str | None, output: Path | None) -> None:
    """List the models, or choose the one that a dictionary drafts with.

    \b
    lexiplug models --db house.db
    lexiplug models use house-2 --db house.db
    """
    if click.get_current_context().invoked_subcommand:
        return
    from ..model.folder import DEFAULT_MODEL, find_model, read_config, starter_names
    from .output import open_rows

    shelf = _shelf(db) if db else None
    default = (shelf and shelf.chosen) or DEFAULT_MODEL
    names = dict.fromkeys([*starter_names(), *(shelf.names() if shelf else []), default])
    columns = ["name", "languages", "decoder", "default"]
    with open_rows(output_format, output, columns=columns, protect=[db]) as out:
        for name in names:
            folder = find_model(shelf.resolve(name) if shelf else name)
            config = read_config(folder)
            record = {
                "name": name,
                "languages": list(config.languages),
                "decoder": config.decoder,
                "encoder": config.encoder,
                "default": name == default,
                "folder": str(folder),
            }
            brief = {"decoder": Path(config.decoder).name, "default": "yes" * (name == default)}
            out.write(record, flat=[record | brief] if out.format == "table" else None)


@models.command()
@click.argument("name", metavar="NAME|DIR")
@options.db
def use(name: str, db: Path | None) -> None:
    """Make a model the dictionary's default."""
    from ..dictionary import Dictionary
    from ..drafting.limits import check_language
    from ..model.folder import find_model, read_config

    shelf = _shelf(db)
    with Dictionary.open(shelf.dictionary) as dictionary:
        if lang := dictionary.settings.language:
            check_language(lang, name, read_config(find_model(shelf.resolve(name))).languages)
    shelf.use(name)
    _say(f"{shelf.dictionary.name} drafts with {shelf.chosen}.")


@models.command()
@options.db
def rollback(db: Path | None) -> None:
    """Return to the dictionary's previous default."""
    shelf = _shelf(db)
    _say(f"{shelf.dictionary.name} drafts with {shelf.roll_back()}.")


@models.command()
@click.argument("name")
@options.db
@click.option("--yes", is_flag=True, help="Do not ask first.")
def remove(name: str, db: Path | None, yes: bool) -> None:
    """Delete one of the dictionary's own models."""
    from ..model.folder import DEFAULT_MODEL

    shelf = _shelf(db)
    if name in shelf.names() and not yes:
        click.confirm(printable(f"Delete {name} and its report?"), abort=True)
    shelf.remove(name)
    _say(f"Removed {name}. {shelf.dictionary.name} drafts with {shelf.chosen or DEFAULT_MODEL}.")


def _say(text: str) -> None:
    click.echo(printable(text))
