"""Read a run as a Trace."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from agent.language.instructions import Expect
from agent.language.task import clauses_of
from devices.actions import Click, Done, LongPress, parse_action
from devices.geometry import Box, Point, Size
from tasks.history.faults import is_check, reason_of, rejection
from tasks.records import Ending, Step, fill_in
from tasks.reviews import Review, read_reviews
from tasks.runs import Run
from tasks.traces import CORRECTED, Trace, TraceStep, existing


def trace_of_run(run: Run) -> Trace:
    header, reviews = run.header, read_reviews(run.folder)
    steps, off_route, gap = [], False, 0
    for step in run.steps:
        # After a wrong tap the phone was on the wrong screen, so only corrected steps are kept.
        off_route |= bool(rejection(step, reviews))
        if (trace_step := _of_step(run, step, reviews.get(step.number))) and (trace_step.corrected or not off_route):
            steps.append(replace(trace_step, gap=gap))
            gap = 0
        gap += header.kind == "collect" and step.outcome == "skipped"
    passed = run.ending is not None and run.ending.status == "passed" and not off_route
    if header.kind == "collect" and run.ending and passed and steps:
        steps.append(TraceStep(Done(), *_files(run, run.ending), gap=gap))
    elif not reviews and (dead_end := _dead_end(run)):
        steps.append(dead_end)
    app = header.plan[0].app if header.plan else None
    package = next((build.package for build in reversed(header.apps)), "")
    expected = [text for step in run.steps[-1:] if step.action == "DONE" for text in _quoted(step.reasoning)]
    checks = _final_checks(run)
    trace = Trace(run.folder, header.task, steps, app or package, header.plan, header.rewordings, header.task_type)
    trace.passed, trace.expected = passed, [*(check.description for check in checks), *expected]
    trace.verified = bool(checks) or _is_confirmed(run)
    values = {name: value for step in run.steps for name, value in step.values.items()}
    return replace(trace.rewritten(lambda text: fill_in(text, values)), template=header.task)


def _of_step(run: Run, step: Step, review: Review | None) -> TraceStep | None:
    trace_step = TraceStep(None, *_files(run, step), Size(*step.size) if step.size else None, package=step.package)
    trace_step.description, trace_step.stale = step.description, "still moving" in step.flags
    trace_step.flagged, trace_step.toast = any(flag.startswith("text may") for flag in step.flags), step.toast
    if run.header.kind == "import":
        trace_step.reasoning, trace_step.source = step.reasoning, "MobiAgent"
    elif step.usage and step.action != "DONE":  # the built-in decider's remarks are not worth learning from
        trace_step.reasoning, trace_step.source = step.reasoning, "the run's model"
    if review and review.point:
        press = LongPress if (step.action or "").startswith("LONG_PRESS") else Click
        trace_step.action, trace_step.box = press(Point(*review.point)), review.box and Box(*review.box)
        trace_step.source = CORRECTED
        trace_step.mistaken = Point(*step.target.point) if step.target else None
        return trace_step
    if step.restated.startswith("open "):
        trace_step.app = step.restated.removeprefix("open ")
        return trace_step
    if step.action is None or is_check(step) or (step.action.startswith("WAIT") and step.outcome != "ok"):
        return None
    trace_step.action, trace_step.box = parse_action(step.action), Box(*step.target.box) if step.target else None
    trace_step.outcome = "ok" if step.outcome == "ok" else "unchanged" if step.outcome == "unchanged" else "failed"
    trace_step.unreviewed = step.resolution == "healed" and not (review and review.verdict == "accepted")
    return trace_step


def _final_checks(run: Run) -> list[Step]:
    """Return the checks that held after the last action."""
    last = _last_action(run)
    later = (step for step in run.steps if last is None or step.number > last.number)
    return [step for step in later if is_check(step) and step.outcome == "ok"]


def _is_confirmed(run: Run) -> bool:
    """Whether a person ended the run, a goal was seen to be reached, or the last result was the expected one."""
    header, last = run.header, _last_action(run)
    # A model's DONE is held to the check that ends its task. What it quotes of the screen proves nothing.
    ending = [clause.instruction for clause in clauses_of(header.task)[-1:]] if header.source == "model" else []
    is_reached = header.source == "exploration" or any(isinstance(step, Expect) for step in ending)
    return header.kind in ("collect", "import") or is_reached or (last is not None and last.check == "verified")


def _last_action(run: Run) -> Step | None:
    acting = (step for step in reversed(run.steps) if step.action and not step.action.startswith(("WAIT", "DONE")))
    return next(acting, None)


def _dead_end(run: Run) -> TraceStep | None:
    """Return the ending of a task that failed on an error of the app's, or on a target that was not found.

    A replay has none, since it is the flow that may be out of date.
    """
    if not (run.header.kind == "run" and run.ending and run.ending.status == "failed" and run.steps):
        return None
    last = run.steps[-1]
    if last.flow_step or last.outcome not in ("failed", "refused") or reason_of(last) not in ("error", "not found"):
        return None
    missing = last.description if last.outcome == "refused" else ""
    return TraceStep(Done(), *_files(run, run.ending), package=last.package, missing=missing)


def _quoted(text: str) -> list[str]:
    return re.findall(r'"([^"]+)"', text)


def _files(run: Run, record: Step | Ending) -> tuple[Path | None, Path | None]:
    image, xml = (
        existing(run.folder / "screens" / Path(name).name) if name else None
        for name in (record.image, record.hierarchy)
    )
    return image, xml
