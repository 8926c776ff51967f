"""The paper's baselines and ablations, as changes to a recipe's model, and its published BLEU."""

from dataclasses import dataclass
from typing import Any

from lexiplug.model.config import PaperConfig


@dataclass(frozen=True)
class Variant:
    """One system of the paper: its changes to the VCDM's settings, and its published BLEU."""

    changes: dict[str, Any]
    oxford: float | None = None
    """From table 2 of the paper."""
    cambridge: float | None = None
    """From its tables 2 and 4; the ablations were run on Cambridge alone."""

    def of(self, config: PaperConfig, name: str) -> PaperConfig:
        """`config` with this variant's changes, under another name."""
        return PaperConfig.model_validate(config.model_dump() | self.changes | {"name": name})


_NO_LATENT = {"decoder": "lstm-cell", "latent_size": 0}

VARIANTS = {
    "vcdm": Variant({}, 27.38, 22.46),
    "log-cad": Variant({"decoder": "log-cad", "latent_size": 0, "beam": 1}, 18.63, 16.87),
    "lstm-encoders": Variant({"lstm_encoders": True}, 21.02, 16.44),
    "frozen-bert": Variant(_NO_LATENT | {"frozen": ["context"]}, 18.26, 17.90),
    "tuned-bert": Variant(_NO_LATENT, 27.26, 20.04),
    "plain-cell": Variant({"decoder": "lstm-cell"}, cambridge=22.27),
    "frozen-definition": Variant({"frozen": ["definition"]}, cambridge=20.70),
    "tied-encoders": Variant({"tied_encoders": True}, cambridge=20.59),
    "frozen-both": Variant({"frozen": ["context", "definition"]}, cambridge=17.42),
    "frozen-context": Variant({"frozen": ["context"]}, cambridge=13.49),
}
