"""Finds the entry that a cross-reference means, where a file names it by its headword alone."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from ..dictionary import Entry, Reference, Sense
from ..language.folding import clean
from .types import Writing

Target = tuple[Entry, Sense | None]

# Toolbox writes homograph 2 as "bank2", and its first sense as "bank2 1"; "bank 2" is a sense.
_NUMBERED = re.compile(r"(.*?\D)_?(\d{1,2})?(?: (\d{1,2}))?")


class Links:
    """Resolves an export's cross-references by id, else by a headword that only one entry has."""

    def __init__(self, job: Writing) -> None:
        self._entries = job.entries
        self._by_id: Callable[[Reference], Target | None] = job.resolve

    def resolve(self, reference: Reference) -> Target | None:
        """The entry that `reference` points at, and the sense if it names one."""
        if reference.target:
            return self._by_id(reference)
        text = clean(reference.text)
        if text in self._by_spelling:
            return _only(self._by_spelling[text])
        if not (numbered := _NUMBERED.fullmatch(text)):
            return None
        spelling, homograph, sense_number = numbered.groups()
        entries = self._by_spelling.get(spelling.rstrip(), [])
        found = _only([each for each in entries if each.homograph == int(homograph or 0)])
        return found and (found[0], dict(found[0].numbered_senses()).get(sense_number))

    @cached_property
    def _by_spelling(self) -> dict[str, list[Entry]]:
        headwords: dict[str, list[Entry]] = defaultdict(list)
        variants: dict[str, list[Entry]] = defaultdict(list)
        for entry in self._entries:
            headwords[clean(entry.headword)].append(entry)
            for form in entry.variants:
                variants[clean(form.text)].append(entry)
        return {**variants, **headwords}


def _only(entries: Sequence[Entry]) -> Target | None:
    """A reference without a number means the homograph without one."""
    if len(entries) > 1:
        entries = [entry for entry in entries if not entry.homograph]
    return (entries[0], None) if len(entries) == 1 else None
