"""What the sense finder answers with."""

from dataclasses import asdict, dataclass
from typing import Any

MAX_MEANING = 1000
"""Characters in a description that is looked up."""


@dataclass(frozen=True, slots=True)
class MatchedSense:
    """The sense of the dictionary that a line fits best."""

    definition: str
    score: float
    """From 0 to 1."""
    pos: str
    sense: str
    """Its number in its entry."""
    entry_id: str
    sense_id: str


@dataclass(frozen=True, slots=True)
class LookedUp:
    """Somebody's definition that is near in meaning. It is never a draft."""

    headword: str
    pos: str
    definition: str
    source: str
    """The title of its dictionary."""
    score: float
    """A cosine."""
    entry_id: str
    """Empty in a reference dictionary."""
    sense_id: str


@dataclass(frozen=True, slots=True)
class SenseMatch:
    """How a usage fits the senses that the dictionary has for its headword."""

    match: MatchedSense | None
    """None where the word has no defined sense."""
    novelty: float
    """From 0 to 1: how little the line fits even its best sense."""

    @property
    def new_sense(self) -> bool:
        """Whether the usage more likely has a sense that the dictionary lacks."""
        return self.novelty > 0.5

    def as_record(self) -> dict[str, Any]:
        """The fields that matching adds to a JSON row."""
        return asdict(self) | {"new_sense": self.new_sense}


@dataclass(frozen=True, slots=True)
class Synonym:
    """A word that could stand for another; `score` is how little the meaning moves."""

    word: str
    score: float
