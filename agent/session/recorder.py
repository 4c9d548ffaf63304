"""Turn what a session does into the records of its steps."""

from __future__ import annotations

import contextlib
import functools
import time
from collections.abc import Iterator
from typing import Any, Literal

from agent.events import Listener, step_event
from agent.moves import Cancelled, Move, Refused, Verdict
from agent.session.hooks import ScopedHooks
from devices.actions import Input, Swipe
from devices.adb.apps import Apps
from devices.errors import TaskFailed
from devices.geometry import Point
from devices.screen import Screen
from devices.settle import Observation
from grounding.outcomes.differences import Difference
from grounding.perception.answer import Match
from grounding.served import Usage
from tasks import records
from tasks.records import AppBuild, Dismissal, Outcome, Place, Step
from tasks.run_writer import RunWriter

_RESOLUTIONS: dict[str, Literal["direct", "healed", "manual"]] = {"direct": "direct", "manual": "manual"}


class StepRecorder:
    def __init__(self, writer: RunWriter, apps: Apps, listener: Listener, hooks: ScopedHooks) -> None:
        self._writer, self._apps, self._listener, self._hooks = writer, apps, listener, hooks
        self._ms: dict[str, int] = {}

    def begin(self, screen: Screen | None, action: str | None, **fields: Any) -> Step:
        """Start a step's record. Call this directly only for what a person did, which is not a move."""
        package, header = screen.package if screen else "", self._writer.header
        if package and all(app.package != package for app in header.apps):
            build = self._apps.build(package)
            header.apps.append(AppBuild(package=package, version=build.name, version_code=build.code))
            self._writer.save_header()
        return self._writer.begin(screen, action=action, flow_step=self._hooks.current.flow_step, **fields)

    def begin_at(self, seen: Observation, action: str | None, **fields: Any) -> Step:
        return self.begin(seen.screen, action, flags=[] if seen.settled else ["still moving"], **fields)

    def begin_move(self, seen: Observation, move: Move) -> Step:
        step = self.begin_at(
            seen, str(move.action), description=move.description, reasoning=move.reasoning, restated=move.restated
        )
        # Only the field can tell that a text which nobody called secret is no password.
        if isinstance(move.action, Input) and (field := seen.screen.hierarchy.focused_field) and not field.password:
            self._writer.note_values(step, move.action.text)
        if isinstance(move.action, Swipe):
            self._writer.note_values(step, move.reasoning)  # which says what the scroll looks for
        target = move.target
        step.target = place_of(target) if target else None
        step.nearest = [place_of(match) for match in move.nearest[:3]]
        if target and target.method == "healed" and step.flow_step and not move.recorded_at:
            step.resolution = "healed"  # a written label that matched only by its meaning
        elif target and (move.recorded_at or target.method == "manual"):
            step.resolution = _RESOLUTIONS.get(target.method, "healed")
            step.displacement = round((move.recorded_at or target.point).distance(target.point))
        return step

    def keep_differences(self, step: Step, verdict: Verdict, judged: Screen) -> None:
        if verdict.differences:
            step.differences = [record_of(difference) for difference in verdict.differences]
            self._writer.keep_compared(step, verdict.recorded, judged)

    def finish(self, step: Step) -> Step:
        """Complete a step's record, write it, and tell the listener."""
        hooks = self._hooks.current
        hooks.annotate(step)
        step.ms, self._ms = self._ms, {}
        spent = functools.reduce(Usage.plus, (model.take_usage() for model in hooks.models), Usage())
        step.usage = spent._asdict() if spent.calls else {}
        step = self._writer.append(step)
        self._listener(step_event(step))
        return step

    def add_refusal(self, seen: Observation, refusal: Refused, outcome: Outcome) -> None:
        step = self.begin_at(seen, None, description=refusal.description, outcome=outcome, problem=str(refusal))
        step.resolution = "refused" if step.flow_step and outcome == "refused" else None
        step.nearest = [place_of(match) for match in refusal.answer.nearest[:5]]
        self.finish(step)

    def add_dismissal(self, title: str, point: Point) -> None:
        self._writer.header.dismissals.append(Dismissal(title=title, point=point.rounded()))
        self._writer.save_header()

    @contextlib.contextmanager
    def timed(self, phase: str) -> Iterator[None]:
        """Add the time that a block takes to one phase of the next step's record."""
        start = time.perf_counter()
        try:
            yield
        finally:
            self._ms[phase] = self._ms.get(phase, 0) + round((time.perf_counter() - start) * 1000)


def outcome_of_error(error: BaseException) -> Outcome:
    if isinstance(error, Cancelled) or not isinstance(error, Exception):
        return "cancelled"
    return "failed" if isinstance(error, TaskFailed) else "error"


def record_of(difference: Difference) -> records.Difference:
    """Convert a difference to the form that a run's record keeps."""
    was_box, now_box = (box.rounded() if box else None for box in (difference.was_box, difference.now_box))
    return records.Difference(**{**vars(difference), "was_box": was_box, "now_box": now_box})


def place_of(match: Match) -> Place:
    """Convert a match to the form that a run's record keeps."""
    return Place(
        label=match.label,
        point=match.point.rounded(),
        box=match.box.rounded(),
        method=match.method,
        confidence=round(match.confidence, 3),
        evidence=match.evidence,
    )
