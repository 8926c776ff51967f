"""The paper's loss, with gradients through the encoders."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

import torch
from torch import Tensor
from torch.distributions import kl_divergence
from torch.nn import functional

from lexiplug.model.paper.cells import EncodedUsage
from lexiplug.model.paper.model import PaperModel
from lexiplug.model.paper.vocabulary import END, PAD, START, UNKNOWN, padded

from ...data.rows import Row
from ...recipe import Training
from .base import TrainingStep, Validation, kl_above_free_bits, kl_weight

_COUNTED_ROWS = 20_000
_WORD_DROPOUT = 0.25
_OWN_TOKEN_SHARE = 0.2
_LONG_ROW_PIECES, _FLOATS_A_WIDTH = 150, 20


class PaperObjective:
    """The loss of the published model."""

    def __init__(self, model: PaperModel, training: Training) -> None:
        self.model, self.settings = model, training
        named = list(model.named_parameters())
        pretrained = [weight for name, weight in named if ".network." in name]
        rest = [weight for name, weight in named if ".network." not in name]
        self.groups = [(pretrained, training.encoder_rate), (rest, training.latent_rate)]

    def bytes_per_row(self) -> int:
        model = self.model
        a_piece = _FLOATS_A_WIDTH * model.context_reader.width * model.config.encoder_layers
        return 4 * _LONG_ROW_PIECES * (a_piece + len(model.vocabulary))

    def bytes_to_come(self) -> int:
        return 3 * sum(weight.nbytes for weight in self.model.parameters())

    def prepare(
        self, batches: Sequence[Sequence[Row]], on_share: Callable[[float], None] | None
    ) -> None:
        """Start from the pieces' frequencies, or the cell saturates in learning them."""
        if not on_share:
            rows = islice((row for batch in batches for row in batch), _COUNTED_ROWS)
            pieces = [piece for row in rows for piece in (*self.model.encode(row.definition), END)]
            counts = torch.tensor(pieces).bincount(minlength=len(self.model.vocabulary))
            self.model.decoder.head.bias.data.copy_((counts + 0.1).log())

    def find_gradients(self, step: TrainingStep) -> Tensor:
        totals = torch.zeros(3, device=self.model.device)
        self.model.train()
        try:
            for part in step.passes:
                rows, share = [step.rows[at] for at in part], len(part) / len(step.rows)
                _, memory, kl = self._memories(rows)
                losses = self._token_losses(rows, memory)
                charge = kl_weight(step.progress) * kl_above_free_bits(kl, self.settings.free_nats)
                step.backward(losses.sum() / len(step.rows) + share * charge)
                figures = [losses.sum(), totals.new_tensor(len(losses)), share * kl.sum(1).mean()]
                totals += torch.stack(figures).detach()
        finally:
            self.model.eval()
        return totals

    def validate(self, rows: Sequence[Row]) -> Validation:
        *memories, kl = self._memories(rows)
        prior, posterior = (self._token_losses(rows, each).mean().item() for each in memories)
        return Validation(prior, posterior, kl.sum(1).mean().item())

    def finish(self) -> None:
        """The weights are final as they are."""

    def _memories(self, rows: Sequence[Row]) -> tuple[EncodedUsage, EncodedUsage, Tensor]:
        """With z at the prior's mean, with z drawn from the posterior, and the KL between them."""
        model = self.model
        memory = model.remember([row.usage for row in rows])
        if not model.config.latent_size:
            return memory, memory, memory.condition.new_zeros(len(rows), 1)
        prior = model.prior(memory.condition)
        posterior = model.infer(memory.condition, [row.definition for row in rows])
        return (
            replace(memory, condition=prior.mean),
            replace(memory, condition=posterior.rsample()),
            kl_divergence(posterior, prior),
        )

    def _token_losses(self, rows: Sequence[Row], memory: EncodedUsage) -> Tensor:
        model, cell = self.model, self.model.decoder
        answers = [[START, *model.encode(row.definition), END] for row in rows]
        # Longest first, so that the rows which have ended drop off the end of each step.
        order = sorted(range(len(rows)), key=lambda row: -len(answers[row]))
        tokens = padded([answers[row] for row in order], model.device)
        memory = memory.rows(torch.tensor(order, device=model.device))
        state, states, labels = cell.start(memory), [], []
        for place, live in enumerate((tokens[:, 1:] != PAD).sum(0).tolist()):
            state, fed = state[:live], tokens[:live, place]
            if model.training and place:
                fed = self._disturbed(fed, state)
            state = cell.advance(cell.embedding(fed), state, memory.rows(slice(live)))
            states.append(state)
            labels.append(tokens[:live, place + 1])
        logits = cell.logits(torch.cat(states))
        return functional.cross_entropy(logits, torch.cat(labels), reduction="none")

    @torch.no_grad()
    def _disturbed(self, tokens: Tensor, state: Tensor) -> Tensor:
        if torch.rand(()) < _OWN_TOKEN_SHARE:
            tokens = self.model.decoder.logits(state).argmax(1)
        dropped = torch.rand(len(tokens), device=tokens.device) < _WORD_DROPOUT
        return tokens.masked_fill(dropped, UNKNOWN)
