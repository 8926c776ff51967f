"""`lexiplug define`."""

from pathlib import Path
from typing import Any

import click

from . import options
from .output import open_rows
from .project import open_project


@click.command()
@click.argument("word")
@click.argument("sentence")
@options.span
@click.option("--start", metavar="WORDS", default="", help="First words for the model to complete.")
@click.option("--gloss", metavar="TEXT", default="", help="Your rough wording, to be rewritten.")
@options.hint
@options.match
@options.db
@options.lang
@options.model
@options.device
@options.server
@options.reference
@options.drafts
@options.output_format
@options.output
def define(
    word: str,
    sentence: str,
    span: tuple[int, int] | None,
    start: str,
    gloss: str,
    hint: str,
    match: bool,
    count: int,
    output_format: str | None,
    output: Path | None,
    **settings: Any,
) -> None:
    """Draft definitions of a word as one sentence uses it.

    \b
    lexiplug define run "She ran the shop for years."
    lexiplug define can "I can open the can." --span 15-18
    lexiplug define run "She ran the shop." --gloss "be the boss of"
    """
    from .results import columns, write_suggestion

    match = match and bool(settings["db"])
    with (
        open_rows(output_format, output, columns=columns(match=match)) as out,
        open_project(**settings) as (project, status),
    ):
        usage = project.usage_of(word, sentence, span)
        suggestion = project.define(
            usage, count=count, start=start, gloss=gloss, hint=hint, match=match
        )
        status.hide()
        write_suggestion(out, suggestion)
