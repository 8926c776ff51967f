"""A recipe: one TOML file that describes a training run."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError, field_validator

from lexiplug.errors import InputError
from lexiplug.model.config import ModelConfig, PaperConfig, StrictConfig
from lexiplug.model.folder import first_fault
from lexiplug.selector.config import SelectorConfig

RECIPES = Path(__file__).parent / "recipes"


class RowSource(StrictConfig):
    """A `[[train]]` or `[[valid]]` table: one file of rows, and how many to take from it."""

    file: str
    """JSON Lines of usages with definitions, relative to the data folder."""
    lang: str
    rows: int = Field(gt=0)
    """How many to take, at most."""
    source: str = ""
    """Take only the rows whose `source` is this."""
    definitions_from: str = ""
    """A sense inventory: keep the sentences of its single-sense words, with its definitions."""
    rewordings: str = ""
    """Train on these rewordings of the senses in `file` and `definitions_from`, and on nothing else
    of them. A file beside the built-in recipes, or a full path."""
    credit: str = ""
    """For the model card."""


class Training(StrictConfig):
    """The `[training]` table. `rows_a_step` is the batch size, and a rate a learning rate."""

    seed: int = 0
    epochs: int = Field(default=1, gt=0)
    minutes: float | None = Field(default=None, gt=0)
    """The run ends at this time or after its epochs, and the schedules follow the nearer end."""
    rows_a_step: int = Field(default=8, gt=0)
    sorted_steps: int = Field(default=1, gt=0)
    """So many steps share out their rows by length, which spares the paper's encoders padding."""
    adapter_rate: float = Field(default=3e-4, gt=0)
    encoder_rate: float = Field(default=5e-5, gt=0)
    """For the paper's pretrained encoders."""
    latent_rate: float = Field(default=1e-3, gt=0)
    """For every weight that starts from nothing, the adapter apart."""
    second_moment: float = Field(default=0.99, gt=0, lt=1)
    weight_decay: float = Field(default=0.01, ge=0)
    schedule: Literal["linear", "plateau"] = "linear"
    """After the warm-up, the rates fall to zero, or halve after three checkpoints without gain."""
    warm_up: float = Field(default=0.03, gt=0, lt=1)
    """Share of the run; never more than one epoch."""
    free_nats: float = Field(default=4.0, ge=0)
    """KL that costs nothing, summed over the latent's dimensions."""
    meaning_weight: float = Field(default=20.0, ge=0)
    """Of the loss that makes z predict the definition's vector, against the latent's collapse."""
    glossed_share: float = Field(default=0.0, ge=0, le=1)
    """Of rows that come with a rough gloss, made from their definition, to learn rewriting."""
    unguided_share: float = Field(default=0.0, ge=0, le=1)
    """Of rows with a gloss of their own that are learned without it."""
    blind_share: float = Field(default=0.0, ge=0, le=1)
    """Of rows whose sentence the decoder is not shown, so that it must read z."""
    adapter_strength: float = Field(default=1.0, gt=0, le=1)
    """The adapter and z's effect are scaled by this, to keep more of the backbone's knowledge."""
    checkpoint_steps: int = Field(default=50, gt=0)
    reserved_buckets: int = Field(default=0, ge=0, le=100)
    """Headwords whose bucket is below this are never trained on."""
    choose_rows: bool = True
    """Choose and restyle rows by the settings below, or else take them as they come."""
    sentence_words: tuple[int, int] = (4, 35)
    definition_words: tuple[int, int] = (5, 22)
    telling_words: int = Field(default=0, ge=0)
    """The fewest content words in a definition, not counting those built on the headword."""

    def lasting(self, minutes: float | None) -> Training:
        """These settings with another time limit, if one is given."""
        return self.model_copy(update={"minutes": minutes}) if minutes else self


class Recipe(StrictConfig):
    """A drafting model to train, how to train it, and on what."""

    licence: str = ""
    model: ModelConfig
    training: Training = Training()
    train: list[RowSource] = Field(default_factory=list)
    valid: list[RowSource] = Field(default_factory=list)


class Fitting(StrictConfig):
    """The `[fitting]` table: how a sense selector is trained."""

    seed: int = 0
    epochs: int = Field(default=3, gt=0)
    rows_a_step: int = Field(default=256, gt=1)
    rate: float = Field(default=5e-4, gt=0)
    all_senses_weight: float = Field(default=0.3, ge=0)
    """Of telling a definition from other headwords', beside telling it from its rivals."""
    encoder_rate: float = Field(default=5e-4, gt=0)
    new_sense_weight: float = Field(default=0, ge=0)
    """Of keeping right senses' scores above one bar, and wrong ones' below it."""
    usual_sense_weight: float = Field(default=0, ge=0)
    """How strongly to learn, from an inventory's order, which meanings are the usual ones."""


class SelectorSource(StrictConfig):
    """A file of sense-tagged rows that a selector learns from."""

    file: str
    rows: int = Field(gt=0)
    sources: list[str] = Field(default_factory=list)
    """They must share one inventory of senses, or a sense would be its own rival."""
    pos: list[str] = Field(default_factory=list)
    """The parts of speech to take; all of them if empty."""
    inventory: str = ""
    """Their senses with a `rank`, so that senses without a sentence are rivals too."""
    credit: str = ""


class SelectorRecipe(StrictConfig):
    """A sense selector to train, how to train it, and on what."""

    licence: str = ""
    reserved_buckets: int = Field(default=0, ge=0, le=100)
    selector: SelectorConfig
    start: str = ""
    """A selector's folder to go on from, instead of the encoder as published."""
    fitting: Fitting = Fitting()
    train: list[SelectorSource] = Field(min_length=1)

    @field_validator("train", mode="before")
    @classmethod
    def _one_table_or_several(cls, tables: object) -> object:
        return [tables] if isinstance(tables, dict) else tables


def find_recipe(name: str) -> Path:
    """The file of a built-in recipe, or `name` itself as a path."""
    built_in = {path.stem: path for path in RECIPES.rglob("*.toml")}
    if name not in built_in and not Path(name).is_file():
        choices = ", ".join(sorted(built_in))
        raise InputError(name, f"no such recipe. Choose {choices}, or give a TOML file.")
    return built_in.get(name, Path(name))


def read_recipe(path: Path) -> Recipe:
    """The recipe of a drafting model. A selector's is refused with `InputError`."""
    if isinstance(recipe := read_any_recipe(path), SelectorRecipe):
        raise InputError(path, "this recipe is for a sense selector. Train it on row files.").see(
            "data"
        )
    return recipe


def read_any_recipe(path: Path) -> Recipe | SelectorRecipe:
    """A recipe of either kind. Raises `InputError`, naming the setting at fault."""
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
        if "selector" in tables:
            return SelectorRecipe.model_validate(tables)
        recipe = Recipe.model_validate(tables)
    except ValidationError as error:
        raise InputError(path, first_fault(error)) from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(path, f"not valid TOML: {error}") from None
    for source in [*recipe.train, *recipe.valid]:
        if source.lang not in recipe.model.languages:
            is_paper = isinstance(recipe.model, PaperConfig)
            missing = (
                f"'{source.lang}' to model.languages"
                if is_paper
                else f"[model.prompts.{source.lang}]"
            )
            raise InputError(path, f"add {missing} for {source.file}")
    return recipe
