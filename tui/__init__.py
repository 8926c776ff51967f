"""The Textual app: a dictionary and corpus workbench."""
