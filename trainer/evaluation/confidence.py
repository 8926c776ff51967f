"""Which rows a system was sure of, and which not."""

from collections.abc import Sequence

import numpy as np

from lexiplug.drafting.types import GUESS, Draft

_BANDS = 5


def score_bands(drafts: Sequence[Draft | None]) -> list[list[int]]:
    """The numbers of the rows with a draft, in equal bands from the lowest scores up."""
    ranked = sorted((draft.score, number) for number, draft in enumerate(drafts) if draft)
    bands = np.array_split([number for _, number in ranked], _BANDS)
    return [band.tolist() for band in bands if len(band)]


def guesses(drafts: Sequence[Draft | None]) -> dict[str, list[int]]:
    """The numbers of the rows whose draft has that warning, and of those whose draft has not."""
    parts: dict[str, list[int]] = {"guess": [], "not_guess": []}
    for number, draft in enumerate(drafts):
        if draft:
            parts["guess" if GUESS in draft.warnings else "not_guess"].append(number)
    return parts
