"""A word's lines in groups, as the editor has arranged them so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..dictionary import StoredDraft
from ..drafting import Request, Result
from ..drafting.plan import PlannedUsage
from . import proposals
from .citations import Citation
from .types import SenseMatch

_SURE = 0.6

Wording = tuple[StoredDraft, str]
"""A draft, and the text that would be saved for it."""


def is_sure(fit: SenseMatch) -> bool:
    """Whether a line, or a group of them, clearly belongs to the sense that it fits best."""
    return bool(fit.match and fit.match.score >= _SURE and not fit.new_sense)


@dataclass(eq=False)
class Group:
    """Lines of one sense. A group that is not `wanted` is neither drafted nor saved."""

    lines: list[int]
    """The most typical first."""
    wanted: bool
    unfolded: bool = False
    choice: int = 0
    """Which of its drafts is on show."""
    edited: Wording | None = None
    """The editor's wording outlives any regrouping."""


@dataclass
class Grouping:
    """A word's lines, how each fits the entry, and the groups, which hold places in `lines`."""

    lines: list[Citation]
    fits: list[SenseMatch]
    groups: list[Group]

    @classmethod
    def proposed(
        cls, lines: Sequence[Citation], groups: list[list[int]], fits: Sequence[SenseMatch]
    ) -> Grouping:
        """Strays, and groups that fit a sense of the entry, start skipped."""
        self = cls(list(lines), list(fits), [])
        senses = proposals.worth_drafting(groups)
        self.groups = [Group(each, not is_sure(self.fit(each))) for each in groups[:senses]]
        self.groups.append(Group([at for each in groups[senses:] for at in each], wanted=False))
        self.tidy()
        return self

    @cached_property
    def _planned(self) -> list[PlannedUsage]:
        return [PlannedUsage(line.usage, line=line.line) for line in self.lines]

    def fit(self, lines: Sequence[int]) -> SenseMatch:
        """The sense of the entry that these lines fit, taken together."""
        return proposals.common_fit([self.fits[at] for at in lines])

    def evidence(self, group: Group) -> list[int]:
        """The lines that the model reads for a group. The first few become its examples."""
        return proposals.evidence(group.lines, self._planned)

    def proposal(self, group: Group) -> proposals.Proposal:
        """The group as something to draft."""
        return proposals.Proposal(tuple(self._planned[at] for at in self.evidence(group)))

    def request(self, group: Group, count: int, hint: str = "") -> Request:
        """What to ask the model for a group: `count` drafts, steered by `hint`."""
        return replace(self.proposal(group).request(count), hint=hint)

    def wordings(
        self, results: Mapping[Request, Result], count: int, hint: str = ""
    ) -> dict[Group, Wording]:
        """What would be saved for each group that has a draft among `results`."""
        found: dict[Group, Wording] = {}
        for group in self.groups:
            proposal = self.proposal(group)
            if group.edited:
                draft, text = group.edited
                line, *rest = (item.line for item in proposal.read if item.line)
                found[group] = replace(draft, line=line, evidence=tuple(rest)), text
            elif (result := results.get(self.request(group, count, hint))) and result.drafts:
                # Two senses with one definition would be saved as one.
                taken = {text for each, (_, text) in found.items() if each.wanted}
                drafts = proposal.drafts_in(result)
                drafts = [draft for draft in drafts if draft.text not in taken] or drafts
                draft = drafts[group.choice % len(drafts)]
                found[group] = draft, draft.text
        return found

    def with_wording(self, group: Group, wording: Wording) -> Grouping:
        """A copy in which the editor has given `group` this wording."""
        groups = [replace(each, edited=wording) if each is group else each for each in self.groups]
        return replace(self, groups=groups)

    def tidy(self) -> None:
        """Drop empty groups, and order the rest: the wanted first, and then the larger."""
        kept = (group for group in self.groups if group.lines)
        self.groups = sorted(kept, key=lambda group: (not group.wanted, -len(group.lines)))

    def merge(self, one: Group, other: Group) -> Group:
        """Put both groups' lines in the larger, the typical ones of each first, and return it."""
        larger, smaller = sorted((one, other), key=lambda each: -len(each.lines))
        pairs = [
            (at / len(each.lines), line)
            for each in (larger, smaller)
            for at, line in enumerate(each.lines)
        ]
        larger.lines = [line for _, line in sorted(pairs)]
        smaller.lines = []
        larger.wanted = one.wanted or other.wanted
        larger.edited = one.edited or other.edited
        return larger

    def split(self, group: Group, parts: list[list[int]]) -> None:
        """Make a group of each of `parts`, which are places in the group's lines."""
        group.lines, *rest = [[group.lines[at] for at in part] for part in parts]
        self.groups += [Group(part, wanted=True) for part in rest]

    def move(self, line: int, group: Group, target: Group) -> None:
        """Move a line from `group` to `target`, which may be a new group."""
        group.lines.remove(line)
        target.lines.append(line)
        if target not in self.groups:
            self.groups.append(target)
