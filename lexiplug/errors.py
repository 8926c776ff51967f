"""Failures that a user can act on. Every interface shows them as a message, never a traceback."""

from os import PathLike


class LexiplugError(Exception):
    """`str(error)` names the cause and says what to do; `title` heads it in the app."""

    title = "Error"


class InputError(LexiplugError):
    """A file, or a place in one, cannot be used."""

    title = "Cannot use the file"

    def __init__(self, file: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(file, cause, line)
        self.file, self.cause, self.line = file, cause, line

    def __str__(self) -> str:
        place = f", line {self.line}" if self.line else ""
        return f"{self.file}{place}: {self.cause}"


class ModelError(LexiplugError):
    """A model cannot be found, fetched, loaded or run."""

    title = "Model unavailable"
