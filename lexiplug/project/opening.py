"""Opens a dictionary for a user, who must hear of it if the file had to be upgraded."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..dictionary import Dictionary

OnNotice = Callable[[str], object]
"""Receives a sentence that the user should read, and that needs no answer."""


def log_notice(text: str) -> None:
    """Where notices go if nobody listens: Python's log, which shows them on standard error."""
    logging.getLogger("lexiplug").warning(text)


def open_dictionary(
    path: Path, *, create: bool = False, lang: str | None = None, on_notice: OnNotice = log_notice
) -> Dictionary:
    """Open a dictionary file, or with `create` start one in `lang` if there is none."""
    from ..dictionary import Dictionary

    return Dictionary.open(path, create=create, lang=lang, on_upgrade=on_notice)


def forget_deleted_dictionaries() -> None:
    """Remove what the user's cache holds of dictionaries that no longer exist."""
    from ..senses.cache import forget_deleted

    forget_deleted()
