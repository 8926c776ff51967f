"""How far a usage's best draft can be trusted. The weights were fitted on validation rows."""

import math
from collections.abc import Sequence
from statistics import fmean

from ..language.wording import shared_wording

GUESS_BELOW = 0.37
_USUAL_AGREEMENT = 0.28


def confidence(
    text: str, likelihood: float, cosine: float | None, others: Sequence[str], lang: str
) -> float:
    """A model that knows the sense says much the same each time; one that guesses does not.

    `likelihood` is the text's mean log-probability a token, and `others` are its rival candidates.
    A selector's `cosine` of text and usage, where there is one, says far more than the likelihood.
    """
    agreement = fmean([shared_wording(text, other, lang) for other in others] or [_USUAL_AGREEMENT])
    if cosine is None:
        log_odds = 0.8 * likelihood + 2.2 * agreement
    else:
        log_odds = 6.5 * cosine + 0.6 * likelihood + 0.5 * agreement - 1.45
    return _sigmoid(log_odds)


def guided_confidence(sense_score: float | None, agreement: float | None, cosine: float) -> float:
    """A guided draft is right if its sense is, and it keeps to that sense.

    `sense_score` is None where the editor gave the sense. `agreement` is the cosine of the sense
    and a draft from the lines alone, if there is one; `cosine` is that of the draft and z.
    """
    faithful = _sigmoid(9.0 * cosine - 4.0)
    if sense_score is None:
        return faithful
    chance = min(max(sense_score, 0.01), 0.99)
    log_odds = math.log(chance / (1 - chance))
    if agreement is None:
        return faithful * _sigmoid(0.6 * log_odds - 0.3)
    return faithful * _sigmoid(0.45 * log_odds + 4.6 * agreement - 3.3)


def _sigmoid(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))
