"""Takes a file's entries into the dictionary, merging them with those it has.

`matching` finds the stored entry for each of the file's, and `lineage` the earlier state of the
file (`states`) that it was edited from. `alignment` pairs the senses, `merge` applies what
changed, and `losses` counts what that would remove. `run` does these in turn; `exports` records
an export as a state.
"""
