"""One reader a corpus format. `formats.open_corpus` picks it by extension and content."""
