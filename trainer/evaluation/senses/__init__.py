"""Measuring sense matching, grouping and pooling."""
