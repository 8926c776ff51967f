"""Measuring drafts against reference definitions and baselines."""
