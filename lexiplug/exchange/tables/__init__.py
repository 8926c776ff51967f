"""What the formats with rows and columns share."""
