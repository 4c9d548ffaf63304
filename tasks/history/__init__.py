"""What the recorded runs say together: figures, weak steps, and the room that they take."""

from tasks.history.history import History
from tasks.history.steps import WeakStep

__all__ = ["History", "WeakStep"]
