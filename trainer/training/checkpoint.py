"""A run's state in one safetensors file, replaced atomically, so a kill leaves it whole."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.optim import Optimizer

from lexiplug.errors import InputError
from lexiplug.files.atomic import write_bytes

CHECKPOINT = "checkpoint.safetensors"


@dataclass
class Position:
    """How far a run is. Row order and noise follow from the step, so they need no saving."""

    run: str
    """A digest of the recipe and the rows."""
    step: int = 0
    seconds: float = 0.0
    rows_seen: int = 0
    losses: list[float] = field(default_factory=list)
    best_loss: float | None = None
    without_gain: int = 0
    halvings: int = 0


def save_checkpoint(path: Path, model: nn.Module, optimiser: Optimizer, at: Position) -> None:
    """Store all that a run needs in order to go on exactly as it would have."""
    tensors = {f"model/{name}": tensor for name, tensor in model.state_dict().items()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in state.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(path, save(tensors, {"position": json.dumps(asdict(at))}))


def read_position(path: Path) -> Position:
    """How far the checkpoint's run had come, without loading its tensors."""
    try:
        with safe_open(path, "pt") as file:
            return Position(**json.loads(file.metadata()["position"]))
    except SafetensorError as error:
        raise InputError(path, "damaged. Delete it and train again.") from error


def load_checkpoint(path: Path, model: nn.Module, optimiser: Optimizer, run: str) -> Position:
    """Restore the model and the optimiser. A checkpoint of another `run` is refused."""
    at = read_position(path)
    if at.run != run:
        raise InputError(
            path, "it is from another recipe or other rows. Use those, or another folder."
        ).see("out")
    groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
    for key, tensor in load_file(path).items():
        group, name = key.split("/")
        groups[group][name] = tensor.clone()
    model.load_state_dict(groups.pop("model"))
    moments = {int(index): state for index, state in groups.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    return at
