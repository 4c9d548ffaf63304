"""A person's touches: from the lines that getevent prints to gestures. No I/O."""
