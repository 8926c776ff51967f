"""`lexiplug gaps`, a command from another package.

`lexiplug --help` imports this module, so it imports only light ones at the top.
"""

from pathlib import Path

import click

import lexiplug
from lexiplug.cli import options
from lexiplug.cli.output import open_rows


@click.command()
@options.db
@options.output_format
@options.output
def gaps(db: Path | None, output_format: str | None, output: Path | None) -> None:
    """List the senses that have no example."""
    if not db:
        raise lexiplug.LexiplugError("Name a dictionary with --db FILE.")
    with (
        lexiplug.Dictionary.open(db) as dictionary,
        open_rows(output_format, output, columns=["headword", "sense"], protect=[db]) as out,
    ):
        for entry in dictionary.entries():
            for number, sense in entry.numbered_senses():
                if not sense.examples:
                    out.write({"headword": entry.headword, "sense": number})
