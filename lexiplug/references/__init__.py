"""Other dictionaries' senses of a word: bundled, downloaded or in a dictionary file."""

from typing import TYPE_CHECKING, Any

from .types import ReferenceSense

if TYPE_CHECKING:
    from .lookup import References

__all__ = ["ReferenceSense", "References"]


def __getattr__(name: str) -> Any:
    if name != "References":
        raise AttributeError(name)
    from .lookup import References  # the plain types should stay quick to import

    return References
