"""From a task in words to the next action: plan it, then decide step by step."""
