"""The model card that a run writes beside its weights."""

from pathlib import Path

from lexiplug.model.config import SELECTOR_ENCODER, ModelConfig, PaperConfig
from lexiplug.model.memorised import MEMORISED

from ..data.rows import Row
from ..recipe import Recipe
from .loop import Trainer
from .objectives.base import Validation


def card_heading(model: ModelConfig) -> list[str]:
    """The lines that open every card: the model's name, and a table of its parts."""
    parts = {
        "Encoders": "The sense selector of each language"
        if model.encoder == SELECTOR_ENCODER
        else f"`{model.encoder}`, lower {model.encoder_layers} layers",
        "Latent": f"{model.latent_size} dimensions" if model.latent_size else "none",
        "Decoder": f"`{model.decoder}`",
    }
    if isinstance(model, PaperConfig):
        parts["Frozen encoders"] = ", ".join(model.frozen) or "none"
        if model.lstm_encoders or model.decoder == "log-cad":
            parts["Encoders"] = "two-layer BiLSTM"
    else:
        parts["Adapter"] = f"rank {model.adapter_rank}, upper {model.adapter_layers} layers"
    return [
        f"# {model.name}",
        "",
        f"A lexiplug model that drafts definitions ({', '.join(model.languages)}). It holds",
        "trained weights only; the backbones keep their own licences.",
        "",
        "| Part | What |",
        "|---|---|",
        *(f"| {part} | {what} |" for part, what in parts.items()),
    ]


def model_card(
    recipe: Recipe,
    trainer: Trainer,
    train: list[list[Row]],
    valid: list[list[Row]],
    figures: list[Validation],
    start_from: Path | None,
) -> str:
    """The card of a model trained by a recipe: its parts, data, settings and losses."""
    model = recipe.model
    at = trainer.position
    lines = [
        *card_heading(model),
        *(
            [f"| Started from | `{start_from.name}`, whose licence applies too |"]
            if start_from
            else []
        ),
        *([f"| Licence | {recipe.licence} |"] if recipe.licence else []),
        "",
        "## Data",
        "",
        "| Language | Rows chosen | Source and credit |",
        "|---|---|---|",
        *(
            f"| {source.lang} | {len(rows)} | {source.credit or Path(source.file).name} |"
            for source, rows in zip(recipe.train, train, strict=True)
        ),
        "",
        f"`{MEMORISED}` holds hashes of these sources' definitions, so that a draft which",
        "repeats one can be flagged.",
        "",
        "## Recipe",
        "",
        f"{at.rows_seen} rows in {at.step} steps and {at.seconds / 60:.0f} minutes "
        f"({trainer.model.device.type}).",
        "",
        "| Setting | Value |",
        "|---|---|",
        *(
            f"| `{name}` | {value} |"
            for name, value in recipe.training.model_dump(exclude_unset=True).items()
        ),
    ]
    if figures:
        lines += [
            "",
            "## Validation",
            "",
            "Nats a token, with z at the prior's mean and with z drawn from the posterior.",
            "",
            "| Language | Rows | Prior | Posterior | KL |",
            "|---|---|---|---|---|",
            *(
                f"| {source.lang} | {len(rows)} | {figure.prior_loss:.3f} "
                f"| {figure.posterior_loss:.3f} | {figure.kl:.2f} |"
                for source, rows, figure in zip(recipe.valid, valid, figures, strict=True)
            ),
        ]
    return "\n".join(lines) + "\n"
