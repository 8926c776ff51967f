"""The VCDM's loss on a batch of rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.distributions import kl_divergence
from torch.nn import functional

from lexiplug.model.cache import Pass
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
class Losses:
    total: Tensor
    token_loss: float
    """Cross-entropy a token."""
    kl: float


class Objective(nn.Module):
    def __init__(self, model: VCDM, training: Training) -> None:
        super().__init__()
        self.model, self.settings = model, training

    def forward(self, rows: Sequence[Row], progress: float, *, from_prior: bool = False) -> Losses:
        """`from_prior` decodes from the prior's mean, as drafting does."""
        latent = self.model.latent
        words, definitions = self.vectors(rows)
        prior, posterior = latent.prior(words), latent.posterior(words, definitions)
        z = prior.mean if from_prior else posterior.rsample()
        kl = kl_divergence(posterior, prior)
        misfit = 2 - latent.fit(z, definitions).mean() - latent.fit(prior.mean, definitions).mean()
        token_losses = self._token_losses(rows, z)
        total = (
            token_losses.sum() / len(rows)
            + kl_weight(progress) * kl_above_free_bits(kl, self.settings.free_nats)
            + self.settings.meaning_weight * misfit
        )
        return Losses(total, token_losses.mean().item(), kl.sum(1).mean().item())

    def vectors(self, rows: Sequence[Row]) -> tuple[Tensor, Tensor]:
        encoder = self.model.encoder
        return (
            encoder.word_vectors([row.usage for row in rows]),
            encoder.text_vectors([row.definition for row in rows]),
        )

    def _token_losses(self, rows: Sequence[Row], z: Tensor) -> Tensor:
        model, decoder, prompter = self.model, self.model.decoder, self.model.prompter
        prompts = [prompter.tokens(row.usage) for row in rows]
        answers = [[prompter.pos_tokens[r.pos], *prompter.encode(" " + r.definition)] for r in rows]
        runs = [prompt.cue + answer for prompt, answer in zip(prompts, answers, strict=True)]
        starts = [len(prompt.prefix) + len(prompt.question) for prompt in prompts]
        cache = decoder.new_cache(len(rows), max(starts) + max(map(len, runs)))
        with torch.no_grad():
            for row, prompt in enumerate(prompts):
                cache.start_row(row, decoder.prefix_cache(prompt.prefix))
            questions, after = [p.question for p in prompts], [len(p.prefix) for p in prompts]
            decoder.run(Pass.of_runs(questions, after, model.device), cache)
        step = Pass.of_runs(runs, starts, model.device)
        hidden = decoder.run(step, cache, model.adapter, model.latent.steering(z)[step.rows])
        # Logits are costly, so only the places that predict the answer get them.
        cue_ends = torch.tensor([len(prompt.cue) - 1 for prompt in prompts], device=model.device)
        logits = decoder.logits(hidden[step.columns >= cue_ends[step.rows]])
        labels = [token for answer in answers for token in (*answer, decoder.shape.eos_token_id)]
        return functional.cross_entropy(
            logits, torch.tensor(labels, device=model.device), reduction="none"
        )
