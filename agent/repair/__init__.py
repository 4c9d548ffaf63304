"""Mend flows with a person's help: while one plays, by reviewing it afterwards, or from its history."""
