"""`lexiplug models`."""

from pathlib import Path

import click

from . import options


@click.command()
@options.output_format
@options.output
def models(output_format: str | None, output: Path | None) -> None:
    """List the starter models."""
    from ..model.folder import DEFAULT_MODEL, find_model, read_config, starter_names
    from .output import open_rows

    columns = ["name", "languages", "decoder", "default"]
    with open_rows(output_format, output, columns=columns) as out:
        for name in starter_names():
            folder = find_model(name)
            config = read_config(folder)
            out.write(
                {
                    "name": name,
                    "languages": list(config.prompts),
                    "decoder": config.decoder,
                    "encoder": config.encoder,
                    "default": name == DEFAULT_MODEL,
                    "folder": str(folder),
                }
            )
