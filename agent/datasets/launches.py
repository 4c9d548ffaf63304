"""Teach opening an app on the screens of other apps, where a trace has no screen from before it, as in a flow."""

from __future__ import annotations

import random
from collections.abc import Iterator
from typing import NamedTuple

from agent.datasets.answer_key import Recorded
from agent.datasets.examples import Example, Picture, example
from agent.datasets.plans import app_name, plan_of
from agent.datasets.reasoning import launch_reasoning
from devices.actions import Open
from grounding.served import Decision
from grounding.served.dialects import Dialect
from grounding.served.prompts import Prompts
from tasks.traces import Trace


class _Launch(NamedTuple):
    task: str
    package: str
    decision: Decision


class Launches:
    """Collects the app launches of one side of the split, with one picture for each app and one line for each task."""

    def __init__(self) -> None:
        self._launches: dict[str, _Launch] = {}
        self._pictures: dict[str, Picture] = {}
        self._recorded: set[str] = set()  # the tasks whose launch has a screen of its own

    def add(self, trace: Trace, pictures: dict[int, Picture]) -> None:
        for index, picture in pictures.items():
            if package := trace.steps[index].package:
                self._pictures.setdefault(package, picture)
        first = trace.steps[0]
        if isinstance(first.action, Open) and first.image:
            self._recorded.add(trace.task)
        elif package := first.action.package if isinstance(first.action, Open) else _named_first_app(trace):
            name = app_name(trace, package)
            self._launches[trace.task] = _Launch(trace.task, package, Decision(launch_reasoning(trace, name), app=name))

    def examples(self, prompts: Prompts, dialect: Dialect, rng: random.Random) -> Iterator[Example]:
        for task, package, decision in self._launches.values():
            elsewhere = [picture for other, picture in self._pictures.items() if other != package]
            if elsewhere and task not in self._recorded and dialect.offers(decision):
                picture, names = rng.choice(elsewhere), [decision.app, package]
                recorded = Recorded(kind="open_app", app=package, task=task, action=str(Open(package)), names=names)
                answer = dialect.write_decision(decision, picture.frame)
                yield example(prompts.decider(task, [], picture.frame), picture, recorded, output=answer)


def _named_first_app(trace: Trace) -> str:
    """Return the package that a trace begins in, if its task begins by naming that app."""
    return next((part.package for part in plan_of(trace)[:1] if part.package == trace.steps[0].package), "")
