"""`lexiplug models`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..files.terminal import printable
from . import options
from .corpus_views import table
from .output import open_rows
from .project import open_project, require_db

if TYPE_CHECKING:
    from ..project import Project
    from ..project.models import ModelSummary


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
    from ..project.models import list_models

    with (
        open_rows(
            output_format, output, columns=["name", "languages", "decoder", "default"]
        ) as out,
        open_project(db=db) as (project, _),
    ):
        found = list_models(project)
        if out.format == "table":
            out.write({}, rich=partial(table, [_in_brief(model) for model in found]))
        else:
            for model in found:
                out.write(asdict(model))


def _in_brief(model: ModelSummary) -> dict[str, str]:
    return {
        "name": model.name,
        "languages": ", ".join(model.languages),
        "decoder": Path(model.decoder).name,
        "default": "yes" if model.default else "",
    }


@models.command()
@click.argument("name", metavar="NAME|DIR")
@options.db
def use(name: str, db: Path | None) -> None:
    """Make a model the dictionary's default."""
    from ..project.models import use_model

    with _choosing(db) as project:
        use_model(project, name)


@models.command()
@options.db
def rollback(db: Path | None) -> None:
    """Return to the dictionary's previous default."""
    from ..project.models import own_models

    with _choosing(db) as project:
        own_models(project).roll_back()


@models.command()
@click.argument("name")
@options.db
@click.option("--yes", is_flag=True, help="Do not ask first.")
def remove(name: str, db: Path | None, yes: bool) -> None:
    """Delete one of the dictionary's own models."""
    from ..project.models import own_models

    with _choosing(db) as project:
        own = own_models(project)
        if name in own.names() and not yes:
            click.confirm(printable(f"Delete {name} and its report?"), abort=True)
        own.remove(name)
        click.echo(printable(f"Removed {name}. "), nl=False)


@contextmanager
def _choosing(db: Path | None) -> Iterator[Project]:
    """The dictionary named before or after the subcommand. It ends by naming the default model."""
    from ..project.models import default_model

    group = click.get_current_context().parent
    db = require_db(db or (group.params["db"] if group else None))
    with open_project(db=db) as (project, _):
        yield project
        click.echo(printable(f"{db.name} drafts with {default_model(project)}."))
