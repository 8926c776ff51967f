"""What every interface asks of a drafter, and what it gets back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, Protocol

from ..usage import Usage

MAX_DRAFTS = 10
MAX_EVIDENCE = 4
GUESS = "a guess"
"""The warning on a draft that the model is unsure of."""


@dataclass(frozen=True, slots=True)
class Request:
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
    priority: Literal["interactive", "bulk"] = field(default="interactive", compare=False)
    """On a server, bulk work stands still while anyone waits for an interactive request."""


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    score: float
    """From 0 to 1; it orders the drafts of one usage."""
    pos: str = ""
    """The part of speech that the model read: noun, verb, adj or adv."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Result:
    usage: Usage
    drafts: tuple[Draft, ...]
    model: str
    note: str = ""
    """Why there are fewer drafts than were asked for."""


OnPartial = Callable[[Request, list[str]], None]
"""Receives the unfinished, unranked texts of a request after each decoding step."""


class Drafter(Protocol):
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
