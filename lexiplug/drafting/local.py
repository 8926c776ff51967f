"""Drafts with a model loaded in this process."""

import math
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import torch

from ..model.base import AnyBatch, AnyJob, Model, Order
from . import checks
from .judge import DraftJudge
from .limits import check_language, check_request
from .scheduler import Scheduler, Ticket
from .types import Draft, OnPartial, Request, Result

_USUAL_COUNT = 3
_CENTRE = 1.0
"""Puts a usual draft near the middle of the scale of scores."""


@dataclass(eq=False)
class Task:
    """A request on its way through a batch."""

    request: Request
    job: AnyJob
    judge: DraftJudge


class LocalDrafter:
    def __init__(self, model: Model) -> None:
        self.model = model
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

    def new_batch(self) -> AnyBatch:
        return self.model.new_batch()

    @torch.inference_mode()
    def prepare(self, request: Request) -> Task:
        check_language(request.usage.lang, self.name, self.languages)
        check_request(request)
        start = unicodedata.normalize("NFC", request.start).lstrip()
        opening = tuple(self.model.encode(start.rstrip())) if start else ()
        # Asking for fewer than three searches the same way, so the first draft stays the same.
        wanted = max(request.count, _USUAL_COUNT)
        judge = DraftJudge(replace(request, start=start), self.model.decode, wanted)
        order = Order((request.usage, *request.evidence), judge, wanted, opening, request.avoid)
        return Task(request, self.model.new_job(order), judge)

    def partial(self, task: Task) -> list[str]:
        search = task.job.search
        tokens = [node.tokens[:-1] for node in search.finished] + [n.tokens for n in search.lanes]
        texts = (self.model.decode(each).rstrip("\ufffd") for each in tokens)
        return list(dict.fromkeys(filter(None, texts)))[: task.request.count]

    def candidates(self, task: Task) -> list[Draft]:
        """Every finished answer, scored by its likelihood and its fit to the usage."""
        usage, search = task.request.usage, task.job.search
        texts = [self.model.decode(node.tokens[:-1]).strip() for node in search.finished]
        fits = self.model.fit(task.job, texts) if texts else []
        found = []
        for node, text, fit in zip(search.finished, texts, fits, strict=True):
            likelihood = node.log_probability / (len(node.tokens) - len(search.plan.start))
            score = 1 / (1 + math.exp(-likelihood - fit - _CENTRE))
            leans = checks.uses_relative(text, usage.headword, usage.lang)
            warnings = ("uses a related word",) if leans else ()
            found.append(Draft(text, score, self.model.pos_of_opener[node.tokens[0]], warnings))
        return found

    @torch.inference_mode()
    def result(self, task: Task) -> Result:
        request, usage = task.request, task.request.usage
        if not (found := self.candidates(task)):
            return Result(usage, (), self.name, "No draft passed the checks. Try another sentence.")
        ranked: dict[str, Draft] = {}
        for each in sorted(found, key=lambda draft: -draft.score):
            ranked.setdefault(each.text, replace(each, score=round(each.score, 3)))
        drafts = tuple(ranked[text] for text in task.judge.distinct(ranked)[: request.count])
        note = "" if len(drafts) == request.count else "No other draft passed the checks."
        return Result(usage, drafts, self.name, note)
