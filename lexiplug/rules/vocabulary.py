"""Reads a defining vocabulary, and refuses a file that is plainly something else."""

from collections.abc import Callable
from pathlib import Path

import regex

from ..corpus.readers.word_lists import read_word_list
from ..errors import InputError

_WORD_OR_PHRASE = regex.compile(r"[\p{L}\p{M}'’-]+(?: [\p{L}\p{M}'’-]+){0,2}")
_ADVICE = "A defining vocabulary has one word a line, or a column headed “word”."


def read_vocabulary(
    path: Path, *, encoding: str | None, on_note: Callable[[str], object]
) -> tuple[str, ...]:
    """The words of a file that has one a line, or of a table's column headed "word"."""
    words = read_word_list(path, encoding=encoding, needs_header=True, on_note=on_note)
    odd = [word for word in words if not _WORD_OR_PHRASE.fullmatch(word)]
    if 2 * len(odd) > len(words):
        raise InputError(path, f"most lines are not words, such as “{odd[0][:40]}”. {_ADVICE}")
    return tuple(words)
