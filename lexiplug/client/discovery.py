"""Finds a server that has the model asked for."""

import os
import ssl
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from ..drafting import Drafter, OnPartial, Request, Result
from ..errors import InputError, LexiplugError, ModelError
from ..model.folder import find_model
from ..usage import Usage
from .addresses import is_loopback, parse_url
from .errors import ServerError, ServerGone
from .registry import ServerRecord, fingerprint, is_token, read_token, running_servers, token_path

if TYPE_CHECKING:
    import numpy as np

    from .remote import RemoteDrafter


def named_server(address: str, model: str | None) -> RemoteDrafter:
    """The server at `address`. With no model named, whichever it has will do."""
    url = parse_url(address)
    own = None
    if is_loopback(url.hostname or ""):
        own = next((each for each in running_servers() if each.port == url.port), None)
    drafter = _connect_to_own(own) if own else _connect_to_other(url.geturl())
    if model and not _has_model(drafter, model):
        served = f"'{drafter.name}'" if drafter.name != model else "another build of it"
        raise ModelError(
            f"You asked for the model '{model}', and {drafter.url} has {served}. "
            "Name no model to use that one, or choose the server 'none' to load your own."
        ).see("model", "server")
    return drafter


def own_server(model: str | None, device: str | None) -> tuple[ServerRecord, RemoteDrafter] | None:
    """One of the user's servers that would give the same drafts as loading the model here."""
    wanted = ""
    for record in running_servers():
        wanted = wanted or fingerprint(find_model(model))
        with suppress(LexiplugError, OSError):
            drafter = _connect_to_own(record)
            health = drafter.health
            devices = ("auto", health.device, health.device.partition(":")[0])
            is_same = (health.model.fingerprint, health.version) == (wanted, version("lexiplug"))
            if is_same and (device or "auto").lower() in devices:
                return record, drafter
    return None


class ServerEncoder:
    """Gets vectors from one of the user's own servers, which spares loading a selector here."""

    def __init__(self) -> None:
        self._connected: dict[ServerRecord, RemoteDrafter] = {}

    def __call__(
        self, lang: str, space: str, items: Sequence[str] | Sequence[Usage]
    ) -> np.ndarray | None:
        """The vectors of `items`, or None if no server has the selector that `space` names."""
        import numpy as np

        for record in running_servers():
            with suppress(LexiplugError, OSError):
                if record not in self._connected:
                    self._connected[record] = _connect_to_own(record)
                found = self._connected[record].vectors(lang, space, items)
                return np.frombuffer(found, "<f2").reshape(len(items), -1)
        return None


class WithFallback:
    """Uses a server that was found unasked. If it goes away, loads the model and carries on.

    A server that is there and refuses is not replaced: out of memory, say, a second copy of the
    model would only make things worse.
    """

    def __init__(self, record: ServerRecord, remote: Drafter, load: Callable[[], Drafter]) -> None:
        self.name = remote.name
        self.languages = remote.languages
        self._record = record
        self._remote = remote
        self._load = load
        self._local: Drafter | None = None

    def draft(
        self,
        requests: Iterable[Request],
        *,
        on_partial: OnPartial | None = None,
        cancelled: Callable[[Request], bool] | None = None,
    ) -> Iterator[Result]:
        """Yield one result a request, in order, wherever each is drafted."""
        waiting = iter(requests)
        unanswered: deque[Request] = deque()

        def while_alive() -> Iterator[Request]:
            for request in waiting:
                unanswered.append(request)
                if len(unanswered) == 1 and not self._record.is_alive():
                    raise ServerGone("The server has stopped.")
                yield request

        if not self._local:
            with suppress(ServerGone):
                results = self._remote.draft(
                    while_alive(), on_partial=on_partial, cancelled=cancelled
                )
                for result in results:
                    unanswered.popleft()
                    yield result
                return
            self._local = self._load()
        rest = chain(unanswered, waiting)
        yield from self._local.draft(rest, on_partial=on_partial, cancelled=cancelled)


def _has_model(drafter: RemoteDrafter, model: str) -> bool:
    try:
        return fingerprint(find_model(model)) == drafter.health.model.fingerprint
    except ModelError:  # a team's own model may be on the server alone
        return model == drafter.name


def _connect_to_own(record: ServerRecord) -> RemoteDrafter:
    from .remote import RemoteDrafter

    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if record.certificate:
        # Its certificate names the machine, not the loopback address: trust that very one instead.
        trust.load_verify_locations(record.certificate)
        trust.check_hostname = False
        trust.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    return RemoteDrafter(record.url, read_token(token_path(tls=bool(record.certificate))), trust)


def _connect_to_other(url: str) -> RemoteDrafter:
    """The user's own token is never offered to a server that is not theirs."""
    from .remote import RemoteDrafter

    if not is_token(token := os.environ.get("LEXIPLUG_TOKEN", "").strip()):
        raise ServerError(
            f"No server of yours is running at {url}. Start one with `lexiplug serve`; or, if it "
            "is someone else's, set LEXIPLUG_TOKEN to the content of its token file."
        )
    authority = os.environ.get("LEXIPLUG_CA_FILE") or None
    try:
        trust = ssl.create_default_context(cafile=authority)
    except OSError as error:
        raise InputError(Path(authority or ""), "no PEM certificate can be read here.") from error
    return RemoteDrafter(url, token, trust)
