"""How well the decoder recognises a given definition as a word's meaning in a sentence.

A small decoder recognises many senses that it cannot recall. A definition's *gain* is its
log-probability after the sentence, less the same after the bare word. The subtraction cancels how
likely its wording is in itself. The adapter is left out, so retraining does not move the scale.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import torch
from torch import Tensor

from ..usage import Usage
from .decoders.llama.cache import ForwardInput
from .decoders.llama.transformer import Transformer
from .prompts import Prompter

SCORED_TOKENS = 7
"""Of each definition. Later tokens cost as much, and add nothing that can be measured."""
_WORDS_A_SIDE = 16
_REMEMBERED_WORDS = 256

Answer = tuple[int, ...]


@dataclass(frozen=True)
class Recognition:
    """What the decoder makes of one definition of a usage, in nats."""

    gain: float
    likelihood: float
    """The mean log-probability of its tokens, given the sentence."""
    pos_log_probability: float
    """Of the definition's part of speech, given the sentence."""


class Recogniser:
    """Scores several definitions of one usage in a single pass of the decoder."""

    def __init__(self, decoder: Transformer, prompter: Prompter) -> None:
        self._decoder, self._prompter = decoder, prompter
        # A corpus brings many lines of one word, and these scores do not depend on the line.
        self._out_of_context: Callable[[str, str], dict[Answer, Tensor]]
        self._out_of_context = lru_cache(_REMEMBERED_WORDS)(lambda headword, lang: {})

    def recognise(
        self, usages: Sequence[Usage], definitions: Sequence[tuple[str, str]]
    ) -> list[Recognition]:
        """For each (part of speech, text) of `definitions`. The usages share one sense."""
        usage, prompter = usages[0], self._prompter
        openings = [prompter.opening(pos, usage.lang) for pos, _ in definitions]
        answers = [
            (*opening, *prompter.encode(" " + text)[:SCORED_TOKENS])
            for opening, (_, text) in zip(openings, definitions, strict=True)
        ]
        baselines = self._out_of_context(usage.headword, usage.lang)
        if unseen := [answer for answer in dict.fromkeys(answers) if answer not in baselines]:
            bare = replace(usage, context=usage.headword, span=(0, len(usage.headword)))
            baselines.update(zip(unseen, self._log_probabilities([bare], unseen), strict=True))
        scored = zip(answers, openings, self._log_probabilities(usages, answers), strict=True)
        return [
            Recognition(
                gain=float((own - baselines[answer])[len(opening) :].sum()),
                likelihood=float(own[len(opening) :].mean()),
                pos_log_probability=float(own[0]),
            )
            for answer, opening, own in scored
        ]

    @torch.inference_mode()
    def _log_probabilities(
        self, usages: Sequence[Usage], answers: Sequence[Answer]
    ) -> list[Tensor]:
        """Of each token of each answer. Answers that open alike share those tokens' work."""
        decoder = self._decoder
        prompt = self._prompter.tokens(*usages, words_a_side=_WORDS_A_SIDE)
        tokens = [*prompt.question, *prompt.cue]
        parents = list(range(-1, len(tokens) - 1))
        last_of_prompt = len(tokens) - 1
        place_of: dict[Answer, int] = {(): last_of_prompt}
        for answer in answers:
            for length in range(1, len(answer)):
                if answer[:length] not in place_of:
                    place_of[answer[:length]] = len(tokens)
                    tokens.append(answer[length - 1])
                    parents.append(place_of[answer[: length - 1]])

        cache = decoder.new_cache(1, len(prompt.prefix) + len(tokens))
        cache.start_row(0, decoder.prefix_cache(prompt.prefix))
        tree = ForwardInput.of_tree(tokens, parents, len(prompt.prefix), decoder.device)
        scores = decoder.logits(decoder.run(tree, cache)[last_of_prompt:]).log_softmax(-1)
        return [
            scores[
                [place_of[answer[:at]] - last_of_prompt for at in range(len(answer))], list(answer)
            ].cpu()
            for answer in answers
        ]
