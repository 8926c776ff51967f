"""Options that mean the same in every command."""

from pathlib import Path

import click

from ..drafting import MAX_DRAFTS

FORMATS = ("table", "jsonl", "csv", "xlsx")


def _language(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    return value.lower().replace("_", "-").partition("-")[0] if value else None


db = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    envvar="LEXIPLUG_DB",
    help="Dictionary file (or set LEXIPLUG_DB).",
)
lang = click.option("--lang", metavar="CODE", callback=_language, help="Language: en, fr, ...")
model = click.option(
    "--model",
    metavar="NAME|DIR",
    envvar="LEXIPLUG_MODEL",
    help="standard (the default), compact, or a model folder.",
)
device = click.option(
    "--device", metavar="NAME", help="cuda, cuda:N, mps or cpu; by default the first that works."
)
server = click.option(
    "--server",
    metavar="URL",
    envvar="LEXIPLUG_SERVER",
    help="A server to draft on, or `none`; by default your own, if it has the model.",
)
drafts = click.option(
    "-n",
    "count",
    metavar="DRAFTS",
    type=click.IntRange(1, MAX_DRAFTS),
    default=3,
    show_default=True,
    help="Drafts a usage.",
)
output_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="By default the extension of -o, or else table.",
)
output = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write results here instead of standard output.",
)
