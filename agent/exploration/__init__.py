"""Reach a goal that a task only names, by looking around an app."""
