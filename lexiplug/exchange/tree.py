"""The tree that every nested format's records are parsed into, so that one patcher serves all."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

MAX_DEPTH = 100
TOO_DEEP = f"an entry is nested more than {MAX_DEPTH} levels deep"

Span = tuple[int, int]
Order = Mapping[str, Sequence[str]]
"""By a node's name, the order in which a format wants its children."""

_RUNS = re.compile(r"[ \t\r\n]+")


def collapse(text: str) -> str:
    """One line with single spaces. No-break spaces inside it are text, and stay."""
    text = text.strip()
    is_tidy = "  " not in text and "\n" not in text and "\t" not in text and "\r" not in text
    return text if is_tidy else _RUNS.sub(" ", text)


def relocate(old: str, new: str, span: Span) -> Span | None:
    """Where the words at `span` of a text are after it was edited, if they are still there."""
    words = old[span[0] : span[1]].strip()
    if not words:
        return None
    is_whole = not old[: span[0]][-1:].isalnum() and not old[span[1] :][:1].isalnum()
    pattern = r"\s+".join(map(re.escape, words.split()))
    places = re.finditer(rf"(?<!\w){pattern}(?!\w)" if is_whole else pattern, new)
    nearest = min(places, key=lambda place: abs(place.start() - span[0]), default=None)
    return nearest.span() if nearest else None


class Node:
    """A named value with children. Parsers subclass it; a plain one was made by a patch.

    In markup, `lead` is the text before the node and `text` is the text after its last child.
    An `inline` child is part of its parent's wording, as emphasis is.
    """

    __slots__ = ("attrs", "children", "inline", "lead", "name", "read", "text", "verbatim")

    def __init__(self, name: str, attrs: dict[str, str] | None = None, text: str = "") -> None:
        self.name = name
        self.attrs = attrs or {}
        self.text = text
        self.children: list[Node] = []
        self.lead: str | None = None
        self.inline = False
        self.verbatim = ""
        """If set, the text to write in the node's place."""
        self.read: Literal["", "attribute", "text"] = ""
        """How much of it a slot has read."""

    def source(self) -> str:
        """The text that the node was parsed from; empty for a new node."""
        return ""

    def wording(self) -> str:
        """The node's text and that of its inline children, spaced as in the file."""
        if not self.children:
            return self.text
        parts = ((c.lead or "") + (c.wording() if c.inline else "") for c in self.children)
        return "".join(parts) + self.text

    def value(self) -> str:
        """The wording as a field holds it: one line with single spaces."""
        return collapse(self.wording())

    def inline_spans(self) -> Iterator[tuple[Node, Span]]:
        """Each inline child, with its offsets in `wording()`."""
        start = 0
        for child in self.children:
            start += len(child.lead or "")
            if child.inline:
                end = start + len(child.wording())
                yield child, (start, end)
                start = end

    def set_value(self, value: str, marks: Sequence[tuple[Node, Span]] | None = None) -> None:
        """Change the wording. Inline children stay round the words that survive, or as `marks`."""
        old = self.wording()
        if marks is None:
            moved = ((child, relocate(old, value, span)) for child, span in self.inline_spans())
            marks = [(child, span) for child, span in moved if span]
        inline, done = [], 0
        for child, (start, end) in sorted(marks, key=lambda mark: mark[1]):
            if start >= done:
                if child.wording() != value[start:end]:
                    child.set_value(value[start:end])
                child.lead, done = value[done:start], end
                inline.append(child)
        blocks = [child for child in self.children if not child.inline]
        self.children = inline + blocks
        if blocks and blocks[0].lead is not None:
            for block in blocks:
                block.lead = trailing_space(block.lead or "")
            blocks[0].lead = value[done:] + (blocks[0].lead or "")
            self.text = trailing_space(self.text)
        else:
            self.text = value[done:]

    def named(self, name: str) -> list[Node]:
        """The children called `name`."""
        return [child for child in self.children if child.name == name]

    def add(self, child: Node, order: Order) -> Node:
        """Insert `child` where the format's order wants it, and return it."""
        names = order.get(self.name, ())
        rank = names.index(child.name) if child.name in names else len(names)
        earlier, later = (*names[:rank], child.name), names[rank + 1 :]
        after = [n for n, other in enumerate(self.children) if other.name in earlier]
        before = [n for n, other in enumerate(self.children) if other.name in later]
        if after and (names[rank:] or self.children[after[-1]].name == child.name):
            place = after[-1] + 1
        else:
            place = before[0] if before else len(self.children)
        self.insert(place, child)
        return child

    def insert(self, place: int, child: Node) -> None:
        """Insert `child` at `place`, after any of this node's own words that stand there."""
        child.lead = None
        following = self.children[place] if place < len(self.children) else None
        if following and following.lead and following.lead.strip():  # the parent's own words
            child.lead, following.lead = following.lead, trailing_space(following.lead)
        self.children.insert(place, child)

    def remove(self, child: Node) -> None:
        """Remove `child`, and keep this node's own words that stood before it."""
        place = self.children.index(child)
        del self.children[place]
        if child.lead and (words := child.lead.rstrip()):
            if place < len(self.children):
                self.children[place].lead = words + (self.children[place].lead or "")
            else:
                self.text = words + self.text


def trailing_space(text: str) -> str:
    """The white space that ends `text`."""
    return text if text.isspace() else text[len(text.rstrip()) :]


Placed = tuple[Node, Node]
"""A parent and one of its children."""


def arrange(home: Node, old: Sequence[Placed], new: Sequence[Node], order: Order) -> None:
    """Make `new` take the places of `old`, in order. With no `old`, they go into `home`."""
    if not old:
        if new:
            home.add(new[0], order)
            _insert_after(home, new[0], new[1:])
        return
    wanted = set(new)
    leaving = [placed for placed in old if placed[1] not in wanted]
    surplus = leaving[: max(0, len(old) - len(new))]
    for parent, node in surplus:
        parent.remove(node)
    gone = set(surplus)
    parents = {parent for parent, _ in old}
    position = {child: n for parent in parents for n, child in enumerate(parent.children)}
    places = [(p, position[node], node.lead) for p, node in old if (p, node) not in gone]
    for (parent, place, lead), node in zip(places, new, strict=False):
        parent.children[place] = node
        node.lead = lead
    if len(new) > len(places):
        _insert_after(places[-1][0], new[len(places) - 1], new[len(places) :])


def _insert_after(parent: Node, first: Node, others: Sequence[Node]) -> None:
    for place, node in enumerate(others, parent.children.index(first) + 1):
        parent.insert(place, node)
