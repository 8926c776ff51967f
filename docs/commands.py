"""Write commands.md from each command's --help.

Usage: python docs/commands.py
"""

from collections.abc import Iterator
from importlib.metadata import entry_points
from pathlib import Path

import click

from lexiplug.cli.main import main

PAGE = Path(__file__).with_suffix(".md")
_WIDTH = 100
_HEAD = """\
# Commands

This page is made from `--help` by `make docs`; do not edit it. `lexiplug` alone opens the
[app](app.md).
"""


def contexts() -> Iterator[click.Context]:
    """A context for each command and subcommand, leaving out those that other packages add."""
    root = click.Context(main, info_name="lexiplug", terminal_width=_WIDTH, **main.context_settings)
    for point in sorted(entry_points(group="lexiplug.commands")):
        if point.module.startswith("lexiplug."):
            command = point.load()
            context = click.Context(command, root, point.name)
            yield context
            for name, subcommand in sorted(getattr(command, "commands", {}).items()):
                yield click.Context(subcommand, context, name)


def page() -> str:
    """A table of the commands, then the help of each."""
    table = ["| Command | Does |", "|---|---|"]
    sections = []
    for context in contexts():
        name = " ".join(_names(context))
        summary = context.command.get_short_help_str(limit=_WIDTH)
        table.append(f"| [`{name}`](#{name.replace(' ', '-')}) | {summary} |")
        sections.append(f"## {name}\n\n```text\n{context.get_help()}\n```\n")
    return "\n".join([_HEAD, *table, "", *sections])


def _names(context: click.Context) -> list[str]:
    return [*_names(context.parent), str(context.info_name)] if context.parent else []


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
