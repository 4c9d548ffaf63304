"""Rank the elements of a screen against a description, and answer or refuse."""
