"""Judge whether a live action did what the recorded one did."""
