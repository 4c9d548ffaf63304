"""What a run tells its caller, live and at the end."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tasks.records import Status, Step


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


def step_event(step: Step) -> Event:
    what = f"{step.action or 'nothing sent'}  {step.description or step.reasoning}".rstrip()
    healed = [f"healed: {step.target.evidence}"] if step.resolution == "healed" and step.target else []
    remarks = ", ".join(remark for remark in (*healed, step.outcome, *step.flags) if remark != "ok")
    return Event("step", f"{step.number:>3}  {what}  ({remarks})".removesuffix("  ()"), step)
