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
from fastapi.concurrency import run_in_threadpool

from ..client.errors import Refusal
from ..client.registry import fingerprint
from ..client.schemas import DictionaryInfo, Health, ModelInfo
from ..dictionary import Dictionary, StorageError
from ..drafting import Request, Result, open_drafter
from ..drafting.limits import check_language, check_request
from ..drafting.scheduler import Scheduler, Ticket
from ..errors import LexiplugError
from ..model.folder import find_model
from ..project import OnStatus, Project
from ..project.references import chosen_references, installed_references
from ..references import References
from ..references.lookup import NO_REFERENCE

if TYPE_CHECKING:
    from ..drafting.local import LocalDrafter

MAX_QUEUE = 256
"""Waiting requests, of people and of bulk work each: a full bulk queue turns no person away."""
_HEARTBEAT_SECONDS = 0.5
_IDLE_SECONDS = 0.2

_log = logging.getLogger(__name__)


class Service:
    """One loaded model with its queue, and a `Project` for each dictionary, known by its name."""

    def __init__(
        self,
        engine: LocalDrafter,
        dictionaries: Mapping[str, Dictionary],
        *,
        model_folder: Path,
        device: str,
        reference: Sequence[str] = (),
        max_queue: int = MAX_QUEUE,
    ) -> None:
        self.model = ModelInfo(
            id=engine.name, languages=engine.languages, fingerprint=fingerprint(model_folder)
        )
        self.scheduler = Scheduler(engine)
        self.stopping = threading.Event()
        self._device = device
        self._max_queue = max_queue
        self._version = version("lexiplug")
        self._finished = 0

        def project(dictionary: Dictionary | None) -> Project:
            opened = Project(
                dictionary, model=model_folder, device=device, server="none", reference=reference
            )
            opened.warm_up(engine.languages)
            return opened

        self.bare_project = project(None)
        self.projects = {name: project(each) for name, each in dictionaries.items()}

    def work(self) -> None:
        """Run the model on this thread until `stopping` is set, or Ctrl-C."""
        try:
            while not self.stopping.is_set():
                self.scheduler.wait(_IDLE_SECONDS)
                self.scheduler.turn()
        finally:
            self.stopping.set()
            self.scheduler.abandon(_stopping())
            for project in (self.bare_project, *self.projects.values()):
                project.close()

    def health(self) -> Health:
        """The model, and the state of the queue."""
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
        """Refuse a request that asks, by name or fingerprint, for another model."""
        if name and name not in (self.model.id, self.model.fingerprint):
            message = f"This server has only the model '{self.model.id}'."
            raise Refusal(404, "model_not_found", message)

    def project(self, name: str | None) -> Project:
        """A served dictionary's project, by name and never by path. The only one needs no name."""
        if not name and len(self.projects) == 1:
            [name] = self.projects
        if name and name in self.projects:
            return self.projects[name]
        advice = (
            f"Name one of its dictionaries: {', '.join(self.projects)}."
            if self.projects
            else "It was started without one."
        )
        cause = "The server has no such dictionary." if name else "No dictionary was chosen."
        raise Refusal(404, "dictionary_not_found", f"{cause} {advice}")

    def project_if_any(self, name: str | None) -> Project:
        """As `project`, but with no name and no only one, a project that has no dictionary."""
        return self.project(name) if name or len(self.projects) == 1 else self.bare_project

    def describe_dictionaries(self) -> list[DictionaryInfo]:
        """Each served dictionary's name, title, language and corpus size."""
        return [_described(name, project) for name, project in self.projects.items()]

    async def draft(
        self,
        project: Project,
        requests: Sequence[Request],
        http: fastapi.Request,
        *,
        reference: str | Sequence[str] = (),
        on_partial: Callable[[list[str]], object] | None = None,
    ) -> asyncio.Future[list[Result]]:
        """Prepare requests for a project and queue them. The results will have its house style."""

        def prepared() -> list[Request]:
            references = self._references(project, reference)
            return [project.prepare(request, references) for request in requests]

        def styled(results: list[Result]) -> list[Result]:
            style = project.house_style()
            return [style.applied(*pair) for pair in zip(results, requests, strict=True)]

        async def finished() -> list[Result]:
            try:
                return await run_in_threadpool(styled, await drafted)
            except LexiplugError as error:
                raise refusal_of(error) from error

        drafted = self.submit(await run_in_threadpool(prepared), http, on_partial=on_partial)
        return asyncio.ensure_future(finished())

    def _references(self, project: Project, names: str | Sequence[str]) -> References:
        if names:
            return installed_references(names, project.db)
        # A request that names none of several dictionaries may be meant for a clean room.
        is_in_doubt = project is self.bare_project and not project.references.names
        settings = (each.dictionary.settings for each in self.projects.values())
        if is_in_doubt and any(each.clean_room for each in settings):
            return References(NO_REFERENCE)
        return project.references

    def submit(
        self,
        requests: Sequence[Request],
        http: fastapi.Request,
        *,
        on_partial: Callable[[list[str]], object] | None = None,
    ) -> asyncio.Future[list[Result]]:
        """Queue all as they are, or refuse all. They are cancelled when the client leaves."""
        bulk = any(request.priority == "bulk" for request in requests)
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


def load_service(
    model: str | None,
    dictionaries: Mapping[str, Dictionary],
    *,
    device: str | None,
    reference: Sequence[str],
    batch_size: int | None,
    on_status: OnStatus,
) -> Service:
    """Load a model in this process, to be served with these dictionaries."""
    chosen_references(reference, None)  # a wrong name is refused before the model loads
    engine = open_drafter(model, device=device, on_status=on_status)
    engine.batch_size = batch_size or engine.batch_size
    return Service(
        engine,
        dictionaries,
        model_folder=find_model(model),
        device=str(engine.model.device),
        reference=reference,
    )


def _described(name: str, project: Project) -> DictionaryInfo:
    settings = project.dictionary.settings
    sources = project.corpus.sources()
    lang = settings.lang or next((source.lang for source in sources), "")
    tokens = sum(source.tokens for source in sources)
    return DictionaryInfo(name=name, title=settings.title or name, lang=lang, tokens=tokens)


def _stopping() -> Refusal:
    return Refusal(503, "stopping", "The server is stopping.")


def refusal_of(error: LexiplugError) -> Refusal:
    """The HTTP answer for a failure."""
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
    """An answer made of server-sent events."""
    headers = {"Cache-Control": "no-store"}
    return fastapi.responses.StreamingResponse(events, 200, headers, "text/event-stream")


async def _service(http: fastapi.Request) -> Service:
    service: Service = http.app.state.service
    return service


Served = Annotated[Service, fastapi.Depends(_service)]
