"""lexiplug, through its public interface."""

from collections.abc import Callable, Sequence
from importlib.metadata import version

from lexiplug.drafting import OnPartial, Request, open_drafter

from .engine import Case, Engine, Setup


class Lexiplug(Engine):
    def __init__(self, setup: Setup) -> None:
        self._drafter, self._count = open_drafter(setup.model, device="cpu"), setup.count
        self.description = f"lexiplug {version('lexiplug')}"

    def answer(self, case: Case, on_word: Callable[[], None]) -> list[str]:
        return self.answer_all([case], lambda request, texts: on_word() if texts else None)[0]

    def answer_all(
        self, cases: Sequence[Case], on_partial: OnPartial | None = None
    ) -> list[list[str]]:
        requests = (Request(case.usage, self._count) for case in cases)
        results = self._drafter.draft(requests, on_partial=on_partial)
        return [[draft.text for draft in result.drafts] for result in results]

    def tokens(self, text: str) -> int:
        return len(self._drafter.model.encode(text))

    def close(self) -> None:
        pass
