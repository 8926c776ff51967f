"""How far a usage's best draft can be trusted. The weights were fitted on validation rows."""

import math
from collections.abc import Sequence
from statistics import fmean

from .checks import shared_wording

GUESS_BELOW = 0.42
_LIKELIHOOD_WEIGHT, _AGREEMENT_WEIGHT = 0.8, 2.2
_USUAL_AGREEMENT = 0.28


def confidence(text: str, likelihood: float, others: Sequence[str], lang: str) -> float:
    """A model that knows the sense says much the same each time; one that guesses does not.

    `likelihood` is the text's mean log-probability a token, and `others` are its rival candidates.
    """
    agreement = fmean([shared_wording(text, other, lang) for other in others] or [_USUAL_AGREEMENT])
    return 1 / (1 + math.exp(-_LIKELIHOOD_WEIGHT * likelihood - _AGREEMENT_WEIGHT * agreement))
