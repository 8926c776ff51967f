"""House-style checks on the definitions of a dictionary."""
