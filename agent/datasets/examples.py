"""Turn a trace into Alpaca entries, with the same prompts, answers and coordinates that a served model gets."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from agent.datasets.analysis import TraceAnalysis
from agent.datasets.answer_key import Recorded
from agent.datasets.plans import installed_with, plan_of
from devices.actions import Done, LongPress, Open, Swipe
from devices.geometry import Box, Point
from devices.screen import Screen
from devices.scrolling import is_scroll
from grounding.served import Decision
from grounding.served.answers import write_plan
from grounding.served.dialects import Dialect
from grounding.served.frame import Frame
from grounding.served.prompts import Prompts
from tasks.traces import TraceStep

_LONG_TRACE = 6
_TAPS_A_REFUSAL = 4
_MEDIA_MARK = re.compile(r"<(?=(?:image|video|audio)>)")  # trainers count these, and want a file for each


@dataclass(frozen=True)
class Picture:
    path: str  # within the dataset
    frame: Frame


class Example(NamedTuple):
    entry: dict[str, Any]
    picture: Picture | None = None
    recorded: Recorded | None = None  # if an answer to it can be marked


def example(prompt: str, picture: Picture | None, recorded: Recorded | None = None, **answers: str) -> Example:
    texts = {name: _MEDIA_MARK.sub("‹", text) for name, text in {"instruction": prompt, **answers}.items()}
    pictured = {"instruction": f"<image>\n{texts['instruction']}", "images": [picture.path]} if picture else {}
    return Example({**texts, "input": "", **pictured}, picture, recorded)


class Examples:
    def __init__(
        self,
        prompts: Prompts,
        dialect: Dialect,
        analysis: TraceAnalysis,
        pictures: dict[int, Picture],
        rng: random.Random,
    ) -> None:
        """`pictures` has the steps to teach, by index."""
        self._prompts, self._dialect, self._analysis, self._pictures = prompts, dialect, analysis, pictures
        self._trace, self._rng = analysis.trace, rng
        self._turn = cache(lambda index: analysis.turn(index, dialect))

    def is_offered(self, index: int) -> bool:
        return self._dialect.offers(self._turn(index).decision)

    def decider(self, indexes: list[int], late_weight: int) -> Iterator[Example]:
        length = len(self._trace.steps)
        for index in indexes:
            picture, late = self._pictures[index], length >= _LONG_TRACE and index >= length * 2 / 3
            for copy in range(late_weight if late else 1):
                recorded = None if copy else self._recorded(index)
                yield example(self._decider_prompt(index, picture), picture, recorded, output=self._answer(index))

    def grounder(self, form: str) -> Iterator[Example]:
        for index in self._taps():
            step = self._trace.steps[index]
            if place := step.point if form == self._dialect.point_form else step.good_box:
                recorded = self._recorded(index).model_copy(update={"kind": "locate"})
                yield self._placed(step, index, form, place, recorded)

    def refusals(self, forms: list[str]) -> Iterator[tuple[str, Example]]:
        """Ask for a target on a screen that lacks it: one that a run missed, or another step's. Yields each form's."""
        steps, taps = self._trace.steps, self._taps()
        pairs = [(replace(steps[at], description=steps[at].missing), at) for at in self._pictures if steps[at].missing]
        for index in self._rng.sample(taps, -(-len(taps) // _TAPS_A_REFUSAL)):
            if self._analysis.is_named_by_its_label(index):
                others = self._rng.sample(list(self._pictures), len(self._pictures))
                free = (at for at in others if self._analysis.texts.has_no_word_of(at, steps[index].description))
                pairs += [(steps[index], at) for at in [next(free, None)] if at is not None]
        for step, index in pairs:
            if self._analysis.lacks(index, step.description):
                recorded = self._about(steps[index], "refuse", target=step.description)
                yield from ((form, self._placed(step, index, form, None, recorded)) for form in forms)

    def planner(self, packages: list[str]) -> Iterator[Example]:
        if parts := plan_of(self._trace):
            first = self._trace.steps[0]
            # A flow's app was started for it, so what was in front is not known.
            is_known = first.image and (isinstance(first.action, Open) or first.package != parts[0].package)
            front = first.package if is_known else ""
            installed = installed_with(filter(None, [front, *(part.package for part in parts)]), packages, self._rng)
            yield example(self._prompts.planner(self._trace.task, installed, front), None, output=write_plan(parts))

    def preferences(self, indexes: list[int]) -> Iterator[Example]:
        """Yield pairs in which the history suggests one step and the screen another. The screen's step is preferred."""
        for expected in indexes:
            shown = self._rng.choice(indexes)
            picture, own = self._pictures[shown], self._pictures[expected]
            acts = [replace(self._turn(index).decision, reasoning="") for index in (shown, expected)]
            if acts[0] != acts[1] and picture.path != own.path and not acts[0].gave_up:
                prompt = self._decider_prompt(expected, picture)
                yield example(prompt, picture, chosen=self._answer(shown), rejected=self._answer(expected))

    def corrections(self) -> Iterator[Example]:
        """Yield pairs that prefer the point that a person gave to the one that was tapped."""
        form = self._dialect.point_form
        for index in self._taps():
            step, picture = self._trace.steps[index], self._pictures[index]
            if step.mistaken:
                chosen, rejected = (
                    self._dialect.write_place(at, picture.frame, form) for at in (step.point, step.mistaken)
                )
                if chosen != rejected:
                    prompt = self._prompts.grounder(step.description, step.reasoning, picture.frame, form)
                    yield example(prompt, picture, chosen=chosen, rejected=rejected)

    def _taps(self) -> list[int]:
        steps = {index: self._analysis.step(index) for index in self._pictures}
        return [index for index, step in steps.items() if step.point and step.description.strip()]

    def _placed(self, step: TraceStep, index: int, form: str, place: Box | Point | None, recorded: Recorded) -> Example:
        """Ask for a step's target on the screen of the step at `index`."""
        picture = self._pictures[index]
        prompt = self._prompts.grounder(step.description, "" if step.missing else step.reasoning, picture.frame, form)
        return example(prompt, picture, recorded, output=self._dialect.write_place(place, picture.frame, form))

    def _decider_prompt(self, index: int, picture: Picture) -> str:
        task = self._rng.choice([self._trace.task, *self._trace.rewordings])
        return self._prompts.decider(task, list(map(self._turn, range(index))), picture.frame)

    def _answer(self, index: int) -> str:
        return self._dialect.write_decision(self._turn(index).decision, self._pictures[index].frame)

    def _recorded(self, index: int) -> Recorded:
        step, decision = self._trace.steps[index], self._turn(index).decision
        recorded = self._about(step, kind_of(decision), target=step.description if step.point else "")
        recorded.action, recorded.box = str(step.action or ""), step.good_box
        match step.action:
            case Open() | None:
                recorded.names = [decision.app, *([step.action.package] if step.action else [])]
            case Swipe() as swipe if decision.finger or is_scroll(Screen.load(None, step.hierarchy), swipe):
                recorded.finger = swipe.direction
            case Done():
                recorded.shown = self._analysis.texts.on(index)
        return recorded

    def _about(self, step: TraceStep, kind: str, target: str) -> Recorded:
        app = step.package if step.package in self._trace.packages else self._trace.main_app
        return Recorded(kind=kind, app=app, task=self._trace.task, target=target)


def kind_of(decision: Decision) -> str:
    """Name a decision's action, alike in every dialect."""
    if isinstance(decision.action, LongPress) or decision.long:
        return "long_press"
    if decision.action:
        return type(decision.action).__name__.lower()
    return "click" if decision.target else "swipe" if decision.finger else "open_app" if decision.app else "give_up"
