"""What every interface asks of a drafter, and what it gets back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, Protocol

from ..references.types import ReferenceSense
from ..usage import Usage

MAX_DRAFTS = 10
MAX_EVIDENCE = 4
GUESS = "a guess"
"""The warning on a draft that the model is unsure of."""


@dataclass(frozen=True, slots=True)
class Request:
    """A usage to draft definitions for, and whatever else is known of its sense."""

    usage: Usage
    count: int = 3
    start: str = ""
    """First words that every draft keeps and completes."""
    avoid: tuple[str, ...] = ()
    """Drafts already seen; the new ones differ from them."""
    evidence: tuple[Usage, ...] = ()
    """Other usages of the same sense, which the model reads with the first."""
    gloss: str = ""
    """The editor's rough wording of the sense; the drafts say the same as a definition would."""
    senses: tuple[ReferenceSense, ...] = ()
    """The word's senses in the references, in their order. One that fits guides the drafts."""
    chosen: ReferenceSense | None = None
    """The sense that the editor wants drafts of, whatever the model would choose."""
    hint: str = ""
    """A subject or a period, such as "nautical" or "1813", that steers the choice of sense."""
    vocabulary: frozenset[str] = frozenset()
    """The folded words of a defining vocabulary, which drafts keep to where they can."""
    priority: Literal["interactive", "bulk"] = field(default="interactive", compare=False)
    """On a server, bulk work stands still while anyone waits for an interactive request."""


@dataclass(frozen=True, slots=True)
class Draft:
    """A definition that the model wrote."""

    text: str
    score: float
    """From 0 to 1; it orders the drafts of one usage."""
    pos: str = ""
    """The part of speech that it is worded for: one of `language.pos.PARTS_OF_SPEECH`."""
    warnings: tuple[str, ...] = ()
    guided_by: str | None = None
    """The source of the sense that the model was given to put in its own words."""
    licence: str = ""
    """That source's."""


@dataclass(frozen=True, slots=True)
class ScoredSense:
    """A reference's sense, and the chance that it is the one that a usage has."""

    sense: ReferenceSense
    score: float


@dataclass(frozen=True, slots=True)
class Result:
    """The drafts for one request, the best first."""

    usage: Usage
    drafts: tuple[Draft, ...]
    model: str
    note: str = ""
    """Why there are fewer drafts than were asked for."""
    reference: ScoredSense | None = None
    """The sense that guided the first draft; None where no sense fits."""
    senses: tuple[ScoredSense, ...] = ()
    """All the word's senses in the references, the best fit first."""


OnPartial = Callable[[Request, list[str]], None]
"""Receives the unfinished, unranked texts of a request after each decoding step."""


class Drafter(Protocol):
    """Anything that turns requests into drafts: a model in this process, or a server."""

    name: str
    languages: tuple[str, ...]

    def draft(
        self,
        requests: Iterable[Request],
        *,
        on_partial: OnPartial | None = None,
        cancelled: Callable[[Request], bool] | None = None,
    ) -> Iterator[Result]:
        """Yield one result a request, in order. A cancelled request yields no drafts."""
