"""Cuts text into tokens, the same way in every language.

The index stores token numbers, and a concordance cuts the sentence again to find their characters.
These rules are therefore part of the stored format: changing them needs a migration that reindexes.
"""

import re

import regex

from .folding import search_key

Span = tuple[int, int]
"""Character offsets in a text, from 0 and with the end excluded."""

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}\u00ad\u200c\u200d]--[ʼ{_UNSPACED}]]"
_APOSTROPHE = "['’ʼ]"
_ELIDED = "[cdjlmnst]|(?:jus|lors|puis|quoi)?qu|un|(?:de|a|da|ne|su|que)ll|quest"
_CLITIC = rf"(?:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|d|m|re|ve|ll))(?!{_LETTER})"
_TOKEN = regex.compile(
    rf"""(?:https?://|www\.)\S*[\w/]
    | \w[\w.+-]{{0,63}}+@\w[\w.-]{{0,200}}\w
    | (?<={_LETTER}){_CLITIC}
    | (?:{_ELIDED}){_APOSTROPHE}(?={_LETTER})(?<!(?={_CLITIC}).)
    | {_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|{_APOSTROPHE}(?={_LETTER})))*+
    | --+ | \S\p{{M}}*""",
    regex.VERBOSE | regex.IGNORECASE | regex.VERSION1,
)
_SEARCH_WORD = regex.compile(rf"(?V1){_UNSPACED}|[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+")
_ASCII_WORD = re.compile("[a-z0-9]+")


def search_words(text: str) -> list[str]:
    """The search keys of the words of `text`, as the dictionary's full-text search has them."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _SEARCH_WORD.findall(search_key(text))


def tokenize(text: str) -> list[str]:
    return [token for stretch in text.split() for token in cut(stretch)]


def cut(stretch: str) -> list[str]:
    """The tokens of text that has no white space. Together they spell it."""
    if stretch.isascii():  # most need no pattern
        if stretch.isalpha():
            return [stretch]
        if stretch[-1] in ",.;:!?" and stretch[:-1].isalpha():
            return [stretch[:-1], stretch[-1]]
    return _TOKEN.findall(stretch)


def token_spans(text: str) -> list[Span]:
    spans, end = [], 0
    for token in tokenize(text):
        start = text.index(token, end)
        spans.append((start, end := start + len(token)))
    return spans


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def word_spans(sentence: str) -> list[Span]:
    """Where the sentence's words are, leaving out punctuation."""
    return [(start, end) for start, end in token_spans(sentence) if is_word(sentence[start:end])]
