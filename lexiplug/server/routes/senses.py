"""Routes for senses and house style."""

from dataclasses import asdict
from typing import Annotated, Any

import fastapi
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from ...client.errors import Refusal
from ...client.schemas import ReferenceNames, SentenceBody, VectorRequest
from ...drafting import MAX_DRAFTS
from ...drafting.limits import MAX_HEADWORD, MAX_HINT, check_usage
from ...drafting.plan import PlannedUsage
from ...errors import LexiplugError
from ...project import Project, Suggestion
from ...rules.findings import Finding
from ...senses.types import MAX_MEANING, LookedUp, Synonym
from ...usage import Usage
from ..service import Served, Service

MAX_SENTENCES = 500
_MATCHED_AT_ONCE = 32
"""Lines matched before the server looks again at whether its client is still there."""

router = fastapi.APIRouter()


class AboutWord(BaseModel):
    """What every request about a headword has."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    headword: str = Field(min_length=1, max_length=MAX_HEADWORD, examples=["bank"])
    dictionary: str | None = Field(None, max_length=4096)
    """Needed only if the server has several."""
    lang: str | None = Field(None, max_length=35)


class LinesRequest(AboutWord):
    """A headword and lines that use it."""

    lines: list[SentenceBody] = Field([], max_length=MAX_SENTENCES)
    """By default, the word's best 200 lines in the dictionary's corpus."""


class EntryRequest(LinesRequest):
    """Lines to group by sense and to draft from."""

    count: int = Field(3, ge=1, le=MAX_DRAFTS)
    hint: str = Field("", max_length=MAX_HINT)
    """A subject or a period that steers the choice of each sense."""
    reference: ReferenceNames = ()
    """Names of references that guide the drafts, in place of the server's own; or "none"."""


class SynonymRequest(AboutWord, SentenceBody):
    """A usage to find synonyms for."""

    limit: int = Field(10, ge=1, le=100)


class CheckRequest(AboutWord):
    """A headword whose entries, or one new definition, are to be checked."""

    definition: str | None = Field(None, max_length=5000)
    """By default, the word's entries are checked as they are stored."""
    pos: str = Field("", max_length=100)


def _project(service: Service, body: AboutWord) -> Project:
    """Only a server without dictionaries does without one."""
    if body.dictionary or service.projects:
        return service.project(body.dictionary)
    return service.bare_project


def _lines(service: Service, body: LinesRequest) -> list[PlannedUsage]:
    if body.lines:
        project = _project(service, body)
        sentences = [(line.context, line.span) for line in body.lines]
        return project.planned(project.usages_of(body.headword, sentences, body.lang))
    found = service.project(body.dictionary).corpus_usages(body.headword, lang=body.lang)
    if not found:
        raise LexiplugError(f"The corpus has no line with “{body.headword}”. Send lines.")
    return found


@router.post("/v1/matches")
def matches(body: LinesRequest, service: Served, http: fastapi.Request) -> list[dict[str, Any]]:
    """The sense that each line fits, and whether it is likely a new one."""
    project = service.project(body.dictionary)
    lines = _lines(service, body)
    rows = []
    for start in range(0, len(lines), _MATCHED_AT_ONCE):
        if http.state.gone.is_set():
            break
        matched = project.match(lines[start : start + _MATCHED_AT_ONCE])
        rows += [asdict(each.read[0].usage) | each.about_fit() for each in matched]
    return rows


@router.post("/v1/entries")
async def entries(
    body: EntryRequest, service: Served, http: fastapi.Request
) -> list[dict[str, Any]]:
    """A word's lines grouped by sense, the commonest first, with drafts from each group."""
    project = _project(service, body)
    groups = await run_in_threadpool(lambda: project.group(_lines(service, body)))
    requests = [group.request(body.count, body.hint) for group in groups]
    results = await (await service.draft(project, requests, http, reference=body.reference))
    return [Suggestion.of(*pair).as_record() for pair in zip(results, groups, strict=True)]


@router.post("/v1/synonyms")
def synonyms(body: SynonymRequest, service: Served) -> list[Synonym]:
    """Words that could stand for the headword in this sentence."""
    project = _project(service, body)
    usage = project.usage_of(body.headword, body.context, body.span, body.lang)
    return project.synonyms(usage, body.limit)


@router.get("/v1/lookup")
def lookup(
    service: Served,
    meaning: Annotated[str, fastapi.Query(min_length=1, max_length=MAX_MEANING)],
    dictionary: str | None = None,
    limit: Annotated[int, fastapi.Query(ge=1, le=100)] = 10,
) -> list[LookedUp]:
    """The definitions nearest to a description, in a dictionary and its references."""
    return service.project(dictionary).lookup(meaning, limit)


@router.post("/v1/vectors")
def vectors(body: VectorRequest, service: Served) -> fastapi.Response:
    """For lexiplug's own commands: the selector's vectors, as little-endian 16-bit floats."""
    own = service.bare_project.senses.vectors(body.lang)
    usages = [each for each in body.items if isinstance(each, Usage)]
    if body.space != (own.usage_space if usages else own.definition_space):
        raise Refusal(404, "model_not_found", "This server has another sense selector.")
    for usage in usages:
        check_usage(usage)
    found = own.usages(usages) if usages else own.definitions(list(map(str, body.items)))
    return fastapi.Response(found.astype("<f2").tobytes(), media_type="application/octet-stream")


@router.post("/v1/checks")
def checks(body: CheckRequest, service: Served) -> list[Finding]:
    """Where a definition, or the word's stored entries, break the dictionary's house style."""
    project = service.project(body.dictionary)
    if body.definition is None:
        return list(project.check([body.headword], lang=body.lang))
    return project.check_definition(
        body.definition, body.headword, body.pos, lang=body.lang, by_meaning=True
    )
