"""Which field each column holds, going by its heading."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from lexiplug.files.tables import column_name
from lexiplug.language import tags
from lexiplug.language.folding import search_key

from .columns import COLUMNS, CREDITS, MEANINGS

REPEATABLE = ("definition", "context", "translations", "notes", "labels", "see", "variants")
"""The fields that a table may spread over several columns, such as Example 1 and Example 2."""

_FIELDS = {
    alias: (field, rank)
    for field, column in COLUMNS.items()
    for rank, alias in enumerate((field, *column.aliases.split()))
}
_IN_LANGUAGES = ("headword", "definition", "gloss", "context", "translations")
_QUALIFIED = ("definition", "context")
_LINKING_WORDS = ("of", "in", "de", "du", "d", "en")
"""Between a field's name and words that leave it the same field, as in "Exemple d'emploi"."""
_NOT_LANGUAGES = ("id", "no", "nr")


class _Heading(NamedTuple):
    field: str
    rank: int
    """Of its name among the field's: the lower, the surer."""
    lang: str = ""
    is_numbered: bool = False


@lru_cache(maxsize=1024)
def _understood(name: str) -> _Heading | None:
    """Case, accents, punctuation and plurals aside; a number or a language may be added."""
    words = re.findall(r"[^\W\d_]+|\d+", search_key(name[:100]).replace("(s)", ""))
    is_numbered = len(words) > 1 and words[-1].isdigit()
    if is_numbered:
        words.pop()
    if is_numbered and words == ["sense"]:  # without a number, it often holds the senses' numbers
        words = ["definition"]
    heading = _named(words)
    if not heading and len(words) > 1:
        for lang, rest in ((words[-1], words[:-1]), (words[0], words[1:])):
            found = _named(rest)
            if found and found.field in _IN_LANGUAGES and is_language(lang):
                heading = found._replace(lang=tags.language_code(lang))
    if not heading and len(words) > 2 and words[1] in _LINKING_WORDS:
        found = _named(words[:1])
        if found and found.field in _QUALIFIED:
            heading = found._replace(rank=found.rank + 2 * len(_FIELDS))
    if heading and is_numbered:
        return heading._replace(is_numbered=True) if heading.field in REPEATABLE else None
    return heading


def _named(words: Sequence[str]) -> _Heading | None:
    if found := _FIELDS.get("_".join(words)):
        return _Heading(*found)
    singular = "_".join(word.removesuffix("s") for word in words)
    if "ids" not in words and (found := _FIELDS.get(singular)):  # these are of other entries
        return _Heading(found[0], found[1] + len(_FIELDS))
    return None


def field_of(name: str) -> str:
    """The field that this is a usual heading of; empty if there is none."""
    heading = _understood(name)
    return heading.field if heading else ""


def is_usual(name: str) -> bool:
    """Whether this is the usual heading of some field."""
    return _understood(name) is not None


def is_language(name: str) -> bool:
    """A bilingual glossary may head its columns with languages: es, en-GB or French."""
    primary = name.strip().replace("_", "-").partition("-")[0]
    if not primary.isalpha() or len(primary) in (1, 3) or primary.lower() in _NOT_LANGUAGES:
        return False
    return tags.is_language(name)


def find_columns(
    names: Sequence[str],
    chosen: Mapping[str, str],
    *,
    lang: str = "",
    barred: Mapping[str, Collection[str]] | None = None,
) -> dict[str, str]:
    """By field, the column that holds it: the one `chosen`, else one with a usual heading.

    Of columns in several languages, that in `lang` is taken. `barred` has, by field, the columns
    that it may not be read from.
    """
    found = _chosen_columns(names, chosen)
    free = [name for name in names if name not in found.values()]
    headings = {name: heading for name in free if (heading := _understood(name))}
    for field in COLUMNS:
        fitting = {
            name: heading
            for name, heading in headings.items()
            if heading.field == field and name not in (barred or {}).get(field, ())
        }
        if fitting and field not in found:
            found[field] = min(fitting, key=lambda name: _doubt(fitting[name], lang))
            if field == "headword":
                lang = lang or fitting[found[field]].lang
    if not found.keys() & {"headword", "entry_id", *chosen}:
        found = _by_language([name for name in free if name not in headings], lang) | found
    has_senses = found.keys() & {*MEANINGS, "context", "entry_id"}
    if "headword" in found and not has_senses and column_name(found.get("sense_id", "")) == "id":
        found["entry_id"] = found.pop("sense_id")
    if not found.keys() & set(CREDITS):  # then it is the licence of something else
        found.pop("licence", None)
    return found


def _doubt(heading: _Heading, lang: str) -> tuple[bool, bool, bool, int]:
    is_wanted = bool(lang) and heading.lang == lang
    return not is_wanted, bool(heading.lang), heading.is_numbered, heading.rank


def _chosen_columns(names: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """A column is chosen by its heading, or by its number from the left."""
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {column_name(name): name for name in reversed(names)}
    return {
        field: name if name in names else known[column_name(name)]
        for field, name in chosen.items()
        if column_name(name) in known
    }


def _by_language(names: Sequence[str], lang: str) -> dict[str, str]:
    languages = [name for name in names if is_language(name)]
    if len(languages) < 2:  # only then is "no" Norwegian, and not a row's number
        languages = [name for name in names if is_language(name) or name == "no"]
    languages.sort(key=lambda name: not tags.same_language(name, lang))
    return {"headword": languages[0], "definition": languages[1]} if len(languages) > 1 else {}


def language_of(name: str) -> str:
    """The language that a column's heading names, as in "es" and "Term (Spanish)"; or empty."""
    if heading := _understood(name):
        return heading.lang
    return tags.standard_tag(name) if is_language(name) else ""


def find_repeats(names: Sequence[str], columns: Mapping[str, str]) -> dict[str, list[str]]:
    """By field, all its columns in the table's order, where it has more than one."""
    repeats = {}
    for field in REPEATABLE:
        main = _understood(columns.get(field, ""))
        if not main or main.field != field:
            continue
        alike = [
            name
            for name in names
            if name == columns[field]
            or (name not in columns.values() and _is_repeat(name, columns[field]))
        ]
        if len(alike) > 1:
            repeats[field] = alike
    return repeats


def _is_repeat(name: str, main: str) -> bool:
    """Whether two headings differ only in a number or a plural."""
    stems = [re.sub(r"[\W\d_]|s\b", "", search_key(each)) for each in (name, main)]
    return stems[0] == stems[1] and is_usual(name)
