"""The `lexiplug` command. Subcommands come from the `lexiplug.commands` entry-point group."""

from importlib.metadata import EntryPoints, entry_points
from typing import Any

import click

from ..errors import LexiplugError
from ..files.terminal import printable

_GROUP = "lexiplug.commands"


def _registered(ctx: click.Context) -> EntryPoints:
    """Found once a run, since each search reads every installed package."""
    if _GROUP not in ctx.meta:
        ctx.meta[_GROUP] = entry_points(group=_GROUP)
    points: EntryPoints = ctx.meta[_GROUP]
    return points


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_registered(ctx).names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return next((point.load() for point in _registered(ctx).select(name=cmd_name)), None)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
            args = ["edit", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a pager or `head` closes the pipe
        except LexiplugError as error:
            raise _failure(str(error)) from error
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise _failure(cause) from error


def _failure(message: str) -> click.ClickException:
    return click.ClickException("\n".join(map(printable, message.split("\n"))))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lexiplug")
def main() -> None:
    """Draft dictionary definitions from corpus sentences, on your own machine.

    With no command, opens the app.
    """
