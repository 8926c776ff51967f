"""What is said beside a draft, or in place of one that has not come."""

from textual.content import Content

from lexiplug.dictionary import StoredDraft

from ..processes.drafter import DrafterState, Unavailable
from ..processes.protocol import Loading
from ..widgets.text import MUTED, joined, literal

_BAR_CELLS = 30


def _progress(state: Loading) -> Content:
    if state.share is None:
        return literal(state.text.rstrip(".…") + "…", MUTED)
    done = round(state.share * _BAR_CELLS)
    bar = Content.assemble(("━" * done, "$accent"), ("━" * (_BAR_CELLS - done), "$rule"))
    return Content.assemble(literal(state.text, MUTED), "\n", bar, f" {state.share:.0%}")


def pending(state: DrafterState) -> Content:
    """What stands in for drafts that have not come."""
    if isinstance(state, Unavailable):
        return literal(state.text, "$error")
    return _progress(state) if isinstance(state, Loading) else literal("Drafting…", MUTED)


def remarks(draft: StoredDraft, verdict: str = "") -> Content:
    """What follows a draft: its part of speech, the reference that guided it, and its warnings."""
    return joined(
        literal(draft.pos, "italic $secondary"),
        literal(f"guided by {draft.guided_by}" if draft.guided_by else "", MUTED),
        literal(verdict, "$success"),
        *(literal(f"! {warning}", "$warning") for warning in draft.warnings),
        by="  ",
    )
