"""The fields that a table's columns may hold, and how each is spelt in a cell."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from lexiplug.dictionary import STATUSES, Form, Reference, Translation
from lexiplug.files.records import parse_span
from lexiplug.files.tables import column_name

Cells = dict[str, Any]
"""A row, by column name."""


def text_of(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, dict):
        raise ValueError("an object stands where text should be")
    if isinstance(cell, list):
        return "; ".join(map(text_of, cell))
    return "" if cell is None else str(cell)


def _split(cell: Any, separator: str = ";") -> tuple[str, ...]:
    parts = cell if isinstance(cell, list) else text_of(cell).split(separator)
    return tuple(filter(None, map(text_of, parts)))


def _homograph(cell: Any) -> int:
    """Spreadsheets and data frames may write 2 as 2.0 or 2.00E+00."""
    with suppress(ValueError):
        if (number := float(text_of(cell).replace(",", ".") or 0)).is_integer() and number >= 0:
            return int(number)
    raise ValueError(f"the homograph number {cell!r} is not a whole number")


def _status(cell: Any) -> str:
    return status if (status := text_of(cell).lower()) in STATUSES else "new"


def _texts(items: Iterable[Any]) -> str:
    return "; ".join(item if isinstance(item, str) else item.text for item in items)


Level = Literal["entry", "sense", "example"]


@dataclass(frozen=True, slots=True)
class Column:
    level: Level
    attribute: str
    aliases: str = ""
    read: Callable[[Any], Any] = text_of
    write: Callable[[Any], Any] = str
    is_detail: bool = False
    """Details are not worth a new column in a table that was imported without one."""


def _listed(level: Level, attribute: str, aliases: str, make: Callable[[str], Any] = str) -> Column:
    return Column(level, attribute, aliases, lambda cell: tuple(map(make, _split(cell))), _texts)


def _notes(level: Level, aliases: str) -> Column:
    return Column(level, "notes", aliases, lambda cell: _split(cell, "\n"), "\n".join)


def _reference(text: str) -> Reference:
    return Reference(text=text)


COLUMNS = {
    "headword": Column("entry", "headword", "term word lemma lexeme entry mot terme vedette"),
    "homograph": Column("entry", "homograph", "homograph_number", _homograph, int),
    "pos": Column("entry", "pos", "part_of_speech partofspeech part-of-speech word_class"),
    "gender": Column("entry", "gender", "genre"),
    "definition": Column("sense", "definition", "definitions définition meaning description def"),
    "context": Column(
        "example",
        "text",
        "example examples exemple sentence",
        lambda cell: cell if isinstance(cell, str) and cell.strip() else text_of(cell),
    ),
    "span": Column("example", "span", "", parse_span, list, is_detail=True),
    "gloss": Column("sense", "gloss"),
    "construction": Column("sense", "construction"),
    "labels": _listed("sense", "labels", "label domain"),
    "translations": _listed("sense", "translations", "translation traduction", Translation),
    "notes": _notes("sense", "note comment"),
    "see": _listed("sense", "references", "see_also", _reference),
    "context_translations": _listed("example", "translations", "example_translation", Translation),
    **{
        name: Column("example", name, is_detail=True)
        for name in ("source", "author", "title", "date")
    },
    "pronunciations": _listed("entry", "pronunciations", "pronunciation ipa"),
    "inflections": _listed("entry", "inflections", "", Form),
    "variants": _listed("entry", "variants", "variant", Form),
    "etymology": Column("entry", "etymology", "étymologie"),
    "entry_labels": _listed("entry", "labels", ""),
    "entry_notes": _notes("entry", ""),
    "entry_see": _listed("entry", "references", "", _reference),
    "status": Column("entry", "status", "", _status, is_detail=True),
    "sense_id": Column("sense", "", "id", is_detail=True),
    "entry_id": Column("entry", "", is_detail=True),
}
MEANINGS = ("definition", "gloss", "translations")


def find_columns(names: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """By field, the column that holds it: the user's choice, else one with a usual name."""
    free: dict[str, str] = {}
    for name in names:
        free.setdefault(column_name(name), name)
    wanted = {field: column_name(name) for field, name in chosen.items()}
    found = {field: free[name] for field, name in wanted.items() if name in free}
    free = {key: name for key, name in free.items() if key not in wanted.values()}
    for field, column in COLUMNS.items():
        usual = next((name for name in (field, *column.aliases.split()) if name in free), None)
        if usual and field not in chosen:
            found[field] = free.pop(usual)
    if not found.keys() & {"headword", "entry_id", *chosen}:
        languages = [name for name in free.values() if is_language(name)]
        if len(languages) > 2 and column_name(languages[0]) in ("no", "nr"):  # a row number
            del languages[0]
        if len(languages) > 1:
            found = {"headword": languages[0], "definition": languages[1]} | found
    has_senses = found.keys() & {*MEANINGS, "context", "entry_id"}
    if not has_senses and column_name(found.get("sense_id", "")) == "id":
        found["entry_id"] = found.pop("sense_id")
    return found


def is_language(name: str) -> bool:
    """A bilingual glossary may head its columns with language codes, such as es and en-GB."""
    if len(name.strip().replace("_", "-").partition("-")[0]) != 2:
        return False
    from langcodes import tag_is_valid

    return tag_is_valid(name.strip())
