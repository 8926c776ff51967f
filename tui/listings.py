"""What the corpus pane can list: a word's corpus lines, the review queue, or given sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from lexiplug.corpus.store import Corpus
from lexiplug.dictionary import Dictionary
from lexiplug.language.detection import detect_language
from lexiplug.senses.citations import Citation

from .user_keys import key_name
from .widgets.text import counted

ORDERS = {
    "good": "good examples first",
    "left": "by left context",
    "right": "by right context",
    "text": "in text order",
    "random": "shuffled",
}


class Listing(Protocol):
    """Lines for the corpus pane, with the words that go round them."""

    def fetch(self, offset: int, limit: int) -> tuple[Sequence[Citation], int]:
        """A page of lines, and how many there are in all."""

    def title(self, total: int) -> str:
        """For the pane's top border."""

    def caption(self) -> str:
        """For the pane's bottom border."""

    def when_empty(self) -> str:
        """Why there is no line, and what to do about it."""


def _way_back() -> str:
    return f"{key_name('corpus.back')} returns to the corpus"


@dataclass(frozen=True)
class Concordance:
    """A word's corpus lines, in an order and under filters."""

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
        """The filters that are on, in words."""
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
        texts, paste = key_name("main.texts"), key_name("main.paste")
        if self.filters():
            return f"No line passes the filter. Press {key_name('corpus.back')} to lift it."
        if not self.corpus.sources():
            return (
                f"No corpus yet. Press {texts} to add your texts, or {paste} to paste a sentence."
            )
        if not self.word:
            worklist, search = key_name("main.worklist"), key_name("main.search")
            return f"Press {worklist} for the corpus's frequent words, or {search} to look one up."
        advice = f"Press {paste} to paste a sentence, or {texts} to add texts."
        return f"The corpus lacks this word. {advice}"


@dataclass(frozen=True)
class ReviewQueue:
    """The lines that have stored drafts waiting for a decision."""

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
        return _way_back()

    def when_empty(self) -> str:
        return "Nothing to review. “lexiplug suggest CORPUS --save” fills this queue."


@dataclass(frozen=True)
class FixedLines:
    """Given lines, such as a pasted sentence."""

    heading: str
    citations: Sequence[Citation]

    def fetch(self, offset: int, limit: int) -> tuple[Sequence[Citation], int]:
        return self.citations[offset : offset + limit], len(self.citations)

    def title(self, total: int) -> str:
        return self.heading

    def caption(self) -> str:
        return _way_back()

    def when_empty(self) -> str:
        return ""
