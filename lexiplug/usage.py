"""The unit that flows from a corpus to the drafter."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Usage:
    """One occurrence of a headword; `span` is its character offsets in `context`, end exclusive."""

    headword: str
    context: str
    span: tuple[int, int]
    lang: str
    source: str = ""

    @property
    def form(self) -> str:
        """The headword as the sentence spells it."""
        return self.context[self.span[0] : self.span[1]]
