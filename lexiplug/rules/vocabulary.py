"""Reads a defining vocabulary, and refuses a file that is plainly something else."""

from itertools import islice
from pathlib import Path

import regex

from ..corpus.selection import read_word_list
from ..errors import InputError
from ..files.binary import extension
from ..files.tables import column_name, raw_rows

_WORD_OR_PHRASE = regex.compile(r"[\p{L}\p{M}'’-]+(?: [\p{L}\p{M}'’-]+){0,2}")
_ADVICE = "A defining vocabulary has one word a line, or a column headed “word”."


def read_vocabulary(path: Path) -> tuple[str, ...]:
    """The words of a file that has one a line, or of a table's column headed "word"."""
    if extension(path) in (".csv", ".tsv", ".xlsx"):
        rows = [list(filter(None, map(column_name, row))) for _, row in islice(raw_rows(path), 10)]
        if any(len(row) > 1 for row in rows) and not any("word" in row for row in rows):
            raise InputError(path, f"this table has several columns. {_ADVICE}")
    words = read_word_list(path)
    odd = [word for word in words if not _WORD_OR_PHRASE.fullmatch(word)]
    if 2 * len(odd) > len(words):
        raise InputError(path, f"most lines are not words, such as “{odd[0][:40]}”. {_ADVICE}")
    return tuple(words)
