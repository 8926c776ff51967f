"""Rows to train on: reading, choosing and cleaning them."""
