"""Options that mean the same in every command."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..drafting import MAX_DRAFTS
from ..language.tags import UnknownLanguage, language_code, standard_tag

REPLACE_OUTPUT = "lexiplug.replace_output"
"""The key in `click.Context.meta` that holds the value of --yes."""
FORMATS = ("table", "jsonl", "csv", "xlsx")


def _language(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    try:
        return language_code(standard_tag(value or "")) or None
    except UnknownLanguage as error:
        raise click.BadParameter(str(error)) from None


def _span(ctx: click.Context, param: click.Parameter, value: str | None) -> tuple[int, int] | None:
    from ..files.records import parse_span

    try:
        return parse_span(value)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


span = click.option(
    "--span",
    metavar="START-END",
    callback=_span,
    help="Character offsets of the occurrence meant, from 0 and with END excluded.",
)
match = click.option(
    "--match/--no-match", default=True, help="Say which sense of the dictionary a line fits."
)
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
    help="standard, compact or a model folder; by default the dictionary's own, else standard.",
)
device = click.option(
    "--device", metavar="NAME", help="cuda, cuda:N, mps or cpu; by default the first that works."
)
server = click.option(
    "--server",
    metavar="URL",
    envvar="LEXIPLUG_SERVER",
    help="A server to use, or `none`; by default your own, if it has the model.",
)
reference = click.option(
    "--reference",
    multiple=True,
    metavar="NAME|FILE|none",
    help="A reference whose senses guide the drafts, in place of the usual ones: wordnet, "
    "wiktionnaire, a downloaded one such as en-wiktionary, or a dictionary file. May be repeated "
    "(or set LEXIPLUG_REFERENCE).",
)
hint = click.option(
    "--hint",
    metavar="TEXT",
    default="",
    help="A subject or a period, such as nautical or 1813, that steers the choice of sense.",
)
drafts = click.option(
    "-n",
    "count",
    metavar="DRAFTS",
    type=click.IntRange(1, MAX_DRAFTS),
    default=3,
    show_default=True,
    help="Drafts for each usage.",
)
output_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="By default the extension of -o, or else table.",
)
_output = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write results here instead of standard output.",
)


def _note_consent(ctx: click.Context, param: click.Parameter, value: bool) -> None:
    ctx.meta[REPLACE_OUTPUT] = value


_yes = click.option(
    "-y",
    "--yes",
    is_flag=True,
    expose_value=False,
    callback=_note_consent,
    help="Replace the file of -o without asking.",
)


def output[Command: Callable[..., Any]](command: Command) -> Command:
    """Adds -o, which the command receives as `output`, and --yes, which `open_rows` reads."""
    return _output(_yes(command))
