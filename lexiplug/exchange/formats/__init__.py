"""One module a dictionary format. Each is registered in pyproject.toml."""
