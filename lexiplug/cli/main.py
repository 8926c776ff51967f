"""The `lexiplug` command. Subcommands come from the `lexiplug.commands` entry-point group."""

import io
import sys
from collections.abc import Collection, Iterator
from importlib.metadata import EntryPoints, entry_points
from typing import Any

import click

from ..errors import LexiplugError
from ..files.terminal import printable

_GROUP = "lexiplug.commands"
_TAKE_A_VALUE = ("--db", "--lang", "--model", "--device", "--server", "--reference", "-o")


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
            args = _with_command_first(args, _registered(ctx).names)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a pager or `head` closes the pipe
        except LexiplugError as error:
            command = self.get_command(ctx, ctx.invoked_subcommand or "")
            raise _failure(f"{error}{_hint(error, command)}") from error
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise _failure(cause) from error


def _with_command_first(args: list[str], commands: Collection[str]) -> list[str]:
    """Options typed before a command are that command's. With no command, they are the app's."""
    for at, word in enumerate(args):
        is_value = at > 0 and args[at - 1] in _TAKE_A_VALUE
        if word in commands and not is_value:
            return [*args[at:], *args[:at]]
    return ["edit", *args]


def _hint(error: LexiplugError, command: click.Command | None) -> str:
    """Points to those of the command's flags that can mend the failure."""
    offered = set(_flags(command)) if command else set()
    flags = [flag for name in error.options if (flag := f"--{name}") in offered]
    return f" (see {' and '.join(flags)})" if flags else ""


def _flags(command: click.Command) -> Iterator[str]:
    for parameter in command.params:
        yield from parameter.opts
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            yield from _flags(subcommand)


def _failure(message: str) -> click.ClickException:
    return click.ClickException("\n".join(map(printable, message.split("\n"))))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lexiplug")
def main() -> None:
    """Draft dictionary definitions from corpus sentences, on your own machine.

    With no command, opens the app.
    """
    from ..project.opening import forget_deleted_dictionaries

    # A redirected stream has the system's legacy encoding on Windows, which few headwords fit.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    forget_deleted_dictionaries()
