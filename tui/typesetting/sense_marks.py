"""How a line's sense, and definitions that were looked up, are shown."""

from collections.abc import Sequence

from textual.content import Content

from lexiplug.language import pos
from lexiplug.references import ReferenceSense
from lexiplug.senses.groups import is_sure
from lexiplug.senses.types import LookedUp, SenseMatch

from ..widgets.text import MUTED, joined, literal

_SHORT_POS = {
    pos.NOUN: "n",
    pos.VERB: "v",
    pos.PREPOSITION: "prep",
    pos.CONJUNCTION: "conj",
    pos.INTERJECTION: "int",
    pos.PRONOUN: "pron",
    pos.DETERMINER: "det",
    pos.PHRASE: "phr",
}


def margin_width(*, with_pos: bool) -> int:
    """The cells that `margin` takes."""
    return 8 if with_pos else 4


def margin(fit: SenseMatch | None, *, with_pos: bool) -> Content:
    """The sense's number, dim if in doubt, or "new". `with_pos` tells homographs apart."""
    mark = Content()
    if fit and fit.match:
        number = fit.match.sense
        if with_pos:
            plain = pos.plain_pos(fit.match.pos)
            number = f"{_SHORT_POS.get(plain, plain[:4])} {number}".strip()
        style = "bold $primary" if is_sure(fit) else MUTED
        mark = literal("new", "bold $warning") if fit.new_sense else literal(number, style)
    return mark.truncate(margin_width(with_pos=with_pos), pad=True)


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


def source_of(sense: ReferenceSense) -> str:
    """The dictionary that a sense is from, as it is named in a sentence."""
    return "your dictionary" if sense.house else sense.source


def reference_sense(sense: ReferenceSense) -> Content:
    """A sense of a reference, with its grammar and labels."""
    return joined(
        literal(sense.pos or "", "italic $secondary"),
        literal(f"({', '.join(sense.labels)})" if sense.labels else "", "italic $secondary"),
        literal(sense.definition),
    )


def nearest(found: Sequence[LookedUp]) -> Content:
    """The note under a word that has no senses."""
    heading = literal("Nearest definitions, looked up:" if found else "", MUTED)
    return joined(heading, *map(looked_up, found), by="\n")
