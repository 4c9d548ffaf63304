"""Turn a trace into Alpaca entries, with the same prompts, answers and coordinates that a served model gets."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from agent.datasets.annotating import default_reasoning
from devices.actions import LongPress, Swipe
from devices.geometry import Point
from grounding.served import Decision, Planned, Turn
from grounding.served.answers import write_plan
from grounding.served.dialects.own import PLACE_FORM, POINT_FORM, write_decision, write_place
from grounding.served.frame import Frame
from grounding.served.prompts import Prompts
from tasks.traces import Trace, TraceStep

Entry = dict[str, Any]
_LONG_TRACE = 6
_OTHER_APPS = 30


@dataclass(frozen=True)
class Picture:
    path: str  # within the dataset
    frame: Frame


def decision_of(step: TraceStep) -> Decision:
    reasoning = step.reasoning or default_reasoning(step, step.description)
    if step.point and step.description:
        return Decision(reasoning, target=step.description, long=isinstance(step.action, LongPress))
    if isinstance(step.action, Swipe):
        return Decision(reasoning, finger=step.action.direction)
    return Decision(reasoning, step.action, app=step.app)


class Examples:
    def __init__(
        self, prompts: Prompts, trace: Trace, pictures: dict[int, Picture], off_route: set[int], rng: random.Random
    ) -> None:
        """`pictures` has the usable steps, by index. The steps in `off_route` are not taught as decisions."""
        self._prompts, self._trace, self._pictures, self._rng = prompts, trace, pictures, rng
        self._right = {index: picture for index, picture in pictures.items() if index not in off_route}
        self._decisions = list(map(decision_of, trace.steps))

    def decider(self, late_weight: int) -> Iterator[Entry]:
        length = len(self._decisions)
        for index, picture in self._right.items():
            late = length >= _LONG_TRACE and index >= length * 2 / 3
            for _ in range(late_weight if late else 1):
                yield _entry(self._decider_prompt(index, picture), picture, output=self._answer(index))

    def grounder(self, boxes: bool) -> Iterator[Entry]:
        for index, picture in self._pictures.items():
            step = self._trace.steps[index]
            if step.description and (place := step.good_box if boxes else step.point):
                yield _entry(
                    self._grounder_prompt(index, PLACE_FORM if boxes else POINT_FORM),
                    picture,
                    output=write_place(place, picture.frame),
                )

    def planner(self, packages: list[str]) -> Iterator[Entry]:
        parts = [
            Planned(part.app or part.package, part.package, part.task) for part in self._trace.plan if part.package
        ]
        if parts and all(part.task for part in parts):
            others = self._rng.sample(packages, min(len(packages), _OTHER_APPS))
            installed = sorted({*others, *(part.package for part in parts)})
            yield {
                "instruction": self._prompts.planner(self._trace.task, installed, ""),
                "input": "",
                "output": write_plan(parts),
            }

    def preferences(self) -> Iterator[Entry]:
        """Yield pairs in which the history suggests one step and the screen another. The screen's step is preferred."""
        indexes = list(self._right)
        for expected in indexes:
            shown = self._rng.choice(indexes)
            picture, own = self._pictures[shown], self._pictures[expected]
            acts = [replace(self._decisions[index], reasoning="") for index in (shown, expected)]
            if acts[0] != acts[1] and picture.path != own.path:
                yield _entry(
                    self._decider_prompt(expected, picture),
                    picture,
                    chosen=self._answer(shown),
                    rejected=self._answer(expected),
                )

    def corrections(self) -> Iterator[Entry]:
        """Yield pairs that prefer the point that a person gave to the one that was tapped."""
        for index, picture in self._pictures.items():
            step = self._trace.steps[index]
            if step.point and step.mistaken and step.description:
                chosen, rejected = (write_place(Point(*at), picture.frame) for at in (step.point, step.mistaken))
                if chosen != rejected:
                    yield _entry(self._grounder_prompt(index, POINT_FORM), picture, chosen=chosen, rejected=rejected)

    def _decider_prompt(self, index: int, picture: Picture) -> str:
        task = self._rng.choice([self._trace.task, *self._trace.rewordings])
        return self._prompts.decider(task, [Turn(decision) for decision in self._decisions[:index]], picture.frame)

    def _answer(self, index: int) -> str:
        return write_decision(self._decisions[index], self._pictures[index].frame)

    def _grounder_prompt(self, index: int, form: str) -> str:
        description, reasoning = self._trace.steps[index].description, self._decisions[index].reasoning
        return self._prompts.grounder(description, reasoning, self._pictures[index].frame, form)


def _entry(prompt: str, picture: Picture, **answers: str) -> Entry:
    # Trainers count these marks, and want as many as there are pictures.
    texts = {name: text.replace("<image>", "‹image>") for name, text in {"instruction": prompt, **answers}.items()}
    return {**texts, "instruction": f"<image>\n{texts['instruction']}", "input": "", "images": [picture.path]}
