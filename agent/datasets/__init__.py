"""Training data from flows, runs and imported traces."""
