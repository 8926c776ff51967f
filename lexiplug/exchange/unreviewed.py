"""Marks unreviewed drafts in their wording, the one place that every editing tool shows."""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter

from ..dictionary import Entry, Provenance, Sense

MARK = "[unreviewed draft] "
_UNREVIEWED = Provenance("drafted", outcome="unreviewed")
_IS_UNREVIEWED = attrgetter("is_unreviewed")


def marked(entry: Entry) -> Entry:
    return _changed(entry, _IS_UNREVIEWED, lambda s: replace(s, definition=MARK + s.definition))


def withheld(entry: Entry) -> Entry:
    return _changed(entry, _IS_UNREVIEWED, lambda sense: replace(sense, definition=""))


def recognised(entry: Entry) -> Entry:
    """Turn marks in an imported entry back into provenance, so that drafts stay drafts."""
    return _changed(
        entry,
        lambda sense: sense.definition.startswith(MARK),
        lambda s: replace(s, definition=s.definition.removeprefix(MARK), provenance=_UNREVIEWED),
    )


def _changed(
    entry: Entry, applies: Callable[[Sense], bool], change: Callable[[Sense], Sense]
) -> Entry:
    def visit(sense: Sense) -> Sense:
        sense = replace(sense, subsenses=tuple(map(visit, sense.subsenses)))
        return change(sense) if applies(sense) else sense

    if not any(map(applies, entry.all_senses())):
        return entry
    return replace(entry, senses=tuple(map(visit, entry.senses)))
