"""The server's own routes."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Annotated, Any

import fastapi
from fastapi.concurrency import run_in_threadpool

from ...client.errors import Refusal
from ...client.schemas import (
    Concordance,
    ConcordanceLine,
    DictionaryInfo,
    Drafted,
    DraftRequest,
    Health,
    ModelList,
)
from ...drafting import Request, Result
from ...drafting.limits import MAX_HEADWORD, check_language
from ...drafting.records import request_from, result_record
from ...errors import LexiplugError
from ...language.tags import language_code
from ...project import Project
from ...usage import Usage
from ..service import Served, Service, event_stream, ticks

MAX_LINES = 1000

router = fastapi.APIRouter()


@router.get("/health")
async def health(service: Served) -> Health:
    """The model, its device and the state of the queue."""
    return service.health()


@router.get("/v1/models")
async def models(service: Served) -> ModelList:
    """The model that this server drafts with."""
    return ModelList(data=[service.model])


@router.get("/v1/dictionaries")
def dictionaries(service: Served) -> list[DictionaryInfo]:
    """The dictionaries named when the server started."""
    return service.describe_dictionaries()


@router.get("/v1/concordance")
def concordance(
    service: Served,
    word: Annotated[str, fastapi.Query(min_length=1, max_length=MAX_HEADWORD)],
    dictionary: str | None = None,
    order: Annotated[str, fastapi.Query(description="text, good, left, right or random")] = "good",
    pos: Annotated[str | None, fastapi.Query(description="noun, verb, adjective or adverb")] = None,
    offset: Annotated[int, fastapi.Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, fastapi.Query(ge=1, le=MAX_LINES)] = 50,
) -> Concordance:
    """Lines of a dictionary's corpus with this lemma, form or phrase."""
    corpus = service.project(dictionary).corpus
    page = corpus.search(word, order=order, pos=pos, offset=offset, limit=limit)
    lines = [ConcordanceLine.model_validate(line, from_attributes=True) for line in page.lines]
    return Concordance(total=page.total, lines=lines)


@router.post(
    "/v1/drafts",
    response_model=None,
    responses={200: {"model": Drafted, "content": {"text/event-stream": {}}}},
)
async def drafts(body: DraftRequest, service: Served, http: fastapi.Request) -> Any:
    """Ranked drafts for one usage, whole or as a stream."""
    service.check_model(body.model)
    if lang := language_code(body.lang):
        check_language(lang, service.model.id, service.model.languages)
    if body.stream:
        return event_stream(await _start_stream(service, http, body))
    [result] = await (await _queued(service, http, body))
    return result_record(result)


async def _queued(
    service: Service,
    http: fastapi.Request,
    body: DraftRequest,
    on_partial: Callable[[list[str]], object] | None = None,
) -> asyncio.Future[list[Result]]:
    if body.prepared:
        return service.submit([_request(body, _as_given(body))], http, on_partial=on_partial)
    project = service.project_if_any(body.dictionary)
    request = _request(body, await run_in_threadpool(_located, body, project))
    return await service.draft(
        project, [request], http, reference=body.reference, on_partial=on_partial
    )


def _located(body: DraftRequest, project: Project) -> list[Usage]:
    sentences = [(each.context, each.span) for each in (body, *body.evidence)]
    return project.usages_of(body.headword, sentences, body.lang)


def _as_given(body: DraftRequest) -> list[Usage]:
    usages = []
    for each in (body, *body.evidence):
        if not each.span or not body.lang:
            raise LexiplugError("A prepared request must give its language and every span.")
        usages.append(Usage(body.headword, each.context, each.span, language_code(body.lang)))
    return usages


def _request(body: DraftRequest, usages: list[Usage]) -> Request:
    cited = replace(
        usages[0], source=body.source, author=body.author, title=body.title, date=body.date
    )
    return request_from(dict(body), [cited, *usages[1:]])


async def _start_stream(
    service: Service, http: fastapi.Request, body: DraftRequest
) -> AsyncIterator[str]:
    """Submits before the stream opens, so that a refusal has its own status."""
    loop = asyncio.get_running_loop()
    news = asyncio.Event()
    latest: list[str] = []  # a slow reader skips steps, and nothing piles up

    def hear(texts: list[str]) -> None:
        nonlocal latest
        if texts != latest:
            latest = texts
            loop.call_soon_threadsafe(news.set)

    results = await _queued(service, http, body, hear if body.partial else None)

    async def events() -> AsyncIterator[str]:
        sent: list[str] = []
        async for _ in ticks(results, news):
            is_new = latest != sent
            sent = latest
            yield _event("partial", {"texts": sent}) if is_new else ":\n\n"
        try:
            yield _event("result", result_record(results.result()[0]))
        except Refusal as refusal:
            yield _event("error", refusal.body())

    return events()


def _event(name: str, data: object) -> str:
    # ASCII only: some readers would take a U+2028 in a sentence for the end of the line.
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"
