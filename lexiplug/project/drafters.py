"""Which model drafts for a project, where it runs, and what happens on the way there and back."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from .. import drafting
from ..drafting import Drafter, OnPartial, Request, Result

if TYPE_CHECKING:
    from .project import Project

StrPath = str | os.PathLike[str]
OnStatus = Callable[[str, float | None], None]
"""Receives what is under way, and the share of it that is done where that is known."""

NO_SERVER = "none"


def resolve_model(model: StrPath | None, db: StrPath | None) -> str | None:
    """The starter's name or the folder that `model` means for the dictionary `db`.

    It may name one of the dictionary's own models. With no name, the answer is the dictionary's
    default model, or None if it has never chosen one.
    """
    name = os.fspath(model) if model else None
    if not db:
        return name
    from ..drafting.models import DictionaryModels

    return DictionaryModels(Path(db)).resolve(name)


def open_engine(
    model: str | None, *, device: str | None, server: str, lang: str | None, on_status: OnStatus
) -> Drafter:
    """The server at the URL `server`; or else one of the user's that has `model`; or the model."""
    from ..client import discovery

    load = partial(drafting.open_drafter, model, device=device, lang=lang, on_status=on_status)
    if server == NO_SERVER:
        return load()
    if server:
        remote = discovery.named_server(server, model)
        on_status(f"Using the server at {remote.url}", None)
        return remote
    found = discovery.own_server(model, device)
    if not found:
        return load()
    record, remote = found
    on_status(f"Using the server at {remote.url}", None)
    return discovery.WithFallback(record, remote, load)


class ProjectDrafter:
    """Prepares each request for a project, and gives its drafts the dictionary's house style.

    `engine` is the model or server that does the drafting. Callbacks get the caller's own requests.
    """

    def __init__(self, engine: Drafter, project: Project) -> None:
        self.engine = engine
        self.name = engine.name
        self.languages = engine.languages
        self._project = project

    def draft(
        self,
        requests: Iterable[Request],
        *,
        on_partial: OnPartial | None = None,
        cancelled: Callable[[Request], bool] | None = None,
    ) -> Iterator[Result]:
        """Yield one result a request, in order, in the style that the dictionary has now."""
        style = self._project.house_style()
        unanswered: deque[Request] = deque()
        originals: dict[int, Request] = {}

        def prepared() -> Iterator[Request]:
            for request in requests:
                sent = self._project.prepare(request)
                originals[id(sent)] = request
                unanswered.append(sent)
                yield sent

        def hear(sent: Request, texts: list[str]) -> None:
            if on_partial:
                on_partial(originals[id(sent)], texts)

        def is_cancelled(sent: Request) -> bool:
            return bool(cancelled and cancelled(originals[id(sent)]))

        results = self.engine.draft(
            prepared(),
            on_partial=hear if on_partial else None,
            cancelled=is_cancelled if cancelled else None,
        )
        for result in results:
            yield style.applied(result, originals.pop(id(unanswered.popleft())))
