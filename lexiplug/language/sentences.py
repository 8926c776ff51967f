"""Finds where sentences end: by Unicode's terminal marks, and the language's abbreviations."""

import re
import sys
import threading
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import regex

from .languages import language
from .tokens import Span

LONGEST = 2_000
"""Text that runs on for this many characters without ending a sentence is cut at a space."""

# Unicode also counts the Burmese little section, which is used as a comma.
_TERMINAL = r"[[\p{Sentence_Terminal}…]--[\u104a]]"
_DOUBTFUL = ".!?…．:;"
"""These end a sentence only before a space, and then not always."""
_CLOSING = "\"'”’)\\]_」』）"
_STARTER = regex.compile(r"[\"'“‘„«»(\[_¿¡–—\- ]{0,4}[\p{Lu}\p{Lt}\p{Lo}\p{N}\p{Georgian}ʻʼ]")
_ENDED = regex.compile(rf"(?V1r)[{_TERMINAL}:][{_CLOSING}» ]*")
_TERMINAL_MARK = regex.compile(f"(?V1){_TERMINAL}")
_SPACED_LETTERS = regex.compile(r"\(?\p{Ll}\. \p{L}\.")
"""The first stop of an abbreviation such as "z. B."."""
_WHOLE_WORD = re.compile(r"(?!(?:approx|incl|excl|dept|resp)\.)(?:[^\W\d_]{4,})?\.")


def is_terminal(mark: str) -> bool:
    """Whether a character is one with which sentences end, in any script."""
    return bool(_TERMINAL_MARK.fullmatch(mark))


def is_ended(line: str) -> bool:
    """Whether a line closes with the end of a sentence or a colon, and any quotation marks."""
    return bool(_ENDED.match(line))


def sentence_spans(text: str, lang: str) -> Iterator[Span]:
    """The spans of a paragraph's sentences. Its words must be parted by single spaces."""
    start = 0
    for end in chain(_sentence_ends(text, lang), [len(text)]):
        while end - start > LONGEST:
            cut = text.rfind(" ", start + 1, start + LONGEST) + 1 or start + LONGEST
            yield start, cut
            start = cut
        if end > start:
            yield start, end
        start = end


def _sentence_ends(text: str, lang: str) -> Iterator[int]:
    for stop in _stop_pattern(lang).finditer(text):
        mark, end = stop.span()
        word = text[text.rfind(" ", 0, mark) + 1 : mark + 1] if stop[0] == ". " else ""
        if _SPACED_LETTERS.match(text, mark + 1 - len(word)) and word:
            continue
        if text[mark] not in _DOUBTFUL or _STARTER.match(text, end):
            if not (word and abbreviation_test(lang)(word)):
                yield end
        elif _WHOLE_WORD.fullmatch(word) and not abbreviation_test(lang)(word):
            yield end  # text typed without capitals


@cache
def _stop_pattern(lang: str) -> regex.Pattern[str]:
    mark = f"[{_TERMINAL}{language(lang).sentence_ends}]"
    closing = f"(?:[{_CLOSING}]| ?»(?= )|[“«](?= \\w)(?<! .)){{0,6}}+"
    certain = f"[{mark}--[{_DOUBTFUL}]]"
    return regex.compile(rf"(?V1){certain}(?: ?{mark})*+{closing} ?|{mark}{closing} ")


@cache
def abbreviation_test(lang: str) -> Callable[[str], bool]:
    """Whether the full stop that ends a stretch of text belongs to its last word, as in "Mrs."."""
    tokenizer = _rule_tokenizer(lang)

    @lru_cache(maxsize=10_000)
    def keeps_its_stop(text: str) -> bool:
        with tokenizer.vocab.memory_zone():  # or it would remember every word it has seen
            last = tokenizer(text)[-1].text
        is_unit = len(last) == 2 and last.islower() and last != "p."
        return last.strip(".") != "" and last.endswith(".") and last != "I." and not is_unit

    special_cases = set(tokenizer.rules)

    def is_abbreviation(text: str) -> bool:
        if len(text) > 2 and text[:-1].isalnum():  # nearly all, and only a special case applies
            return text in special_cases
        return keeps_its_stop(text[-20:])

    return is_abbreviation


def _rule_tokenizer(lang: str) -> Any:
    """spaCy's tokeniser for the language, or its multilingual one with our own abbreviations."""
    spacy = _import_without_torch()
    own = language(lang).abbreviations
    try:
        tokenizer = spacy.blank("xx" if own else lang).tokenizer
    except ImportError:  # no such language, or its tokeniser needs another package
        tokenizer = None
    if not isinstance(tokenizer, spacy.tokenizer.Tokenizer):  # Chinese has a segmenter instead
        tokenizer = spacy.blank("xx").tokenizer
    for word in own:
        tokenizer.add_special_case(word, [{"ORTH": word}])
    return tokenizer


def _import_without_torch() -> Any:
    """spaCy imports torch if it can, which would cost seconds and hundreds of megabytes."""
    thread = threading.get_ident()

    class HideTorch:
        def find_spec(self, name: str, *_: Any, **__: Any) -> None:
            if name == "torch" and threading.get_ident() == thread:
                raise ModuleNotFoundError(name, name=name)

    finder = HideTorch()
    sys.meta_path = [finder, *sys.meta_path]  # a new list: another thread may be reading the old
    try:
        import spacy
    finally:
        sys.meta_path = [other for other in sys.meta_path if other is not finder]
    return spacy
