"""What to draft from a word's lines: each line, each group of lines, or only what is new."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from ..dictionary import Example, StoredDraft
from ..dictionary.types import BEST_EXAMPLES
from ..drafting import Request, Result
from ..drafting.plan import PlannedUsage
from ..drafting.records import result_record
from ..drafting.types import MAX_EVIDENCE
from .scoring import MOST_GROUPED
from .types import LookedUp, SenseMatch

if TYPE_CHECKING:
    from .finder import SenseFinder

MOST_SENSES = 8
_LINES_FOR_A_LONER = 12
"""Among more lines than this, a group of one is likelier a stray than a sense."""


@dataclass(frozen=True)
class Proposal:
    """One thing to draft: a line, or a group of lines that share a sense."""

    read: tuple[PlannedUsage, ...]
    """The lines that the model reads. The first few become the examples."""
    fit: SenseMatch | None = None
    """None without a dictionary."""
    looked_up: tuple[LookedUp, ...] = ()
    lines: tuple[PlannedUsage, ...] = ()
    """For a group: all its lines, the most typical first."""
    sense: int = 0
    """For a group: its place among the word's, from 1 for the commonest."""
    out_of: int = 0
    """For a group: how many of the word's lines were sorted."""
    strays: tuple[PlannedUsage, ...] = ()
    """For a word's last group: the lines that are in none, among which a rare sense may hide."""

    @property
    def is_new_word(self) -> bool:
        """Whether it was matched to a dictionary that has no sense of its headword."""
        return self.fit is not None and self.fit.match is None

    def request(self, count: int, hint: str = "") -> Request:
        """What to ask a drafter, for `count` drafts."""
        first, *rest = (item.usage for item in self.read)
        return Request(first, count, evidence=tuple(rest), hint=hint)

    def drafts_in(self, result: Result) -> list[StoredDraft]:
        """The drafts of `result`, with these lines' citations, ready to be saved."""
        line, *rest = (item.line or Example.from_usage(item.usage) for item in self.read)
        sense_id = self.read[0].sense_id
        return StoredDraft.from_result(result, sense_id=sense_id, line=line, evidence=tuple(rest))

    def about_fit(self) -> dict[str, Any]:
        """The JSON fields that say which sense it fits; none if it was not matched."""
        looked_up = [asdict(each) for each in self.looked_up]
        return self.fit.as_record() | {"looked_up": looked_up} if self.fit else {}

    def record(self, result: Result) -> dict[str, Any]:
        """The JSON row of `define` and `suggest`."""
        record = result_record(result) | self.about_fit()
        if self.lines:
            record |= {"sense": self.sense, "share": round(len(self.lines) / self.out_of, 3)}
            record |= {"examples": _cited(self.read[:BEST_EXAMPLES]), "lines": _cited(self.lines)}
            record |= {"strays": _cited(self.strays)}
        return record


def _cited(items: Sequence[PlannedUsage]) -> list[dict[str, Any]]:
    usages = (item.usage for item in items)
    return [{"context": u.context, "span": u.span, "source": u.source} for u in usages]


def by_usage(items: Sequence[PlannedUsage], finder: SenseFinder | None) -> list[Proposal]:
    """One proposal a line, matched to the dictionary if there is a `finder`."""
    if not finder:
        return [Proposal((item,)) for item in items]
    fits = finder.match([item.usage for item in items])
    return [Proposal((item,), fit) for item, fit in zip(items, fits, strict=True)]


def by_sense(items: Sequence[PlannedUsage], finder: SenseFinder, *, match: bool) -> list[Proposal]:
    """Each word's senses, the commonest first. Its `items` have the best examples first."""
    proposals = []
    for own in _by_word(items):
        usages = [item.usage for item in own]
        groups = finder.group(usages)
        fits = finder.match(usages) if match else []
        senses = worth_drafting(groups)
        strays = tuple(own[at] for group in groups[senses:] for at in group)
        for number, group in enumerate(groups[:senses], 1):
            proposals.append(
                Proposal(
                    tuple(replace(own[at], sense_id="") for at in evidence(group, own)),
                    common_fit([fits[at] for at in group]) if match else None,
                    lines=tuple(own[at] for at in group),
                    sense=number,
                    out_of=len(own),
                    strays=strays if number == senses else (),
                )
            )
    return proposals


def only_new(proposals: Sequence[Proposal], limit: int, finder: SenseFinder) -> list[Proposal]:
    """At most `limit` a word: likely new senses, the likeliest first, and then new words."""
    new = [(each, each.fit) for each in proposals if each.fit and each.fit.new_sense]
    new.sort(key=lambda pair: (not pair[1].match, -pair[1].novelty))
    ranked = [each for each, _ in new]
    words = defaultdict(list)
    for at, each in enumerate(ranked):
        words[each.read[0].usage.headword].append(at)
    chosen = []
    for places in words.values():
        if len(places) > limit and new[places[0]][1].match:
            # Each new sense gets a line before any gets a second.
            places = places[:MOST_GROUPED]
            groups = finder.group([ranked[at].read[0].usage for at in places])
            turns = sorted((turn, at) for group in groups for turn, at in enumerate(sorted(group)))
            places = [places[at] for _, at in turns]
        chosen += places[:limit]
    return [ranked[at] for at in sorted(chosen)]


def with_look_ups(proposals: Sequence[Proposal], finder: SenseFinder) -> list[Proposal]:
    """Words that have no sense yet get the nearest definitions of other words."""
    return [
        replace(each, looked_up=tuple(finder.nearest(each.read[0].usage, quickly=True)))
        if each.is_new_word
        else each
        for each in proposals
    ]


def worth_drafting(groups: Sequence[Sequence[int]]) -> int:
    """How many of the groups, largest first, are senses; the rest are strays."""
    fewest = 1 if sum(map(len, groups)) <= _LINES_FOR_A_LONER else 2
    return min(MOST_SENSES, max(1, sum(len(group) >= fewest for group in groups)))


def evidence(group: Sequence[int], items: Sequence[PlannedUsage]) -> list[int]:
    """The best examples among a group's more typical lines, then its most typical others."""
    firsts = {items[at].usage.context: at for at in reversed(group)}
    distinct = [at for at in group if firsts[items[at].usage.context] == at]
    typical = distinct[: max(BEST_EXAMPLES, (len(distinct) + 1) // 2)]
    return list(dict.fromkeys([*sorted(typical)[:BEST_EXAMPLES], *distinct]))[: MAX_EVIDENCE + 1]


def common_fit(fits: Sequence[SenseMatch]) -> SenseMatch:
    """The sense that a group's lines vote for, and their mean novelty."""
    novelty = round(sum(fit.novelty for fit in fits) / len(fits), 3)
    votes: dict[str, float] = defaultdict(float)
    matches = {fit.match.sense_id: fit.match for fit in fits if fit.match}
    for match in filter(None, (fit.match for fit in fits)):
        votes[match.sense_id] += match.score / len(fits)
    if not votes:
        return SenseMatch(None, novelty)
    best = max(votes, key=votes.__getitem__)
    return SenseMatch(replace(matches[best], score=round(votes[best], 3)), novelty)


def _by_word(items: Sequence[PlannedUsage]) -> Iterator[list[PlannedUsage]]:
    words = defaultdict(list)
    for item in items:
        words[item.usage.headword, item.usage.lang].append(item)
    return iter(words.values())
