"""Answers Lexonomy's Sketch Engine calls, so that its menus show drafts and corpus lines."""

import re
from collections.abc import Awaitable, Callable, Coroutine
from typing import Annotated, Any

import fastapi
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from pydantic import Field

from ...corpus.types import Line
from ...drafting import Draft, Request
from ...drafting.limits import MAX_HEADWORD
from ...errors import LexiplugError
from ..questions import MAX_QUESTION, best_drafts, usages_asked
from ..service import Served, Service

_BASE = "/bonito/run.cgi"
_LIMIT = 40
_DEFINITION_WORD = re.compile(r'\[lc="([^ ]+?)"\|lemma_lc="\1"\]')
_CQL_TOKEN = re.compile(r'\s*\[\s*(lemma|lemma_lc|word|lc)\s*=\s*"((?:[^"\\]|\\.)+)"\s*\]\s*')
_CQL_OPERATOR = re.compile(r"[.*+?^${}()|\[\]]")
# The classic editor shows these strings as HTML, so nothing in them may open a tag.
_NO_TAGS = str.maketrans("<>", "‹›")

Json = dict[str, Any]
Cql = Annotated[str, Field(max_length=MAX_QUESTION)]
Word = Annotated[str, fastapi.Query(max_length=MAX_HEADWORD)]


class _ErrorsShown(APIRoute):
    """Lexonomy shows the `error` of a 200 answer, and of any other only that loading failed."""

    def get_route_handler(self) -> Callable[[fastapi.Request], Coroutine[Any, Any, Any]]:
        handle: Callable[[fastapi.Request], Awaitable[Any]] = super().get_route_handler()

        async def handle_errors(http: fastapi.Request) -> Any:
            try:
                return await handle(http)
            except LexiplugError as error:
                return JSONResponse({"error": str(error)})

        return handle_errors


router = fastapi.APIRouter(route_class=_ErrorsShown, tags=["Lexonomy"])


@router.get("/ca/api/corpora")
@router.get("//ca/api/corpora", include_in_schema=False)  # as Lexonomy joins it
def corpora(service: Served) -> Json:
    """The served dictionaries, as corpora."""
    data = [
        {
            "corpname": each.name,
            "name": each.title.translate(_NO_TAGS),
            "language_name": each.lang.translate(_NO_TAGS),
            "sizes": {"tokencount": each.tokens},
        }
        for each in service.describe_dictionaries()
    ]
    return {"data": data}


@router.get(f"{_BASE}/view")
async def view(
    service: Served,
    http: fastapi.Request,
    q: Annotated[list[Cql], fastapi.Query()],
    corpname: str = "",
) -> Json:
    """Drafts for the query of "Find definitions"; examples for any other."""
    if not any(re.search(r'ws\(.*"definitions"', each) for each in q[1:]):
        lines = await run_in_threadpool(_examples, service, corpname, *_read_cql(q[0][1:]))
        return {"Lines": [_spaced(line) for line in lines]}
    question = " ".join(_DEFINITION_WORD.findall(q[0]))
    project = service.project(corpname)
    _, usages = await run_in_threadpool(
        usages_asked, question, project, [project], service.model.languages
    )
    results = await (await service.draft(project, [Request(usage) for usage in usages], http))
    if not (drafts := best_drafts(results)):
        raise LexiplugError(results[0].note)
    return {"Lines": [_draft_row(draft) for draft in drafts]}


@router.get(f"{_BASE}/first")
def first(service: Served, corpname: str = "", iquery: str = "", cql: Cql = "") -> Json:
    """Examples for the classic editor."""
    lines = _examples(service, corpname, *(_read_cql(cql) if cql else (iquery, False)))
    parts = ((line.left, line.keyword, line.right) for line in lines)
    return {"Lines": [_row(*(text.translate(_NO_TAGS) for text in each)) for each in parts]}


@router.get(f"{_BASE}/thes")
def thesaurus(service: Served, lemma: Word, corpname: str = "") -> Json:
    """The dictionary's synonyms, then words that the corpus uses alike."""
    words = service.project(corpname).similar_words(lemma.strip(), _LIMIT)
    return {"Words": [{"word": w.translate(_NO_TAGS), "source": s} for w, s in words.items()]}


@router.get(f"{_BASE}/wsketch")
def collocations(service: Served, lemma: Word, corpname: str = "") -> Json:
    """Collocates, by logDice."""
    found = service.project(corpname).corpus.collocates(lemma.strip(), limit=_LIMIT)
    items = [
        {"word": each.word.translate(_NO_TAGS), "count": each.count, "score": each.score}
        for each in found
    ]
    return {"Items": items}


def _examples(service: Service, corpname: str, word: str, exact: bool) -> list[Line]:
    word = word.strip()
    if not 0 < len(word) <= MAX_HEADWORD:
        raise LexiplugError(f"Search for a word or phrase of at most {MAX_HEADWORD} characters.")
    corpus = service.project(corpname).corpus
    return corpus.search(word, order="good", limit=_LIMIT, exact=exact).lines


def _read_cql(query: str) -> tuple[str, bool]:
    """The words of a query, and whether only that very form is wanted."""
    tokens = _CQL_TOKEN.findall(query)
    unescaped = (re.sub(r"\\.", "", value) for _, value in tokens)
    if not tokens or _CQL_TOKEN.sub("", query) or any(map(_CQL_OPERATOR.search, unescaped)):
        raise LexiplugError(
            'lexiplug reads only [lemma="…"] and [word="…"], one or several, with no patterns.'
        )
    words = " ".join(re.sub(r"\\(.)", r"\1", value) for _, value in tokens)
    # Lexonomy asks for a multiword headword by `word`, and its inflected forms are wanted too.
    return words, len(tokens) == 1 and tokens[0][0] in ("word", "lc")


def _spaced(line: Line) -> Json:
    """Lexonomy saves the three parts joined by spaces, so cut only where there is one."""
    left, _, before = re.sub(r"\s+", " ", line.left).rpartition(" ")
    after, _, right = re.sub(r"\s+", " ", line.right).partition(" ")
    return _row(left, before + line.keyword + after, right)


def _draft_row(draft: Draft) -> Json:
    """In Left, since the classic editor puts Kwic in bold.

    Lexonomy has no field for provenance, so a guided draft names its source in its text.
    """
    credit = f"(guided by {draft.guided_by})" if draft.guided_by else ""
    return _row(draft.text.translate(_NO_TAGS), "", credit.translate(_NO_TAGS))


def _row(*parts: str) -> Json:
    sides = zip(("Left", "Kwic", "Right"), parts, strict=True)
    return {side: [{"str": text}] if text else [] for side, text in sides}
