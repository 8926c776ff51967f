"""What a dictionary holds, shaped after OASIS DMLex.

These classes are also the stored format: a new field needs a default, and any change needs a
schema revision.
"""

import os
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol, get_args

from ..language.tags import language_code
from ..usage import Usage

Status = Literal["new", "drafted", "reviewed", "final"]
STATUSES: tuple[Status, ...] = get_args(Status)
DraftState = Literal["pending", "accepted", "edited", "rejected", "passed"]
"""`passed`: another draft of the same usage was accepted."""
BEST_EXAMPLES = 3
"""How many of a pooled draft's lines become examples."""


_random = random.Random()  # its own generator, which no `random.seed` can make repeat
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_random.seed)


def new_id() -> str:
    """32 hex digits that start with the time, so that indexes grow at their end."""
    return (time.time_ns() << 64 | _random.getrandbits(64)).to_bytes(16).hex()


@dataclass(frozen=True, slots=True)
class Origin:
    """What an imported item was in its file. Only the format's own module reads `record`."""

    format: str
    id: str = ""
    record: str = ""


@dataclass(frozen=True, slots=True)
class Form:
    """An inflection or a variant spelling; `tag` says which, such as "plural" or "US"."""

    text: str
    tag: str = ""


@dataclass(frozen=True, slots=True)
class Translation:
    """A word or sentence in another language."""

    text: str
    lang: str = ""
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Reference:
    """`target` is the id or outside id of an entry or sense; `text` shows if it is missing."""

    target: str = ""
    kind: str = "see"
    text: str = ""


@dataclass(frozen=True, slots=True)
class Example:
    """A copy of a sentence and its citation, so that it outlives its corpus."""

    text: str
    span: tuple[int, int] | None = None
    source: str = ""
    """Where the corpus line is, as in `Usage.source`."""
    author: str = ""
    title: str = ""
    date: str = ""
    translations: tuple[Translation, ...] = ()
    origin: Origin | None = None

    @classmethod
    def from_usage(cls, usage: Usage) -> Example:
        """The usage's sentence, with its citation."""
        return cls(usage.context, usage.span, usage.source, usage.author, usage.title, usage.date)


@dataclass(frozen=True, slots=True)
class Provenance:
    """How a definition came to be. Saving fills it in for typed and imported ones."""

    kind: Literal["typed", "imported", "drafted", "looked-up"]
    """`looked-up`: taken word for word from a reference dictionary."""
    author: str = ""
    """Who typed, imported or accepted it."""
    at: str = ""
    """UTC, in ISO 8601."""
    source: str = ""
    """The imported file, or the reference that it was taken from."""
    model: str = ""
    lines: tuple[Example, ...] = ()
    """The corpus lines that the model read."""
    original: str = ""
    """The wording as drafted or imported, once it has been edited."""
    outcome: Literal["", "accepted", "edited", "unreviewed"] = ""
    editor: str = ""
    """Who last changed the wording."""
    guided_by: str = ""
    """The reference whose definition the model read while drafting."""
    licence: str = ""
    """The licence of the reference that it was taken from or guided by."""

    @property
    def credit(self) -> str:
        """What it owes to a reference, such as "guided by Wiktionary (CC BY-SA 4.0)"; or empty."""
        if self.kind == "looked-up":
            debt = f"{'adapted' if self.outcome == 'edited' else 'taken'} from {self.source}"
        elif self.guided_by:
            debt = f"guided by {self.guided_by}"
        else:
            return ""
        return f"{debt} ({self.licence})" if self.licence else debt


@dataclass(frozen=True, slots=True)
class Sense:
    """One meaning of an entry, with its examples and subsenses."""

    definition: str = ""
    gloss: str = ""
    construction: str = ""
    pos: str = ""
    """Only where a file gives it sense by sense."""
    labels: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()
    translations: tuple[Translation, ...] = ()
    references: tuple[Reference, ...] = ()
    subsenses: tuple[Sense, ...] = ()
    provenance: Provenance | None = None
    origin: Origin | None = None
    merged: tuple[Sense, ...] = ()
    """Senses merged into this one, kept for their ids, origins and provenance."""
    id: str = field(default_factory=new_id)

    @property
    def is_unreviewed(self) -> bool:
        """Whether its definition is a draft that nobody has accepted."""
        return self.provenance is not None and self.provenance.outcome == "unreviewed"


@dataclass(frozen=True, slots=True)
class Entry:
    """A headword and all that the dictionary says of it. Change it with `editing` or `replace`."""

    headword: str
    pos: str = ""
    senses: tuple[Sense, ...] = ()
    homograph: int = 0
    """0 when the entry has no number."""
    gender: str = ""
    pronunciations: tuple[str, ...] = ()
    inflections: tuple[Form, ...] = ()
    variants: tuple[Form, ...] = ()
    etymology: str = ""
    labels: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    references: tuple[Reference, ...] = ()
    status: Status = "new"
    parent_id: str = ""
    """The entry that this one is a subentry of."""
    kind: str = ""
    """Of a subentry: idiom, phrasal verb, pronominal verb, ..."""
    origin: Origin | None = None
    merged: tuple[Entry, ...] = ()
    """Entries merged into this one, less their senses."""
    id: str = field(default_factory=new_id)
    source_id: str = field(default="", compare=False)
    """The `Source` it was imported from. Set by the dictionary."""
    version: int = field(default=0, compare=False)
    """Set by the dictionary, which refuses to save over a later version."""

    def all_senses(self) -> Iterator[Sense]:
        """Senses and subsenses in reading order."""
        for sense in self.senses:
            if sense.subsenses:
                return _walk(self.senses)
        return iter(self.senses)

    def with_senses(self) -> list[Entry | Sense]:
        """The entry itself, then every sense and subsense."""
        return [self, *self.all_senses()]

    def numbered_senses(self) -> Iterator[tuple[str, Sense]]:
        """Each sense and subsense with its printed number: 1, 1.1, 1.2, 2."""
        return _numbered(self.senses, "")


def _walk(senses: tuple[Sense, ...]) -> Iterator[Sense]:
    for sense in senses:
        yield sense
        if sense.subsenses:
            yield from _walk(sense.subsenses)


def _numbered(senses: tuple[Sense, ...], prefix: str) -> Iterator[tuple[str, Sense]]:
    for number, sense in enumerate(senses, 1):
        yield f"{prefix}{number}", sense
        yield from _numbered(sense.subsenses, f"{prefix}{number}.")


class _Draft(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def score(self) -> float: ...
    @property
    def pos(self) -> str: ...
    @property
    def warnings(self) -> tuple[str, ...]: ...
    @property
    def guided_by(self) -> str | None: ...
    @property
    def licence(self) -> str: ...


class _Result(Protocol):
    """What is stored of a drafter's `Result`, which belongs to a higher layer."""

    @property
    def usage(self) -> Usage: ...
    @property
    def drafts(self) -> Sequence[_Draft]: ...
    @property
    def model(self) -> str: ...


@dataclass(frozen=True, slots=True)
class StoredDraft:
    """A model's draft with the line it was written for."""

    headword: str
    text: str
    line: Example
    model: str
    score: float = 0.0
    pos: str = ""
    warnings: tuple[str, ...] = ()
    sense_id: str = ""
    """The existing sense that it would define; otherwise it proposes a new one."""
    state: DraftState = "pending"
    evidence: tuple[Example, ...] = ()
    """The other lines that a pooled draft was written from, best examples first."""
    guided_by: str = ""
    """The reference whose definition the model read, if any."""
    licence: str = ""
    """That reference's licence."""

    @classmethod
    def from_result(
        cls,
        result: _Result,
        *,
        sense_id: str = "",
        line: Example | None = None,
        evidence: tuple[Example, ...] = (),
    ) -> list[StoredDraft]:
        """A result's drafts, ready to be saved. `line` is its usage with a fuller citation."""
        return [
            cls(
                headword=result.usage.headword,
                text=draft.text,
                line=line or Example.from_usage(result.usage),
                model=result.model,
                score=draft.score,
                pos=draft.pos,
                warnings=draft.warnings,
                sense_id=sense_id,
                evidence=evidence,
                guided_by=draft.guided_by or "",
                licence=draft.licence,
            )
            for draft in result.drafts
        ]


@dataclass(frozen=True, slots=True)
class Rules:
    """The house style that `lexiplug check` holds definitions to."""

    ignored: tuple[str, ...] = ()
    """Codes of checks."""
    fewest_words: int = 2
    most_words: int = 35
    vocabulary: tuple[str, ...] = ()
    """The words that definitions may use; any, if empty."""


@dataclass(frozen=True, slots=True)
class Settings:
    """What holds for the whole dictionary."""

    lang: str = ""
    """A language tag; empty until it is known."""
    title: str = ""
    labels: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    """Paths of reference dictionaries, from this dictionary's folder."""
    rules: Rules = Rules()
    version: int = field(default=0, compare=False)
    """Set by the dictionary, which refuses to save over a later version."""
    clean_room: bool = False
    """No reference is consulted, unless a command names one."""

    @property
    def language(self) -> str:
        """As models and word lists name it: "fr" for "fr-CA"."""
        return language_code(self.lang)

    def filled(self, lang: str, title: str) -> Settings:
        """With this language and title where it has none."""
        return replace(self, lang=self.lang or lang, title=self.title or title)


@dataclass(frozen=True, slots=True)
class Source:
    """An imported file. `header` is what its format needs to write the rest of the file again."""

    name: str
    format: str
    header: str = ""
    id: str = field(default_factory=new_id)


@dataclass(frozen=True, slots=True)
class Heading:
    """A row of the headword list."""

    id: str
    headword: str
    homograph: int
    pos: str
    status: Status
    senses: int


@dataclass(frozen=True, slots=True)
class Change:
    """One step of history: who made it and when, and whether it has been undone."""

    id: int
    label: str
    author: str
    at: str
    undone: bool
    entry_id: str
    """The entry to show after undoing or redoing it, if it is about one."""


@dataclass(frozen=True, slots=True)
class Stats:
    """How much a dictionary holds. Subentries and subsenses count."""

    entries: int
    senses: int
    definitions: int
    examples: int
    sentences: int
    drafts: int
    """Those waiting for review."""
