"""The HTTP service that keeps a model warm, and the routes for other tools."""
