"""Where a field lives in a record. A slot reads the field, and writes it with the least change.

Paths are a small part of XPath: `form/orth`, `label/@tag`, and `.` for the node's own value.
A step may test attributes: `[type=lemma]`, `[type=]` (absent), `[lang!=en]`, and `[lang!~audio]`
(does not contain). `[type~hint]` tests nothing, and gives the value for a new node. A final `+`
joins all the matches with semicolons.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol

from ..dictionary import Form
from .tree import Node, Order, Placed, Span, arrange, collapse

_TEST = re.compile(r"\[([^=!~\]]+)(=|!=|!~|~)([^\]]*)\]")


class _Step:
    def __init__(self, text: str) -> None:
        self.name = text.partition("[")[0]
        found = _TEST.findall(text)
        self.tests = [test for test in found if test[1] != "~"]
        self.attrs = {key: value for key, op, value in found if op == "~" or (op == "=" and value)}

    def fits(self, node: Node) -> bool:
        for key, op, wanted in self.tests:
            value = node.attrs.get(key, "")
            if (wanted in value) if op == "!~" else (value == wanted) != (op == "="):
                return False
        return True

    def find(self, parents: Iterable[Node]) -> list[Node]:
        name, found = self.name, []
        for parent in parents:  # the hottest loop of an import; a comprehension is slower
            for child in parent.children:
                if child.name == name and (not self.tests or self.fits(child)):
                    found.append(child)
        return found

    def new(self) -> Node:
        return Node(self.name, dict(self.attrs))


class Path:
    """The way from a node to the nodes, or the attribute of them, that hold one field."""

    def __init__(self, text: str) -> None:
        self.joins = text.endswith("+")
        steps, _, self.attribute = text.removesuffix("+").partition("@")
        self.steps = [_Step(step) for step in steps.split("/") if step not in ("", ".")]
        self.first = self.steps[0].name if self.steps else ""

    def nodes(self, node: Node) -> list[Node]:
        """The matches under `node`, in the record's order."""
        found = [node]
        for step in self.steps:
            if not (found := step.find(found)):
                break
        return found

    def chains(self, node: Node) -> list[list[Node]]:
        """Each match, after all its ancestors from `node` down."""
        chains = [[node]]
        for step in self.steps:
            chains = [[*chain, child] for chain in chains for child in step.find(chain[-1:])]
        return chains

    def value(self, node: Node) -> str:
        """The value of a match, which then counts as read."""
        if not self.attribute:
            node.read = "text"
            return node.value()
        value = node.attrs.get(self.attribute, "").strip()
        if value and not node.read:
            node.read = "attribute"
        return value

    def reach(self, node: Node, order: Order, stop: int | None = None) -> Node:
        """Follow the steps before `stop`, making the nodes that are missing."""
        for step in self.steps[:stop]:
            node = next(iter(step.find([node])), None) or node.add(step.new(), order)
        return node

    def set(self, node: Node, value: str) -> None:
        """Give a match this value; an empty one removes an attribute."""
        if not self.attribute:
            node.set_value(value)
        elif value:
            node.attrs[self.attribute] = value
        else:
            node.attrs.pop(self.attribute, None)


def _prune(chain: Sequence[Node]) -> None:
    """Remove the last of `chain`, and the ancestors that this leaves empty."""
    for parent, child in zip(chain[-2::-1], chain[::-1], strict=False):
        parent.remove(child)
        if parent.children or parent.value():
            break


class Slot(Protocol):
    """The place of one field in an entry, a sense or an example."""

    starts: frozenset[str]
    """Names of the children where it may be; the empty name stands for the node itself."""

    def read(self, node: Node) -> Any:
        """The field's value in `node`; an empty one if it has none."""

    def write(self, node: Node, value: Any, order: Order) -> None:
        """Make `node` hold `value`. New children go where `order` wants them."""


class Text:
    """One string: the first that any path leads to. A new one goes along `new`, else the first."""

    def __init__(self, *paths: str, new: str = "") -> None:
        self.paths = [Path(path) for path in paths]
        self.new_path = Path(new) if new else self.paths[0]
        self.starts = frozenset(path.first for path in self.paths)

    def read(self, node: Node) -> Any:
        paths = self.paths
        if len(paths) > 4:
            present = {"", *(child.name for child in node.children)}
            paths = [path for path in paths if path.first in present]
        for path in paths:
            found = ""
            for match in path.nodes(node):
                if value := path.value(match):
                    if not path.joins:
                        return value
                    found = f"{found}; {value}" if found else value
            if found:
                return found
        return ""

    def write(self, node: Node, value: Any, order: Order) -> None:
        for path in self.paths:
            if chains := [chain for chain in path.chains(node) if path.value(chain[-1])]:
                for chain in chains[1:] if path.joins else ():
                    _prune(chain)
                if value or not path.steps:
                    path.set(chains[0][-1], value)
                else:
                    _prune(chains[0])
                return
        if value:
            self.new_path.set(self.new_path.reach(node, order), value)


class Number(Text):
    """A whole number, 0 where there is none."""

    def read(self, node: Node) -> int:
        return whole_number(super().read(node))

    def write(self, node: Node, value: Any, order: Order) -> None:
        super().write(node, str(value or ""), order)


class Language(Text):
    """A language tag that the format requires: "und" in the file stands for none."""

    def read(self, node: Node) -> str:
        return "" if (lang := super().read(node)) == "und" else lang

    def write(self, node: Node, value: Any, order: Order) -> None:
        super().write(node, value or "und", order)


def whole_number(text: str) -> int:
    """The number that `text` spells in digits, else 0."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0


class Items:
    """The repeated children of a node. New ones go along the first path."""

    def __init__(self, *paths: str) -> None:
        self.paths = [Path(path) for path in paths]
        self.starts = frozenset(path.first for path in self.paths)

    def nodes(self, node: Node) -> list[Node]:
        """The items under `node`."""
        if len(self.paths) == 1:
            return self.paths[0].nodes(node)
        return [match for path in self.paths for match in path.nodes(node)]

    def placed(self, node: Node) -> list[Placed]:
        """Each item under `node`, after its parent."""
        return [(chain[-2], chain[-1]) for path in self.paths for chain in path.chains(node)]

    def new(self) -> Node:
        """An empty item."""
        return self.paths[0].steps[-1].new()

    def arrange(self, node: Node, old: Sequence[Placed], new: Sequence[Node], order: Order) -> None:
        """Make `new` the items of `node`, in the places of `old`."""
        home = self.paths[0].reach(node, order, -1) if new and not old else node
        arrange(home, old, new, order)


class Each(Items):
    """A tuple of strings, or of what `make` builds from several parts.

    Parts are read from each item's node. An item counts only if its first part has a value.
    """

    def __init__(
        self, *paths: str, make: Callable[..., Any] | None = None, **parts: str | Slot
    ) -> None:
        super().__init__(*paths)
        self.make = make
        self.parts: dict[str, Slot] = {
            name: Text(part) if isinstance(part, str) else part
            for name, part in (parts or {"text": "."}).items()
        }
        self.main, self._main_slot = next(iter(self.parts.items()))

    def _item(self, node: Node) -> Any:
        if self.make is None:
            return self._main_slot.read(node)
        if not (main := self._main_slot.read(node)):
            return None
        others = {name: part.read(node) for name, part in self.parts.items() if name != self.main}
        return self.make(**{self.main: main}, **{k: v for k, v in others.items() if v})

    def as_held(self, item: Any) -> Any:
        """`item` without the parts that this slot has no place for."""
        return (
            self.make(**{name: getattr(item, name) for name in self.parts}) if self.make else item
        )

    def _values(self, item: Any) -> tuple[Any, ...]:
        return tuple(getattr(item, name) for name in self.parts) if self.make else (item,)

    def read(self, node: Node) -> tuple[Any, ...]:
        return tuple(filter(None, map(self._item, self.nodes(node))))

    def write(self, node: Node, value: Any, order: Order) -> None:
        old = [placed for placed in self.placed(node) if self._item(placed[1])]
        unused = {child: self._values(self._item(child)) for _, child in old}
        wanted = [values for values in map(self._values, value) if values[0]]
        new: list[Node] = []
        for place, values in enumerate(wanted):
            child = next((child for child, had in unused.items() if had == values), None)
            if child is None:
                if values in wanted[:place]:
                    continue
                # An item edited in its place keeps whatever else its node holds.
                child = old[place][1] if len(old) == len(wanted) else None
                if child not in unused or unused[child] in wanted:
                    child = self.new()
                for part, part_value in zip(self.parts.values(), values, strict=True):
                    if part.read(child) != part_value or isinstance(part, Language):
                        part.write(child, part_value, order)
            unused.pop(child, None)
            new.append(child)
        self.arrange(node, old, new, order)


LEXEME = "lexeme form"
"""The tag of the variant that holds the bare stem, where the headword is a citation form."""


class Variants:
    """The variants that a record lists, and the further spellings that it gives its headword.

    `spellings` has, by path, their tag: a fixed one, or a slot to read from the nodes on the way.
    `citation`, in a format that has one, is where the headword goes if it has a lexeme form.
    """

    def __init__(
        self,
        listed: Each,
        headword: Text,
        spellings: Mapping[str, str | Text],
        *,
        citation: str = "",
    ) -> None:
        self.listed = listed
        self.headword = headword
        self.spellings = [(Path(path), tag) for path, tag in spellings.items()]
        self.citation = Path(citation) if citation else None
        self.starts = listed.starts | {path.first for path, _ in self.spellings}

    def _further(self, node: Node) -> list[tuple[Form, list[Node]]]:
        seen = {"", self.headword.read(node)}
        found = []
        for path, tag in self.spellings:
            for chain in path.chains(node):
                if (text := path.value(chain[-1])) not in seen:
                    seen.add(text)
                    tags = [tag] if isinstance(tag, str) else map(tag.read, chain[:0:-1])
                    found.append((Form(text, next(filter(None, tags), "")), chain))
        return found

    def read(self, node: Node) -> tuple[Form, ...]:
        return tuple(form for form, _ in self._further(node)) + self.listed.read(node)

    def write(self, node: Node, value: Sequence[Form], order: Order) -> None:
        further, listed = self._further(node), self.listed.read(node)
        headword = self.headword.read(node)
        placed = {headword, *(form.text for form, _ in further)}
        new = [form for form in value if form not in listed and form.text not in placed]
        wanted = {form.text for form in value}
        for form, chain in further:
            if form.text in wanted:
                continue
            if respelt := next((each for each in new if each.tag == form.tag), None):
                chain[-1].set_value(respelt.text)
                new.remove(respelt)
            elif form.tag == LEXEME:  # an entry must have one, so it follows the headword
                chain[-1].set_value(headword)
            else:
                _prune(chain)
        lexeme = next((form for form in new if form.tag == LEXEME), None)
        if lexeme and self.citation and not self.citation.nodes(node):
            self.headword.write(node, lexeme.text, order)
            self.citation.set(self.citation.reach(node, order), headword)
            new.remove(lexeme)
        self.listed.write(node, [form for form in value if form in listed or form in new], order)


class Marker:
    """An example's span, as an inline node round the headword. New ones are the first kind."""

    def __init__(self, text: Text, *kinds: str) -> None:
        self.text, self.kinds = text, [_Step(kind) for kind in kinds]
        self.starts = text.starts

    def _holder(self, node: Node) -> Node | None:
        return next((n for path in self.text.paths for n in path.nodes(node) if n.wording()), None)

    def _is_marker(self, node: Node) -> bool:
        return any(node.name == kind.name and kind.fits(node) for kind in self.kinds)

    def read(self, node: Node) -> Span | None:
        holder = self._holder(node)
        for child, (start, _) in holder.inline_spans() if holder else ():
            if holder and self._is_marker(child) and (word := child.value()):
                start += len(child.wording()) - len(child.wording().lstrip())
                start = len(collapse(holder.wording()[:start] + "x")) - 1
                return start, start + len(word)
        return None

    def write(self, node: Node, value: Span | None, order: Order) -> None:
        if holder := self._holder(node):
            marks = [mark for mark in holder.inline_spans() if not self._is_marker(mark[0])]
            if value:
                marks.append((self.kinds[0].new(), value))
                marks[-1][0].inline = True
            holder.set_value(holder.wording(), marks)
