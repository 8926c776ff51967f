"""Rows that leave out what the row above has said, as people do under a repeated headword."""

from collections.abc import Iterable, Mapping

from .columns import MEANINGS, Cells, text_of


def inherited(cells: Cells, above: Cells, columns: Mapping[str, str]) -> Cells:
    """What a row with no headword takes from the row above; nothing if it does not continue it.

    It is a further sense; or, with a part of speech of its own, a further entry; or, with only an
    example, a further example.
    """

    def said(row: Cells, fields: Iterable[str]) -> Cells:
        names = (columns[field] for field in fields if field in columns)
        return {name: row[name] for name in names if text_of(row.get(name))}

    if said(cells, ["headword"]) or not said(above, ["headword"]):
        return {}
    wording = "".join(map(text_of, said(cells, [*MEANINGS, "context"]).values()))
    if not any(map(str.isalpha, wording)):
        return {}
    fields = ["headword"]
    if said(cells, ["pos"]) in ({}, said(above, ["pos"])):
        fields += ["pos", "homograph", "entry_id"]
        if not said(cells, MEANINGS):
            fields += [*MEANINGS, "sense_id"]
    own = said(cells, fields)
    return {name: cell for name, cell in said(above, fields).items() if name not in own}
