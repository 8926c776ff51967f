"""Cuts text into tokens. Only the treatment of apostrophes differs between languages.

The index stores token numbers, and a concordance cuts the sentence again to find their characters.
These rules are therefore part of the stored format: changing them needs a migration that reindexes.
Each `lang` is a bare code; without one, English clitics and French elisions are both cut off.
"""

import re
from functools import cache

import regex

from .folding import APOSTROPHES, INVISIBLE, search_key
from .languages import language

Span = tuple[int, int]
"""Character offsets in a text, from 0 and with the end excluded."""

# Scripts written without spaces are cut a character at a time.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_APOSTROPHE = f"[{APOSTROPHES}]"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_APOSTROPHE}{_UNSPACED}]]"
_GLOTTAL_LETTER = "[ʻꞌꞋ]"
_SEARCH_WORD = regex.compile(rf"(?V1){_UNSPACED}|[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+")
_ASCII_WORD = re.compile("[a-z0-9]+")


def tokenize(text: str, lang: str = "") -> list[str]:
    """The words and marks of `text`, in order."""
    return [token for stretch in text.split() for token in cut(stretch, lang)]


def cut(stretch: str, lang: str = "") -> list[str]:
    """The tokens of text that has no white space. They spell it, but for invisible characters."""
    if stretch.isascii():  # most need no pattern
        if stretch.isalpha():
            return [stretch]
        if stretch[-1] in ",.;:!?" and stretch[:-1].isalpha():
            return [stretch[:-1], stretch[-1]]
    return _token_pattern(lang).findall(stretch)


def token_spans(text: str, lang: str = "") -> list[Span]:
    """Where each token of `text` is."""
    spans = []
    end = 0
    for token in tokenize(text, lang):
        start = text.index(token, end)
        end = start + len(token)
        spans.append((start, end))
    return spans


def is_word(token: str) -> bool:
    """Whether a token has a letter or a digit, unlike punctuation."""
    return any(map(str.isalnum, token))


def word_spans(sentence: str, lang: str = "") -> list[Span]:
    """Where the sentence's words are, leaving out punctuation."""
    spans = token_spans(sentence, lang)
    return [(start, end) for start, end in spans if is_word(sentence[start:end])]


def search_words(text: str) -> list[str]:
    """The search keys of the words of `text`, as the dictionary's full-text search has them."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _SEARCH_WORD.findall(search_key(text))


@cache
def _token_pattern(lang: str) -> regex.Pattern[str]:
    facts = language(lang)
    never = "(?!)"
    clitics = facts.clitics.replace("'", _APOSTROPHE)
    clitic = f"(?:{clitics or never})(?!{_LETTER})"
    # Where an apostrophe elides, U+02BC is one more way to type it. Elsewhere it is a letter.
    glottal = _GLOTTAL_LETTER if facts.elisions or facts.clitics else f"[ʼ{_GLOTTAL_LETTER}]"
    first = _APOSTROPHE if facts.apostrophe_starts_words else glottal
    # One that follows an opening quotation mark closes it.
    unquoted = r"(?<!(?<!\w)['‘]\w{1,40})"
    last = f"{unquoted}{_APOSTROPHE}|" if facts.apostrophe_ends_words else ""
    return regex.compile(
        rf"""(?:https?://|www\.)\S*[\w/]
        | \w[\w.+-]{{0,63}}+@\w[\w.-]{{0,200}}\w
        | (?<={_LETTER}){clitic}
        | (?:{facts.elisions or never}){_APOSTROPHE}(?={_LETTER})(?<!(?={clitic}).)
        | {first}?{_LETTER}
          (?:(?!{clitic})(?:{_LETTER}|(?:{_APOSTROPHE}|[{INVISIBLE}]++)(?={_LETTER})))*+
          (?:{last}{glottal})?
        | --+ | [^\s{INVISIBLE}]\p{{M}}*""",
        regex.VERBOSE | regex.IGNORECASE | regex.VERSION1,
    )
