"""Load and run the local models, shipped or downloaded."""
