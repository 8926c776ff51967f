"""The model card that a run on a dictionary writes beside its weights."""

from lexiplug.model.folder import CARD

from ..training.card import card_heading
from ..training.checkpoint import Position
from .comparison import Comparison
from .plan import RetrainPlan


def retrained_model_card(plan: RetrainPlan, at: Position, comparison: Comparison) -> str:
    """A retrained model's card. It quotes no entry, so anyone may be shown it."""
    head, *figures = (f"| {' | '.join(cells)} |" for cells in comparison.table)
    lines = [
        *card_heading(plan.config),
        *(["", plan.encoder_note] if plan.encoder_note else []),
        "",
        "**This model can recite the dictionary that it learned from.** Give it only to people who",
        "may read that dictionary.",
        "",
        "## Training",
        "",
        *plan.rows.summary(),
        f"It saw {at.rows_seen:,} rows in {at.step} steps and {at.seconds / 60:.0f} minutes.",
        "",
        head,
        "|---|--:|--:|--:|",
        *figures,
    ]
    if plan.start:
        card = plan.start / CARD
        earlier = card.read_text("utf-8").splitlines() if card.is_file() else []
        lines += [
            "",
            "## Licence",
            "",
            f"It goes on from the weights of `{plan.start.name}`, whose card follows. lexiplug's",
            "starters are under CC BY-SA 4.0, which sets no condition on private use. If you",
            "publish a model that descends from one, keep its credits and use the same licence.",
            "",
            *("##" + line if line.startswith("#") else line for line in earlier),
        ]
    return "\n".join(lines) + "\n"
