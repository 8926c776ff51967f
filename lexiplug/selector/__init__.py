"""The sense selector: it maps a word in its sentence into a space of definitions."""
