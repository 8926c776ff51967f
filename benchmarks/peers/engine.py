"""What the benchmark asks of every engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from lexiplug.usage import Usage

TEMPERATURE, TOP_P, TOP_K = 0.6, 0.95, 40
"""For several candidates of the chat model; one is read greedily. The first two are SmolLM3's."""


@dataclass(frozen=True)
class Case:
    usage: Usage
    question: str
    """The chat prompt after its fixed prefix."""


@dataclass(frozen=True)
class Setup:
    model: str
    count: int
    threads: int
    prefix: str
    max_tokens: int


class Engine(Protocol):
    description: str

    def __init__(self, setup: Setup) -> None: ...

    def answer(self, case: Case, on_word: Callable[[], None]) -> list[str]:
        """The candidates for one usage. Calls `on_word` whenever it has text to show."""

    def answer_all(self, cases: Sequence[Case]) -> list[list[str]]: ...

    def tokens(self, text: str) -> int: ...

    def close(self) -> None:
        """Ends whatever processes the engine started."""
