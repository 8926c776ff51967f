"""A model folder's `config.json`."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Prompt(Settings):
    """What the decoder reads in one language, in order; fields: `{sentence}` and `{headword}`."""

    prefix: str
    """The same for every usage, so it is computed once."""
    question: str
    turn: str
    """Chat markup between question and answer."""
    cue: str
    """Opens the answer. The adapter and the latent act from here on."""


class ModelConfig(Settings):
    format: Literal[1] = 1
    name: str
    encoder: str
    """A model hub name or a folder."""
    encoder_layers: int = Field(gt=0)
    """How many of the encoder's lower layers are run."""
    decoder: str
    latent_size: int = Field(default=83, gt=0)
    adapter_rank: int = Field(gt=0)
    adapter_layers: int = Field(gt=0)
    """How many of the decoder's upper layers are adapted."""
    prompts: dict[str, Prompt] = Field(min_length=1)
    """By language code."""
