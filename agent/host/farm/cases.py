"""A test case of a replay: its attempts, whether it gets another, and its verdict."""

from __future__ import annotations

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from agent.host.farm.suite import Suite
from devices.errors import DeviceError
from tasks.history import History
from tasks.verdicts import Attempt, Cause, Verdict

_MOST_PHONES = 3  # that may fail during one flow; the flow itself may be what breaks them
_RECENT_RUNS = 5
_SECONDS_A_STEP = 1.5  # for a flow that has no history


@dataclass(eq=False)
class Case:
    """One line of the report: a flow, or with `--each` a flow on one phone."""

    flow: str
    device: str | None = None  # set if only this phone may play it
    repeatable: bool = True
    retries: int = 0
    attempts: list[Attempt] = field(default_factory=list)

    def suits(self, phone: str) -> bool:
        """Whether this phone may play the case. One that failed during it may not: its last action may have landed."""
        return self.device in (None, phone) and all(attempt.device != phone for attempt in self._cut_short)

    def add(self, attempt: Attempt) -> Verdict | None:
        """Record an attempt. Returns the verdict, or None if the case is to be played again."""
        self.attempts.append(attempt)
        if attempt.cause == "device":
            again = not attempt.began or (self.repeatable and len(self._cut_short) < _MOST_PHONES)
            remark = "" if self.repeatable else " The flow is not repeatable, so it was not started again."
            return None if again else self.give_up(attempt.reason + remark)
        if attempt.status == "passed":
            return self._verdict("flaky" if self._failures else "passed", attempt.reason)
        if attempt.status == "failed":
            again = self.repeatable and len(self._failures) <= self.retries
            return None if again else self._verdict("failed", attempt.reason)
        return self.give_up(attempt.reason, attempt.cause)

    def add_last(self, attempt: Attempt) -> Verdict:
        """Record the only attempt at something that is never retried, and return its verdict."""
        self.attempts.append(attempt)
        return self._verdict(attempt.status, attempt.reason, attempt.cause)

    def give_up(self, reason: str, cause: Cause | None = "device") -> Verdict:
        """Return the verdict of a case that gets no more attempts.

        An earlier failure stands. Otherwise it is an error, or cancelled if there is no cause.
        """
        if self._failures:
            return self._verdict("failed", self._failures[-1].reason)
        return self._verdict("error" if cause else "cancelled", reason, cause)

    @property
    def _failures(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.status == "failed"]

    @property
    def _cut_short(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.cause == "device" and attempt.began]

    def _verdict(self, status: str, reason: str, cause: Cause | None = None) -> Verdict:
        about = {"flow": self.flow, "device": self.device, "attempts": self.attempts}
        return Verdict.model_validate({**about, "status": status, "reason": reason, "cause": cause})


def fixture_verdict(name: str, problem: Attempt) -> Verdict | None:
    """Return a verdict for a set-up or tear-down flow that went wrong, unless the phone was to blame."""
    counts = problem.run and problem.status != "cancelled" and problem.cause != "device"
    return Case(name, problem.device).add_last(problem) if counts else None


def cases_of(suite: Suite, flows: Sequence[str], phones: Sequence[str | None] = (None,)) -> list[Case]:
    return [Case(name, phone, suite.is_repeatable(name), suite.order.retries) for name in flows for phone in phones]


def require_phones(phones: Sequence[str], count: int | None) -> None:
    """Raise if `--each` has fewer phones than were asked for, as the shorter report would look complete."""
    if count and len(phones) < count:
        raise DeviceError(f"--each is asked for {count} phones, and has {len(phones)}. Attach more, or ask for fewer.")


def longest_first(suite: Suite, home: Path) -> list[str]:
    """Order the flows by expected duration, so that no long one starts when the other phones are nearly done."""
    seconds = defaultdict(list)
    for run in History(home).runs(kind="replay"):
        if run.status == "passed":
            seconds[run.flow].append(run.seconds)

    def expected(name: str) -> float:
        known = seconds[name][-_RECENT_RUNS:]
        return statistics.median(known) if known else _SECONDS_A_STEP * len(list(suite.flows[name].walk()))

    return sorted(suite.flows, key=expected, reverse=True)
