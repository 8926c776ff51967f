"""The loss of a VCDM with a pretrained decoder."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import torch
from torch import Tensor
from torch.distributions import kl_divergence
from torch.nn import functional

from lexiplug.model.decoders.llama.cache import ForwardInput, KVCache
from lexiplug.model.prompts import POS_WORDS, PromptTokens
from lexiplug.model.vcdm import PretrainedModel

from ...data.rows import Row
from ...data.targets import rough_gloss
from ...recipe import Training
from .base import TrainingStep, Validation, kl_above_free_bits, kl_weight

_CALIBRATION_ROWS = 128
_WARM_UP_ROWS, _WARM_UP_PASSES = 2000, 3
_LONG_ANSWER_TOKENS, _LONG_PROMPT_TOKENS = 48, 480


@dataclass
class LatentTerms:
    """A batch's z, the latent's share of the loss, and the KL divergence in nats."""

    z: Tensor
    loss: Tensor
    kl: float


class AdapterObjective:
    """The latent's terms need the whole batch. The decoder's, far costlier, can be split by row."""

    def __init__(self, model: PretrainedModel, training: Training) -> None:
        self.model, self.settings = model, training
        self.groups = [
            (list(model.adapter.parameters()), training.adapter_rate),
            (list(model.latent.parameters()), training.latent_rate),
        ]

    def bytes_per_row(self) -> int:
        decoder, decoder_config = self.model.decoder, self.model.decoder.config
        layers = decoder_config.num_hidden_layers
        kept_a_token = layers * (
            12 * decoder_config.hidden_size + 5 * decoder_config.intermediate_size
        )
        logits = 3 * len(decoder.embeddings)
        cached_a_token = (
            3 * layers * 2 * decoder_config.num_key_value_heads * decoder_config.head_size
        )
        floats = (
            _LONG_ANSWER_TOKENS * (kept_a_token + logits) + _LONG_PROMPT_TOKENS * cached_a_token
        )
        return floats * decoder.final_norm.element_size()

    def bytes_to_come(self) -> int:
        # On a CPU, the first backward pass makes a transposed copy of the weights.
        copy = self.model.decoder.config.parameters * self.model.config.cpu_bits // 8
        return copy if self.model.device.type == "cpu" else 0

    def prepare(
        self, batches: Sequence[Sequence[Row]], on_share: Callable[[float], None] | None
    ) -> None:
        latent, wanted = self.model.latent, _WARM_UP_ROWS if on_share else _CALIBRATION_ROWS
        first, vectors = batches[: max(1, wanted // self.settings.rows_a_step)], []
        for batch in first:
            vectors.append(self.vectors(batch))
            if on_share:
                on_share(len(vectors) / len(first))
        words, definitions = map(torch.cat, zip(*vectors, strict=True))
        latent.calibrate(words, definitions)
        if on_share:
            optimiser = torch.optim.AdamW(latent.parameters(), self.settings.latent_rate)
            for words, definitions in vectors * _WARM_UP_PASSES:
                self.latent_terms(words, definitions, 1).loss.backward()
                optimiser.step()
                optimiser.zero_grad()

    def find_gradients(self, step: TrainingStep) -> Tensor:
        """The same gradients however the rows are shared among passes and processes."""
        terms = self.latent_terms(*self.vectors(step.rows), step.progress)
        z = terms.z.detach().requires_grad_()
        z.grad = torch.zeros_like(z)
        totals = z.new_tensor([0, 0, terms.kl / step.processes])
        for part in step.passes:
            rows = [step.rows[at] for at in part]
            losses = self.token_losses(rows, z[part], [self._varied_prompt(row) for row in rows])
            step.backward(losses.sum() / len(step.rows))
            totals[:2] += torch.stack([losses.detach().sum(), totals.new_tensor(len(losses))])
        step.backward(terms.loss / step.processes + (terms.z * z.grad).sum())
        return totals

    def validate(self, rows: Sequence[Row]) -> Validation:
        vectors = self.vectors(rows)
        both = [self.latent_terms(*vectors, 1, from_prior=each) for each in (True, False)]
        prompts = [self.model.prompter.tokens(row.usage, gloss=row.gloss) for row in rows]
        prior, posterior = (self.token_losses(rows, t.z, prompts).mean().item() for t in both)
        return Validation(prior, posterior, both[1].kl)

    def finish(self) -> None:
        self.model.weaken(self.settings.adapter_strength)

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
        """What the prior and the posterior read of each row."""
        model, words, definitions, places = self.model, [], [], list[int]()
        for lang in dict.fromkeys(row.usage.lang for row in rows):
            own = [at for at, row in enumerate(rows) if row.usage.lang == lang]
            words.append(model.usage_vectors([rows[at].usage for at in own]))
            definitions.append(model.definition_vectors([rows[at].definition for at in own], lang))
            places += own
        order = torch.tensor(places).argsort()
        return torch.cat(words)[order], torch.cat(definitions)[order]

    def _varied_prompt(self, row: Row) -> PromptTokens:
        usage, settings = row.usage, self.settings
        rng = random.Random(f"{settings.seed} {usage.context} {row.definition}")
        draw = rng.random()
        if draw < settings.blind_share:
            usage = replace(usage, context=usage.form, span=(0, len(usage.form)))
        gloss = row.gloss if draw >= settings.unguided_share else ""
        if draw >= 1 - settings.glossed_share:
            gloss = rough_gloss(row.definition, usage.lang, rng)
        return self.model.prompter.tokens(usage, gloss=gloss)

    def token_losses(self, rows: Sequence[Row], z: Tensor, prompts: list[PromptTokens]) -> Tensor:
        """The cross-entropy of every token of the rows' answers."""
        model, decoder, prompter = self.model, self.model.decoder, self.model.prompter
        starts = [len(prompt.prefix) + len(prompt.question) for prompt in prompts]
        texts = [prompter.encode(" " + row.definition) for row in rows]
        longest = max(len(p.cue) + len(text) for p, text in zip(prompts, texts, strict=True))
        longest += max(
            len(prompter.opening(pos, row.usage.lang)) for row in rows for pos in POS_WORDS
        )
        cache = decoder.new_cache(len(rows), max(starts) + longest)
        with torch.no_grad():
            for row, prompt in enumerate(prompts):
                cache.start_row(row, decoder.prefix_cache(prompt.prefix))
            questions, after = [p.question for p in prompts], [len(p.prefix) for p in prompts]
            decoder.run(ForwardInput.of_runs(questions, after, model.device), cache)
            classes = self._classes(rows, [prompt.cue for prompt in prompts], starts, cache, z)
        answers = [
            prompter.opening(pos, row.usage.lang) + text
            for pos, row, text in zip(classes, rows, texts, strict=True)
        ]
        runs = [prompt.cue + answer for prompt, answer in zip(prompts, answers, strict=True)]
        step = ForwardInput.of_runs(runs, starts, model.device)
        hidden = decoder.run(step, cache, model.adapter, self._steering(rows, z)[step.rows])
        # Logits are costly, so only the places that predict the answer get them.
        cue_ends = torch.tensor([len(prompt.cue) - 1 for prompt in prompts], device=model.device)
        logits = decoder.logits(hidden[step.columns >= cue_ends[step.rows]])
        labels = [token for answer in answers for token in (*answer, decoder.config.eos_token_id)]
        return functional.cross_entropy(
            logits, torch.tensor(labels, device=model.device), reduction="none"
        )

    def _steering(self, rows: Sequence[Row], z: Tensor) -> Tensor:
        return self.model.latent.steering(z, [row.usage.lang for row in rows])

    def _classes(
        self,
        rows: Sequence[Row],
        cues: list[list[int]],
        starts: list[int],
        cache: KVCache,
        z: Tensor,
    ) -> list[str]:
        """Each row's part of speech; the model's own reading where the row has none."""
        model, tokens = self.model, self.model.prompter.pos_tokens
        if all(row.pos in POS_WORDS for row in rows):
            return [row.pos for row in rows]
        step = ForwardInput.of_runs(cues, starts, model.device)
        hidden = model.decoder.run(step, cache, model.adapter, self._steering(rows, z)[step.rows])
        ends = [end - 1 for end in accumulate(map(len, cues))]
        choices = list(tokens.values())
        best = model.decoder.logits(hidden[ends])[:, choices].argmax(1).tolist()
        read = [model.pos_of_first_token[choices[at]] for at in best]
        return [
            row.pos if row.pos in POS_WORDS else pos for row, pos in zip(rows, read, strict=True)
        ]
