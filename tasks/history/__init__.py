"""Statistics over the recorded runs, their weak steps, and the disk space that they take."""

from tasks.history.history import History
from tasks.history.steps import WeakStep

__all__ = ["History", "WeakStep"]
