"""Find the problems in a trace before it is used for training."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from agent.datasets.analysis import TraceAnalysis
from devices.actions import Done, Input, Open
from devices.errors import UsageError
from devices.geometry import Box, Point
from devices.screen import Screen
from grounding.perception.answer import Match
from grounding.perception.screen_model import ScreenModel
from grounding.perception.switches import toggle_of, with_one_toggle
from grounding.ranking.grounder import Grounder
from tasks.files import is_cut_short
from tasks.traces import Trace, TraceStep

_NEAR = 60  # for a target with no box, how close the located point has to be


class Problem(NamedTuple):
    trace: str
    step: int | None
    kind: str
    detail: str


class Checker:
    def __init__(self, grounder: Grounder) -> None:
        self._grounder = grounder
        self._seen: dict[str, Path] = {}

    def problems(self, trace: Trace) -> Iterator[Problem]:
        name = str(trace.folder)
        if (first := self._seen.setdefault(trace.digest, trace.folder)) != trace.folder:
            yield Problem(name, None, "duplicate", f"it does what {first} does")
        if not (trace.ends_with_done and trace.passed):
            yield Problem(name, None, "no done", "it does not end with DONE")
        analysis = TraceAnalysis(trace, self._grounder)
        tapped: Screen | None = None  # the last step's screen, if that step was a tap
        for number, trace_step in enumerate(trace.steps, 1):
            try:
                screen = trace_step.screen()
                # A tap that the recorder took for idle is sound if the words on the screen answered it.
                is_stale = trace_step.stale and not (trace_step.outcome == "unchanged" and analysis.worked(number - 1))
                found = list(self._of_step(replace(trace_step, stale=is_stale), screen, tapped))
                if isinstance(trace_step.action, Done) and trace.passed and analysis.ending.error:
                    found.append(("false done", f'it ends on the error "{analysis.ending.error}"'))
            except UsageError as error:
                yield Problem(name, number, "missing screen", str(error))
                continue
            yield from (Problem(name, number, *each) for each in found)
            tapped = screen if trace_step.point and trace_step.outcome == "ok" else None

    def _of_step(self, trace_step: TraceStep, screen: Screen, tapped: Screen | None) -> Iterator[tuple[str, str]]:
        if screen.image is None and trace_step.action and not isinstance(trace_step.action, Open):
            yield "missing screen", "it has no screenshot"
        if screen.xml and is_cut_short(screen.xml):
            yield "missing screen", "its view tree is cut short"
        if trace_step.stale or trace_step.flagged:
            yield "stale screen", "it was flagged when recorded"
        elif tapped and screen.image and (tapped.image, tapped.xml) == (screen.image, screen.xml):
            yield "stale screen", "its screenshot is identical to the one before the last tap"
        if isinstance(trace_step.action, Input):
            hierarchy = screen.hierarchy
            if not (hierarchy.focused_field or hierarchy.keyboard if hierarchy.has_usable_tree else tapped):
                yield "no field", "it types, but no field has the focus"
        if trace_step.point and trace_step.box and not trace_step.good_box:
            yield "bad box", "it misses the point or covers much of the screen, so only the point is exported"
        if trace_step.point and trace_step.description.strip() and screen.image:
            model, point = self._grounder.screen_model(screen), trace_step.point
            match = with_one_toggle(model, self._grounder.locate(screen, trace_step.description)).match
            if not (match and (_leads_back(match, point, trace_step.good_box) or _is_its_toggle(model, match, point))):
                where = f"to {match.label}" if match else "nowhere"
                yield "misleading description", f'"{trace_step.description}" leads {where}'


def _leads_back(match: Match, point: Point, box: Box | None) -> bool:
    return match.box.contains(point) or (box.contains(match.point) if box else match.point.distance(point) < _NEAR)


def _is_its_toggle(model: ScreenModel, match: Match, point: Point) -> bool:
    """Whether the point is on the switch or the checkbox of which the match is the label."""
    toggle = toggle_of(model, match)
    return toggle is not None and toggle.match.box.contains(point)
