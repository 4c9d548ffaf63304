"""Write a trace so that MobiAgent's dataset builder takes it: one app, five actions, and a picture for each."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from agent.datasets.analysis import TraceAnalysis
from agent.datasets.endings import UNVERIFIED
from agent.datasets.plans import app_name
from agent.datasets.redacting import Redactor
from devices.actions import Click, Done, Home, Input, Open, Swipe, Wait
from devices.geometry import SCALE, Size
from devices.hierarchy import is_launcher
from grounding.served.dialects.own import OWN, write_function
from grounding.served.frame import Frame
from tasks.mobiagent import write_mobiagent
from tasks.traces import TraceStep


def inexpressible(analysis: TraceAnalysis, with_failed: bool) -> str:
    """Return what in a trace the builder cannot take, or an empty string. It cannot leave one step out."""
    indexes = _taken(analysis)
    for index in indexes:
        step = analysis.step(index)
        if not isinstance(step.action, Click | Input | Swipe | Wait | Done):
            return f"step {index + 1} is {step.action or f'OPEN {step.app}'}, for which the builder has no action"
        if step.gap or not step.image:
            return f"step {index + 1}{' follows one that' if step.gap else ''} has no screenshot"
        if step.point and not step.description.strip():
            return f"nothing describes what step {index + 1} taps; annotate it with a model"
        if isinstance(step.action, Swipe) and analysis.left_out(index):
            return f"step {index + 1} is a curved drag"
    if analysis.ending.error and not with_failed:
        return f'it ends on the error "{analysis.ending.error}"'
    return "" if indexes else "it only opens an app"


def is_unverified(analysis: TraceAnalysis) -> bool:
    """Whether a trace passed with nothing to show that it is done. It is then written without its `done`."""
    return analysis.ending.left_out == UNVERIFIED


def write_for_the_builder(analysis: TraceAnalysis, redactor: Redactor, folder: Path) -> None:
    trace, indexes = analysis.trace, _taken(analysis)
    steps = [trace.steps[index] for index in indexes]
    last_launch = trace.steps[: indexes[0]][-1:]
    opened = [step.action.package for step in last_launch if isinstance(step.action, Open)]
    package = next(iter(opened), steps[0].package or next(iter(trace.packages), ""))
    named = [step.app for step in last_launch if step.app]
    name = next(iter(named), app_name(trace, package) if package else trace.app)
    if name == package and not opened:
        name = trace.app or name
    written = replace(trace, steps=steps, app=name, passed=trace.passed and not analysis.ending.error)
    screens = [redactor.screen(step.screen()) for step in steps]
    write_mobiagent(written, package, screens, [_react(analysis, index) for index in indexes], folder)


def _taken(analysis: TraceAnalysis) -> list[int]:
    """Return the indexes of the steps after the launch, without those that the others do not depend on."""
    steps = analysis.trace.steps[: -1 if is_unverified(analysis) else None]
    first = next((index for index, step in enumerate(steps) if not _launches(step)), len(steps))
    answered = (
        index for index in range(first, len(steps)) if analysis.worked(index) or steps[index].outcome == "failed"
    )
    return [index for index in answered if not steps[index].closes_the_keyboard]


def _launches(step: TraceStep) -> bool:
    in_the_launcher = is_launcher(step.package) and not isinstance(step.action, Done)
    return in_the_launcher or isinstance(step.action, Open | Home | None)


def _react(analysis: TraceAnalysis, index: int) -> dict[str, Any]:
    decision = analysis.decision(index, OWN)
    name, parameters = write_function(decision, Frame(Size(SCALE, SCALE)))
    if name in ("done", "give_up"):
        name, parameters = "done", {"status": "failed" if decision.gave_up else "success"}
    reasoning = decision.reasoning or "The task ends here."
    return {"reasoning": reasoning, "function": {"name": name, "parameters": parameters}}
