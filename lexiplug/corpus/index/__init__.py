"""The inverted index: how occurrences are packed, written and read."""
