"""The model of a screen, from its tree and its pixels."""
