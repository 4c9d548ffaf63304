"""Finding things on a screen. Knows no phone and no run folder."""
