"""The fields that a table's columns may hold, and how each is spelt in a cell."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from lexiplug.dictionary import STATUSES, Form, Provenance, Reference, Translation
from lexiplug.files.records import parse_span

Cells = dict[str, Any]
"""A row, by column name."""


def text_of(cell: Any) -> str:
    """A cell, or a value from JSON, as text. Raises `ValueError` if it is an object."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, dict):
        raise ValueError("an object stands where text should be")
    if isinstance(cell, list):
        if any(isinstance(item, list) for item in cell):
            raise ValueError("a list of lists stands where text should be")
        return "; ".join(map(text_of, cell))
    return "" if cell is None else str(cell)


def _split(cell: Any, separator: str = ";") -> tuple[str, ...]:
    parts = cell if isinstance(cell, list) else text_of(cell).split(separator)
    return tuple(filter(None, map(text_of, parts)))


def _homograph(cell: Any) -> int:
    """Spreadsheets and data frames may write 2 as 2.0 or 2.00E+00, and none as NaN."""
    if text_of(cell).lower() in ("-", "n/a", "na", "nan"):
        return 0
    with suppress(ValueError):
        if (number := float(text_of(cell).replace(",", ".") or 0)).is_integer() and number >= 0:
            return int(number)
    raise ValueError(f"the homograph number {cell!r} is not a whole number")


def _status(cell: Any) -> str:
    return status if (status := text_of(cell).lower()) in STATUSES else "new"


def _texts(items: Iterable[Any]) -> str:
    return "; ".join(item if isinstance(item, str) else item.text for item in items)


Level = Literal["entry", "sense", "example"]
CREDITS = ("guided_by", "looked_up_in")
"""The columns that name the reference dictionary which a definition owes something to."""


@dataclass(frozen=True, slots=True)
class Column:
    """A column that holds the `attribute` of an entry, a sense or an example."""

    level: Level
    attribute: str
    """Empty for an id."""
    aliases: str = ""
    """Its other usual headings, the surest first: in lower case, singular and without accents."""
    read: Callable[[Any], Any] = text_of
    write: Callable[[Any], Any] = str
    is_detail: bool = False
    """Details are not worth a new column in a table that was imported without one."""

    def value_in(self, item: Any) -> Any:
        """What the column holds for this entry, sense or example."""
        if self.attribute not in (*CREDITS, "licence"):
            return getattr(item, self.attribute)
        origin = item.provenance
        if not (origin and origin.credit and item.definition):
            return ""
        if self.attribute == "looked_up_in":
            return origin.source if origin.kind == "looked-up" else ""
        return getattr(origin, self.attribute)


def pop_credit(values: dict[str, Any]) -> Provenance | None:
    """Take the columns that credit a reference dictionary out of a sense's values."""
    guide, source, licence = (values.pop(name, "") for name in (*CREDITS, "licence"))
    if source:
        return Provenance("looked-up", source=source, licence=licence)
    return Provenance("drafted", guided_by=guide, licence=licence) if guide else None


def _listed(level: Level, attribute: str, aliases: str, make: Callable[[str], Any] = str) -> Column:
    return Column(level, attribute, aliases, lambda cell: tuple(map(make, _split(cell))), _texts)


def _notes(level: Level, aliases: str) -> Column:
    return Column(level, "notes", aliases, lambda cell: _split(cell, "\n"), "\n".join)


def _reference(text: str) -> Reference:
    return Reference(text=text)


COLUMNS = {
    "headword": Column(
        "entry",
        "headword",
        "term word lemma lexeme entry mot terme vedette head_word mot_vedette entree lemme "
        "termino palabra lema stichwort begriff wort preferred_term term_name keyword mot_cle "
        "vocable expression locution idiom concept name",
    ),
    "homograph": Column("entry", "homograph", "homograph_number homographe", _homograph, int),
    "pos": Column(
        "entry",
        "pos",
        "part_of_speech partofspeech word_class grammatical_category categorie_grammaticale "
        "classe_grammaticale partie_du_discours cat_gram nature wortart word_type",
    ),
    "gender": Column("entry", "gender", "genre"),
    "definition": Column(
        "sense",
        "definition",
        "definitions meaning description def sens signification explanation definicion "
        "significado definizione definicao bedeutung full_definition short_definition "
        "acception explication",
    ),
    "context": Column(
        "example",
        "text",
        "example examples exemple sentence contexte example_sentence usage_example ejemplo "
        "beispiel sample_sentence phrase_d_exemple phrase_exemple quotation",
        lambda cell: cell if isinstance(cell, str) and cell.strip() else text_of(cell),
    ),
    "span": Column("example", "span", "", parse_span, list, is_detail=True),
    "gloss": Column("sense", "gloss", "glose"),
    "construction": Column("sense", "construction"),
    "labels": _listed("sense", "labels", "label domain domaine marque"),
    "translations": _listed("sense", "translations", "translation traduction", Translation),
    "notes": _notes("sense", "note comment remark remarque commentaire"),
    "see": _listed("sense", "references", "see_also voir voir_aussi renvoi", _reference),
    "context_translations": _listed("example", "translations", "example_translation", Translation),
    **{
        name: Column("example", name, is_detail=True)
        for name in ("source", "author", "title", "date")
    },
    "pronunciations": _listed("entry", "pronunciations", "pronunciation ipa prononciation"),
    "inflections": _listed("entry", "inflections", "", Form),
    "variants": _listed("entry", "variants", "variant variante", Form),
    "etymology": Column("entry", "etymology", "etymologie"),
    "entry_labels": _listed("entry", "labels", ""),
    "entry_notes": _notes("entry", ""),
    "entry_see": _listed("entry", "references", "", _reference),
    **{name: Column("sense", name) for name in (*CREDITS, "licence")},
    "status": Column("entry", "status", "", _status, is_detail=True),
    "sense_id": Column("sense", "", "id", is_detail=True),
    "entry_id": Column("entry", "", is_detail=True),
}
MEANINGS = ("definition", "gloss", "translations")
