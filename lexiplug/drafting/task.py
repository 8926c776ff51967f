"""A request on its way through a batch, as one search or several."""

from dataclasses import dataclass

from ..model.base import Generation
from .choosing import SenseChoice
from .judge import DraftJudge
from .types import Request, ScoredSense


@dataclass(frozen=True)
class Attempt:
    """One search for drafts: from a reference's sense, the editor's gloss, or the lines alone."""

    request: Request
    generation: Generation
    judge: DraftJudge
    guide: ScoredSense | None
    gloss: str
    """What the decoder was given to reword."""

    @property
    def failed(self) -> bool:
        """Whether the search ended with no draft that passes the checks."""
        return self.generation.search.done and not self.generation.search.finished


@dataclass(eq=False)
class DraftTask:
    """The first attempt gives the drafts. Another is a second reading, shown if it disagrees."""

    request: Request
    choice: SenseChoice
    closed_class: str | None
    attempts: list[Attempt]

    @property
    def done(self) -> bool:
        return all(attempt.generation.search.done for attempt in self.attempts)
