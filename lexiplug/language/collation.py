"""How words are compared, searched and sorted."""

import re
import unicodedata
from functools import cache

import icu
import regex

# Only marks that readers take as optional: Indic vowel signs and kana voicing are spelling.
_ACCENTS = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u00ad]"
)
_PLAIN = str.maketrans(
    {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i"}
    | dict.fromkeys("’‘ʼ", "'")
    | dict.fromkeys("‐‑", "-")
)
# Scripts written without spaces are indexed a character at a time.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"(?V1)[{_UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+")
_ASCII_WORD = re.compile("[a-z0-9]+")


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """`text` without case, accents, ligatures or differences of apostrophe and spacing."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold()
        text = text.encode(errors="replace").decode()  # a command line may hold broken bytes
        text = _ACCENTS.sub("", text).translate(_PLAIN)
    return " ".join(text.lower().split())


def words(text: str) -> list[str]:
    """The folded words of `text`, as full-text search indexes them."""
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else _WORD.findall(fold(text))


class Collation:
    """A language's alphabetical order. Keys can be compared only under one `name`."""

    def __init__(self, lang: str) -> None:
        try:
            self._collator = icu.Collator.createInstance(icu.Locale(lang or "root"))
        except icu.ICUError:  # an imported file may call its language anything
            self._collator = icu.Collator.createInstance(icu.Locale.getRoot())
        for attribute in (
            icu.UCollAttribute.NUMERIC_COLLATION,
            icu.UCollAttribute.NORMALIZATION_MODE,
        ):
            self._collator.setAttribute(attribute, icu.UCollAttributeValue.ON)
        rules = self._collator.getLocale(icu.ULocDataLocaleType.ACTUAL_LOCALE).getName()
        self.name = f"icu {icu.ICU_VERSION} {rules or 'root'}"

    def key(self, headword: str, homograph: int) -> bytes:
        # Dictionaries file affixes and elided forms under their first letter.
        letters = headword.lstrip("-*='’ ") or headword
        return self._collator.getSortKey(letters) + homograph.to_bytes(4, signed=True)


collation_for = cache(Collation)
