"""The two things that stop a run early: cancellation and its time limit."""

from __future__ import annotations

import contextlib
import math
import threading
import time
from collections.abc import Iterator

from agent.moves import Cancelled
from devices.errors import TaskFailed


class Limits:
    def __init__(self, cancel: threading.Event, timeout: float = math.inf) -> None:
        self.cancel, self._timeout = cancel, timeout
        self._deadline = time.monotonic() + timeout

    def restart(self) -> None:
        """Give the run its whole time again."""
        self._deadline = time.monotonic() + self._timeout

    def check(self) -> None:
        """Raise if the run has been cancelled, or has used up its time."""
        if self.cancel.is_set():
            raise Cancelled("The run was cancelled.")
        if time.monotonic() > self._deadline:
            raise TaskFailed(f"The run took over {self._timeout:g} s. Raise --timeout if it needs longer.")

    def sleep(self, seconds: float) -> None:
        """Sleep, but wake when the run is cancelled or out of time."""
        self.cancel.wait(min(seconds, self._deadline - time.monotonic()))

    @contextlib.contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        """Let a `with` block run for at least this long, even if the run is cancelled or out of time."""
        outer = self.cancel, self._deadline
        limit = 0 if self.cancel.is_set() else self._deadline
        self.cancel, self._deadline = threading.Event(), max(limit, time.monotonic() + seconds)
        try:
            yield
        finally:
            self.cancel, self._deadline = outer
