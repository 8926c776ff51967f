"""What drafting and training need of a model, whichever decoder it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, device, nn

from ..errors import ModelError
from ..files.atomic import write_bytes, write_text
from ..usage import Usage
from .config import ModelConfig
from .folder import CONFIG, WEIGHTS
from .search import Judge, Search

if TYPE_CHECKING:
    from .recognition import Recogniser

MAX_TOKENS = 44


@dataclass(frozen=True)
class SearchRequest:
    """What one search is for."""

    usages: Sequence[Usage]
    """Of one sense. Several are pooled."""
    judge: Judge
    wanted: int = 0
    """Distinct answers. With 0, the decoder's plain way to one answer: greedy, or its beam."""
    opening: tuple[int, ...] = ()
    salt: tuple[str, ...] = ()
    """Another salt draws other samples."""
    gloss: str = ""
    """With one, z comes from the posterior."""
    pos: str | None = None
    """The part of speech that the answers must have. With None, the decoder reads it."""


class SharedEncoder(Protocol):
    """The sense selectors, as a model sees them whose latent lives in their space."""

    def usage_vectors(self, usages: Sequence[Usage]) -> Tensor: ...

    def definition_vectors(self, texts: Sequence[str], lang: str) -> Tensor: ...


class Generation(Protocol):
    """One search in progress, with whatever its decoder keeps for it."""

    search: Search


class DecodingBatch(Protocol):
    """Generations that advance together. One may join or leave at any step."""

    def __len__(self) -> int: ...

    def add(self, generation: Any) -> None: ...

    def remove(self, generation: Any) -> None: ...

    def step(self) -> None: ...


class Model(nn.Module, ABC):
    """Its parameters are the trained weights only."""

    config: ModelConfig
    device: device
    pos_of_first_token: dict[int, str]
    """Every answer opens with one of these tokens, unless its part of speech was dictated."""
    recogniser: Recogniser | None = None
    """None for a decoder that cannot be given a sense to reword."""

    @abstractmethod
    def encode(self, text: str) -> list[int]: ...

    @abstractmethod
    def decode(self, tokens: tuple[int, ...]) -> str:
        """The definition in an answer, without its first token."""

    @abstractmethod
    def new_generation(self, request: SearchRequest) -> Generation: ...

    @abstractmethod
    def new_batch(self) -> DecodingBatch: ...

    def fit(self, generation: Any, texts: Sequence[str], lang: str) -> list[float]:
        """What each answer's fit to the usage adds to its mean log-probability in the ranking."""
        return [0.0] * len(texts)

    @abstractmethod
    def load_decoder(self, folder: Path) -> None:
        """From a model with another encoder, whose other weights are of no use here."""

    def load_weights(self, folder: Path) -> None:
        self._load(folder, lambda name: True)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        write_text(folder / CONFIG, self.config.model_dump_json(indent=2) + "\n")
        write_bytes(folder / WEIGHTS, save(self._stored()))

    def _stored(self) -> dict[str, Tensor]:
        return {name: tensor.cpu() for name, tensor in self.state_dict().items()}

    def _load(self, folder: Path, is_wanted: Callable[[str], bool]) -> None:
        try:
            stored = load_file(folder / WEIGHTS)
            kept = {name: own for name, own in self.state_dict().items() if not is_wanted(name)}
            self.load_state_dict({name: stored[name] for name in filter(is_wanted, stored)} | kept)
        except (SafetensorError, RuntimeError) as error:
            raise ModelError(
                f"{folder / WEIGHTS} is damaged, or was trained for another architecture. "
                "Restore the file, or choose another model."
            ) from error
