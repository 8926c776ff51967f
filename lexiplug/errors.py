"""Failures that a user can act on. Every interface shows them as a message, never a traceback."""

from os import PathLike
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.text import Text


class LexiplugError(Exception):
    """`str(error)` names the cause and says what to do; `title` heads it in the app.

    The text names no command-line flag, since the app, the server and Python programs show it too.
    """

    title = "Error"
    options: tuple[str, ...] = ()
    """The settings that can mend the failure, by name, such as "lang"."""

    def see(self, *options: str) -> Self:
        """Name the settings that can mend it. A command points to those among its own flags."""
        self.options = options
        return self

    def __rich__(self) -> Text:
        """Textual prints this, and no traceback, if the error ends the app."""
        from rich.text import Text

        return Text("".join(c if c.isprintable() or c == "\n" else " " for c in str(self)))


class InputError(LexiplugError):
    """A file, or a place in one, cannot be used."""

    title = "Cannot use the file"

    def __init__(self, file: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(file, cause, line)
        self.file = file
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        place = f", line {self.line}" if self.line else ""
        return f"{self.file}{place}: {self.cause}"


class ModelError(LexiplugError):
    """A model cannot be found, fetched, loaded or run."""

    title = "Model unavailable"
