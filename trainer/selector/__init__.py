"""Training the sense selector."""
