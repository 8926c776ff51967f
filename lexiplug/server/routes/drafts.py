"""The server's own routes."""

import asyncio
import json
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Annotated, Any

import fastapi
from fastapi.concurrency import run_in_threadpool

from lexiplug.client.errors import Refusal
from lexiplug.client.schemas import (
    Concordance,
    ConcordanceLine,
    DictionaryInfo,
    Drafted,
    DraftRequest,
    Health,
    Models,
)
from lexiplug.corpus.store import Corpus
from lexiplug.drafting import Request
from lexiplug.drafting.limits import MAX_HEADWORD, check_language
from lexiplug.drafting.records import result_record

from ..questions import language_of, usages_in
from ..service import Served, Service, event_stream, ticks

MAX_LINES = 1000

router = fastapi.APIRouter()


@router.get("/health")
async def health(service: Served) -> Health:
    """The model, its device and the state of the queue."""
    return service.health()


@router.get("/v1/models")
async def models(service: Served) -> Models:
    """The model that this server drafts with."""
    return Models(data=[service.model])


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
    corpus = Corpus(service.dictionary(dictionary))
    page = corpus.search(word, order=order, pos=pos, offset=offset, limit=limit)
    lines = [ConcordanceLine.model_validate(line, from_attributes=True) for line in page.lines]
    return Concordance(total=page.total, lines=lines)


@router.post(
    "/v1/drafts", response_model=Drafted, responses={200: {"content": {"text/event-stream": {}}}}
)
async def drafts(body: DraftRequest, service: Served, http: fastapi.Request) -> Any:
    """Ranked drafts for one usage, whole or as a stream."""
    service.check_model(body.model)
    if lang := language_of(body.lang):
        check_language(lang, service.model.id, service.model.languages)
    usage, *more = await run_in_threadpool(usages_in, body.headword, [body, *body.evidence], lang)
    usage = replace(usage, source=body.source)
    request = Request(usage, body.count, body.start, body.avoid, tuple(more), body.gloss)
    if body.stream:
        return event_stream(_start_stream(service, http, request, body))
    [result] = await service.submit([request], http, bulk=body.priority == "bulk")
    return result_record(result)


def _start_stream(
    service: Service, http: fastapi.Request, request: Request, body: DraftRequest
) -> AsyncIterator[str]:
    """Submits before the stream opens, so that a refusal has its own status."""
    loop, news = asyncio.get_running_loop(), asyncio.Event()
    latest: list[str] = []  # a slow reader skips steps, and nothing piles up

    def hear(texts: list[str]) -> None:
        nonlocal latest
        if texts != latest:
            latest = texts
            loop.call_soon_threadsafe(news.set)

    results = service.submit(
        [request], http, bulk=body.priority == "bulk", on_partial=hear if body.partial else None
    )

    async def events() -> AsyncIterator[str]:
        sent: list[str] = []
        async for _ in ticks(results, news):
            is_new, sent = latest != sent, latest
            yield _event("partial", {"texts": sent}) if is_new else ":\n\n"
        try:
            yield _event("result", result_record(results.result()[0]))
        except Refusal as refusal:
            yield _event("error", refusal.body())

    return events()


def _event(name: str, data: object) -> str:
    # ASCII only: some readers would take a U+2028 in a sentence for the end of the line.
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"
