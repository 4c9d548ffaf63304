"""Reaching a goal that a task only names, by looking around an app."""

from agent.planning.exploring.learning import learn_map

__all__ = ["learn_map"]
