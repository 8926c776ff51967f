"""One reader a corpus format. `formats` lists them, and picks one by extension and content."""
