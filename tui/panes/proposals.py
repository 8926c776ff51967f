"""The drafts of each line: those stored in the dictionary, and those the model has just written."""

from dataclasses import dataclass, replace

from lexiplug.corpus.locate import example_spans
from lexiplug.dictionary import Dictionary, Example, StoredDraft
from lexiplug.drafting import Request, Result
from lexiplug.language.detection import detect_language
from lexiplug.usage import Usage

from ..processes.drafter import Assistant


@dataclass(frozen=True, slots=True)
class Citation:
    """A word in a sentence, as the desk lists it."""

    headword: str
    line: Example
    lang: str
    sentence_id: int | None = None
    """Set for corpus lines."""
    sense_id: str = ""
    """Set for the example of a sense, which a draft would then define."""

    @classmethod
    def of(cls, word: str, line: Example, lang: str, sense_id: str = "") -> "Citation":
        """For a sentence from outside the corpus, whose language and span may be unknown."""
        lang = lang or detect_language(line.text)
        if word and (spans := example_spans(word, line, lang)):
            line = replace(line, span=spans[0])
        return cls(word, line, lang, sense_id=sense_id)

    @property
    def span(self) -> tuple[int, int]:
        return self.line.span or (0, 0)

    @property
    def usage(self) -> Usage:
        return Usage(self.headword, self.line.text, self.span, self.lang, self.line.source)

    def drafts_in(self, result: Result) -> list[StoredDraft]:
        return StoredDraft.from_result(result, sense_id=self.sense_id, line=self.line)


class Proposals:
    def __init__(self, dictionary: Dictionary, assistant: Assistant, count: int) -> None:
        self.dictionary, self.assistant, self.count = dictionary, assistant, count
        self._requests: dict[Usage, list[Request]] = {}
        self._automatic: set[Request] = set()
        self._stored: dict[str, list[StoredDraft]] = {}

    def reload(self) -> None:
        self._stored.clear()
        # An undo may have brought back the drafts whose absence prompted a request.
        for request in self._automatic - self.assistant.results.keys():
            if self._requests.get(request.usage) == [request]:
                del self._requests[request.usage]

    def _stored_for(self, citation: Citation) -> list[StoredDraft]:
        if citation.headword not in self._stored:
            self._stored[citation.headword] = self.dictionary.drafts(citation.headword)
        return [
            draft
            for draft in self._stored[citation.headword]
            if (draft.line.text, draft.line.span) == (citation.line.text, citation.line.span)
            and citation.sense_id in ("", draft.sense_id)
        ]

    def requests(self, citation: Citation) -> list[Request]:
        """What the model is asked about this line; nothing, if it has drafts from before."""
        usage = citation.usage
        if usage not in self._requests and usage.form:
            stored = self._stored_for(citation)
            if all(draft.state == "rejected" for draft in stored):
                avoid = tuple(draft.text for draft in stored)
                self._requests[usage] = [Request(usage, self.count, avoid=avoid)]
                self._automatic.update(self._requests[usage])
        return self._requests.get(usage, [])

    def unanswered(self, citation: Citation) -> list[Request]:
        return [each for each in self.requests(citation) if each not in self.assistant.results]

    def ask_for_more(self, citation: Citation) -> None:
        if self.unanswered(citation) or not citation.usage.form:
            return
        seen = tuple(draft.text for draft in self._all(citation))
        request = Request(citation.usage, self.count, avoid=seen)
        self.assistant.results.pop(request, None)  # The same request again: the last one failed.
        self._requests.setdefault(citation.usage, []).append(request)

    def drafts(self, citation: Citation) -> list[StoredDraft]:
        return [draft for draft in self._all(citation) if draft.state != "rejected"]

    def note(self, citation: Citation) -> str:
        """Why the last request gave fewer drafts than were asked for."""
        results = self._results(citation)
        return results[-1].note if results else ""

    def _results(self, citation: Citation) -> list[Result]:
        answered = self.assistant.results
        return [answered[each] for each in self.requests(citation) if each in answered]

    def _all(self, citation: Citation) -> list[StoredDraft]:
        stored = {draft.text: draft for draft in self._stored_for(citation)}
        fresh = {
            draft.text: draft
            for result in self._results(citation)
            for draft in citation.drafts_in(result)
        }
        earlier = [draft for text, draft in stored.items() if text not in fresh]
        return earlier + [
            replace(draft, state=stored[text].state) if text in stored else draft
            for text, draft in fresh.items()
        ]
