"""Pairs a dictionary's rows with the references' wording of the same senses.

Most drafts are guided by a reference. A house style that was learned without one in the prompt
would fade whenever there is one.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lexiplug.language.wording import shared_wording
from lexiplug.references import References

from ..data.rows import Row

_SAME_SENSE_ABOVE, _COPY_ABOVE = 0.12, 0.8
"""Shares of two definitions' content words."""


def with_glosses(rows: Sequence[Row], references: References) -> list[Row]:
    """Each row, with the reference's sense that is worded most like its own, if one is at all."""
    return [replace(row, gloss=_gloss(row, references)) for row in rows]


def _gloss(row: Row, references: References) -> str:
    senses = references.senses(row.usage.headword, row.usage.lang)
    likeness = partial(shared_wording, row.definition, lang=row.usage.lang)
    best = max((sense.definition for sense in senses if not sense.house), key=likeness, default="")
    return best if best and _SAME_SENSE_ABOVE < likeness(best) < _COPY_ABOVE else ""
