"""Model folders: a JSON config, the trained weights and a model card."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..errors import ModelError
from .config import ModelConfig

DEFAULT_MODEL = "standard"
STARTERS = Path(__file__).parent / "starters"
CONFIG = "config.json"
WEIGHTS = "weights.safetensors"
CARD = "README.md"
VOCABULARY = "vocabulary.model"


def starter_names() -> list[str]:
    """The names of the models that come with lexiplug."""
    return sorted(config.parent.name for config in STARTERS.glob(f"*/{CONFIG}"))


def find_model(name: str | None) -> Path:
    """The folder of a starter, or `name` itself as a folder."""
    name = name or DEFAULT_MODEL
    folder = STARTERS / name if name in starter_names() else Path(name).expanduser()
    if not folder.is_dir():
        raise ModelError(
            f"There is no model named '{name}'. "
            f"Choose {' or '.join(starter_names())}, or give the path of a model folder."
        )
    for file in (CONFIG, WEIGHTS):
        if not (folder / file).is_file():
            raise ModelError(
                f"{folder} is not a lexiplug model: it has no {file}. "
                "Give a folder that `lexiplug train` wrote."
            )
    return folder


def read_config(folder: Path) -> ModelConfig:
    """A model folder's checked configuration. Raises `ModelError` if it cannot be used."""
    try:
        return TypeAdapter(ModelConfig).validate_json((folder / CONFIG).read_bytes())
    except ValidationError as error:
        if any(fault["loc"] == ("format",) for fault in error.errors()):
            raise ModelError(f"{folder} was made by a newer lexiplug. Upgrade to use it.") from None
        raise ModelError(
            f"{folder / CONFIG}: {first_fault(error)}. Restore the file, or choose another model."
        ) from None


def first_fault(error: ValidationError) -> str:
    """The first complaint of a validation, as "place: message"."""
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"]))
    return f"{place}: {fault['msg']}" if place else fault["msg"]
