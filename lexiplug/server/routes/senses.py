"""Routes for senses and house style."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any

import fastapi
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from lexiplug.client.errors import Refusal
from lexiplug.client.schemas import Sentence, VectorRequest
from lexiplug.corpus.store import Corpus
from lexiplug.drafting import MAX_DRAFTS
from lexiplug.drafting.limits import MAX_HEADWORD, check_usage
from lexiplug.drafting.plan import PlannedUsage
from lexiplug.errors import LexiplugError
from lexiplug.rules.checker import Checker, Finding
from lexiplug.senses import proposals
from lexiplug.senses.finder import MAX_MEANING
from lexiplug.senses.types import LookedUp, Synonym
from lexiplug.usage import Usage

from ..questions import language_of, usages_in
from ..service import Served, Service

MAX_SENTENCES = 500
_CORPUS_LINES = 200

router = fastapi.APIRouter()


class AboutWord(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    headword: str = Field(min_length=1, max_length=MAX_HEADWORD, examples=["bank"])
    dictionary: str | None = Field(None, max_length=4096)
    """Needed only if the server has several."""
    lang: str | None = Field(None, max_length=35)


class Lines(AboutWord):
    lines: list[Sentence] = Field([], max_length=MAX_SENTENCES)
    """By default, the word's best 200 lines in the dictionary's corpus."""


class EntryRequest(Lines):
    count: int = Field(3, ge=1, le=MAX_DRAFTS)


class SynonymRequest(AboutWord, Sentence):
    limit: int = Field(10, ge=1, le=100)


class CheckRequest(AboutWord):
    definition: str | None = Field(None, max_length=5000)
    """By default, the word's entries are checked as they are stored."""
    pos: str = Field("", max_length=100)


def _items(service: Service, body: Lines) -> list[PlannedUsage]:
    lang = language_of(body.lang)
    if body.lines:
        return [PlannedUsage(usage) for usage in usages_in(body.headword, body.lines, lang)]
    corpus = Corpus(service.dictionary(body.dictionary))
    found = corpus.search(body.headword, order="good", limit=_CORPUS_LINES, lang=lang or None)
    if not found.lines:
        raise LexiplugError(f"The corpus has no line with “{body.headword}”. Send lines.")
    return [PlannedUsage(line.usage(body.headword), line=line.example()) for line in found.lines]


@router.post("/v1/matches")
def matches(body: Lines, service: Served) -> list[dict[str, Any]]:
    """The sense that each line fits, and whether it is likely a new one."""
    service.dictionary(body.dictionary)
    finder, items = service.finder(body.dictionary), _items(service, body)
    return [
        asdict(each.read[0].usage) | each.about_fit()
        for each in proposals.with_look_ups(proposals.by_usage(items, finder), finder)
    ]


@router.post("/v1/entries")
async def entries(
    body: EntryRequest, service: Served, http: fastapi.Request
) -> list[dict[str, Any]]:
    """A word's lines grouped by sense, the commonest first, with drafts from each group."""

    def grouped() -> Sequence[proposals.Proposal]:
        finder = service.finder(body.dictionary)
        return proposals.by_sense(_items(service, body), finder, match=finder.has_dictionary)

    groups = await run_in_threadpool(grouped)
    results = await service.submit([group.request(body.count) for group in groups], http)
    return [group.record(result) for group, result in zip(groups, results, strict=True)]


@router.post("/v1/synonyms")
def synonyms(body: SynonymRequest, service: Served) -> list[Synonym]:
    """Words that could stand for the headword in this sentence."""
    (usage,) = usages_in(body.headword, [body], language_of(body.lang))
    return service.finder(body.dictionary).synonyms(usage, body.limit)


@router.get("/v1/lookup")
def lookup(
    service: Served,
    meaning: Annotated[str, fastapi.Query(min_length=1, max_length=MAX_MEANING)],
    dictionary: str | None = None,
    limit: Annotated[int, fastapi.Query(ge=1, le=100)] = 10,
) -> list[LookedUp]:
    """The definitions nearest to a description, in a dictionary and its references."""
    service.dictionary(dictionary)
    return service.finder(dictionary).find(meaning, limit)


@router.post("/v1/vectors")
def vectors(body: VectorRequest, service: Served) -> fastapi.Response:
    """For lexiplug's own commands: the selector's vectors, as little-endian 16-bit floats."""
    own = service.bare_finder.vectors(body.lang)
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
    dictionary = service.dictionary(body.dictionary)
    same = service.finder(body.dictionary).mean_the_same
    with Checker(dictionary, lang=language_of(body.lang), mean_the_same=same) as checker:
        if body.definition is None:
            return list(checker.word(body.headword))
        return checker.new_definition(body.definition, body.headword, body.pos)
