"""What a run tells its caller, live and at the end."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tasks.records import Difference, Status, Step

_NO_INPUT = "WAIT for 1ms"  # how a step is recorded that neither touches the screen nor waits


@dataclass(frozen=True)
class Event:
    kind: Literal["started", "ready", "step", "notice", "ended"]
    message: str
    step: Step | None = None


Listener = Callable[[Event], None]


@dataclass(frozen=True)
class Result:
    status: Status
    reason: str  # the evidence of a pass, or the cause of a failure
    folder: Path  # the record
    steps: tuple[Step, ...]

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def differences(self) -> tuple[Difference, ...]:
        """How the steps' results differed from the recorded ones. Those that do not fail are only reported."""
        return tuple(difference for step in self.steps for difference in step.differences)


def step_event(step: Step) -> Event:
    action = "" if step.action == _NO_INPUT else step.action or "nothing sent"
    what = f"{action}  {step.filled_in(step.description or step.reasoning)}".strip()
    healed = [f"healed: {step.target.evidence}"] if step.resolution == "healed" and step.target else []
    remarks = ", ".join(remark for remark in (*healed, step.outcome, *step.flags) if remark != "ok")
    line = f"{step.number:>3}  {what}  ({remarks})".removesuffix("  ()")
    return Event("step", "\n".join([line, *change_lines(step)]), step)


def change_lines(step: Step) -> list[str]:
    """Return the lines that end a step's message: one for each difference that was reported and failed nothing."""
    return [f"     changed: {difference.message}" for difference in step.differences if not difference.fails]
