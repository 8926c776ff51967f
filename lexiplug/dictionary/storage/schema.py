"""The tables as queries see them. Keys, indexes and constraints are in `migrations/`."""

from sqlalchemy import TableClause, Text, column, literal_column, table


def _table(name: str, columns: str) -> TableClause:
    return table(name, *map(column, columns.split()))


# One row. `revision` grows with each change, and becomes the `version` of the rows it writes.
state = _table("state", "identity collation revision")

setting = _table("setting", "id version document")
source = _table("source", "id version name format header")
draft = _table("draft", "id version position usage headword sense_id state document")

# `document` is the whole entry, and the columns before `version` are derived from it.
# A deleted entry keeps its row, without `document` or `sort_key`, so that no import revives it.
# `baseline` is the entry as imported, stored only once `document` differs from it.
entry = _table(
    "entry",
    "number id headword pos status outside_id imported_as homograph senses definitions examples "
    "parent_id sort_key version position source_id document baseline",
)

# Derived from entries: spellings, the ids that references may use, and the words of each sense.
form = _table("form", "folded entry sort_key status")
anchor = _table("anchor", "name entry")
wording = _table("wording", "rowid words")
full_text = literal_column("wording", Text)
SENSE_BITS = 20
"""A `wording` rowid is the entry's number, then the sense's place in this many bits."""

# `other` is the row on the far side of the change; undo and redo both swap it with the present
# row, provided that this still has the `expected` version.
change = _table("change", "id label author editor at state entry_id")
change_row = _table("change_row", "number change_id table_name row_id expected other")

# What a file held each time it was imported or exported. History does not cover it: `undone_by`
# names the undone change, if any, since which an import's record no longer counts.
file_state = _table(
    "file_state", "id path format direction revision at digest options is_whole undone_by entries"
)

corpus_sentence = _table("corpus_sentence", "")
