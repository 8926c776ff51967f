"""One training run, from a recipe to a model folder."""
