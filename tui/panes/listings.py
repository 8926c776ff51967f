"""What the desk can list: a word's corpus lines, the review queue, or given sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary
from lexiplug.language.detection import detect_language

from ..widgets.text import counted
from .proposals import Citation

ORDERS = {
    "good": "good examples first",
    "left": "by left context",
    "right": "by right context",
    "text": "in text order",
    "random": "shuffled",
}


class Listing(Protocol):
    def fetch(self, offset: int, limit: int) -> tuple[Sequence[Citation], int]: ...

    def title(self, total: int) -> str: ...

    def caption(self) -> str: ...

    def when_empty(self) -> str: ...


@dataclass(frozen=True)
class Concordance:
    corpus: Corpus
    word: str
    order: str = "good"
    pos: str = ""
    containing: str = ""
    exact: bool = False
    source_id: int | None = None
    sample: int | None = None
    seed: int = 0

    def fetch(self, offset: int, limit: int) -> tuple[Sequence[Citation], int]:
        if not self.word:
            return (), 0
        page = self.corpus.search(
            self.word,
            order=self.order,
            offset=offset,
            limit=limit,
            pos=self.pos or None,
            containing=self.containing or None,
            exact=self.exact,
            source_id=self.source_id,
            sample=self.sample,
            seed=self.seed,
        )
        lines = [
            Citation(self.word, hit.example(), hit.lang, hit.sentence_id) for hit in page.lines
        ]
        return lines, page.total

    def filters(self) -> list[str]:
        active = {
            f"as {self.pos}": self.pos,
            f"with “{self.containing}”": self.containing,
            "this form only": self.exact,
            "one text": self.source_id is not None,
            "a sample": self.sample,
        }
        return [caption for caption, on in active.items() if on]

    def title(self, total: int) -> str:
        return f"Corpus · {self.word} · {counted(total, 'line')}" if self.word else "Corpus"

    def caption(self) -> str:
        return " · ".join([*self.filters(), ORDERS[self.order]]) if self.word else ""

    def when_empty(self) -> str:
        if self.filters():
            return "No line passes the filter. Press Esc to lift it."
        if not self.corpus.sources():
            return "No corpus yet. Press C to add your texts, or p to paste a sentence."
        if not self.word:
            return "Press W for the corpus's frequent words, or / to look one up."
        return "The corpus lacks this word. Press p to paste a sentence, or C to add texts."


@dataclass(frozen=True)
class ReviewQueue:
    dictionary: Dictionary
    lang: str

    def fetch(self, offset: int, limit: int) -> tuple[Sequence[Citation], int]:
        lines = [
            Citation(
                best.headword,
                best.line,
                self.lang or detect_language(best.line.text),
                sense_id=best.sense_id,
            )
            for best, *_ in self.dictionary.review_queue(offset=offset, limit=limit)
        ]
        return lines, self.dictionary.review_count()

    def title(self, total: int) -> str:
        return f"Review · {counted(total, 'line')} left"

    def caption(self) -> str:
        return "esc returns to the corpus"

    def when_empty(self) -> str:
        return "Nothing to review. “lexiplug suggest CORPUS --save” fills this queue."


@dataclass(frozen=True)
class FixedLines:
    heading: str
    citations: Sequence[Citation]

    def fetch(self, offset: int, limit: int) -> tuple[Sequence[Citation], int]:
        return self.citations[offset : offset + limit], len(self.citations)

    def title(self, total: int) -> str:
        return self.heading

    def caption(self) -> str:
        return "esc returns to the corpus"

    def when_empty(self) -> str:
        return ""
