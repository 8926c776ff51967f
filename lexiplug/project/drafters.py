"""Which model drafts for a project, and where it runs."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .. import drafting
from ..drafting import Drafter
from ..processes import process_count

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


def server_setting(server: str | None) -> str:
    """From `server` or LEXIPLUG_SERVER: a URL, "none", or empty for any of the user's own."""
    setting = (server or os.environ.get("LEXIPLUG_SERVER", "")).strip()
    # Under `accelerate launch`, one server would do the work of all the processes.
    if setting.lower() == NO_SERVER or (not setting and process_count() > 1):
        return NO_SERVER
    return setting


@dataclass(frozen=True, kw_only=True)
class ModelChoice:
    """The model that the user `asked` for, if any, and the `server_setting` and device for it."""

    asked: StrPath | None
    db: Path | None
    device: str | None
    server: str

    @property
    def model(self) -> str | None:
        """The model's name or folder, given the dictionary's own models; None for the default."""
        return resolve_model(self.asked, self.db)

    @property
    def names_a_server(self) -> bool:
        """Whether it is a server's to say which model there is."""
        return self.server not in ("", NO_SERVER)

    def open(self, lang: str | None, on_status: OnStatus) -> Drafter:
        """The server that is named; or else one of the user's that has the model; or the model."""
        from ..client import discovery

        if self.names_a_server:
            # Its own model is meant, and not the dictionary's, unless one was asked for.
            remote = discovery.named_server(self.server, self.model if self.asked else None)
            on_status(f"Using the server at {remote.url}", None)
            return remote
        model = self.model
        load = partial(
            drafting.open_drafter, model, device=self.device, lang=lang, on_status=on_status
        )
        found = None if self.server == NO_SERVER else discovery.own_server(model, self.device)
        if not found:
            return load()
        record, remote = found
        on_status(f"Using the server at {remote.url}", None)
        return discovery.WithFallback(record, remote, load)
