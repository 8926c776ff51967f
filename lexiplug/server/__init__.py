"""The HTTP service that keeps a model warm, its client, and the routes for other tools."""
