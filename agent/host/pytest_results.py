"""An `Agent` for tests, which knows whether anybody looked at a run that failed."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from agent.api import Agent
from agent.events import Result

_TELLS_THE_OUTCOME = ("passed", "status", "reason", "steps")


class WatchedResult(Result):
    was_read = False

    def __getattribute__(self, name: str) -> Any:
        if name in _TELLS_THE_OUTCOME:
            vars(self)["was_read"] = True
        return super().__getattribute__(name)

    def __repr__(self) -> str:
        """Printing it is no check."""
        return repr(Result(**{name: value for name, value in vars(self).items() if name != "was_read"}))


class WatchedAgent(Agent):
    """Adds each run that fails to `failures`."""

    def __init__(self, failures: list[WatchedResult], device: str, **options: Any) -> None:
        super().__init__(device, **options)
        self._failures = failures

    def run(self, task: str, **options: Any) -> Result:
        return self._watched(super().run(task, **options))

    def replay(self, flow: str | Path, **options: Any) -> Result:
        return self._watched(super().replay(flow, **options))

    def _watched(self, result: Result) -> Result:
        if result.status in ("passed", "cancelled"):  # only the test itself cancels
            return result
        self._failures.append(watched := WatchedResult(**vars(result)))
        return watched
