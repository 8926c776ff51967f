"""The bodies of the server's own routes. The client reads and writes the same classes."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from ..drafting import MAX_DRAFTS, Draft
from ..drafting.limits import MAX_SENSES, MAX_VOCABULARY
from ..drafting.types import MAX_EVIDENCE
from ..references.types import ReferenceSense
from ..usage import Usage

MAX_AVOIDED = 1000
MAX_VECTORS = 500

ReferenceNames = str | Annotated[tuple[str, ...], Field(max_length=20)]


class SentenceBody(BaseModel):
    """A sentence, and where the headword is in it."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    context: str = Field(min_length=1, examples=["She ran the shop for years."])
    span: tuple[int, int] | None = None
    """Code point offsets of the occurrence, end excluded. By default the likeliest one."""


class VectorRequest(BaseModel):
    """Definitions or usages for the sense selector to encode."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    lang: str = Field(max_length=35)
    space: str = Field(max_length=64)
    """Names the selector's weights. If the server has others, the request is refused."""
    items: list[str] | list[Usage] = Field(max_length=MAX_VECTORS)


class DraftRequest(SentenceBody):
    """One usage to draft definitions for."""

    headword: str = Field(min_length=1, examples=["run"])
    lang: str | None = Field(None, max_length=35)
    """Detected if absent."""
    source: str = Field("", max_length=4096)
    """Given back unchanged, like the three fields below."""
    author: str = Field("", max_length=4096)
    title: str = Field("", max_length=4096)
    date: str = Field("", max_length=4096)
    count: int = Field(3, ge=1, le=MAX_DRAFTS)
    start: str = Field("", max_length=4096)
    """First words that every draft keeps and completes."""
    gloss: str = Field("", max_length=4096)
    """A rough wording of the sense, which the drafts rewrite as a definition."""
    avoid: tuple[str, ...] = Field((), max_length=MAX_AVOIDED)
    """Drafts already seen; the new ones differ from them."""
    evidence: tuple[SentenceBody, ...] = Field((), max_length=MAX_EVIDENCE)
    """Other sentences with the same sense, which the model reads too."""
    hint: str = Field("", max_length=4096)
    """A subject or a period, such as "nautical" or "1813", that steers the choice of sense."""
    senses: tuple[ReferenceSense, ...] = Field((), max_length=MAX_SENSES)
    """Senses to choose among. By default, the word's senses in the references."""
    chosen: ReferenceSense | None = None
    """The sense to draft, whatever the model would choose."""
    vocabulary: frozenset[str] = Field(frozenset(), max_length=MAX_VOCABULARY)
    """Lower-case words that drafts keep to. By default, those of the house rules."""
    dictionary: str | None = Field(None, max_length=4096)
    """The dictionary whose house style and senses apply. By default the server's only one."""
    reference: ReferenceNames = ()
    """Names of references that guide the drafts, in place of the server's own; or "none"."""
    prepared: bool = False
    """Draft just this: the client has looked up the senses, and applies its own house style."""
    model: str | None = Field(None, max_length=4096)
    """A name or fingerprint. If the server has another model, the request is refused."""
    priority: Literal["interactive", "bulk"] = "interactive"
    stream: bool = False
    """Answer with server-sent events: any number of `partial`, then `result` or `error`."""
    partial: bool = True
    """Whether a stream has `partial` events."""


class ScoredSenseBody(BaseModel):
    """A reference's sense, and the chance that it is the one that the usage has."""

    definition: str
    source: str
    licence: str
    pos: str | None
    labels: tuple[str, ...]
    house: bool
    score: float


class Drafted(BaseModel):
    """The same row that `lexiplug define --format jsonl` prints."""

    headword: str
    context: str
    span: tuple[int, int]
    lang: str
    source: str
    author: str
    title: str
    date: str
    drafts: tuple[Draft, ...]
    model: str
    note: str
    reference: ScoredSenseBody | None
    senses: list[ScoredSenseBody]


class ModelInfo(BaseModel):
    """A served model, in the shape that OpenAI's clients expect."""

    id: str
    languages: tuple[str, ...]
    fingerprint: str
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = "lexiplug"


class ModelList(BaseModel):
    """The served models."""

    data: list[ModelInfo]
    object: Literal["list"] = "list"


class Health(BaseModel):
    """What the server has loaded, and how busy it is."""

    status: Literal["ok"] = "ok"
    version: str
    model: ModelInfo
    device: str
    batch_size: int
    running: int
    waiting: int
    finished: int
    """Requests that got a draft since the server started."""


class DictionaryInfo(BaseModel):
    """A served dictionary, and the size of its corpus."""

    name: str
    title: str
    lang: str
    tokens: int


class ConcordanceLine(BaseModel):
    """A corpus sentence, with the place of the word and the citation."""

    context: str
    span: tuple[int, int]
    lang: str
    source: str
    author: str
    title: str
    date: str


class Concordance(BaseModel):
    """One page of a word's lines, and how many there are in all."""

    total: int
    lines: list[ConcordanceLine]
