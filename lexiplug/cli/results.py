"""How `define` and `suggest` print a result."""

from typing import Any

from rich.console import Group
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..dictionary.types import BEST_EXAMPLES
from ..drafting import Result
from ..files.terminal import printable
from ..project import Suggestion
from ..senses.proposals import Proposal
from ..usage import Usage
from .output import Rows

_STRAYS_SHOWN = 10
_CHARACTERS_A_SIDE = 150


def columns(*, match: bool, by_sense: bool = False) -> tuple[str, ...]:
    """The columns of CSV and XLSX output."""
    names = "headword context span source rank draft pos score warnings model note"
    if by_sense:
        names += " sense share lines examples"
    if match:
        names += " match match_score new_sense looked_up"
    return (*names.split(), "guided_by", "reference", "author", "title", "date")


def write_suggestion(out: Rows, suggestion: Suggestion) -> None:
    """One JSON row, a table row for each draft, or the drafts under their sentence."""
    proposal = suggestion.proposal
    record = suggestion.as_record()
    match = proposal.fit and proposal.fit.match
    cells = record | {
        "match": match and match.definition,
        "match_score": match and match.score,
        "looked_up": [f"{e.headword}: {e.definition} ({e.source})" for e in proposal.looked_up],
        "reference": suggestion.reference and suggestion.reference.sense.definition,
        "lines": len(proposal.lines),
        "examples": " | ".join(each["context"] for each in record.get("examples", ())),
    }
    flat: list[dict[str, Any]] = [
        cells | draft | {"rank": rank, "draft": draft["text"]}
        for rank, draft in enumerate(record["drafts"], 1)
    ]
    out.write(
        record, flat=flat or [cells], rich=lambda: _shown(proposal, suggestion, not out.count)
    )


def _sentence(usage: Usage) -> Text:
    context = printable(usage.context)
    start, end = usage.span
    before, after = context[:start], context[end:]
    return Text.assemble(
        before if len(before) <= _CHARACTERS_A_SIDE else "…" + before[-_CHARACTERS_A_SIDE:],
        (context[start:end], "bold underline"),
        after if len(after) <= _CHARACTERS_A_SIDE else after[:_CHARACTERS_A_SIDE] + "…",
        style="italic",
    )


def _other_definitions(proposal: Proposal, result: Result) -> list[Padding]:
    lines = [
        (
            f"Looked up in {each.source} (nearness {each.score:.2f}): ",
            f"{each.headword}, {each.definition}",
        )
        for each in proposal.looked_up
    ]
    if result.reference:
        sense = result.reference.sense
        lines.insert(
            0, (f"Sense in {sense.source} ({result.reference.score:.2f}): ", sense.definition)
        )
    if proposal.fit and (match := proposal.fit.match):
        name = " ".join(filter(None, (match.pos, "sense", match.sense)))
        lead = (
            f"New sense? ({proposal.fit.novelty:.2f}) Nearest is {name}: "
            if proposal.fit.new_sense
            else f"Fits {name} ({match.score:.2f}): "
        )
        lines.append((lead, match.definition))
    return [
        Padding(
            Text.assemble((printable(lead), "green"), printable(text)), (0, 0, 0, 2), expand=False
        )
        for lead, text in lines
    ]


def _shown(proposal: Proposal, result: Result, is_first: bool) -> Group:
    usage = result.usage
    about = usage.source
    if proposal.lines:
        about = f"group {proposal.sense}, {len(proposal.lines)} of {proposal.out_of} lines"
    heading = Text.assemble(
        (printable(usage.headword), "bold cyan"), (f"  {printable(about)}" if about else "", "dim")
    )
    sentences = [_sentence(item.usage) for item in proposal.read[:BEST_EXAMPLES]]
    drafts = Table.grid(padding=(0, 2))
    for overflow in ("ellipsis", "ellipsis", "ellipsis", "fold"):
        drafts.add_column(overflow=overflow, no_wrap=overflow != "fold")
    for rank, draft in enumerate(result.drafts, 1):
        warnings = "".join(f"  ({warning})" for warning in draft.warnings)
        guide = f"  (guided by {draft.guided_by})" if draft.guided_by else ""
        drafts.add_row(
            Text(f"  {rank}", "cyan"),
            Text(f"{draft.score:.2f}", "dim"),
            Text(draft.pos, "dim"),
            Text.assemble(
                printable(draft.text), (printable(guide), "dim"), (printable(warnings), "yellow")
            ),
        )
    note = [Text(f"  {printable(result.note)}", "yellow")] if result.note else []
    gap = [] if is_first else [Text()]
    return Group(
        *gap,
        heading,
        *sentences,
        drafts,
        *note,
        *_other_definitions(proposal, result),
        *_strays(proposal),
    )


def _strays(proposal: Proposal) -> list[Text]:
    if not proposal.strays:
        return []
    about = f"  {len(proposal.strays)} of {proposal.out_of} lines in no group, perhaps rare senses"
    heading = Text.assemble(
        (printable(proposal.read[0].usage.headword), "bold cyan"), (about, "dim")
    )
    return [Text(), heading, *(_sentence(item.usage) for item in proposal.strays[:_STRAYS_SHOWN])]
