"""A word's lines in groups, as the editor has arranged them so far."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lexiplug.dictionary import StoredDraft
from lexiplug.drafting import Request, Result
from lexiplug.drafting.plan import PlannedUsage
from lexiplug.senses import proposals
from lexiplug.senses.types import SenseMatch

from .panes.proposals import Citation
from .panes.sense_marks import is_sure

Wording = tuple[StoredDraft, str]
"""A draft, and the text that would be saved for it."""


@dataclass(eq=False)
class Group:
    lines: list[int]
    """The most typical first."""
    wanted: bool
    unfolded: bool = False
    choice: int = 0
    edited: Wording | None = None
    """The editor's wording outlives any regrouping."""


def memory_key(word: str) -> str:
    return json.dumps(["sorting", word])


@dataclass
class Grouping:
    lines: list[Citation]
    fits: list[SenseMatch]
    groups: list[Group]

    @classmethod
    def proposed(
        cls, lines: Sequence[Citation], groups: list[list[int]], fits: Sequence[SenseMatch]
    ) -> "Grouping":
        """Strays, and groups that fit a sense of the entry, start skipped."""
        self, senses = cls(list(lines), list(fits), []), proposals.worth_drafting(groups)
        self.groups = [Group(each, not is_sure(self.fit(each))) for each in groups[:senses]]
        self.groups.append(Group([at for each in groups[senses:] for at in each], wanted=False))
        self.tidy()
        return self

    @cached_property
    def items(self) -> list[PlannedUsage]:
        return [PlannedUsage(line.usage, line=line.line) for line in self.lines]

    def fit(self, lines: Sequence[int]) -> SenseMatch:
        return proposals.common_fit([self.fits[at] for at in lines])

    def evidence(self, group: Group) -> list[int]:
        return proposals.evidence(group.lines, self.items)

    def proposal(self, group: Group) -> proposals.Proposal:
        return proposals.Proposal(tuple(self.items[at] for at in self.evidence(group)))

    def wordings(self, results: Mapping[Request, Result], count: int) -> dict[Group, Wording]:
        """Of the groups that have one yet."""
        found: dict[Group, Wording] = {}
        for group in self.groups:
            proposal = self.proposal(group)
            if group.edited:
                draft, text = group.edited
                line, *rest = (item.line for item in proposal.read if item.line)
                found[group] = replace(draft, line=line, evidence=tuple(rest)), text
            elif (result := results.get(proposal.request(count))) and result.drafts:
                # Two senses with one definition would be saved as one.
                taken = {text for each, (_, text) in found.items() if each.wanted}
                drafts = proposal.drafts_in(result)
                drafts = [draft for draft in drafts if draft.text not in taken] or drafts
                found[group] = (draft := drafts[group.choice % len(drafts)]), draft.text
        return found

    def with_wording(self, group: Group, wording: Wording) -> "Grouping":
        groups = [replace(each, edited=wording) if each is group else each for each in self.groups]
        return replace(self, groups=groups)

    def tidy(self) -> None:
        kept = (group for group in self.groups if group.lines)
        self.groups = sorted(kept, key=lambda group: (not group.wanted, -len(group.lines)))

    def merge(self, one: Group, other: Group) -> Group:
        larger, smaller = sorted((one, other), key=lambda each: -len(each.lines))
        pairs = [
            (at / len(each.lines), line)
            for each in (larger, smaller)
            for at, line in enumerate(each.lines)
        ]
        larger.lines, smaller.lines = [line for _, line in sorted(pairs)], []
        larger.wanted, larger.edited = one.wanted or other.wanted, one.edited or other.edited
        return larger

    def split(self, group: Group, parts: list[list[int]]) -> None:
        """`parts` are places in the group's lines."""
        group.lines, *rest = [[group.lines[at] for at in part] for part in parts]
        self.groups += [Group(part, wanted=True) for part in rest]

    def move(self, line: int, group: Group, target: Group) -> None:
        group.lines.remove(line)
        target.lines.append(line)
        self.groups += [] if target in self.groups else [target]
