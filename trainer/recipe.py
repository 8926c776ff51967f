"""A recipe: one TOML file that describes a training run."""

import tomllib
from pathlib import Path

from pydantic import Field, ValidationError

from lexiplug.errors import InputError
from lexiplug.model.config import ModelConfig, Settings
from lexiplug.model.folder import first_fault

RECIPES = Path(__file__).parent / "recipes"


class Source(Settings):
    file: str
    """JSON Lines of usages with definitions, relative to the data folder."""
    lang: str
    rows: int = Field(gt=0)
    """How many to take, at most."""
    source: str = ""
    """Take only the rows whose `source` is this."""
    definitions_from: str = ""
    """A sense inventory: keep the sentences of its single-sense words, with its definitions."""
    credit: str = ""
    """For the model card."""


class Training(Settings):
    seed: int = 0
    epochs: int = Field(default=1, gt=0)
    minutes: float | None = Field(default=None, gt=0)
    """The run ends at this time or after its epochs, and the schedules follow the nearer end."""
    rows_a_step: int = Field(default=8, gt=0)
    adapter_rate: float = Field(default=3e-4, gt=0)
    latent_rate: float = Field(default=1e-3, gt=0)
    warm_up: float = Field(default=0.03, gt=0, lt=1)
    """Share of the run."""
    free_nats: float = Field(default=4.0, ge=0)
    """KL that costs nothing, summed over the latent's dimensions."""
    meaning_weight: float = Field(default=20.0, ge=0)
    """Of the loss that makes z predict the definition's vector, against the latent's collapse."""
    adapter_strength: float = Field(default=1.0, gt=0, le=1)
    """The trained adapter is scaled by this, which keeps more of the backbone's own knowledge."""
    checkpoint_steps: int = Field(default=50, gt=0)
    reserved_buckets: int = Field(default=0, ge=0, le=100)
    """Headwords whose bucket is below this are never trained on."""
    sentence_words: tuple[int, int] = (4, 35)
    definition_words: tuple[int, int] = (5, 22)
    telling_words: int = Field(default=0, ge=0)
    """The fewest content words in a definition, not counting those built on the headword."""

    def lasting(self, minutes: float | None) -> "Training":
        return self.model_copy(update={"minutes": minutes}) if minutes else self


class Recipe(Settings):
    licence: str = ""
    model: ModelConfig
    training: Training = Training()
    train: list[Source] = Field(min_length=1)
    valid: list[Source] = Field(default_factory=list)


def find_recipe(name: str) -> Path:
    built_in = {path.stem: path for path in RECIPES.glob("*.toml")}
    if name not in built_in and not Path(name).is_file():
        choices = " or ".join(sorted(built_in))
        raise InputError(name, f"no such recipe. Choose {choices}, or give a TOML file.")
    return built_in.get(name, Path(name))


def read_recipe(path: Path) -> Recipe:
    try:
        recipe = Recipe.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        raise InputError(path, first_fault(error)) from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(path, f"not valid TOML: {error}") from None
    for source in [*recipe.train, *recipe.valid]:
        if source.lang not in recipe.model.prompts:
            raise InputError(path, f"add [model.prompts.{source.lang}] for {source.file}")
    return recipe
