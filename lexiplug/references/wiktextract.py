"""Reduces Wiktextract's JSON Lines to the definitions that a look-up needs."""

import json
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from typing import Any

from .cleaning import split_labels
from .pointers import pointer_in

_LONGEST_LINE = 32 * 2**20
"""In bytes. It bounds the memory that a damaged file can take."""
_ABBREVIATIONS = {"abbreviation", "acronym", "initialism", "clipping", "ellipsis"}
_DERIVATIONS = {"agent", "augmentative", "diminutive"}
_NOT_LABELS = {"alt-of", "form-of", "no-gloss", "alternative", "masculine", "feminine", "neuter"}

Json = dict[str, Any]


class WiktextractReader:
    """Reads one language's words from a stream, a line at a time, and counts them."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.senses = 0
        self.unreadable_lines = 0

    def records(
        self, stream: BufferedIOBase, on_line: Callable[[], None]
    ) -> Iterator[tuple[str, str]]:
        """Each headword, with its part of speech and senses as `Wiktionary` reads them."""
        quoted_lang = f'"{self.lang}"'.encode()
        while line := stream.readline(_LONGEST_LINE):
            on_line()
            if quoted_lang not in line:  # spares parsing most words of other languages
                continue
            try:
                record = self._record(json.loads(line))
            except ValueError, TypeError, KeyError, AttributeError, RecursionError:
                self.unreadable_lines += 1
                continue
            if record:
                yield record

    def _record(self, word: Json) -> tuple[str, str] | None:
        if word.get("lang_code") != self.lang:
            return None
        senses = [
            (definition, _labels(sense))
            for sense in word.get("senses", ())
            if (definition := _definition(sense))
        ]
        if not senses:
            return None
        headword = word["word"].strip()
        record = json.dumps([str(word.get("pos", "")), senses], ensure_ascii=False)
        (headword + record).encode()  # JSON can spell half a character, which SQLite refuses
        self.senses += len(senses)
        return headword, record


def _definition(sense: Json) -> str:
    """Empty for an inflection. A variant's is a pointer, which the look-up follows."""
    glosses = sense.get("glosses") or [""]
    gloss = " ".join(glosses[-1].split())  # a subsense repeats its parents' glosses first
    tags = set(sense.get("tags", ()))
    if (sense.get("form_of") or "form-of" in tags) and not tags & _DERIVATIONS:
        return ""
    if sense.get("alt_of") and not tags & _ABBREVIATIONS and not pointer_in(gloss):
        return f"Alternative form of {sense['alt_of'][0]['word']}"  # whatever its edition's words
    return gloss


def _labels(sense: Json) -> list[str]:
    # The English edition gives labels as written, and its topics add every broader subject.
    if "raw_glosses" in sense:
        written = [label for gloss in sense["raw_glosses"] for label in split_labels(gloss)[1]]
        labels = written or sense.get("tags", [])
    else:
        labels = [*sense.get("tags", ()), *sense.get("raw_tags", ()), *sense.get("topics", ())]
    return [str(label) for label in dict.fromkeys(labels) if label not in _NOT_LABELS]
