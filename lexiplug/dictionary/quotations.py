"""Keeps a citation honest: words that an editor has put in are not the cited author's."""

import re
from dataclasses import replace

from ..language.folding import fold
from .editing import Senses, map_senses
from .types import Entry, Example, Sense

_ADAPTED = {"en": "adapted from ", "fr": "d’après "}
_CITATION_FIELDS = ("author", "title", "date", "source")
_OMISSION = re.compile(r"…|\.\.\.|\[[^][]*\]")
_WORD = re.compile(r"\w+")


def mark_adapted(senses: Senses, before: Entry, language: str) -> Senses:
    """`senses`, where each quotation that was reworded since `before` says so in its citation.

    The mark is part of the citation's text, so that every format carries it. Shortening a
    quotation, or changing its case or punctuation, leaves it the author's.
    """
    old = {sense.id: sense.examples for sense in before.all_senses()}
    old_texts = {example.text for examples in old.values() for example in examples}
    new_texts = {
        example.text
        for sense in replace(before, senses=senses).all_senses()
        for example in sense.examples
    }
    if old_texts <= new_texts:
        return senses

    def mark(sense: Sense) -> Sense:
        gone = [each for each in old.get(sense.id, ()) if each.text not in new_texts]
        examples = tuple(
            _marked(each, language) if each.text not in old_texts and _rewords(each, gone) else each
            for each in sense.examples
        )
        return replace(sense, examples=examples)

    return map_senses(senses, mark)


def _rewords(example: Example, gone: list[Example]) -> bool:
    originals = [each for each in gone if _citation(each) == _citation(example)]
    return bool(originals) and not any(_is_excerpt(example.text, each.text) for each in originals)


def _citation(example: Example) -> tuple[str, ...]:
    return tuple(getattr(example, name) for name in _CITATION_FIELDS)


def _is_excerpt(text: str, original: str) -> bool:
    """Whether `text` is in `original` word for word, but for marked omissions and insertions."""
    whole = _spaced_words(original)
    position = 0
    for part in map(_spaced_words, _OMISSION.split(text)):
        if part.strip():
            position = whole.find(part, position)
            if position < 0:
                return False
            position += len(part) - 1
    return True


def _spaced_words(text: str) -> str:
    return f" {' '.join(_WORD.findall(fold(text)))} "


def _marked(example: Example, language: str) -> Example:
    for name in _CITATION_FIELDS:
        if value := getattr(example, name):
            if value.startswith(tuple(_ADAPTED.values())):
                return example
            return replace(example, **{name: _ADAPTED.get(language, _ADAPTED["en"]) + value})
    return example
