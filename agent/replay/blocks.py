"""Play the steps that hold other steps: conditions, `first of`, `retry`, `repeat`, sub-flows and `finally`."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from itertools import count, groupby
from typing import cast

from agent.interaction.checks import is_shown, screen_says
from agent.interaction.selecting import Elements
from agent.interaction.translating import cannot_rule_out
from agent.moves import Forbidden, Move
from agent.replay.loose_checks import is_behind_the_keyboard, is_gone
from agent.replay.rules import rules_for
from agent.replay.timeouts import Timeouts
from agent.replay.values import ValueSteps
from agent.session import Session
from devices.actions import Wait
from devices.errors import AgentError, TaskFailed
from tasks.flows.model import Flow, FlowStep
from tasks.flows.selector import Target, filled_in

_CLEAN_UP_SECONDS = 60.0  # at least, however the run has ended
Play = Callable[[Sequence[FlowStep], str], None]  # plays steps, given the ids of the blocks around them


class Blocks:
    def __init__(self, session: Session, play: Play, values: ValueSteps, timeouts: Timeouts) -> None:
        self._session, self._play, self._values, self._timeouts = session, play, values, timeouts

    def condition(self, step: FlowStep) -> None:
        if step.kind == "if true":
            holds = self._values.holds(step.words)
        else:
            holds = self._holds(step, step.target, shown=step.kind == "if")
        self._note(f"{step.kind} {step.words}", "It holds." if holds else "It does not hold.")
        self._play(step.steps if holds else step.otherwise, self._within)

    def first_of(self, step: FlowStep, timeout: float) -> None:
        number = self._first_shown([branch.target for branch in step.steps], timeout)
        if number is None:
            names = ", ".join(f'"{branch.words}"' for branch in step.steps)
            raise TaskFailed(f"None of {names} appeared in {timeout:g} s. {screen_says(self._session)}")
        branch = step.steps[number]
        self._note(f"when {branch.words}", "It showed first.")
        self._play(branch.steps, f"{self._within}{branch.id}/")

    def retry(self, step: FlowStep) -> None:
        for attempt in range(1, step.at_most + 1):
            try:
                return self._play(step.steps, self._within)
            except TaskFailed as failure:
                if isinstance(failure, Forbidden) or attempt == step.at_most:
                    failure.args = (f"{failure} That was attempt {attempt} of {step.at_most}.",)
                    raise
                self._session.limits.check()
                self._session.notify(f"Attempt {attempt} of {step.at_most} failed. {failure}")
        return None

    def repeat(self, step: FlowStep) -> None:
        if step.until:
            return self._repeat_until(step, step.until)
        for rounds in count() if step.times is None else range(step.times):
            if not self._goes_on(step):
                break
            if "at_most" in step.model_fields_set and rounds == step.at_most:
                raise TaskFailed(f"It still goes on after {step.at_most} rounds.")
            self._session.limits.check()
            self._play(step.steps, self._within)
        return None

    def _goes_on(self, step: FlowStep) -> bool:
        targets = ((step.while_shown, True), (step.while_not, False))
        is_true = not step.while_true or self._values.holds(step.while_true)
        return is_true and all(self._holds(step, target, shown) for target, shown in targets if target)

    def _repeat_until(self, step: FlowStep, until: Target) -> None:
        session = self._session
        for _ in range(step.at_most):
            if self._first_shown([until], 0) is not None:
                return
            with session.using(expected_texts=lambda: [filled_in(until, session.parameters)]):
                self._play(step.steps, self._within)
        if self._first_shown([until], self._timeouts.short(step)) is None:
            raise TaskFailed(f'"{until}" has not appeared after {step.at_most} rounds.')

    def sub_flow(self, step: FlowStep) -> None:
        flow, parameters = cast(Flow, step.included), self._session.parameters
        local = {name: parameters.expand(f"${{{name}}}") for name in flow.local if parameters.has(name)}
        with parameters.overriding(local), self._with_arguments(step), self.cleaning_up(flow, self._within):
            self._play(flow.steps, self._within)

    def group(self, step: FlowStep) -> None:
        with self._with_arguments(step):
            self._play(step.steps, self._within)

    def _with_arguments(self, step: FlowStep) -> contextlib.AbstractContextManager[None]:
        parameters = self._session.parameters
        return parameters.overriding({name: parameters.expand(text) for name, text in step.arguments.items()})

    @contextlib.contextmanager
    def cleaning_up(self, flow: Flow, within: str = "") -> Iterator[None]:
        """Play a flow's `finally` steps after a `with` block, however it ends. The first failure is the run's."""
        try:
            yield
        except BaseException:
            for problem in self._clean_up(flow, within):
                self._session.notify(f"`finally` failed too. {problem}")
            raise
        if problems := self._clean_up(flow, within):
            raise problems[0]

    def _clean_up(self, flow: Flow, within: str) -> list[AgentError]:
        """Play the `finally` steps and return their errors. After an error the screen is unknown, so only calls run."""
        problems: list[AgentError] = []
        with self._session.limits.allowing(_CLEAN_UP_SECONDS) if flow.final_steps else contextlib.nullcontext():
            # Each call stands alone, and the steps between calls stay together.
            for key, steps in groupby(flow.final_steps, lambda step: step.id if step.kind == "call" else None):
                try:
                    if key or not problems:
                        self._play(list(steps), within)
                except AgentError as problem:
                    problems.append(problem)
        return problems

    @property
    def _within(self) -> str:
        return f"{self._session.flow_step}/"

    def _holds(self, step: FlowStep, target: Target, shown: bool) -> bool:
        """Whether a target shows, or does not. A strict step waits for it to come; another, for what it asks."""
        session, timeout = self._session, self._timeouts.short(step)
        is_loose = rules_for(step).checks_loosely
        if is_loose and shown and is_behind_the_keyboard(session, target):
            return True
        if is_loose and not shown:
            return any(is_gone(session, target) for _ in session.poll(timeout))
        if self._first_shown([target], timeout) is not None:
            return shown
        elements = Elements(session.grounder, session.screen)
        doubt = None if is_loose else elements.cannot_tell(filled_in(target, session.parameters))
        if doubt := doubt or cannot_rule_out(session, target):
            raise TaskFailed(doubt)
        return not shown

    def _first_shown(self, targets: Sequence[Target], timeout: float) -> int | None:
        """Wait for one of the targets, and return its place among them."""
        for _ in self._session.poll(timeout):
            self._session.dismiss_popups()
            shown = (number for number, target in enumerate(targets) if is_shown(self._session, target))
            if (number := next(shown, None)) is not None:
                return number
        return None

    def _note(self, description: str, outcome: str) -> None:
        self._session.step(Move(Wait(1), outcome, description))
