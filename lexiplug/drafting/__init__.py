"""Usage in, ranked and checked drafts out: the one path that every interface calls."""

from collections.abc import Callable

from .types import MAX_DRAFTS, Draft, Drafter, OnPartial, Request, Result

__all__ = ["MAX_DRAFTS", "Draft", "Drafter", "OnPartial", "Request", "Result", "open_drafter"]


def open_drafter(
    model: str | None = None,
    *,
    device: str | None = None,
    on_status: Callable[[str, float | None], None] | None = None,
) -> Drafter:
    """Load a starter by name, or a model folder; `standard` by default.

    `on_status` hears what is being downloaded or loaded, and the share done where that is known.
    Raises `ModelError`, as does drafting in a language that the model lacks.
    """
    from .local import LocalDrafter  # torch takes seconds to import

    return LocalDrafter.load(model, device=device, on_status=on_status)
