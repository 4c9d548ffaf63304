"""What is kept on disk. Knows no phone and no model."""
