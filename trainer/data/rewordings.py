"""Rows that teach the decoder to put a reference's sense in its own words."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..recipe import RECIPES, RowSource
from .rows import Row, records, row_of


def reworded_rows(source: RowSource, data: Path) -> Iterator[Row]:
    """Each rewording as a row, with the definition that it rewords as the row's gloss.

    A rewording names that definition by its `sense_id` in the source's files, which also give
    the sentence unless the rewording has its own. One without an id must be a whole row itself.
    """
    senses: dict[object, dict[str, Any]] = {}
    rewordings, lang = RECIPES / source.rewordings, source.lang
    for file in filter(None, (source.file, source.definitions_from)):
        for _, sense in records(data / file):
            known = senses.get(sense.get("sense_id"))
            if not known or 0 < len(sense.get("context") or "") < len(known.get("context") or ""):
                senses[sense.get("sense_id")] = sense
    for line, own in records(rewordings):
        if "sense_id" not in own:
            yield row_of(rewordings, line, own, lang)
        elif own["sense_id"] in senses:
            sense = senses[own["sense_id"]]
            yield row_of(rewordings, line, {**sense, "gloss": sense["definition"], **own}, lang)
