"""JSON objects that hold their senses, examples or languages inside them, as flat rows."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from .columns import COLUMNS, Cells
from .headings import field_of, is_language

_SENSES = "senses"
_OWN_TEXT = ("text", "value")
"""The keys under which a definition or an example that is an object has its wording."""


class _Found(NamedTuple):
    """A value, as the member `key` of the object `holder`."""

    holder: dict[str, Any]
    key: str

    @property
    def value(self) -> Any:
        return self.holder[self.key]


_FlatRow = dict[str, _Found]


def flat_rows(line: Cells) -> list[Cells]:
    """A row for each sense or example that is an object; just `line`, if it is flat already."""
    if not any(isinstance(member, dict | list) for member in line.values()):
        return [line]
    return [{name: found.value for name, found in row.items()} for row in _rows(line)]


def with_edits(text: str, edited: Sequence[Cells]) -> Cells | None:
    """The JSON object `text`, changed so that its rows are `edited`; None if that cannot be."""
    line = json.loads(text)
    for row, cells in zip(_rows(line), edited, strict=True):
        for name in row.keys() & cells.keys():
            row[name].holder[row[name].key] = cells[name]
    return line if flat_rows(line) == list(edited) else None


def _rows(holder: dict[str, Any], container: str = "") -> list[_FlatRow]:
    """`container` is the key of the list that `holder` is an item of."""
    own: _FlatRow = {}
    senses: list[_FlatRow] = []
    examples: list[_FlatRow] = []
    for key, member in holder.items():
        name = _column_for(key, member, container)
        field = field_of(name)
        if field in ("definition", "context") and _is_list_of_objects(member):
            rows = [row for item in member for row in _rows(item, name)]
            (senses if field == "definition" else examples).extend(rows)
        elif field and isinstance(member, dict) and member and all(map(is_language, member)):
            own |= {f"{name} {lang}": _Found(member, lang) for lang in member}
        elif name not in own:
            own[name] = _Found(holder, key)
        else:
            own[key] = _Found(holder, key)
    if not senses:
        return [_joined(own, example) for example in examples] or [own]

    # Examples that stand beside the senses go to the first.
    examples += [{name: own.pop(name)} for name in list(own) if field_of(name) == "context"]
    first = {name: found for name, found in senses[0].items() if not _is_of_example(name)}
    rows = senses + [_joined(first, example) for example in examples if _has_content(example)]
    return [_joined(own, row) for row in rows]


def _column_for(key: str, member: Any, container: str) -> str:
    if container and key.lower() in _OWN_TEXT:
        return container
    if key.lower() == _SENSES and isinstance(member, list):
        return "definition"
    if field_of(container) == "context" and field_of(key) == "translations":
        return "context_translations"
    return key


def _joined(outer: _FlatRow, inner: _FlatRow) -> _FlatRow:
    """Where both have a key, the outer value gets a name that the report will show as unread."""
    hidden = {f"outer {name}": outer[name] for name in inner if name in outer}
    return outer | inner | {name: found for name, found in hidden.items() if found.value}


def _is_list_of_objects(member: Any) -> bool:
    is_list = isinstance(member, list) and bool(member)
    return is_list and all(isinstance(item, dict) for item in member)


def _is_of_example(name: str) -> bool:
    field = field_of(name)
    return bool(field) and COLUMNS[field].level == "example"


def _has_content(row: _FlatRow) -> bool:
    return any(found.value for found in row.values())
