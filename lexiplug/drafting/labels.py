"""What a sense's labels say for or against it, given a subject or a period."""

import regex

from ..language.folding import search_key
from ..references.types import ReferenceSense

_OLD = frozenset({"archaic", "obsolete", "dated", "historical", "vieilli", "desuet", "archaisme"})
_NEW = frozenset(
    {"computing", "internet", "programming", "electronics", "television", "aviation", "film"}
    | {"informatique", "electronique", "neologisme", "anglicisme", "aeronautique", "cinema"}
)
_OLD_HINTS = _OLD | {"old", "ancien", "victorian", "regency"}
_YEAR = regex.compile(r"(?<!\d)(1\d|20)\d\d(?!\d)")
_CENTURY = regex.compile(r"\b(1\d|2[01])(?:st|th|e)\b|\b(x[ivx]{1,4})e\b")
_ROMAN = {"xiv": 14, "xv": 15, "xvi": 16, "xvii": 17, "xviii": 18, "xix": 19, "xx": 20, "xxi": 21}
_FIRST_MODERN_CENTURY = 20
_STEM = 5

# In log-odds. They are set by judgement, not fitted.
_PERIOD_WEIGHT = 1.0
_ANACHRONISM_WEIGHT = 3.0
_SUBJECT_WEIGHT = 5.0


def label_odds(sense: ReferenceSense, hint: str, date: str) -> float:
    """What the labels add to a sense's log-odds. `date` is the line's; the hint outranks it."""
    labels = {word for label in sense.labels for word in _words(label)}
    is_old = _is_old(hint)
    if is_old is None:
        is_old = _is_old(date)
    odds = 0.0
    if is_old is not None and labels & _OLD:
        odds += _PERIOD_WEIGHT if is_old else -_PERIOD_WEIGHT
    if is_old and labels & _NEW:
        odds -= _ANACHRONISM_WEIGHT
    if _stems(subject_of(hint)) & _stems(" ".join(labels)):
        odds += _SUBJECT_WEIGHT
    return odds


def subject_of(hint: str) -> str:
    """A hint without its dates and words of period."""
    undated = _CENTURY.sub("", _YEAR.sub("", hint.lower()))
    ignored = _OLD_HINTS | {"century", "siecle"}
    return " ".join(w for w in regex.findall(r"\p{L}{2,}", undated) if search_key(w) not in ignored)


def _is_old(period: str) -> bool | None:
    """None where the text names no period."""
    key = search_key(period)
    if year := _YEAR.search(key):
        return int(year[1]) + 1 < _FIRST_MODERN_CENTURY
    if century := _CENTURY.search(key):
        return int(century[1] or _ROMAN.get(century[2], 0)) < _FIRST_MODERN_CENTURY
    return True if _OLD_HINTS.intersection(_words(period)) else None


def _words(text: str) -> list[str]:
    found: list[str] = regex.findall(r"\p{L}+", search_key(text))
    return found


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in _words(text) if len(word) > 2}
