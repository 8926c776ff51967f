"""What one run on a dictionary will do. It is stored, so that later edits cannot stop a resume."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from lexiplug.dictionary import Dictionary
from lexiplug.drafting.limits import check_language
from lexiplug.drafting.models import DictionaryModels
from lexiplug.errors import ModelError
from lexiplug.language.wording import defining_part
from lexiplug.model.backbones import OnStatus, fetch_backbone
from lexiplug.model.config import SELECTOR_ENCODER, ModelConfig, PaperConfig
from lexiplug.model.decoders.llama.config import LlamaConfig
from lexiplug.model.folder import find_model, read_config, starter_names
from lexiplug.project import Project
from lexiplug.selector.config import find_selector, read_selector

from ..recipe import RECIPES, Recipe, Training, find_recipe, read_recipe
from .glosses import with_glosses
from .rows import DictionaryRows, dictionary_rows

LANGUAGE_ENCODERS = {"fr": "almanach/camembert-base"}
_MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"
_FULL_SENTENCE_SHARE = 0.1
_MINUTES = 30
_FEW_ROWS = 2000
_RATE_TIMES_WIDTH = 0.75
"""The starters' adapters trained well at this, over their decoder's width."""


@dataclass(frozen=True)
class RetrainOptions:
    """What the user asked for; None leaves the choice to the run."""

    start_from: str | None = None
    recipe: Recipe | None = None
    encoder: str | None = None
    lang: str | None = None
    minutes: float | None = None


class RetrainPlan(BaseModel):
    """The rows, the model and the settings of one run, as decided when it began."""

    rows: DictionaryRows
    config: ModelConfig
    training: Training
    start: Path | None
    """The model whose weights the run goes on from."""
    baseline: Path | None = Field(validation_alias=AliasChoices("baseline", "rival"))
    """The model that the new one must beat to become the default, if one has the language."""
    encoder_note: str = ""


def make_plan(
    shelf: DictionaryModels,
    name: str,
    options: RetrainOptions,
    on_status: OnStatus,
    say: Callable[[str], None],
) -> RetrainPlan:
    """Choose the rows, the starting model, the encoder and the settings of one run."""
    recipe, start_name = options.recipe, options.start_from
    if recipe and not start_name and recipe.model.name in starter_names():
        is_starter = recipe.model == read_config(find_model(recipe.model.name))
        start_name = recipe.model.name if is_starter else None
    start = find_model(shelf.resolve(start_name)) if start_name or not recipe else None
    baseline = start if start and not shelf.chosen else find_model(shelf.resolve(None))

    on_status("Reading the dictionary", None)
    with Dictionary.open(shelf.dictionary) as dictionary:
        rows = dictionary_rows(dictionary, options.lang)
    rows.train = with_glosses(rows.train, Project(shelf.dictionary).references)
    config = recipe.model if recipe else read_config(start or baseline)
    if isinstance(config, PaperConfig) and not start and rows.lang not in config.languages:
        is_chosen = config.encoder not in _built_in_encoders()
        encoder = config.encoder if is_chosen else _MULTILINGUAL_ENCODER
        config = config.model_copy(update={"languages": (rows.lang,), "encoder": encoder})
    check_language(rows.lang, config.name, config.languages)

    encoder, note = _encoder(config, rows.lang, options, on_status)
    if note:
        say(note)
    changes: dict[str, Any] = {"name": name, "encoder": encoder}
    if encoder == SELECTOR_ENCODER:
        changes["latent_size"] = read_selector(find_selector(rows.lang, start)).size
    else:
        depth = json.loads((fetch_backbone(encoder, on_status) / "config.json").read_bytes())
        changes["encoder_layers"] = min(config.encoder_layers, depth.get("num_hidden_layers", 1))
        if config.encoder == SELECTOR_ENCODER:
            changes["selector_ranks"] = (rows.lang,)  # it goes on choosing and ranking
    if isinstance(config, PaperConfig):
        changes["languages"] = (rows.lang,)
        usual = read_recipe(find_recipe("paper")).training
    else:
        changes["full_sentences"] = _writes_full_sentences(rows)
        changes["unguided_strength"] = 1.0  # the house style must hold without a reference too
        changes["prompts"] = {rows.lang: config.prompts[rows.lang]}
        width = LlamaConfig.read(fetch_backbone(config.decoder, on_status)).hidden_size
        usual = Training(
            adapter_rate=_RATE_TIMES_WIDTH / width,
            epochs=2 if len(rows.train) < _FEW_ROWS else 1,
            checkpoint_steps=10,
            glossed_share=0.1,
            unguided_share=0.35,
        )
    # Weakening the adapter, as a starter's recipe may, would weaken the house style with it.
    training = recipe.training.model_copy(update={"adapter_strength": 1.0}) if recipe else usual
    return RetrainPlan(
        rows=rows,
        config=config.model_copy(update=changes),
        training=training.lasting(options.minutes or training.minutes or _MINUTES),
        start=start.resolve() if start else None,
        baseline=baseline.resolve() if rows.lang in read_config(baseline).languages else None,
        encoder_note=note,
    )


def _writes_full_sentences(rows: DictionaryRows) -> bool:
    framed = sum(
        defining_part(row.definition, row.usage.headword, rows.lang) != row.definition
        for row in rows.train
    )
    return framed > _FULL_SENTENCE_SHARE * len(rows.train)


def _built_in_encoders() -> set[str]:
    recipes = (read_recipe(path) for path in RECIPES.glob("*.toml"))
    return {_MULTILINGUAL_ENCODER, *(recipe.model.encoder for recipe in recipes)}


def _encoder(
    config: ModelConfig, lang: str, options: RetrainOptions, on_status: OnStatus
) -> tuple[str, str]:
    """Its name, and a note if it is not the one wanted."""
    if asked := options.encoder:
        folder = Path(asked).expanduser()
        return str(folder.resolve()) if folder.is_dir() else asked, ""
    # An encoder that someone chose for an earlier run stays.
    if not (best := LANGUAGE_ENCODERS.get(lang)) or config.encoder not in _built_in_encoders():
        return config.encoder, ""
    try:
        fetch_backbone(best, on_status)
    except ModelError as error:
        cause = str(error).split(". ")[0]
        return config.encoder, f"{cause}. The encoder stays {config.encoder}."
    return best, ""
