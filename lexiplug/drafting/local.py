"""Drafts with a model loaded in this process."""

import unicodedata
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import torch

from ..model.decoding import Batch, Job
from ..model.search import Plan, Search
from ..model.vcdm import VCDM
from . import checks, ranking
from .judge import DraftJudge
from .limits import check_language, check_request
from .scheduler import Scheduler, Ticket
from .types import Draft, OnPartial, Request, Result

_MAX_TOKENS = 44
_SPARE_LANES = 3
_TEMPERATURE = 0.7
_USUAL_COUNT = 3


@dataclass(eq=False)
class Task:
    """A request on its way through a batch."""

    request: Request
    job: Job
    judge: DraftJudge
    word: torch.Tensor
    """The word's vector in its sentence."""


class LocalDrafter:
    def __init__(self, model: VCDM) -> None:
        self.model = model
        self.name, self.languages = model.config.name, tuple(model.config.prompts)
        self.batch_size = 8 if model.device.type == "cpu" else 32
        self._pos = {token: pos for pos, token in model.prompter.pos_tokens.items()}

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

    def new_batch(self) -> Batch:
        return Batch(self.model.decoder, self.model.adapter)

    @torch.inference_mode()
    def prepare(self, request: Request) -> Task:
        check_language(request.usage.lang, self.name, self.languages)
        check_request(request)
        model = self.model
        prompt = model.prompter.tokens(request.usage)
        start = unicodedata.normalize("NFC", request.start).lstrip()
        opening = tuple(model.prompter.encode(" " + start.rstrip())) if start else ()
        # Asking for fewer than three searches the same way, so the first draft stays the same.
        wanted = max(request.count, _USUAL_COUNT)
        plan = Plan(
            width=wanted + _SPARE_LANES,
            max_tokens=_MAX_TOKENS + len(opening),
            temperature=_TEMPERATURE,
            seed=zlib.crc32(repr((prompt.question, request.avoid)).encode()),
            openers=tuple(self._pos),
            start=opening,
        )
        judge = DraftJudge(replace(request, start=start), self.text, wanted)
        word = model.encoder.word_vectors([request.usage])
        z = model.latent.prior(word).mean
        search = Search(plan, model.decoder.shape.eos_token_id, judge)
        return Task(request, Job(prompt, search, model.latent.steering(z)), judge, word)

    def partial(self, task: Task) -> list[str]:
        search = task.job.search
        tokens = [node.tokens[:-1] for node in search.finished] + [n.tokens for n in search.lanes]
        texts = (self.text(each).rstrip("\ufffd") for each in tokens)
        return list(dict.fromkeys(filter(None, texts)))[: task.request.count]

    def candidates(self, task: Task) -> list[ranking.Candidate]:
        return [
            ranking.Candidate(
                self.text(node.tokens[:-1]).strip(),
                self._pos[node.tokens[0]],
                node.log_probability,
                len(node.tokens) - len(task.job.search.plan.start),
            )
            for node in task.job.search.finished
        ]

    @torch.inference_mode()
    def result(self, task: Task) -> Result:
        request, usage = task.request, task.request.usage
        if not (found := self.candidates(task)):
            return Result(usage, (), self.name, "No draft passed the checks. Try another sentence.")
        vectors = self.model.encoder.text_vectors([candidate.text for candidate in found])
        scores = ranking.scores(found, vectors, task.word, self.model.latent)
        ranked: dict[str, Draft] = {}
        for score, each in sorted(zip(scores, found, strict=True), key=lambda pair: -pair[0]):
            leans = checks.uses_relative(each.text, usage.headword, usage.lang)
            warnings = ("uses a related word",) if leans else ()
            ranked.setdefault(each.text, Draft(each.text, round(score, 3), each.pos, warnings))
        drafts = tuple(ranked[text] for text in task.judge.distinct(ranked)[: request.count])
        note = "" if len(drafts) == request.count else "No other draft passed the checks."
        return Result(usage, drafts, self.name, note)

    def text(self, tokens: tuple[int, ...]) -> str:
        """The definition in an answer, which opens with its part of speech."""
        return self.model.prompter.decode(tokens[1:]).lstrip(" ")
