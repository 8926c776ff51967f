"""Draft dictionary definitions from corpus sentences, on your own machine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import check as check
    from .api import define as define
    from .api import draft_entry as draft_entry
    from .api import open_drafter as open_drafter
    from .api import open_senses as open_senses
    from .api import suggest as suggest
    from .corpus.store import Corpus as Corpus
    from .dictionary import Dictionary as Dictionary
    from .dictionary import Entry as Entry
    from .dictionary import Example as Example
    from .dictionary import Rules as Rules
    from .dictionary import Sense as Sense
    from .dictionary import StoredDraft as StoredDraft
    from .drafting import Draft as Draft
    from .drafting import Drafter as Drafter
    from .drafting import Request as Request
    from .drafting import Result as Result
    from .errors import LexiplugError as LexiplugError
    from .exchange import export_file as export_file
    from .exchange import import_file as import_file
    from .project import Project as Project
    from .project import Suggestion as Suggestion
    from .usage import Usage as Usage

# Imported on first use, since every command starts by importing this package.
_EXPORTS = {
    "api": ("check", "define", "draft_entry", "open_drafter", "open_senses", "suggest"),
    "corpus.store": ("Corpus",),
    "dictionary": ("Dictionary", "Entry", "Example", "Rules", "Sense", "StoredDraft"),
    "drafting": ("Draft", "Drafter", "Request", "Result"),
    "errors": ("LexiplugError",),
    "exchange": ("export_file", "import_file"),
    "project": ("Project", "Suggestion"),
    "usage": ("Usage",),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)

if not TYPE_CHECKING:  # a type checker would take any misspelt name for an attribute

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'lexiplug' has no attribute '{name}'")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
