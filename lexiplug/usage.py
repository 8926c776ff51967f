"""The unit that flows from a corpus to the drafter."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Usage:
    """One occurrence of a headword; `span` is its character offsets in `context`, end exclusive."""

    headword: str
    context: str
    span: tuple[int, int]
    lang: str
    source: str = ""
    """Where it was found, such as a file and line. The three fields below cite the work."""
    author: str = field(default="", compare=False, repr=False)
    title: str = field(default="", compare=False, repr=False)
    date: str = field(default="", compare=False, repr=False)

    @property
    def form(self) -> str:
        """The headword as the sentence spells it."""
        return self.context[self.span[0] : self.span[1]]
