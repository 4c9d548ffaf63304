"""How long a flow's step waits for its screen."""

from __future__ import annotations

import time

from agent.replay.rules import rules_for
from tasks.flows.kinds import CHECKS, CONDITIONS, READING
from tasks.flows.model import FlowStep

SHORT_WAIT_SECONDS = 2.0  # for what may or may not come
# A step that is not strict waits as long as Maestro does, 17 s and 7 s, while `step_timeout` is 10.
_LONG_SHARE, _SHORT_SHARE = 1.7, 0.7
_ONLY_LOOKING = (*CHECKS, *CONDITIONS, *READING, "assert", "screenshot", "note", "flow", "group", "repeat", "retry")


class Timeouts:
    def __init__(self, step_timeout: float) -> None:
        self._step_timeout, self._acted = step_timeout, time.monotonic()

    def note(self, step: FlowStep) -> None:
        """Note that a step has been played."""
        if step.kind not in _ONLY_LOOKING:
            self._acted = time.monotonic()

    def seconds(self, step: FlowStep) -> float:
        like_maestro = rules_for(step).waits_like_maestro
        is_a_check = step.kind in CHECKS and like_maestro  # an optional one waits as long as any other
        if step.optional and not is_a_check:
            return self.short(step)
        return step.timeout or self._step_timeout * (_LONG_SHARE if like_maestro else 1)

    def short(self, step: FlowStep) -> float:
        """Return the wait for what may or may not come. Steps that are not strict share one, from the last action."""
        if step.timeout or not rules_for(step).waits_like_maestro:
            return step.timeout or SHORT_WAIT_SECONDS
        return max(0.0, self._acted + self._step_timeout * _SHORT_SHARE - time.monotonic())
