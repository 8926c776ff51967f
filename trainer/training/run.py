"""One training run, from a recipe to a model folder."""

import shutil
from collections.abc import Callable
from pathlib import Path

from lexiplug.errors import InputError, LexiplugError
from lexiplug.files.atomic import write_text
from lexiplug.model.backbones import OnStatus
from lexiplug.model.folder import CARD, WEIGHTS
from lexiplug.model.memorised import MEMORISED
from lexiplug.processes import is_main_process
from lexiplug.selector.config import SELECTOR

from ..data.memorised import memorisable_definitions
from ..data.selection import select_rows
from ..recipe import Recipe
from .card import model_card
from .checkpoint import CHECKPOINT
from .loop import StepReport, start_training


def run_recipe(
    recipe: Recipe,
    data: Path,
    out: Path,
    *,
    start_from: Path | None = None,
    resume: bool = False,
    device: str | None = None,
    on_status: OnStatus,
    on_step: Callable[[StepReport], None],
) -> None:
    """Train the recipe's model on the files in `data`, and write it with its card to `out`."""
    checkpoint = out / CHECKPOINT
    settings = recipe.training
    if not recipe.train:
        raise LexiplugError(
            f"The recipe '{recipe.model.name}' has no [[train]] table. "
            "Add one, or train on a dictionary."
        ).see("db")
    if (out / WEIGHTS).exists():
        raise InputError(out, "it already holds a model. Choose another folder.").see("out")
    if resume and not checkpoint.exists():
        raise InputError(out, "there is no run to resume here. Start a new one.").see("resume")
    if checkpoint.exists() and not resume:
        cause = "it holds an unfinished run. Resume it, or choose another folder."
        raise InputError(out, cause).see("resume", "out")
    on_status("Choosing rows", None)
    train = select_rows(recipe.train, data, settings, reserved_buckets=settings.reserved_buckets)
    valid = select_rows(recipe.valid, data, settings, reserved_buckets=0)
    out.mkdir(parents=True, exist_ok=True)

    every = [row for rows in train for row in rows]
    trainer = start_training(
        recipe.model,
        every,
        settings,
        checkpoint,
        start=start_from,
        device=device,
        on_status=on_status,
    )
    # Written first, since a resumed run need not be told its parent again.
    if is_main_process() and not (resume and (out / MEMORISED).exists()):
        on_status("Listing the definitions that it may recite", None)
        memorisable_definitions(recipe, data, start_from).write(out)
        if start_from and (start_from / SELECTOR).is_dir():  # the latent may live in its space
            shutil.copytree(start_from / SELECTOR, out / SELECTOR, dirs_exist_ok=True)
    trainer.train(on_step)

    if not is_main_process():
        return
    trainer.model.save(out)
    checkpoint.unlink(missing_ok=True)
    on_status("Validating", None)
    figures = [trainer.validate(rows) for rows in valid]
    write_text(out / CARD, model_card(recipe, trainer, train, valid, figures, start_from))
