"""Healing from screenshots alone, for games and for apps whose tree is of no use."""
