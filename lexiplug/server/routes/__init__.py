"""The HTTP routes. Each checks its request and calls a use case."""
