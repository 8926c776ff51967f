"""The VCDM's loss on a batch of rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor
from torch.distributions import kl_divergence
from torch.nn import functional

from lexiplug.model.cache import Cache, Pass
from lexiplug.model.vcdm import VCDM

from .recipe import Training
from .rows import Row


def kl_weight(progress: float) -> float:
    """The paper's sigmoid annealing, over the first half of the run."""
    return 1 / (1 + math.exp(5 - 20 * progress))


def kl_above_free_bits(kl: Tensor, free_nats: float) -> Tensor:
    """`kl` is `[rows, dimensions]`. Each dimension's mean is free up to its share of the nats."""
    return kl.mean(0).clamp(min=free_nats / kl.shape[1]).sum()


@dataclass
class LatentTerms:
    z: Tensor
    loss: Tensor
    kl: float


class Objective:
    """The latent's terms need the whole batch. The decoder's, far costlier, can be split by row."""

    def __init__(self, model: VCDM, training: Training) -> None:
        self.model, self.settings = model, training

    def latent_terms(
        self, words: Tensor, definitions: Tensor, progress: float, *, from_prior: bool = False
    ) -> LatentTerms:
        """`from_prior` takes z at the prior's mean, as drafting does."""
        latent = self.model.latent
        prior, posterior = latent.prior(words), latent.posterior(words, definitions)
        z = prior.mean if from_prior else posterior.rsample()
        kl = kl_divergence(posterior, prior)
        misfit = 2 - latent.fit(z, definitions).mean() - latent.fit(prior.mean, definitions).mean()
        loss = (
            kl_weight(progress) * kl_above_free_bits(kl, self.settings.free_nats)
            + self.settings.meaning_weight * misfit
        )
        return LatentTerms(z, loss, kl.sum(1).mean().item())

    def vectors(self, rows: Sequence[Row]) -> tuple[Tensor, Tensor]:
        encoder = self.model.encoder
        return (
            encoder.word_vectors([row.usage for row in rows]),
            encoder.text_vectors([row.definition for row in rows]),
        )

    def token_losses(self, rows: Sequence[Row], z: Tensor) -> Tensor:
        """The cross-entropy of every token of the rows' answers."""
        model, decoder, prompter = self.model, self.model.decoder, self.model.prompter
        prompts = [prompter.tokens(row.usage) for row in rows]
        texts = [prompter.encode(" " + row.definition) for row in rows]
        starts = [len(prompt.prefix) + len(prompt.question) for prompt in prompts]
        longest = max(len(p.cue) + 1 + len(text) for p, text in zip(prompts, texts, strict=True))
        cache = decoder.new_cache(len(rows), max(starts) + longest)
        with torch.no_grad():
            for row, prompt in enumerate(prompts):
                cache.start_row(row, decoder.prefix_cache(prompt.prefix))
            questions, after = [p.question for p in prompts], [len(p.prefix) for p in prompts]
            decoder.run(Pass.of_runs(questions, after, model.device), cache)
            openers = self._openers(rows, [prompt.cue for prompt in prompts], starts, cache, z)
        answers = [[opener, *text] for opener, text in zip(openers, texts, strict=True)]
        runs = [prompt.cue + answer for prompt, answer in zip(prompts, answers, strict=True)]
        step = Pass.of_runs(runs, starts, model.device)
        hidden = decoder.run(step, cache, model.adapter, model.latent.steering(z)[step.rows])
        # Logits are costly, so only the places that predict the answer get them.
        cue_ends = torch.tensor([len(prompt.cue) - 1 for prompt in prompts], device=model.device)
        logits = decoder.logits(hidden[step.columns >= cue_ends[step.rows]])
        labels = [token for answer in answers for token in (*answer, decoder.shape.eos_token_id)]
        return functional.cross_entropy(
            logits, torch.tensor(labels, device=model.device), reduction="none"
        )

    def _openers(
        self, rows: Sequence[Row], cues: list[list[int]], starts: list[int], cache: Cache, z: Tensor
    ) -> list[int]:
        """Each row's part of speech as a token; the model's own reading where the row has none."""
        model, tokens = self.model, self.model.prompter.pos_tokens
        if all(row.pos for row in rows):
            return [tokens[row.pos] for row in rows]
        step = Pass.of_runs(cues, starts, model.device)
        hidden = model.decoder.run(step, cache, model.adapter, model.latent.steering(z)[step.rows])
        ends = [end - 1 for end in accumulate(map(len, cues))]
        choices = list(tokens.values())
        best = model.decoder.logits(hidden[ends])[:, choices].argmax(1).tolist()
        return [tokens.get(row.pos, choices[at]) for row, at in zip(rows, best, strict=True)]
