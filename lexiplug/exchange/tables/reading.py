"""Gathers a table's rows into entries. The rows of one sense need not be next to each other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from lexiplug.dictionary import Entry, Example, Origin, Sense
from lexiplug.language.folding import clean, search_key

from .columns import COLUMNS, Cells, pop_credit

Values = dict[str, Any]


@dataclass(slots=True)
class _OpenSense:
    values: Values
    id: str
    record: str
    """Its row without an example; if it has none, its first row."""
    has_own_row: bool = False
    examples: list[Example] = field(default_factory=list)


@dataclass(slots=True)
class _OpenEntry:
    values: Values
    id: str
    senses: list[_OpenSense] = field(default_factory=list)
    records: tuple[str, ...] = ()
    """Its rows without a sense."""


class Gatherer:
    """Takes plain rows one by one, and then gives the entries that they make."""

    def __init__(self, format_name: str, columns: Mapping[str, str]) -> None:
        self.format_name = format_name
        self.columns = columns
        self.stray_spans = 0
        self._entries: dict[Any, _OpenEntry] = {}
        self._senses: dict[Any, _OpenSense] = {}

    def add(self, cells: Cells, record: str, known: Values) -> bool:
        """False if the row has no headword. `known` is what another table says of its entry."""
        values: dict[str, Values] = {"entry": dict(known), "sense": {}, "example": {}}
        for name, header in self.columns.items():
            if (cell := cells.get(header)) is not None:
                column = COLUMNS[name]
                if value := column.read(cell):
                    values[column.level][column.attribute] = value
        own = values["entry"]
        entry_id = own.pop("", "")
        sense_id = values["sense"].pop("", "")
        credit = pop_credit(values["sense"])
        if credit and "definition" in values["sense"]:
            values["sense"]["provenance"] = credit
        if "headword" not in own:
            return False
        # A row copied to start a new entry still has the old id, so the headword counts too.
        key = (
            clean(own["headword"]),
            entry_id or (own.get("homograph"), search_key(own.get("pos", "")).rstrip(".")),
        )
        if entry := self._entries.get(key):
            entry.values = own | entry.values
            if own["headword"] == key[0]:  # of two spellings, the one with no stray characters
                entry.values["headword"] = key[0]
        else:
            entry = self._entries[key] = _OpenEntry(own, entry_id)
        example = self._example(values["example"], record) if "text" in values["example"] else None
        if example or sense_id or values["sense"]:
            self._add_sense(entry, sense_id, values["sense"], example, record)
        else:
            entry.records += (record,)
        return True

    def _example(self, values: Values, record: str) -> Example:
        if (span := values.get("span")) and not span[0] < span[1] <= len(values["text"]):
            self.stray_spans += 1
            del values["span"]
        return Example(**values, origin=Origin(self.format_name, "", record))

    def _add_sense(
        self, entry: _OpenEntry, sense_id: str, values: Values, example: Example | None, record: str
    ) -> None:
        wording = clean(values.get("definition") or values.get("gloss", ""))
        meaning = wording or values.get("translations")
        key = id(entry), sense_id, meaning
        sense = self._senses.get(key) if sense_id or meaning else None
        if sense and (example or not sense.has_own_row):
            sense.values = values | sense.values
        else:
            sense = self._senses[key] = _OpenSense(values, sense_id, record)
            entry.senses.append(sense)
            if sense_id:  # later rows may leave the meaning blank
                self._senses[id(entry), sense_id, None] = sense
        if example:
            sense.examples.append(example)
        else:
            sense.record = record
            sense.has_own_row = True

    def entries(self) -> Iterator[Entry]:
        """The entries, in the order of their first rows."""
        self._senses.clear()
        for entry in self._entries.values():
            # Synonyms may share a sense id, so it is only known to be unique within its entry.
            scope = entry.id or f"{entry.values['headword']}|{entry.values.get('pos', '')}"
            senses = tuple(
                Sense(
                    **sense.values,
                    examples=tuple(sense.examples),
                    origin=Origin(
                        self.format_name, sense.id and f"{scope}|{sense.id}", sense.record
                    ),
                )
                for sense in entry.senses
            )
            origin = Origin(self.format_name, entry.id, "\n".join(entry.records))
            yield Entry(**entry.values, senses=senses, origin=origin)
