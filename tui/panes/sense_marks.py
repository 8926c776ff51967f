"""How a line's sense, and definitions that were looked up, are shown."""

from collections.abc import Sequence

from textual.content import Content

from lexiplug.references import ReferenceSense
from lexiplug.senses.groups import is_sure
from lexiplug.senses.types import LookedUp, SenseMatch

from ..widgets.text import MUTED, joined, literal

MARGIN = 4


def margin(fit: SenseMatch | None, *, with_pos: bool) -> Content:
    """The sense's number, dim if in doubt, or "new"."""
    mark = Content()
    if fit and fit.match:
        number = fit.match.pos[:1] * with_pos + fit.match.sense
        style = "bold $primary" if is_sure(fit) else MUTED
        mark = literal("new", "bold $warning") if fit.new_sense else literal(number, style)
    return mark.truncate(MARGIN, pad=True)


def verdict(fit: SenseMatch | None) -> str:
    """How well a line fits a sense, in words."""
    if not fit or not (match := fit.match):
        return ""
    name = " ".join(filter(None, (match.pos, "sense", match.sense)))
    if fit.new_sense:
        return "fits no sense"
    return f"{'fits' if is_sure(fit) else 'perhaps'} {name}"


def looked_up(each: LookedUp) -> Content:
    """Somebody's definition, with its source."""
    return joined(
        literal(each.headword, "bold"),
        literal(each.pos, "italic $secondary"),
        literal(each.definition),
        literal(f"— {each.source}", MUTED),
    )


def reference_sense(sense: ReferenceSense) -> Content:
    """A sense of a reference, with its grammar, labels and source."""
    return joined(
        literal(sense.pos or "", "italic $secondary"),
        literal(f"({', '.join(sense.labels)})" if sense.labels else "", "italic $secondary"),
        literal(sense.definition),
        literal(f"— {'your dictionary' if sense.house else sense.source}", MUTED),
    )


def nearest(found: Sequence[LookedUp]) -> Content:
    """The note under a word that has no senses."""
    heading = literal("Nearest definitions, looked up:" if found else "", MUTED)
    return joined(heading, *map(looked_up, found), by="\n")
