"""Know whether a test looked at a run that failed."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from agent.api import Agent
from agent.events import Result

_OUTCOME_FIELDS = ("passed", "status", "reason", "steps")


class WatchedResult(Result):
    was_read = False

    def __getattribute__(self, name: str) -> Any:
        if name in _OUTCOME_FIELDS:
            vars(self)["was_read"] = True
        return super().__getattribute__(name)

    def __repr__(self) -> str:
        """Printing it is no check."""
        return repr(Result(**{name: value for name, value in vars(self).items() if name != "was_read"}))


def watch(agent: Agent, failures: list[WatchedResult]) -> None:
    """Have the agent add each task or flow that fails to `failures`. It stays a plain `Agent`."""

    def watched(method: Callable[..., Result]) -> Callable[..., Result]:
        @functools.wraps(method)
        def call(*arguments: Any, **options: Any) -> Result:
            result = method(*arguments, **options)
            if result.status in ("passed", "cancelled"):  # only the test itself cancels
                return result
            failures.append(failure := WatchedResult(**vars(result)))
            return failure

        return call

    vars(agent).update(run=watched(agent.run), replay=watched(agent.replay))
