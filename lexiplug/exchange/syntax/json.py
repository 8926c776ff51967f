"""JSON as a tree, and the places of a document's top-level values in its text."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from lexiplug.errors import InputError

from ..tree import MAX_DEPTH, TOO_DEEP, Node

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[ \t\r\n]*")
_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|.)", re.IGNORECASE)

dumps = json.JSONEncoder(ensure_ascii=False).encode


def check_characters(path: Path, text: str, first_line: int = 1) -> None:
    """JSON can spell half of a character, which no file or database could then hold."""
    for found in _ESCAPE.finditer(text) if "\\ud" in text or "\\uD" in text else ():
        if found[1]:
            line = first_line + text.count("\n", 0, found.start())
            raise InputError(path, f"{found[0]} is only half of a character", line)


def refuse_list(path: Path, start: str) -> None:
    """Explain the usual mistake of a file that is one list of objects."""
    if re.match(r"\s*\[\s*(?:\{|\Z)", start):
        cause = "this is one JSON list; put each object on a line of its own, in a .jsonl file"
        raise InputError(path, cause, 1)


def object_on_line(path: Path, text: str, line: int) -> dict[str, Any]:
    """The object that is the whole `text` of a line of JSON Lines."""
    check_characters(path, text, line)
    if line == 1:
        refuse_list(path, text)
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"not valid JSON: {getattr(error, 'msg', error)}", line) from error
    if not isinstance(value, dict):
        raise InputError(path, "each line must hold one JSON object", line)
    if text.count("[") + text.count("{") > MAX_DEPTH and _is_too_deep(value):
        raise InputError(path, TOO_DEEP, line)
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in members for item in items if isinstance(item, dict | list)]
        if not level:
            return False
    return True


class JsonNode(Node):
    """An object's members are its children; an array's items are children of one name."""

    __slots__ = ("original", "record")

    def __init__(self, name: str, value: Any, depth: int = 0) -> None:
        super().__init__(name, None, _text(value))
        self.original = value
        self.record = ""
        if depth > MAX_DEPTH:
            raise RecursionError
        if isinstance(value, dict):
            self.children = [
                JsonNode(key, item, depth + 1)
                for key, member in value.items()
                for item in (member if isinstance(member, list) else [member])
            ]

    def source(self) -> str:
        return self.record or dumps(self.original)

    def value(self) -> str:
        """Markers count their offsets in a `text` as it stands, spaces included."""
        return self.text.strip() and (self.text if self.name == "text" else self.text.strip())


def _text(value: Any) -> str:
    return "" if value is None or isinstance(value, dict | list) else str(value)


def to_json(node: Node, arrays: Collection[str], numbers: Collection[str]) -> Any:
    """The tree as a JSON value. `arrays` and `numbers` name the new members that are such."""
    original = node.original if isinstance(node, JsonNode) else None
    if not (node.children or node.attrs or isinstance(original, dict)):
        if isinstance(node, JsonNode) and node.text == _text(original):
            return original
        return int(node.text) if node.name in numbers else node.text
    had = original if isinstance(original, dict) else {}
    members: dict[str, list[Any]] = {key: [] for key in (*node.attrs, *had)}
    for child in node.children:
        members.setdefault(child.name, []).append(to_json(child, arrays, numbers))
    return node.attrs | {
        key: items if key in arrays or isinstance(had.get(key), list) else items[0]
        for key, items in members.items()
        if items or had.get(key) == []
    }


class Scanner:
    """Walks a document's outer levels without decoding it whole. Raises `JSONDecodeError`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def skip(self, mark: str = "") -> bool:
        """Pass white space, then `mark` if it is next."""
        space = _SPACE.match(self.text, self.at)
        self.at = space.end() if space else self.at
        found = self.text.startswith(mark, self.at)
        if found:
            self.at += len(mark)
        return found

    def expect(self, mark: str) -> None:
        """Pass white space and `mark`, which must be next."""
        if not self.skip(mark):
            raise json.JSONDecodeError(f"Expecting {mark!r}", self.text, self.at)

    def value(self) -> tuple[Any, int, int]:
        """The next value, and where it starts and ends."""
        self.skip()
        start = self.at
        value, self.at = _DECODER.raw_decode(self.text, start)
        return value, start, self.at

    def items(self, opening: str, closing: str) -> Iterator[None]:
        """Pause before each item of an array or object; the caller reads it."""
        self.expect(opening)
        if not self.skip(closing):
            yield
            while self.skip(","):
                yield
            self.expect(closing)

    def members(self) -> Iterator[str]:
        """Pause before each value of the document's object; the caller reads it."""
        for _ in self.items("{", "}"):
            key = self.value()[0]
            self.expect(":")
            yield key
        if self.skip() and self.at < len(self.text):
            raise json.JSONDecodeError("Extra data", self.text, self.at)
