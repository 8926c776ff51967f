"""The one folding of a word, for the corpus and the dictionary alike, in three strengths.

`clean` removes accidents of typesetting, and gives a spelling fit to store and to show. `fold`
also removes what does not make another word, such as case. `search_key` also removes accents.
Folded words are stored in indexes, so a change here needs a migration that rebuilds them.
"""

import re
import unicodedata

from .languages import language

# Soft hyphen, zero-width space, marks of writing direction, word joiner and byte-order mark.
_STRAYS = "\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\u061c"
_STRAY = re.compile(f"[{_STRAYS}]")
INVISIBLE = f"{_STRAYS}\u200c\u200d"
"""Ranges, for a pattern, of the characters that neither show nor part one word from the next."""

# Ligatures, digraphs, the long s and presentation forms. Full NFKC would also turn the ʰ and ³ of
# an orthography into h and 3.
_TYPESET = re.compile("[\u0132\u0133\u017f\u01c4-\u01cc\ufb00-\ufdf9\ufe70-\ufefc]+")
_WIDTH_VARIANTS = re.compile("[\uff01-\uffee]+")

APOSTROPHES = "'’‘ʼʻꞌꞋ´`′"
"""What people type for an apostrophe or for a glottal stop."""

_SAME_CHARACTER = str.maketrans(
    {"œ": "oe", "Œ": "Oe"}
    | dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys("‐‑", "-")
    # Joiners, variation selectors and the Arabic tatweel only shape the letters beside them.
    | dict.fromkeys("\u200c\u200d\u034f\u0640\ufe0e\ufe0f", "")
)
_VOWEL_POINTS = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew
    "\u0610-\u061a\u064b-\u0652\u0670\u06d6-\u06dc\u0730-\u074a]"  # Arabic and Syriac
)

# Only marks that readers take as accents: Indic vowel signs and kana voicing are letters.
_ACCENTS = re.compile("[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u0653-\u065f]")
_PLAIN_LETTERS = str.maketrans({"æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i"})


def nfc(text: str) -> str:
    """`text` with each letter and its accents composed, as Unicode's form C has them."""
    return unicodedata.normalize("NFC", text)


def clean(text: str) -> str:
    """`text` composed and singly spaced, without ligatures, soft hyphens or invisible strays.

    Two headwords are the same spelling if they are equal once cleaned.
    """
    if not text.isascii():
        text = nfc(_TYPESET.sub(_decomposed, _STRAY.sub("", text)))
    return " ".join(text.split())


def plain_typography(text: str) -> str:
    """`text` with one apostrophe, one hyphen and "oe": a part of `fold` that keeps the case."""
    return text.translate(_SAME_CHARACTER)


def fold(text: str, lang: str = "") -> str:
    """The spelling in which words are compared: "Cœur", "coeur" and "COEUR" fold alike.

    It is `clean` and in lower case, with one apostrophe, one hyphen and no optional vowel marks.
    Accents stay. `lang`, a bare code, adds that language's own rules, such as Turkish I and ı.
    """
    facts = language(lang)
    text = clean(text)
    if facts.has_dotless_i:
        text = text.replace("I", "ı")
    if text.isascii():
        return text.lower().replace("`", "'")
    text = _WIDTH_VARIANTS.sub(_decomposed, text).replace("İ", "i")
    text = plain_typography(text.lower())
    if not facts.keeps_vowel_points:
        text = _VOWEL_POINTS.sub("", text)
    return nfc(text.translate(facts.same_letters) if facts.same_letters else text)


def search_key(text: str) -> str:
    """`fold` without accents either, in any language: what a person in a hurry would type."""
    text = fold(text)
    if text.isascii():
        return text
    text = text.encode(errors="replace").decode()  # a command line may hold broken bytes
    text = unicodedata.normalize("NFKD", text).casefold()
    return " ".join(_ACCENTS.sub("", text).translate(_PLAIN_LETTERS).split())


def _decomposed(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0])
