"""A word in a sentence, with all that is needed to draft from it and to cite it."""

from dataclasses import dataclass, replace

from ..corpus.locate import example_spans, headwords_at
from ..dictionary import EditError, Example, StoredDraft
from ..drafting import Result
from ..language.detection import detect_language
from ..language.tokens import word_spans
from ..usage import Usage


@dataclass(frozen=True, slots=True)
class Citation:
    """A headword and the line that shows it."""

    headword: str
    line: Example
    lang: str
    sentence_id: int | None = None
    """Set for corpus lines."""
    sense_id: str = ""
    """Set for the example of a sense, which a draft would then define."""

    @classmethod
    def of(cls, word: str, line: Example, lang: str, sense_id: str = "") -> Citation:
        """For a sentence from outside the corpus, whose language and span may be unknown."""
        lang = lang or detect_language(line.text)
        if word and (spans := example_spans(word, line, lang)):
            line = replace(line, span=spans[0])
        return cls(word, line, lang, sense_id=sense_id)

    @classmethod
    def of_any_word(cls, word: str, line: Example, lang: str, sense_id: str = "") -> Citation:
        """Like `of`, but if the sentence lacks `word`, its longest word is taken."""
        citation = cls.of(word, line, lang, sense_id)
        if citation.usage.form:
            return citation
        if not (words := word_spans(line.text, citation.lang)):
            raise EditError("The sentence has no word in it.")
        return citation.at(max(words, key=lambda span: span[1] - span[0]))

    def at(self, span: tuple[int, int]) -> Citation:
        """The same sentence, as a citation of the word or phrase at `span`."""
        headword = headwords_at(self.line.text, span, self.lang)[0]
        return replace(self, headword=headword, line=replace(self.line, span=span), sense_id="")

    @property
    def span(self) -> tuple[int, int]:
        """Where the word is in the line; empty if it is not there."""
        return self.line.span or (0, 0)

    @property
    def usage(self) -> Usage:
        """What the model reads. The line's date is part of that: it hints at the period."""
        line = self.line
        return Usage(self.headword, line.text, self.span, self.lang, line.source, date=line.date)

    def drafts_in(self, result: Result) -> list[StoredDraft]:
        """The drafts of `result`, ready to be accepted with this line as their example."""
        return StoredDraft.from_result(result, sense_id=self.sense_id, line=self.line)
