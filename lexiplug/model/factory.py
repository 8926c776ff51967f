"""Makes the kind of model that a config describes."""

from collections.abc import Sequence
from pathlib import Path

from .backbones import OnStatus, ignore_status
from .base import Model, SharedEncoder
from .config import ModelConfig, PaperConfig
from .paper.model import PaperModel
from .paper.vocabulary import Vocabulary
from .vcdm import PretrainedModel


def build_model(
    config: ModelConfig,
    vocabulary: Path | Sequence[str],
    *,
    shared_encoder: SharedEncoder,
    device: str | None = None,
    training: bool = False,
    on_status: OnStatus = ignore_status,
) -> Model:
    """Untrained. A decoder with its own vocabulary takes it from a model folder, or learns it."""
    if not isinstance(config, PaperConfig):
        return PretrainedModel(
            config,
            shared_encoder=shared_encoder,
            device=device,
            training=training,
            on_status=on_status,
        )
    pieces = (
        Vocabulary.read(vocabulary)
        if isinstance(vocabulary, Path)
        else Vocabulary.learn(vocabulary, config.vocabulary_size)
    )
    return PaperModel(config, pieces, device=device, training=training, on_status=on_status)
