"""Slow work, kept off the thread that answers keys."""
