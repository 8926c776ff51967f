"""What a look-up in a reference returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ReferenceSense:
    """One sense of a word, as another dictionary or the user's own defines it."""

    definition: str
    source: str
    """The dictionary's name as shown to an editor, such as "Wiktionnaire"."""
    licence: str = ""
    """Empty where it is not known, as for a dictionary file."""
    pos: str | None = None
    """noun, verb, adj, adv, preposition, conjunction, interjection, pronoun, determiner, phrase."""
    labels: tuple[str, ...] = ()
    """In the source's own words, such as "archaic" or "Marine"."""
    house: bool = False
    """Whether it comes from the user's own dictionary."""


@dataclass(frozen=True, slots=True)
class ReferenceEntry:
    """A spelling that a reference lists, with its senses in the reference's order."""

    headword: str
    senses: tuple[ReferenceSense, ...]
