"""Takes a file's entries into the dictionary, merging them with those it has."""
