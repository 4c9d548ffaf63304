"""Plants one change at a time in real recorded steps, and counts what the judge catches and what it lets pass."""
