"""Marks unreviewed drafts in their wording, the one place that every editing tool shows."""

import re
from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter

from ..dictionary import Entry, Provenance, Sense

MARK = "[unreviewed draft] "
_MARKED = re.compile(r"\[unreviewed draft\] (?:\[guided by ([^][]+?)(?: \(([^][()]+)\))?\] )?")
_IS_UNREVIEWED = attrgetter("is_unreviewed")


def marked(entry: Entry) -> Entry:
    """`entry` with a mark before each unreviewed draft, which names any guiding reference."""
    return _changed(entry, _IS_UNREVIEWED, _with_mark)


def withheld(entry: Entry) -> Entry:
    """`entry` without the wording of its unreviewed drafts."""
    return _changed(entry, _IS_UNREVIEWED, lambda sense: replace(sense, definition=""))


def recognised(entry: Entry) -> Entry:
    """Turn marks in an imported entry back into provenance, so that drafts stay drafts."""
    return _changed(entry, lambda sense: sense.definition.startswith(MARK), _without_mark)


def _with_mark(sense: Sense) -> Sense:
    credit = sense.provenance.credit if sense.provenance else ""
    credit = credit.replace("[", "(").replace("]", ")")
    return replace(sense, definition=MARK + (credit and f"[{credit}] ") + sense.definition)


def _without_mark(sense: Sense) -> Sense:
    mark = _MARKED.match(sense.definition)
    assert mark
    guided_by, licence = mark.groups("")
    provenance = Provenance("drafted", outcome="unreviewed", guided_by=guided_by, licence=licence)
    return replace(sense, definition=sense.definition[mark.end() :], provenance=provenance)


def _changed(
    entry: Entry, applies: Callable[[Sense], bool], change: Callable[[Sense], Sense]
) -> Entry:
    def visit(sense: Sense) -> Sense:
        sense = replace(sense, subsenses=tuple(map(visit, sense.subsenses)))
        return change(sense) if applies(sense) else sense

    if not any(map(applies, entry.all_senses())):
        return entry
    return replace(entry, senses=tuple(map(visit, entry.senses)))
