"""A definition's debt to a reference dictionary, as a phrase in a record of a nested format."""

import re
from dataclasses import replace

from ..dictionary import Provenance
from .slots import Path, Text
from .tree import Node, Order

_LEAD = "Definition "
_PHRASE = re.compile(
    rf"(?:^|; ){_LEAD}(guided by|taken from|adapted from) (.+?)(?: \(([^()]+)\))?$"
)


class Credit:
    """The place of `Provenance.credit`. If that place has other words, the phrase follows them."""

    def __init__(self, path: str) -> None:
        self._path = Path(path)
        self._text = Text(path)
        self.starts = self._text.starts

    def read(self, node: Node) -> Provenance | None:
        """The provenance that a sense's phrase tells; None if it has none."""
        found = _PHRASE.search(self._words(node))
        if not found:
            return None
        if found.start() == 0:  # only then is all of it read
            self._text.read(node)
        debt, source, licence = found.groups("")
        if debt == "guided by":
            return Provenance("drafted", guided_by=source, licence=licence)
        looked_up = Provenance("looked-up", source=source, licence=licence)
        return replace(looked_up, outcome="edited") if debt == "adapted from" else looked_up

    def write(self, node: Node, value: Provenance | None, order: Order) -> None:
        """Make the sense's phrase that of `value`, or take it out if `value` owes nothing."""
        old = self._words(node)
        parts = (_PHRASE.sub("", old), _LEAD + value.credit if value and value.credit else "")
        new = "; ".join(filter(None, parts))
        if new == old:
            return
        if self._path.attribute and not new:  # its node has the definition too, and must stay
            self._path.set(self._path.nodes(node)[0], "")
        else:
            self._text.write(node, new, order)

    def _words(self, node: Node) -> str:
        """What the place holds, without counting it as read."""
        attribute = self._path.attribute
        found = self._path.nodes(node)
        texts = (each.attrs.get(attribute, "") if attribute else each.value() for each in found)
        return next(filter(None, texts), "")
