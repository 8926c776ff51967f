"""lexiplug, guided by the usual references unless LEXIPLUG_REFERENCE names others, or none."""

from collections.abc import Callable, Sequence
from importlib.metadata import version

from lexiplug.drafting import OnPartial, Request, open_drafter
from lexiplug.project import Project
from lexiplug.usage import Usage

from .engine import Case, Engine, Setup


class Lexiplug(Engine):
    def __init__(self, setup: Setup) -> None:
        self._drafter, self._count = open_drafter(setup.model, device="cpu"), setup.count
        self._references = Project().references
        self.description = f"lexiplug {version('lexiplug')}"

    def answer(self, case: Case, on_word: Callable[[], None]) -> list[str]:
        return self.answer_all([case], lambda request, texts: on_word() if texts else None)[0]

    def answer_all(
        self, cases: Sequence[Case], on_partial: OnPartial | None = None
    ) -> list[list[str]]:
        requests = (self._request(case.usage) for case in cases)
        results = self._drafter.draft(requests, on_partial=on_partial)
        return [[draft.text for draft in result.drafts] for result in results]

    def _request(self, usage: Usage) -> Request:
        senses = self._references.senses(usage.headword, usage.lang)
        return Request(usage, self._count, senses=tuple(senses))

    def tokens(self, text: str) -> int:
        return len(self._drafter.model.encode(text))

    def close(self) -> None:
        pass
