"""Cuts text into tokens, the same way in every language.

The index stores token numbers, and a concordance cuts the sentence again to find their characters.
These rules are therefore part of the stored format: changing them needs a migration that reindexes.
"""

import unicodedata

import regex

from .types import Span

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}\u00ad\u200c\u200d]--[ʼ{_UNSPACED}]]"
_APOSTROPHE = "['’ʼ]"
_ELIDED = "[cdjlmnst]|(?:jus|lors|puis|quoi)?qu|un|(?:de|a|da|ne|su|que)ll|quest"
_CLITIC = rf"(?:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|d|m|re|ve|ll))(?!{_LETTER})"
# No rule looks across white space, so the indexer can remember how it cut each stretch of text.
_TOKEN = regex.compile(
    rf"""(?:https?://|www\.)[^\s\x1c-\x1f]*[\w/]
    | \w[\w.+-]{{0,63}}+@\w[\w.-]{{0,200}}\w
    | (?<={_LETTER}){_CLITIC}
    | (?:{_ELIDED}){_APOSTROPHE}(?={_LETTER})(?<!(?={_CLITIC}).)
    | {_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|{_APOSTROPHE}(?={_LETTER})))*+
    | --+ | [^\s\x1c-\x1f]\p{{M}}*""",
    regex.VERBOSE | regex.IGNORECASE | regex.VERSION1,
)
_FOLDED = str.maketrans({"’": "'", "ʼ": "'", "‐": "-", "‑": "-", "œ": "oe", "\u00ad": None})


def fold(text: str) -> str:
    """The spelling that words are compared in: composed, lower case, plain apostrophe and "oe"."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text.lower().translate(_FOLDED))


def tokenize(text: str) -> list[str]:
    if text.isascii():  # the commonest stretches between spaces, without the pattern
        if text.isalpha():
            return [text]
        if text[-1:] in ",.;:!?" and text[:-1].isalpha():
            return [text[:-1], text[-1]]
    return _TOKEN.findall(text)


def token_spans(text: str) -> list[Span]:
    return [match.span() for match in _TOKEN.finditer(text)]


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def word_spans(sentence: str) -> list[Span]:
    """Where the sentence's words are, leaving out punctuation."""
    return [match.span() for match in _TOKEN.finditer(sentence) if is_word(match[0])]
