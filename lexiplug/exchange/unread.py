"""Finds the parts of a record that no field was read from, so that the report can name them."""

from collections.abc import Iterator

from .tree import Node

_DESCRIBING = frozenset(["id", "xml:id", "lang", "xml:lang", "type", "name"])
"""Attributes that say what a node is. A node with only these holds nothing."""


def unread_parts(node: Node, *, is_wording: bool = False) -> Iterator[tuple[Node, Node | None]]:
    """Each outermost node with content of which nothing was read, after its parent.

    None in the node's place stands for words that lie loose in the parent.
    """
    is_wording = is_wording or node.read == "text"
    if not is_wording and _has_loose_words(node):
        yield node, None
    for child in node.children:
        if child.read == "text" and not child.children:
            continue
        if child.inline and is_wording:
            yield from unread_parts(child, is_wording=True)
        elif _was_read(child):
            yield from unread_parts(child)
        elif _has_content(child):
            yield node, child


def _was_read(node: Node) -> bool:
    return bool(node.read) or any(map(_was_read, node.children))


def _has_loose_words(node: Node) -> bool:
    loose = "".join([child.lead or "" for child in node.children]) + node.text
    return any(map(str.isalpha, loose.strip()))


def _has_content(node: Node) -> bool:
    if node.text.strip() or not node.attrs.keys() <= _DESCRIBING:
        return True
    return any((child.lead or "").strip() or _has_content(child) for child in node.children)
