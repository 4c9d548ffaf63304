"""Detect a test that ignores the result of a failed run."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from agent.api import Agent
from agent.events import Result

_OUTCOME_FIELDS = ("passed", "status", "reason", "steps")


class WatchedResult(Result):
    """A result that notes whether the test has read its outcome."""

    was_read = False

    def __getattribute__(self, name: str) -> Any:
        if name in _OUTCOME_FIELDS:
            vars(self)["was_read"] = True
        return super().__getattribute__(name)

    def __repr__(self) -> str:
        """Show the result without marking it as read, since printing it checks nothing."""
        return repr(Result(**{name: value for name, value in vars(self).items() if name != "was_read"}))


def watch(agent: Agent, failures: list[WatchedResult]) -> None:
    """Make the agent add each failed task or flow to `failures`. Its type stays `Agent`."""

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
