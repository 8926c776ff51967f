"""The self-test of a GPU, on random weights."""
