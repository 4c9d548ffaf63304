"""Measure frame times and memory for each step of a flow, and hold them to its budget."""

from __future__ import annotations

import bisect
import contextlib
import threading
import time
from collections.abc import Iterator, Sequence

import numpy as np

from agent.session import Session
from devices.adb.performance import Frame
from devices.errors import TaskFailed
from tasks.flows.model import Flow
from tasks.records import Finding, Measures, Measuring, Step

LONG_FRAME_MS = 50  # from here on; 20 frames a second
_READ_SECONDS = 0.5
_LAST_STEP_SECONDS = 1.0  # the least for which the last step is measured
_WORDS = {
    "median_ms": "The median frame took {:g} ms",
    "p95_ms": "The 95th percentile of frame times was {:g} ms",
    "long_frames": "There were {:g} long frames",
    "memory_mb": "The app used {:g} MB",
}


@contextlib.contextmanager
def measuring(session: Session, flow: Flow) -> Iterator[None]:
    """Measure the steps of a `with` block, if the settings or a budget ask for it. Raises if one was over budget."""
    has_a_budget = any(part.budget for part in flow.with_included()) or any(step.budget for step in flow.walk())
    if not (session.settings.measure or has_a_budget):
        yield
        return
    meter = _Meter(session, flow)
    try:
        with session.using(after_step=meter.read_memory, after_capture=meter.note_capture):
            yield
        meter.wait_for_last_step()
    finally:
        meter.finish()
    for step in session.record.steps:
        for finding in (finding for finding in step.findings if finding.kind == "over budget"):
            raise TaskFailed(
                f"Step {step.number} ({step.description or step.action}) is over budget. {finding.message}"
            )


class _Meter:
    def __init__(self, session: Session, flow: Flow) -> None:
        self._session, self._flow = session, flow
        self._reader = session.phone.frame_reader()
        self._captures: list[tuple[float, float]] = []
        self._ended = threading.Event()
        self._read_frames()
        self._earlier = len(self._reader.frames)  # drawn before the run
        threading.Thread(target=self._watch, daemon=True).start()

    def read_memory(self, step: Step) -> None:
        if package := self._package:
            step.measures = Measures(memory_mb=self._session.phone.memory(package))

    def note_capture(self, seconds: float) -> None:
        self._captures.append((time.time() - seconds, time.time()))

    def wait_for_last_step(self) -> None:
        for step in self._session.record.steps[-1:]:
            self._session.limits.cancel.wait(step.at.timestamp() + _LAST_STEP_SECONDS - time.time())

    def finish(self) -> None:
        """Give each step the frames from its start to that of the next, and write the record."""
        self._ended.set()
        self._read_frames()
        record, frames = self._session.record, self._reader.frames[self._earlier :]
        steps = [step for step in record.steps if step.measures]
        starts = [bisect.bisect(frames, (step.at.timestamp(),)) for step in steps]
        unchecked: dict[str, bool] = {}
        for step, start, end in zip(steps, starts, [*starts[1:], len(frames)], strict=False):
            measures = step.measures = summarise(frames[start:end], step.measures.memory_mb if step.measures else None)
            for name, limit in budget_of(self._flow, step.flow_step).items():
                value = getattr(measures, name)
                unchecked[name] = unchecked.get(name, True) and value is None
                if value is not None and value > limit:
                    message = f"{_WORDS[name].format(value)}, and the budget is {limit:g}."
                    step.findings.append(Finding(kind="over budget", message=message, fails=True))
        gaps = [] if frames else ["The phone gave no frame times."]
        if not any(step.measures and step.measures.memory_mb for step in steps):
            gaps.append("The phone gave no figure for memory.")
        if names := [name.replace("_", " ") for name, is_unchecked in unchecked.items() if is_unchecked]:
            gaps.append(f"The budget was not checked for {', '.join(names)}.")
        during, between = split_by_captures(frames, self._captures)
        record.header.measuring = Measuring(
            gaps=gaps, during_captures=summarise(during), between_captures=summarise(between)
        )
        for gap in gaps:
            self._session.notify(gap)
        record.save_header()
        record.save_steps()

    @property
    def _package(self) -> str:
        return self._flow.app or self._session.phone.last_front

    def _watch(self) -> None:
        while not self._ended.wait(_READ_SECONDS):
            self._read_frames()

    def _read_frames(self) -> None:
        if package := self._package:
            self._reader.read(package)


def summarise(frames: Sequence[Frame], memory_mb: float | None = None) -> Measures:
    if not frames:
        return Measures(memory_mb=memory_mb)
    times = [round(frame.ms, 1) for frame in frames]
    median, p95 = map(float, np.percentile(times, [50, 95], method="inverted_cdf"))
    long_frames = sum(round(ms) >= LONG_FRAME_MS for ms in times)
    return Measures(frames=len(times), median_ms=median, p95_ms=p95, long_frames=long_frames, memory_mb=memory_mb)


def split_by_captures(
    frames: Sequence[Frame], captures: Sequence[tuple[float, float]]
) -> tuple[list[Frame], list[Frame]]:
    """Return the frames that began while we captured the screen, and the others."""
    edges = sorted(edge for capture in captures for edge in capture)
    during: list[Frame] = []
    between: list[Frame] = []
    for frame in frames:
        (during if bisect.bisect(edges, frame.began) % 2 else between).append(frame)
    return during, between


def budget_of(flow: Flow, path: str | None) -> dict[str, float]:
    """The limits on a step: its flow's, overridden by those of each block, sub-flow and step on the way to it."""
    if path is None:
        return {}  # the app's start
    names, budgets = path.split("/"), [flow.budget]
    for depth in range(len(names)):
        if step := flow.step("/".join(names[: depth + 1])):
            budgets += [step.included.budget if step.included else None, step.budget]
    return {name: limit for budget in budgets if budget for name, limit in budget.limits.items()}
