"""A selector's folder: its `config.json`, and which folder serves a model and a language."""

import hashlib
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from ..errors import ModelError
from ..model.config import StrictConfig
from ..model.folder import CONFIG, WEIGHTS, first_fault

STARTERS = Path(__file__).parent / "starters"
SELECTOR = "selector"
"""The folder, inside a retrained model's, of the selector that was retrained with it."""
_MULTILINGUAL = "fr"


class Scoring(StrictConfig):
    """How cosines become decisions. The defaults suit heads on a frozen English encoder."""

    sharpness: float = 9.0
    """Turns a sense's score into log-odds."""
    example_weight: float = 1.0
    example_centre: float = 0.33
    """A line's likeness to examples that speaks neither for nor against their sense."""
    order_weight: float = 0.17
    """What a sense loses for each e-fold step down the entry."""
    new_below: float = 0.2
    """A line whose best score is lower fits no sense."""
    near_above: float = -1.0
    """Another word's definition is shown for a line only if its cosine is higher."""
    group_above: float = 0.28
    """Groups merge while their lines are, on average, at least this alike."""
    same_above: float = 0.82
    """Two definitions this near mean the same. It flags about one in eight like-worded siblings."""


class Choosing(StrictConfig):
    """How a sense is chosen among a reference's. Each number adds to a sense's log-odds."""

    cosine_weight: float = 12.0
    gain_weight: float = 0.3
    """Of each nat that the decoder gains on the sense's wording by reading the sentence."""
    likelihood_weight: float = 0.7
    """Of the wording's mean log-probability, which favours the senses that the decoder knows."""
    pos_weight: float = 0.65
    """Of the decoder's log-probability of the sense's part of speech."""
    order_weight: float = 0.4
    """Lost for each e-fold step down the entry."""
    no_sense: float = -0.9
    """The log-odds of the usage having none of the senses."""


class SelectorConfig(StrictConfig):
    """A selector folder's `config.json`."""

    format: Literal[1] = 1
    lang: str
    encoder: str
    architecture: Literal["bi-encoder", "chang-chen", "no-word-vector"] = "bi-encoder"
    size: int = Field(default=256, gt=0)
    """Of a definition's vector."""
    tuned_layers: int = Field(default=0, ge=0)
    """How many of the encoder's upper layers have a trained low-rank change."""
    tuned_rank: int = Field(default=16, gt=0)
    scoring: Scoring = Scoring()
    choosing: Choosing = Choosing()


def find_selector(lang: str, model: Path | None = None) -> Path:
    """The model's own, if it has one for `lang`; else a starter. The French one is multilingual."""
    own = model / SELECTOR if model else None
    if own and (own / WEIGHTS).is_file() and read_selector(own).lang == lang:
        return own
    return STARTERS / ("en" if lang == "en" else _MULTILINGUAL)


def read_selector(folder: Path) -> SelectorConfig:
    """The config in a selector's folder. Raises `ModelError` if it is damaged."""
    try:
        return SelectorConfig.model_validate_json((folder / CONFIG).read_bytes())
    except ValidationError as error:
        raise ModelError(
            f"{folder / CONFIG}: {first_fault(error)}. Restore the file, or choose another model."
        ) from None


def spaces_of(folder: Path) -> tuple[str, str]:
    """Names for the vectors of definitions and of usages. Retraining changes only the second."""
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(folder / WEIGHTS, "np") as file:
            digests = [hashlib.sha256(read_selector(folder).encoder.encode()) for _ in range(2)]
            for name in sorted(file.keys()):
                for digest in digests[1:] if name.startswith("mapping.") else digests:
                    digest.update(file.get_tensor(name).tobytes())
    except SafetensorError as error:
        raise ModelError(f"{folder / WEIGHTS} is damaged. Restore the file.") from error
    return digests[0].hexdigest()[:16], digests[1].hexdigest()[:16]
