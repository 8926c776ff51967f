"""How `define` and `suggest` print a result."""

from typing import Any

from rich.console import Group
from rich.table import Table
from rich.text import Text

from ..drafting import Result
from ..terminal import printable
from .output import Rows

COLUMNS = (
    *("headword", "context", "span", "source"),
    *("rank", "draft", "pos", "score", "warnings", "model", "note"),
)
_CHARACTERS_A_SIDE = 150


def write_result(out: Rows, result: Result) -> None:
    record = result.as_record()
    flat: list[dict[str, Any]] = [
        record | draft | {"rank": rank, "draft": draft["text"]}
        for rank, draft in enumerate(record["drafts"], 1)
    ]
    out.write(record, flat=flat or [record], rich=lambda: _shown(result, is_first=not out.count))


def _shown(result: Result, *, is_first: bool) -> Group:
    usage = result.usage
    context, (start, end) = printable(usage.context), usage.span
    before, after = context[:start], context[end:]
    sentence = Text.assemble(
        before if len(before) <= _CHARACTERS_A_SIDE else "…" + before[-_CHARACTERS_A_SIDE:],
        (context[start:end], "bold underline"),
        after if len(after) <= _CHARACTERS_A_SIDE else after[:_CHARACTERS_A_SIDE] + "…",
        style="italic",
    )
    heading = Text.assemble(
        (printable(usage.headword), "bold cyan"),
        (f"  {printable(usage.source)}" if usage.source else "", "dim"),
    )
    drafts = Table.grid(padding=(0, 2))
    for overflow in ("ellipsis", "ellipsis", "ellipsis", "fold"):
        drafts.add_column(overflow=overflow, no_wrap=overflow != "fold")
    for rank, draft in enumerate(result.drafts, 1):
        warnings = "".join(f"  ({warning})" for warning in draft.warnings)
        drafts.add_row(
            Text(f"  {rank}", "cyan"),
            Text(f"{draft.score:.2f}", "dim"),
            Text(draft.pos, "dim"),
            Text.assemble(printable(draft.text), (warnings, "yellow")),
        )
    note = [Text(f"  {printable(result.note)}", "yellow")] if result.note else []
    return Group(*([] if is_first else [Text()]), heading, sentence, drafts, *note)
