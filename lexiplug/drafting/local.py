"""Drafts with a model loaded in this process."""

import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import torch

from ..language.closed_classes import closed_class
from ..language.definition_form import certain_form
from ..language.pos import OPEN_CLASSES
from ..model.base import DecodingBatch, Generation, Model, SearchRequest
from ..model.config import PretrainedConfig
from ..model.memorised import MemorisedDefinitions
from ..selector.by_language import Selectors
from .choosing import SenseChoice, candidate_senses, choose_sense
from .judge import DraftJudge
from .limits import check_language, check_request
from .ranking import Ranker
from .scheduler import Scheduler, Ticket
from .sources import Sources
from .task import Attempt, DraftTask
from .types import OnPartial, Request, Result, ScoredSense

_USUAL_COUNT = 3
_SURE_ABOVE = 0.8
"""A sense with a lower score is checked against a draft from the lines alone."""
_AGREES_ABOVE = 0.66
"""The likeness of two definitions that are taken for the same reading."""
_GLOSS_WORDS = 32
_LEFT_VOCABULARY = "No draft kept to the defining vocabulary."


class LocalDrafter:
    """Chooses a sense, has the decoder word it, and checks and ranks what it writes."""

    def __init__(
        self,
        model: Model,
        memorised: MemorisedDefinitions | None = None,
        selectors: Selectors | None = None,
    ) -> None:
        self.model = model
        self.name, self.languages = model.config.name, model.config.languages
        self.batch_size = 8 if model.device.type == "cpu" else 32
        self._selectors = selectors or Selectors(device=str(model.device))
        self._ranker = Ranker(model, self._selectors, memorised or MemorisedDefinitions())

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
        """Check a request, choose its sense, and set up its searches."""
        usage = request.usage
        check_language(usage.lang, self.name, self.languages)
        check_request(request)
        if self.model.config.ranks_by_selector(usage.lang):
            self._selectors.of(usage.lang)  # a failed download then spares the batch
        request = replace(request, start=unicodedata.normalize("NFC", request.start).lstrip())
        pos, choice = None, SenseChoice()
        if recogniser := self.model.recogniser:
            pos = closed_class(usage.headword, usage.context, usage.span, usage.lang)
            if not request.gloss.strip() and (senses := candidate_senses(request)):
                choice = choose_sense(request, senses, pos, self._selectors, recogniser)

        guide = choice.best
        if request.chosen:
            scores = {each.sense: each.score for each in choice.senses}
            guide = ScoredSense(request.chosen, scores.get(request.chosen, 0.0))
        attempts = [self._attempt(request, guide, pos)]
        is_doubtful = guide and not request.chosen and guide.score < _SURE_ABOVE
        if is_doubtful and request.count > 1 and not request.start:
            attempts.append(self._attempt(replace(request, count=1), None, pos))
        return DraftTask(request, choice, pos, attempts)

    def _attempt(self, request: Request, guide: ScoredSense | None, pos: str | None) -> Attempt:
        model, lang = self.model, request.usage.lang
        gloss = request.gloss.strip()
        if guide:
            gloss = " ".join(guide.sense.definition.split()[:_GLOSS_WORDS])
            own = guide.sense.pos or _open_class_of(gloss, lang)
            pos = (own or pos) if request.chosen else (pos or own)
        # Two drafts are searched for like three, so that the first stays the same.
        wanted = max(request.count, _USUAL_COUNT) if request.count > 1 else 1
        prompt = model.config.prompts[lang] if isinstance(model.config, PretrainedConfig) else None
        sources = Sources(request, gloss, prompt)
        judge = DraftJudge(request, model, sources, wanted=wanted, pos=pos)
        search = SearchRequest(
            usages=(request.usage, *request.evidence),
            judge=judge,
            wanted=wanted,
            opening=tuple(model.encode(request.start.rstrip())) if request.start else (),
            salt=request.avoid,
            gloss=gloss,
            pos=pos,
        )
        return Attempt(request, model.new_generation(search), judge, guide, gloss)

    @torch.inference_mode()
    def try_again(self, task: DraftTask) -> Generation | None:
        """If no draft passed the checks, a search that asks less: any words, then no guide."""
        first = task.attempts[0]
        if not first.failed:
            return None
        if first.request.vocabulary:
            request, guide = replace(first.request, vocabulary=frozenset()), first.guide
        elif first.guide and not first.request.chosen:
            request, guide = first.request, None
        else:
            return None
        task.attempts[0] = self._attempt(request, guide, task.closed_class)
        return task.attempts[0].generation

    def partial(self, task: DraftTask) -> list[str]:
        """The texts written so far, unranked."""
        search = task.attempts[0].generation.search
        tokens = [node.tokens[:-1] for node in search.finished] + [n.tokens for n in search.beams]
        texts = (self.model.decode(each).rstrip("\ufffd") for each in tokens)
        return list(dict.fromkeys(filter(None, texts)))[: task.request.count]

    @torch.inference_mode()
    def result(self, task: DraftTask) -> Result:
        """The drafts of a finished task."""
        request, (first, *others) = task.request, task.attempts
        reading, agreement = None, None
        if first.guide and others and (readings := self._ranker.drafts(others[0])):
            reading = readings[0]
            agreement = self._ranker.likeness(reading.text, first.gloss, request.usage.lang)
        drafts = self._ranker.drafts(first, agreement)[: request.count]
        if drafts and reading and agreement is not None and agreement < _AGREES_ABOVE:
            drafts = drafts[: request.count - 1]
            drafts.append(replace(reading, score=min(reading.score, drafts[-1].score)))
        if not drafts:
            note = "No draft passed the checks. Try another sentence."
        elif request.vocabulary and not first.request.vocabulary:
            note = _LEFT_VOCABULARY
        else:
            note = "" if len(drafts) == request.count else "No other draft passed the checks."
        return Result(
            request.usage, tuple(drafts), self.name, note, first.guide, task.choice.senses
        )


def _open_class_of(definition: str, lang: str) -> str | None:
    form = certain_form(definition, lang)
    return form if form in OPEN_CLASSES else None
