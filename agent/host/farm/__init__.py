"""Replay many flows on many phones, with one verdict for each."""
