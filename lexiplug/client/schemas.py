"""The bodies of the server's own routes. The client reads and writes the same classes."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from ..drafting import MAX_DRAFTS, Draft
from ..drafting.types import MAX_EVIDENCE
from ..usage import Usage

MAX_AVOIDED = 1000
MAX_VECTORS = 500


class Sentence(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    context: str = Field(min_length=1, examples=["She ran the shop for years."])
    span: tuple[int, int] | None = None
    """Code point offsets of the occurrence, end excluded. By default the likeliest one."""


class VectorRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    lang: str = Field(max_length=35)
    space: str = Field(max_length=64)
    """Names the selector's weights. If the server has others, the request is refused."""
    items: list[str] | list[Usage] = Field(max_length=MAX_VECTORS)


class DraftRequest(Sentence):
    headword: str = Field(min_length=1, examples=["run"])
    lang: str | None = Field(None, max_length=35)
    """Detected if absent."""
    source: str = Field("", max_length=4096)
    """Given back unchanged."""
    count: int = Field(3, ge=1, le=MAX_DRAFTS)
    start: str = Field("", max_length=4096)
    """First words that every draft keeps and completes."""
    gloss: str = Field("", max_length=4096)
    """A rough wording of the sense, which the drafts rewrite as a definition."""
    avoid: tuple[str, ...] = Field((), max_length=MAX_AVOIDED)
    """Drafts already seen; the new ones differ from them."""
    evidence: tuple[Sentence, ...] = Field((), max_length=MAX_EVIDENCE)
    """Other sentences with the same sense, which the model reads too."""
    model: str | None = Field(None, max_length=4096)
    """A name or fingerprint. If the server has another model, the request is refused."""
    priority: Literal["interactive", "bulk"] = "interactive"
    stream: bool = False
    """Answer with server-sent events: any number of `partial`, then `result` or `error`."""
    partial: bool = True
    """Whether a stream has `partial` events."""


class Drafted(BaseModel):
    """The same row that `lexiplug define --format jsonl` prints."""

    headword: str
    context: str
    span: tuple[int, int]
    lang: str
    source: str
    drafts: tuple[Draft, ...]
    model: str
    note: str


class Model(BaseModel):
    id: str
    languages: tuple[str, ...]
    fingerprint: str
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = "lexiplug"


class Models(BaseModel):
    data: list[Model]
    object: Literal["list"] = "list"


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    model: Model
    device: str
    batch_size: int
    running: int
    waiting: int
    finished: int
    """Requests that got a draft since the server started."""


class DictionaryInfo(BaseModel):
    name: str
    title: str
    lang: str
    tokens: int


class ConcordanceLine(BaseModel):
    context: str
    span: tuple[int, int]
    lang: str
    source: str
    author: str
    title: str
    date: str


class Concordance(BaseModel):
    total: int
    lines: list[ConcordanceLine]
