"""What each system is asked: a row's usage, and its word's senses in the references."""

from collections.abc import Sequence

from lexiplug.drafting import Request
from lexiplug.language.wording import shared_wording
from lexiplug.references import References, ReferenceSense

from ..data.rows import Row

_OWN_ABOVE = 0.6
"""The share of content words at which a reference's sense is taken for the row's own."""


def requests_for(rows: Sequence[Row], references: References, *, hide_sense: bool) -> list[Request]:
    """One request a row. `hide_sense` leaves out senses worded like the row's own definition."""
    requests = []
    for row in rows:
        senses = references.senses(row.usage.headword, row.usage.lang)
        shown = (sense for sense in senses if not (hide_sense and _is_own(sense, row)))
        requests.append(Request(row.usage, senses=tuple(shown)))
    return requests


def answered_by_reference(rows: Sequence[Row], requests: Sequence[Request]) -> int:
    """How many rows have their own definition among the senses, which inflates overlap scores."""
    pairs = zip(rows, requests, strict=True)
    return sum(any(_is_own(sense, row) for sense in request.senses) for row, request in pairs)


def _is_own(sense: ReferenceSense, row: Row) -> bool:
    return shared_wording(sense.definition, row.definition, row.usage.lang) > _OWN_ABOVE
