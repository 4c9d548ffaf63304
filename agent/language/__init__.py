"""Read a task: from text to instructions and sensitive actions. Needs no phone."""
