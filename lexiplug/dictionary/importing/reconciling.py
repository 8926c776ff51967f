"""Applies what a file changed in one entry to the entry as it is now."""

from collections import defaultdict, deque
from dataclasses import dataclass, replace

from ..editing import map_senses
from ..types import Entry, Example, Sense
from .alignment import Trust, aligned
from .comparing import content
from .merge import Conflict, Merge, Winner
from .unstated import Unstated


@dataclass(frozen=True, slots=True)
class Base:
    """An entry in an earlier state of its file: as the format read it, and what that stood for."""

    read: Entry
    meant: Entry


@dataclass(frozen=True, slots=True)
class Outcome:
    """What importing one entry comes to."""

    merged: Entry | None
    """None if it was deleted here and stays so."""
    theirs: Entry
    """The file's entry, with the dictionary's ids."""
    base: Base
    """For the file's next import."""
    conflicts: list[Conflict]


def reconcile(
    base: Base,
    ours: Entry | None,
    theirs: Entry,
    *,
    trust: Trust,
    unstated: Unstated | None,
    prefer_file: bool,
) -> Outcome:
    """Merge in two steps, so that nothing which the format cannot carry looks like an edit.

    First the file's edits are applied to the entry that was sent out. The result is then merged
    with the entry as it is here.
    """
    present = [ours] if ours else []
    same = aligned(theirs, [base.read, *present], "same wording")
    if content(same) == content(base.read):
        is_plain = base.meant is base.read
        return Outcome(ours, same, Base(same, same if is_plain else base.meant), [])

    read = unstated.blanked(base.read) if unstated else base.read
    theirs = aligned(theirs, [read, base.meant, *present], trust)
    if unstated:
        read = unstated.without_unseen_senses(read, base.read, theirs)
    meant = Merge("theirs", restoring=True).entry(read, base.meant, theirs)

    if unstated and content(read) != content(base.read):
        # The next base keeps what the file has left out, in case it comes back edited.
        read = with_records(Merge("theirs").entry(read, base.read, theirs), theirs)
    else:
        read = theirs

    def merged(winner: Winner) -> tuple[Entry | None, list[Conflict]]:
        merge = Merge(winner)
        if ours is None:
            return merge.deleted_entry(base.meant, meant), merge.conflicts
        return merge.entry(base.meant, ours, meant), merge.conflicts

    result, conflicts = merged("theirs" if prefer_file else "ours")
    if prefer_file or not conflicts:
        return Outcome(result, theirs, Base(read, meant), conflicts)
    # What is unsettled keeps its old base, so that the next import meets it again.
    won, undecided = merged("theirs")[0], merged("base")[0]
    if ours is None or won is None or undecided is None:
        return Outcome(result, theirs, base, conflicts)
    read, meant = (Merge("theirs").entry(won, each, undecided) for each in (read, meant))
    return Outcome(result, theirs, Base(read, meant), conflicts)


def with_records(entry: Entry, theirs: Entry) -> Entry:
    """`entry` with the records that its parts have in the file, for an export to patch."""
    read = {sense.id: sense for sense in theirs.all_senses()}

    def adopt(sense: Sense) -> Sense:
        if sense.id not in read:
            return sense
        records: dict[str, deque[Example]] = defaultdict(deque)
        for example in read[sense.id].examples:
            records[example.text].append(example)
        examples = tuple(
            replace(each, origin=records[each.text].popleft().origin)
            if records[each.text]
            else each
            for each in sense.examples
        )
        return replace(sense, examples=examples, origin=read[sense.id].origin)

    return replace(entry, senses=map_senses(entry.senses, adopt), origin=theirs.origin)
