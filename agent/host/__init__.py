"""Ways for other programs to use a phone."""
