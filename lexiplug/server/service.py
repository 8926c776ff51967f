"""What the routes share: one model, its queue, and the dictionaries named at the start."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from concurrent.futures import Future
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import fastapi

from ..client.errors import Refusal
from ..client.schemas import DictionaryInfo, Health, Model
from ..corpus.store import Corpus
from ..dictionary import Dictionary, StorageError
from ..drafting import Request, Result
from ..drafting.limits import check_language, check_request
from ..drafting.scheduler import Scheduler, Ticket
from ..errors import LexiplugError
from ..senses.finder import SenseFinder

if TYPE_CHECKING:
    from ..drafting.local import LocalDrafter

MAX_QUEUE = 256
"""Waiting requests, of people and of bulk work each: a full bulk queue turns no person away."""
_HEARTBEAT_SECONDS = 0.5
_IDLE_SECONDS = 0.2

_log = logging.getLogger(__name__)


class Service:
    def __init__(
        self,
        engine: "LocalDrafter",
        fingerprint: str,
        device: str,
        dictionaries: Mapping[str, Dictionary],
        max_queue: int = MAX_QUEUE,
        model_folder: Path | None = None,
    ) -> None:
        self.model = Model(id=engine.name, languages=engine.languages, fingerprint=fingerprint)
        self.scheduler = Scheduler(engine)
        self.stopping = threading.Event()
        self._device, self._dictionaries, self._max_queue = device, dictionaries, max_queue
        self._version, self._finished = version("lexiplug"), 0
        self.bare_finder = bare = SenseFinder(None, model_folder, device=device)
        self._finders = {
            each: bare.for_dictionary(each) if each else bare
            for each in (None, *dictionaries.values())
        }

    def work(self) -> None:
        """Run the model on this thread until `stopping` is set, or Ctrl-C."""
        try:
            while not self.stopping.is_set():
                self.scheduler.wait(_IDLE_SECONDS)
                self.scheduler.turn()
        finally:
            self.stopping.set()
            self.scheduler.abandon(_stopping())
            for finder in self._finders.values():
                finder.close()

    def health(self) -> Health:
        return Health(
            version=self._version,
            model=self.model,
            device=self._device,
            batch_size=self.scheduler.batch_size,
            running=self.scheduler.running(),
            waiting=self.scheduler.waiting(bulk=False) + self.scheduler.waiting(bulk=True),
            finished=self._finished,
        )

    def check_model(self, name: str | None) -> None:
        if name and name not in (self.model.id, self.model.fingerprint):
            message = f"This server has only the model '{self.model.id}'."
            raise Refusal(404, "model_not_found", message)

    def dictionary(self, name: str | None) -> Dictionary:
        """By name, never by path. The only one needs no name."""
        if not name and len(self._dictionaries) == 1:
            [name] = self._dictionaries
        if name and name in self._dictionaries:
            return self._dictionaries[name]
        advice = (
            f"Name one of its dictionaries: {', '.join(self._dictionaries)}."
            if self._dictionaries
            else "Start it with --db FILE."
        )
        cause = "The server has no such dictionary." if name else "No dictionary was chosen."
        raise Refusal(404, "dictionary_not_found", f"{cause} {advice}")

    def finder(self, name: str | None) -> SenseFinder:
        """On a server without dictionaries, one that has none."""
        return self._finders[self.dictionary(name) if name or self._dictionaries else None]

    def all_dictionaries(self) -> list[Dictionary]:
        return list(self._dictionaries.values())

    def describe_dictionaries(self) -> list[DictionaryInfo]:
        return [_described(name, each) for name, each in self._dictionaries.items()]

    def submit(
        self,
        requests: Sequence[Request],
        http: fastapi.Request,
        *,
        bulk: bool = False,
        on_partial: Callable[[list[str]], object] | None = None,
    ) -> asyncio.Future[list[Result]]:
        """Queue all or refuse all. They are cancelled when the client of `http` leaves."""
        for request in requests:
            check_language(request.usage.lang, self.model.id, self.model.languages)
            check_request(request)
        if self.stopping.is_set():
            raise _stopping()
        if self.scheduler.waiting(bulk=bulk) + len(requests) > self._max_queue:
            message = f"The queue is full ({self._max_queue} requests). Try again in a moment."
            raise Refusal(429, "queue_full", message)
        tickets = [Ticket(each, bulk, on_partial, http.state.gone.is_set) for each in requests]
        for ticket in tickets:
            self.scheduler.submit(ticket)
        return asyncio.ensure_future(self._results([ticket.outcome for ticket in tickets]))

    async def _results(self, outcomes: list[Future[Result]]) -> list[Result]:
        try:
            results = await asyncio.gather(*map(asyncio.wrap_future, outcomes))
        except Refusal:
            raise
        except LexiplugError as error:
            raise Refusal(503, "model_failed", str(error)) from error
        except Exception as error:
            _log.exception("The model failed")
            raise Refusal(500, "model_failed", "The model failed; see the server's log.") from error
        self._finished += sum(bool(result.drafts) for result in results)
        return results


def _described(name: str, dictionary: Dictionary) -> DictionaryInfo:
    settings, sources = dictionary.settings, Corpus(dictionary).sources()
    lang = settings.lang or next((source.lang for source in sources), "")
    tokens = sum(source.tokens for source in sources)
    return DictionaryInfo(name=name, title=settings.title or name, lang=lang, tokens=tokens)


def _stopping() -> Refusal:
    return Refusal(503, "stopping", "The server is stopping.")


def refusal_of(error: LexiplugError) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, StorageError):
        return Refusal(503, "storage", str(error))
    return Refusal(400, "bad_request", str(error))


async def ticks(
    results: asyncio.Future[list[Result]], news: asyncio.Event | None = None
) -> AsyncIterator[None]:
    """Until the results are in: whenever there is news, and often enough to show a sign of life."""
    wake = news or asyncio.Event()
    results.add_done_callback(lambda _: wake.set())
    while not results.done():
        timer = asyncio.get_running_loop().call_later(_HEARTBEAT_SECONDS, wake.set)
        await wake.wait()
        timer.cancel()
        wake.clear()
        if not results.done():
            yield


def event_stream(events: AsyncIterator[str]) -> fastapi.responses.StreamingResponse:
    headers = {"Cache-Control": "no-store"}
    return fastapi.responses.StreamingResponse(events, 200, headers, "text/event-stream")


async def _service(http: fastapi.Request) -> Service:
    service: Service = http.app.state.service
    return service


Served = Annotated[Service, fastapi.Depends(_service)]
