"""Usage in, ranked and checked drafts out: the one path that every interface calls."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from .limits import check_language
from .types import MAX_DRAFTS, Draft, Drafter, OnPartial, Request, Result, ScoredSense

if TYPE_CHECKING:
    from .local import LocalDrafter

__all__ = [
    "MAX_DRAFTS",
    "Draft",
    "Drafter",
    "OnPartial",
    "Request",
    "Result",
    "ScoredSense",
    "open_drafter",
]


def open_drafter(
    model: str | None = None,
    *,
    device: str | None = None,
    lang: str | None = None,
    on_status: Callable[[str, float | None], None] | None = None,
) -> LocalDrafter:
    """Load a starter by name, or a model folder, in this process; `standard` by default.

    A model that lacks `lang` is refused before anything is downloaded. `on_status` hears what is
    being downloaded or loaded, and the share done where that is known. Raises `ModelError`.
    """
    from ..model.folder import find_model, read_config

    folder = find_model(model)
    config = read_config(folder)
    if lang:
        check_language(lang, config.name, config.languages)
    on_status = on_status or (lambda message, share: None)
    on_status("Loading the model", None)

    from ..model.factory import build_model  # torch takes seconds to import
    from ..model.memorised import MemorisedDefinitions
    from ..selector.by_language import Selectors
    from .local import LocalDrafter

    memorised = MemorisedDefinitions.read(folder)
    selectors = Selectors(folder, device, on_status)
    loaded = build_model(
        config, folder, shared_encoder=selectors, device=device, on_status=on_status
    )
    loaded.load_weights(folder)
    if config.ranks_by_selector(first := lang or config.languages[0]):
        selectors.of(first)
    return LocalDrafter(loaded, memorised, selectors)
