"""Stochastic beam search (Kool, van Hoof and Welling, 2019) that can reject and backtrack.

Plain beam search returns near copies of one short answer. Here each node has a seeded Gumbel key,
and the nodes with the best keys are distinct samples. No token is ever banned, which would make the
model misspell its way round the ban: a judge rejects whole branches, and the best node left behind
takes the beam.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice
from operator import attrgetter
from typing import Protocol

from torch import Tensor

from ..errors import ModelError

_CHOICES = 8
"""How many of the likeliest next tokens a node branches to."""
_LEAST_LIKELY = math.log(0.02)
"""Of a branch against the likeliest one. Below it, the model is only filling space."""
_LONGER_FIRST = 1e4


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """An answer, whole or in part, in the tree that a search explores."""

    tokens: tuple[int, ...] = ()
    log_probability: float = 0.0
    tempered: float = 0.0
    """The log-probability at the sampling temperature."""
    key: float = 0.0
    """The nodes with the highest keys go on."""
    slots: tuple[int, ...] = ()
    """Where the cache holds the tokens that have been read."""

    @property
    def unread(self) -> tuple[int, ...]:
        """The last tokens, which the decoder has yet to read."""
        return self.tokens[len(self.slots) :]


@dataclass(frozen=True)
class SearchSettings:
    """How wide and how long a search is, and which tokens its answers must begin with."""

    width: int
    """Beams decoded side by side. One beam is greedy decoding."""
    max_tokens: int
    temperature: float = 1.0
    seed: int = 0
    first_tokens: tuple[int, ...] = ()
    """The tokens that an answer may open with; any, if empty."""
    start: tuple[int, ...] = ()
    """Tokens that must follow the first token."""
    early_stopping: bool = False
    """Stop as soon as no answer is missing, though other beams are still being written."""


class Judge(Protocol):
    """Tells a search which branches to keep."""

    def may_go_on(self, tokens: tuple[int, ...]) -> bool:
        """Whether an unfinished answer could still turn out well."""

    def may_end(self, tokens: tuple[int, ...]) -> bool:
        """Whether these tokens are an acceptable whole answer."""

    def missing(self, answers: Sequence[tuple[int, ...]]) -> int:
        """How many more answers are needed. The search backtracks until it is none."""


class Search:
    """The state of one stochastic beam search. A batch drives it with `choices` and `advance`.

    `beams` are the answers being written, and `finished` those that the judge has accepted.
    """

    def __init__(self, settings: SearchSettings, end_token: int, judge: Judge) -> None:
        self.settings = settings
        self._end = end_token
        self._judge = judge
        self.beams = [Hypothesis()]
        self.finished: list[Hypothesis] = []
        self._left_behind: list[Hypothesis] = []
        self._missing = judge.missing([])
        self._given_up = 0
        self._random = random.Random(settings.seed)
        self._steps = 0

    @property
    def done(self) -> bool:
        """Whether it has enough answers, or has run out of beams or steps."""
        if self.settings.early_stopping and self.finished and not self._missing:
            return True
        # The second half of the steps is for backtracking.
        return self._steps > 2 * self.settings.max_tokens or not self.beams

    def choices(self, log_probabilities: Tensor) -> list[list[tuple[int, float]]]:
        """What `advance` takes, from the beams' log-probabilities `[beams, vocabulary]`."""
        values, tokens = (part.tolist() for part in log_probabilities.topk(_CHOICES))
        choices = []
        for beam, node in enumerate(self.beams):
            if forced := list(self._forced_tokens(node)):
                pairs = zip(forced, log_probabilities[beam, forced].tolist(), strict=True)
                choices.append(sorted(pairs, key=lambda pair: -pair[1]))
            else:
                choices.append(list(zip(tokens[beam], values[beam], strict=True)))
        return choices

    def _forced_tokens(self, node: Hypothesis) -> tuple[int, ...]:
        """The only tokens that may come next, if the settings dictate any."""
        if not node.tokens:
            return self.settings.first_tokens
        return self.settings.start[len(node.tokens) - 1 : len(node.tokens)]

    def advance(self, choices: Sequence[Sequence[tuple[int, float]]], slots: Sequence[int]) -> None:
        """Take each beam's next tokens and log-probabilities, best first, and choose new beams.

        `slots` has where the beams' unread tokens have now been cached, in order.
        """
        self._steps += 1
        frontier = self._left_behind
        taken = iter(slots)
        for node, options in zip(self.beams, choices, strict=True):
            frontier += self._children(
                node, options, (*node.slots, *islice(taken, len(node.unread)))
            )
        self.beams = []
        self._left_behind = []
        for node in nlargest(8 * self.settings.width, frontier, key=attrgetter("key")):
            ends = node.tokens[-1] == self._end
            if len(self.beams) >= self._open_beams():
                self._left_behind.append(node)
            elif ends and self._judge.may_end(node.tokens[:-1]):
                self.finished.append(node)
                self._missing = self._judge.missing([done.tokens[:-1] for done in self.finished])
            elif not ends and self._may_go_on(node):
                self.beams.append(node)
            elif not self._missing:
                self._given_up += 1  # with enough in hand, a beam is not worth starting again

    def _may_go_on(self, node: Hypothesis) -> bool:
        return len(node.tokens) <= self.settings.max_tokens and self._judge.may_go_on(node.tokens)

    def _open_beams(self) -> int:
        unspent = self.settings.width - len(self.finished) - self._given_up
        return max(unspent, min(self._missing and self._missing + 1, self.settings.width))

    def _children(
        self, node: Hypothesis, options: Sequence[tuple[int, float]], slots: tuple[int, ...]
    ) -> list[Hypothesis]:
        best = options[0][1]
        if math.isnan(best):
            raise ModelError(
                "The model's arithmetic overflowed on this device. Choose the device 'cpu'."
            )
        options = [option for option in options if option[1] - best >= _LEAST_LIKELY]
        shifts = [(value - best) / self.settings.temperature for _, value in options]
        total = math.log(sum(map(math.exp, shifts)))
        tempered = [node.tempered + shift - total for shift in shifts]
        noisy = [value - math.log(self._random.expovariate(1)) for value in tempered]
        if node.key == 0:  # the root's key passes down the greedy path, so that it is never lost
            noisy[0] = max(noisy) + 1e-6
        # Conditioned on the best child having its parent's key.
        keys = [
            -math.log(math.exp(-node.key) + (math.exp(-value) - math.exp(-max(noisy))))
            for value in noisy
        ]
        dictated = () if node.tokens else self.settings.start  # all of it is read in one step
        return [
            Hypothesis(
                tokens=(*node.tokens, token, *dictated),
                log_probability=node.log_probability + value,
                tempered=tempered[index],
                key=keys[index],
                slots=slots,
            )
            for index, (token, value) in enumerate(options)
        ]


class BeamSearch(Search):
    """Plain beam search with repeated trigrams blocked. It backtracks only to refill a beam."""

    def _children(
        self, node: Hypothesis, options: Sequence[tuple[int, float]], slots: tuple[int, ...]
    ) -> list[Hypothesis]:
        is_forced = bool(self._forced_tokens(node))
        said = node.tokens
        trigrams = set(zip(said, said[1:], said[2:], strict=False))
        children = []
        for token, value in options:
            if is_forced or (*said[-2:], token) not in trigrams:
                total = node.log_probability + (0 if is_forced else value)
                key = _LONGER_FIRST * len(said) + total
                children.append(Hypothesis((*said, token), total, total, key, slots))
        return children
