"""Retraining on a dictionary's own entries, and the verdict on the result."""
