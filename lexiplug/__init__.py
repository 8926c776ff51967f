"""Draft dictionary definitions from corpus sentences, on your own machine."""
