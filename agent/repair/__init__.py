"""Repair flows: with the user's help during a replay, by reviewing one afterwards, or from the history."""
