"""Drafts with a model loaded in this process."""

import math
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import torch

from ..language import wording
from ..model.base import DecodingBatch, Generation, Model, SearchRequest
from ..model.memorised import MemorisedDefinitions
from ..usage import Usage
from .confidence import GUESS_BELOW
from .judge import DraftJudge
from .limits import check_language, check_request
from .ranking import Ranker
from .scheduler import Scheduler, Ticket
from .types import GUESS, Draft, OnPartial, Request, Result

_USUAL_COUNT = 3


@dataclass(eq=False)
class DraftTask:
    """A request on its way through a batch."""

    request: Request
    generation: Generation
    judge: DraftJudge


class LocalDrafter:
    def __init__(
        self,
        model: Model,
        memorised: MemorisedDefinitions | None = None,
        ranker: Ranker | None = None,
    ) -> None:
        self.model, self._memorised = model, memorised or MemorisedDefinitions()
        self._ranker = ranker or Ranker(model)
        self.name, self.languages = model.config.name, model.config.languages
        self.batch_size = 8 if model.device.type == "cpu" else 32

    def draft(
        self,
        requests: Iterable[Request],
        *,
        on_partial: OnPartial | None = None,
        cancelled: Callable[[Request], bool] | None = None,
    ) -> Iterator[Result]:
        scheduler, waiting = Scheduler(self), iter(requests)
        tickets: deque[Ticket] = deque()
        while True:
            if not scheduler.waiting(bulk=False) and (request := next(waiting, None)):
                hear = partial(on_partial, request) if on_partial else None
                is_cancelled = partial(cancelled, request) if cancelled else None
                tickets.append(Ticket(request, on_partial=hear, cancelled=is_cancelled))
                scheduler.submit(tickets[-1])
            elif not tickets:
                return
            scheduler.turn()
            while tickets and tickets[0].outcome.done():
                yield tickets.popleft().outcome.result()

    def new_batch(self) -> DecodingBatch:
        return self.model.new_batch()

    @torch.inference_mode()
    def prepare(self, request: Request) -> DraftTask:
        check_language(request.usage.lang, self.name, self.languages)
        check_request(request)
        self._ranker.selector(request.usage.lang)  # a failed download then spares the batch
        start = unicodedata.normalize("NFC", request.start).lstrip()
        opening = tuple(self.model.encode(start.rstrip())) if start else ()
        # Two drafts are searched for like three, so that the first stays the same.
        wanted = max(request.count, _USUAL_COUNT) if request.count > 1 else 1
        judge = DraftJudge(replace(request, start=start), self.model.decode, wanted)
        usages, gloss = (request.usage, *request.evidence), request.gloss.strip()
        search_request = SearchRequest(usages, judge, wanted, opening, request.avoid, gloss)
        return DraftTask(request, self.model.new_generation(search_request), judge)

    def partial(self, task: DraftTask) -> list[str]:
        search = task.generation.search
        tokens = [node.tokens[:-1] for node in search.finished] + [n.tokens for n in search.beams]
        texts = (self.model.decode(each).rstrip("\ufffd") for each in tokens)
        return list(dict.fromkeys(filter(None, texts)))[: task.request.count]

    @torch.inference_mode()
    def result(self, task: DraftTask) -> Result:
        request, usage = task.request, task.request.usage
        ranked, trust = self._ranker.ranked(request, task.generation)
        if not ranked:
            return Result(usage, (), self.name, "No draft passed the checks. Try another sentence.")
        by_text = {each.text: each for each in reversed(ranked)}
        shown = task.judge.distinct(each.text for each in ranked)[: request.count]
        drafts = tuple(
            Draft(
                text,
                round(trust * math.exp(by_text[text].merit - ranked[0].merit), 3),
                by_text[text].pos,
                tuple(self._warnings(text, usage, trust)),
            )
            for text in shown
        )
        note = "" if len(drafts) == request.count else "No other draft passed the checks."
        return Result(usage, drafts, self.name, note)

    def _warnings(self, text: str, usage: Usage, trust: float) -> Iterator[str]:
        if trust < GUESS_BELOW:
            yield GUESS
        if wording.uses_relative(text, usage.headword, usage.lang):
            yield "uses a related word"
        if source := self._memorised.source_of(text):
            yield f"repeats {source}"
