"""The rows that people add to a table for the eye: letter headings, rules and totals."""

import re
from collections.abc import Mapping, Sequence

from lexiplug.language.folding import search_key

from .columns import MEANINGS, Cells, text_of

LETTERS = "letter headings"
RULES = "ruled lines"
TOTALS = "rows of totals"

_LETTER = re.compile(r"[\W_]*([^\W\d_])\W*(\1?)[\W_]*", re.IGNORECASE)
_RULE = re.compile(r"[-=_*—]{3,}|```\w*")
_TOTAL = re.compile(r"(?:grand |sub-?|sous-)?(?:totals?|totaux|sum|somme)(?: general)?\W*")
_CLOSING_TOTAL = re.compile(r"(?:totals?|count|number of|nombre d[e'])(?:\W.*)?")
"""Words that may also start a term. They need a figure, and either a colon or the last row."""
_FIGURE = re.compile(r"[\d\s.,%]*\d[\d\s.,%]*|=[A-Z]+\(.*")
_LETTERS_THAT_TELL = 3


def find_furniture(rows: Sequence[Cells], columns: Mapping[str, str]) -> dict[int, str]:
    """By their place among `rows`, those that are no entries, and what they are instead."""
    if "headword" not in columns:
        return {}
    headwords = [text_of(row.get(columns["headword"])) for row in rows]
    meanings = [columns[field] for field in MEANINGS if field in columns]
    found = {}
    letters = []
    for place, (row, headword) in enumerate(zip(rows, headwords, strict=True)):
        is_alone = set(map(text_of, row.values())) == {headword}
        if is_alone and place + 1 < len(rows) and _heads(headword, headwords[place + 1]):
            letters.append(place)
        elif _RULE.fullmatch(headword) and all(map(_RULE.fullmatch, row.values())):
            found[place] = RULES
        elif (":" in headword or place + 1 == len(rows)) and _closes_with_total(row, headword):
            found[place] = TOTALS
        elif len(headword) < 20 and _TOTAL.fullmatch(search_key(headword)):
            others = [cell for name, cell in row.items() if name != columns["headword"]]
            if others and all(_FIGURE.fullmatch(cell) for cell in others):
                found[place] = TOTALS
    # In a list of words that are yet to be defined, "A" and "I" may well be two of them.
    for place in letters:
        if len(letters) >= _LETTERS_THAT_TELL or any(map(rows[place + 1].get, meanings)):
            found[place] = LETTERS
    return found


def _closes_with_total(row: Cells, headword: str) -> bool:
    others = [cell for cell in map(text_of, row.values()) if cell != headword]
    has_figure = bool(others) or any(map(str.isdigit, headword))
    is_named = _CLOSING_TOTAL.fullmatch(search_key(headword))
    return bool(is_named) and has_figure and all(map(_FIGURE.fullmatch, others))


def _heads(text: str, following: str) -> bool:
    letter = _LETTER.fullmatch(text)
    if not letter or not letter[1].isupper():
        return False
    return search_key(following).lstrip("-'").startswith(search_key(letter[1]))
