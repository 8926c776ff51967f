"""Chat completions in OpenAI's shape, for tools that have a setting for their AI endpoint."""

import asyncio
import json
import re
import secrets
import time
from collections.abc import AsyncIterator
from typing import Any

import fastapi
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from ...client.errors import Refusal
from ...drafting import MAX_DRAFTS, Request, Result
from ...errors import LexiplugError
from ..questions import best_drafts, usages_asked
from ..service import Served, event_stream, ticks

# Some tools let the endpoint be changed but not the model. The answer names the real one.
_ANY_MODEL = re.compile(r"lexiplug|default|(chat)?gpt-.*|o\d.*")

router = fastapi.APIRouter()


class ContentPart(BaseModel):
    """One part of a message. Only text is read."""

    type: str
    text: str = ""


class Message(BaseModel):
    """One turn of a chat."""

    role: str
    content: str | list[ContentPart] | None = None

    def text(self) -> str:
        """Its text, whether that came whole or in parts."""
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class ResponseFormat(BaseModel):
    """The kind of answer wanted. Only "text" is offered."""

    type: str


class Chat(BaseModel):
    """Other fields, such as `temperature` and `max_tokens`, are accepted and have no effect."""

    messages: list[Message] = Field(min_length=1)
    model: str | None = None
    n: int | None = Field(None, ge=1, le=MAX_DRAFTS)
    stream: bool | None = False
    response_format: ResponseFormat | None = None


@router.post("/v1/chat/completions", responses={200: {"content": {"text/event-stream": {}}}})
async def chat_completions(body: Chat, service: Served, http: fastapi.Request) -> Any:
    """Defines the word of the last user message. Each choice is one draft, the best first."""
    if not _ANY_MODEL.fullmatch(body.model or ""):
        service.check_model(body.model)
    if body.response_format and body.response_format.type != "text":
        raise LexiplugError("This route answers in plain text. For JSON, call /v1/drafts.")
    question = next((each.text() for each in reversed(body.messages) if each.role == "user"), "")
    project, usages = await run_in_threadpool(
        usages_asked,
        question,
        service.project_if_any(None),
        list(service.projects.values()),
        service.model.languages,
    )
    count = body.n or 1
    # Asked for one, the search would have no rivals to choose the best from.
    requests = [Request(usage, max(count, 2)) for usage in usages[:count]]
    results = await service.draft(project, requests, http)
    head = {
        "id": f"chatcmpl-{secrets.token_hex(12)}",
        "created": int(time.time()),
        "model": service.model.id,
    }
    if body.stream:
        return event_stream(_chunks(head, results, count))
    choices = [
        {"index": index, "message": message, "finish_reason": "stop", "logprobs": None}
        for index, message in enumerate(_messages(await results, count))
    ]
    return head | {"object": "chat.completion", "choices": choices}


def _messages(results: list[Result], count: int) -> list[dict[str, str | None]]:
    """With no draft, a refusal: as content, a tool would store the reason as the definition."""
    drafts = best_drafts(results)[:count]
    if not drafts:
        return [{"role": "assistant", "content": None, "refusal": results[0].note}]
    return [
        {"role": "assistant", "content": draft.text, "refusal": None, "guided_by": draft.guided_by}
        for draft in drafts
    ]


async def _chunks(
    head: dict[str, Any], results: asyncio.Future[list[Result]], count: int
) -> AsyncIterator[str]:
    """A chunk cannot be taken back and a draft may yet fail its checks, so each comes whole."""
    async for _ in ticks(results):
        yield ":\n\n"
    try:
        messages = _messages(results.result(), count)
    except Refusal as refusal:
        yield f"data: {json.dumps(refusal.body())}\n\n"
        return
    for index, message in enumerate(messages):
        for delta, reason in ((message, None), ({}, "stop")):
            choice = {"index": index, "delta": delta, "finish_reason": reason}
            chunk = head | {"object": "chat.completion.chunk", "choices": [choice]}
            yield f"data: {json.dumps(chunk)}\n\n"
    yield "data: [DONE]\n\n"
