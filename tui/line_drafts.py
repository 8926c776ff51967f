"""The drafts of each line: those stored in the dictionary, and those the model has just written."""

from dataclasses import replace

from lexiplug.dictionary import Dictionary, StoredDraft
from lexiplug.drafting import Request, Result
from lexiplug.references import ReferenceSense
from lexiplug.senses.citations import Citation
from lexiplug.usage import Usage

from .processes.drafter import DrafterProcess


class LineDrafts:
    """Remembers what the model has been asked about each line. `count` drafts come at a time."""

    def __init__(self, dictionary: Dictionary, drafter: DrafterProcess, count: int) -> None:
        self.dictionary = dictionary
        self.drafter = drafter
        self.count = count
        self.hint = ""
        """The period or subject that goes with every request."""
        self._requests: dict[Usage, list[Request]] = {}
        self._automatic: set[Request] = set()
        self._steered: set[Usage] = set()
        """Lines drafted again from another sense or hint. Their new drafts come first."""
        self._rankings: dict[Usage, list[ReferenceSense]] = {}
        self._stored: dict[str, list[StoredDraft]] = {}

    def reload(self) -> None:
        """Read the stored drafts again: the dictionary has changed."""
        self._stored.clear()
        # An undo may have brought back the drafts whose absence prompted a request.
        for request in self._automatic - self.drafter.results.keys():
            if self._requests.get(request.usage) == [request]:
                del self._requests[request.usage]

    def forget(self) -> None:
        """Drop all that the model has written: the references or the hint have changed."""
        self._requests.clear()
        self._steered.clear()
        self._rankings.clear()
        self.drafter.want()
        self.drafter.results.clear()

    def of(self, citation: Citation) -> list[StoredDraft]:
        """The drafts to show for a line: all but the rejected."""
        return [draft for draft in self._all(citation) if draft.state != "rejected"]

    def unanswered(self, citation: Citation) -> list[Request]:
        """The line's requests that the model has yet to answer."""
        return [each for each in self._requests_for(citation) if each not in self.drafter.results]

    def note(self, citation: Citation) -> str:
        """Why the last request gave fewer drafts than were asked for."""
        results = self._results(citation)
        return results[-1].note if results else ""

    def ranked_senses(self, citation: Citation) -> list[ReferenceSense]:
        """The word's senses in the references, best fit first, once the model has ranked them."""
        usage = citation.usage
        results = self._results(citation)
        if usage not in self._rankings and results and results[0].senses:
            # The first ranking stays, so that stepping through it passes every sense.
            self._rankings[usage] = [scored.sense for scored in results[0].senses]
        return self._rankings.get(usage, [])

    def chosen_sense(self, citation: Citation) -> ReferenceSense | None:
        """The sense that the editor wants the line drafted from, if they have chosen one."""
        requests = self._requests_for(citation)
        return requests[0].chosen if requests else None

    def guiding_sense(self, citation: Citation) -> ReferenceSense | None:
        """The sense that the editor chose for the line, or else the one that the model did."""
        if chosen := self.chosen_sense(citation):
            return chosen
        results = self._results(citation)
        return results[0].reference.sense if results and results[0].reference else None

    def ask_for_more(self, citation: Citation) -> None:
        """Add a request for drafts unlike those seen, unless one is waiting."""
        if self.unanswered(citation) or not citation.usage.form:
            return
        earlier = self._requests.setdefault(citation.usage, [])
        seen = tuple(draft.text for draft in self._all(citation))
        request = self._request(citation, seen, self.chosen_sense(citation))
        self.drafter.results.pop(request, None)  # The same request again: the last one failed.
        earlier.append(request)

    def ask_again(self, citation: Citation, chosen: ReferenceSense | None = None) -> None:
        """Draft the line afresh: from the `chosen` sense, or else from the one that fits best."""
        if citation.usage.form:
            self.ranked_senses(citation)
            stored = self._stored_for(citation)
            rejected = tuple(draft.text for draft in stored if draft.state == "rejected")
            self._requests[citation.usage] = [self._request(citation, rejected, chosen)]
            self._steered.add(citation.usage)

    def _request(
        self, citation: Citation, avoid: tuple[str, ...], chosen: ReferenceSense | None = None
    ) -> Request:
        return Request(citation.usage, self.count, avoid=avoid, chosen=chosen, hint=self.hint)

    def _requests_for(self, citation: Citation) -> list[Request]:
        """What the model is asked about this line; nothing, if it has drafts from before."""
        usage = citation.usage
        if usage not in self._requests and usage.form:
            stored = self._stored_for(citation)
            if all(draft.state == "rejected" for draft in stored):
                request = self._request(citation, tuple(draft.text for draft in stored))
                self._requests[usage] = [request]
                self._automatic.add(request)
        return self._requests.get(usage, [])

    def _results(self, citation: Citation) -> list[Result]:
        answered = self.drafter.results
        return [answered[each] for each in self._requests_for(citation) if each in answered]

    def _stored_for(self, citation: Citation) -> list[StoredDraft]:
        if citation.headword not in self._stored:
            self._stored[citation.headword] = self.dictionary.drafts(citation.headword)
        return [
            draft
            for draft in self._stored[citation.headword]
            if (draft.line.text, draft.line.span) == (citation.line.text, citation.line.span)
            and citation.sense_id in ("", draft.sense_id)
        ]

    def _all(self, citation: Citation) -> list[StoredDraft]:
        stored = {draft.text: draft for draft in self._stored_for(citation)}
        written = {
            draft.text: draft
            for result in self._results(citation)
            for draft in citation.drafts_in(result)
        }
        earlier = [draft for text, draft in stored.items() if text not in written]
        fresh = [
            replace(draft, state=stored[text].state) if text in stored else draft
            for text, draft in written.items()
        ]
        if citation.usage not in self._steered:
            return earlier + fresh
        # Until the new drafts come, the key that accepts must not find an old one in their place.
        return fresh + earlier if fresh or not self.unanswered(citation) else []
