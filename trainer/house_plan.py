"""What one run on a dictionary will do. It is stored, so that later edits cannot stop a resume."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from lexiplug.dictionary import Dictionary
from lexiplug.drafting.limits import check_language
from lexiplug.errors import ModelError
from lexiplug.model.backbones import OnStatus, fetch_backbone
from lexiplug.model.config import ModelConfig
from lexiplug.model.folder import find_model, read_config, starter_names
from lexiplug.model.shape import Shape
from lexiplug.model.shelf import Shelf

from .house_rows import HouseRows, house_rows
from .recipe import Recipe, Training

LANGUAGE_ENCODERS = {"fr": "almanach/camembert-base"}
_MINUTES = 30
_FEW_ROWS = 2000
_RATE_TIMES_WIDTH = 0.75
"""The starters' adapters trained well at this, over their decoder's width."""


@dataclass(frozen=True)
class Wishes:
    """What the user asked for; None leaves the choice to the run."""

    start_from: str | None = None
    recipe: Recipe | None = None
    encoder: str | None = None
    lang: str | None = None
    minutes: float | None = None


class Plan(BaseModel):
    rows: HouseRows
    config: ModelConfig
    training: Training
    start: Path | None
    """The model whose weights the run goes on from."""
    rival: Path
    """The model that the new one must beat to become the default."""
    encoder_note: str = ""


def make_plan(
    shelf: Shelf, name: str, wishes: Wishes, on_status: OnStatus, say: Callable[[str], None]
) -> Plan:
    recipe, start_name = wishes.recipe, wishes.start_from
    if recipe and not start_name and recipe.model.name in starter_names():
        is_starter = recipe.model == read_config(find_model(recipe.model.name))
        start_name = recipe.model.name if is_starter else None
    start = find_model(shelf.resolve(start_name)) if start_name or not recipe else None
    rival = start if start and not shelf.chosen else find_model(shelf.resolve(None))

    on_status("Reading the dictionary", None)
    with Dictionary.open(shelf.dictionary) as dictionary:
        rows = house_rows(dictionary, wishes.lang)
    config = recipe.model if recipe else read_config(start or rival)
    for each in (config, read_config(rival)):
        check_language(rows.lang, each.name, each.prompts)

    encoder, note = _encoder(config, rows.lang, wishes, on_status)
    if note:
        say(note)
    depth = json.loads((fetch_backbone(encoder, on_status) / "config.json").read_bytes())
    changes = {
        "name": name,
        "encoder": encoder,
        "encoder_layers": min(config.encoder_layers, depth.get("num_hidden_layers", 1)),
        "prompts": {rows.lang: config.prompts[rows.lang]},
    }
    width = Shape.read(fetch_backbone(config.decoder, on_status)).hidden_size
    usual = Training(
        adapter_rate=_RATE_TIMES_WIDTH / width,
        epochs=2 if len(rows.train) < _FEW_ROWS else 1,
        minutes=_MINUTES,
        checkpoint_steps=10,
    )
    # Weakening the adapter, as a starter's recipe may, would weaken the house style with it.
    training = recipe.training.model_copy(update={"adapter_strength": 1.0}) if recipe else usual
    return Plan(
        rows=rows,
        config=config.model_copy(update=changes),
        training=training.lasting(wishes.minutes),
        start=start.resolve() if start else None,
        rival=rival.resolve(),
        encoder_note=note,
    )


def _encoder(
    config: ModelConfig, lang: str, wishes: Wishes, on_status: OnStatus
) -> tuple[str, str]:
    """Its name, and a note if it is not the one wanted."""
    if asked := wishes.encoder:
        folder = Path(asked).expanduser()
        return str(folder.resolve()) if folder.is_dir() else asked, ""
    # An encoder that someone chose for an earlier run stays.
    starters = {read_config(find_model(name)).encoder for name in starter_names()}
    if not (best := LANGUAGE_ENCODERS.get(lang)) or config.encoder not in starters:
        return config.encoder, ""
    try:
        fetch_backbone(best, on_status)
    except ModelError as error:
        cause = str(error).split(". ")[0]
        return config.encoder, f"{cause}. The encoder stays {config.encoder}."
    return best, ""
