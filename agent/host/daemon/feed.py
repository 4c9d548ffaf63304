"""A job's progress updates, kept for any number of listeners."""

from __future__ import annotations

from collections import deque
from itertools import islice
from threading import Lock

from agent.host.orders import Update

_KEPT_UPDATES = 5000


class Feed:
    """The latest updates of one job. A listener that falls far behind misses some, but the job keeps every verdict."""

    def __init__(self) -> None:
        self.count = 0
        self._updates: deque[Update] = deque(maxlen=_KEPT_UPDATES)
        self._lock = Lock()

    def add(self, update: Update) -> None:
        with self._lock:
            self._updates.append(update)
            self.count += 1

    def after(self, seen: int) -> tuple[list[Update], int]:
        """Return the updates that follow the first `seen`, and the total number so far."""
        with self._lock:
            dropped = self.count - len(self._updates)
            return list(islice(self._updates, min(max(0, seen - dropped), len(self._updates)), None)), self.count
