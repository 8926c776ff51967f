"""Finds a running lexiplug server and drafts through it."""
