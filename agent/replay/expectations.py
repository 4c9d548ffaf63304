"""Look ahead in a flow for what its next steps expect. An error that they expect is no failure."""

from __future__ import annotations

import contextlib
from collections.abc import Generator, Sequence

from agent.interaction.checks import wordings
from agent.language.task import read_task
from agent.planning.expectations import expected_first
from devices.errors import TaskFailed, UsageError
from tasks.flows.kinds import CONDITIONS, READING
from tasks.flows.model import FlowStep
from tasks.flows.selector import Target, filled_in
from tasks.parameters import Parameters

_NOT_ACTING: tuple[str, ...] = (
    "expect",
    "expect not",
    "expect picture",
    "wait",
    "assert",
    "evaluate",
    *READING,
    *CONDITIONS,
)
_NOT_ACTING += ("set", "random", "note", "screenshot", "wait until still")


def expected_by(steps: Sequence[FlowStep], parameters: Parameters, afterwards: Sequence[Target]) -> list[Target]:
    """Return what the steps look for before their first action. If they have none, `afterwards` counts too."""

    def search(steps: Sequence[FlowStep]) -> Generator[Target, None, bool]:
        """Returns whether an action was reached."""
        for step in steps:
            with contextlib.suppress(UsageError, TaskFailed):  # it needs a value that a later step gives
                yield from _own(step, parameters)
            if step.kind in CONDITIONS:
                yield from search(step.steps)
                yield from search(step.otherwise)
            elif step.included or step.kind == "group":
                with contextlib.suppress(UsageError), parameters.overriding(_arguments(step, parameters)):
                    if (yield from search(step.included.steps if step.included else step.steps)):
                        return True
            elif step.kind == "retry":
                if (yield from search(step.steps)):
                    return True
            elif step.kind not in _NOT_ACTING:
                return True
        return False

    def search_all() -> Generator[Target]:
        if not (yield from search(steps)):
            yield from afterwards

    return list(search_all())


def _own(step: FlowStep, parameters: Parameters) -> list[Target]:
    targets: Sequence[Target] = []
    if step.kind in ("expect", "if", "if not", *READING):
        targets = [step.selector] if step.selector else wordings(step.words)
    elif step.kind == "first of":
        return [target for branch in step.steps for target in _own(branch, parameters)]
    elif step.kind == "do":
        targets = expected_first(clause.instruction for clause in read_task(step.words, parameters))
    return [filled_in(target, parameters) for target in targets]


def _arguments(step: FlowStep, parameters: Parameters) -> dict[str, str]:
    return {name: parameters.expand(text) for name, text in step.arguments.items()}
